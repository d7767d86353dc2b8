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
	for i := 0; i+1 < len(words) && l.rules.Settings["liaison"] != ""; i++ {
		if words[i].After() != "" {
			continue
		}
		key, own := words[i].Key(), answers[i].Pronunciations
		key = append(l.numbers.Cardinals(key), key)[0]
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
	if len(next) == 0 || phone.Of(next[0][0]).Class < phone.Glide {
		return nil
	}
	for entry := range strings.FieldsSeq(l.rules.Settings["liaison"]) {
		if ending, consonant, _ := strings.Cut(entry, "="); strings.HasSuffix("#"+key, ending) {
			return withEnding(own, consonant)
		}
	}
	return nil
}

// withEnding adds a consonant. It replaces its voiceless twin where the word may
// also go without that, as dix may.
func withEnding(pronunciations [][]string, consonant string) (linked [][]string) {
	for _, phones := range pronunciations {
		last := len(phones) - 1
		if last < 0 || phones[last] == consonant || phone.Of(consonant).Class <= phone.Silence {
			continue
		}
		voiced := phone.Of(phones[last])
		if voiced.Voiced = true; voiced == phone.Of(consonant) && pronounce.Holds(pronunciations, phones[:last]) {
			phones = phones[:last]
		}
		linked = append(linked, append(slices.Clip(phones), consonant))
	}
	return linked
}
