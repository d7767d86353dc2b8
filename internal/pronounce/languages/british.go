package languages

// An accent of English: American English does the reading, and the accent's
// word list and rules change the sounds.

import (
	"strings"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/english"
	"github.com/taualign/taualign/internal/pronounce/lexicon"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/text/transcript"
)

func (l *Language) respellsEnglish() bool { return l.rules.Settings["respell"] == "english" }

func (l *Language) respellEnglish(words []transcript.Token, d pronounce.Dictionaries) ([]pronounce.Answer, error) {
	answers, err := english.Language{}.Pronounce(words, lexicon.OverEnglish(d))
	known := map[string][][]string{} // by the American phones, since the rules are slow
	resound := func(american []string) [][]string {
		key := strings.Join(american, " ")
		if known[key] == nil {
			known[key] = l.rules.Resound([][]string{pronounce.Map(american, toBritish)})
		}
		return known[key]
	}
	for i, american := range answers {
		key := words[i].Key()
		if found := pronounce.FirstOf(d.LookUp(key), l.rules.Listed(key)); found != nil {
			answers[i] = pronounce.Known(found)
			continue
		}
		own, lists := l.fitted.find(key), pronounce.Map(american.Pronunciations, resound)
		answers[i] = pronounce.Answer{Pronunciations: pronounce.Merge(own, pronounce.Interleave(lists...)), Guessed: american.Guessed && own == nil}
		for j := 0; american.Readings != nil && j < len(lists); j++ {
			for _, phones := range lists[j] {
				answers[i].Readings = append(answers[i].Readings, pronounce.Reading{Words: american.WordsOf(american.Pronunciations[j]), Phones: phones})
			}
		}
	}
	l.link(words, answers)
	return answers, err
}

// toBritish keeps apart the short vowel that ends "happy".
func toBritish(arpabet string) string { return phone.ToIPA(strings.Replace(arpabet, "IY0", "i̽", 1)) }
