package languages

// The consonant that a word's last letters make before a vowel: a French
// liaison, or a British linking r.

import (
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/text/transcript"
)

// link offers the consonant between the words of a text.
func (l *Language) link(words []transcript.Token, answers []pronounce.Answer) {
	if l.rules.Settings["liaison"] == "" {
		return
	}
	for i := 0; i+1 < len(words); i++ {
		if words[i].After() != "" {
			continue
		}
		key := words[i].Key()
		if cardinals := l.numbers.Cardinals(key); len(cardinals) > 0 {
			key = cardinals[0]
		}
		own := answers[i].Pronunciations
		answers[i].Pronunciations = pronounce.Merge(nil, pronounce.Interleave(own, l.linked(key, own, answers[i+1].Pronunciations)))
	}
}

// linkInWord puts the consonant first: in peut-être or vingt-et-un it is nearly always said.
func (r *reader) linkInWord(piece string, own [][]string, next string) [][]string {
	if r.rules.Settings["liaison"] == "" {
		return own
	}
	return pronounce.Merge(nil, pronounce.Interleave(r.linked(r.key(piece), own, r.sayWord(next)), own))
}

// linked returns a word's pronunciations with its consonant, if it has one and a vowel follows.
func (l *Language) linked(key string, own, next [][]string) [][]string {
	if len(next) == 0 || !opensWithVowel(next[0]) {
		return nil
	}
	for entry := range strings.FieldsSeq(l.rules.Settings["liaison"]) {
		if ending, consonant, _ := strings.Cut(entry, "="); strings.HasSuffix("#"+key, ending) {
			return withEnding(own, consonant)
		}
	}
	return nil
}

func opensWithVowel(phones []string) bool {
	sound, _ := phone.Parse(phones[0], phone.IPA)
	return sound.Class == phone.Vowel || sound.Class == phone.Glide
}

// withEnding adds a consonant. It replaces its voiceless twin where the word may
// also go without that, as dix may.
func withEnding(pronunciations [][]string, consonant string) [][]string {
	added, ok := phone.Parse(consonant, phone.IPA)
	if !ok || consonant == "" {
		return nil
	}
	var linked [][]string
	for _, phones := range pronunciations {
		if len(phones) == 0 || phones[len(phones)-1] == consonant {
			continue
		}
		voiced, _ := phone.Parse(phones[len(phones)-1], phone.IPA)
		voiced.Voiced = true
		stem := phones[:len(phones)-1]
		if voiced == added && slices.ContainsFunc(pronunciations, func(other []string) bool { return slices.Equal(other, stem) }) {
			phones = stem
		}
		linked = append(linked, append(slices.Clip(phones), consonant))
	}
	return linked
}
