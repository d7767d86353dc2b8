package languages

// An accent of English: American English does the reading, and the accent's
// word list and rules change the sounds.

import (
	"slices"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/english"
	"github.com/taualign/taualign/internal/pronounce/lexicon"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/text/transcript"
)

func (l *Language) respellsEnglish() bool { return l.rules.Settings["respell"] == "english" }

func (l *Language) respellEnglish(words []transcript.Token, d pronounce.Dictionaries) ([]pronounce.Answer, error) {
	answers, err := english.Language{}.Pronounce(words, lexicon.OverEnglish(d))
	if err != nil {
		return nil, err
	}
	type question struct {
		text     string
		variants int
	}
	known := map[question]pronounce.Answer{}
	for i, word := range words {
		q := question{word.Text(), len(answers[i].Pronunciations)}
		if _, asked := known[q]; !asked {
			known[q] = l.inAccent(word.Key(), answers[i], d)
		}
		answers[i] = known[q]
	}
	l.link(words, answers)
	return answers, nil
}

func (l *Language) inAccent(key string, american pronounce.Answer, users pronounce.Dictionaries) pronounce.Answer {
	if users.LookUp(key) != nil {
		return american
	}
	if found := l.rules.Listed(key); found != nil {
		return pronounce.Known(found)
	}
	var respelled [][]string
	for _, phones := range american.Pronunciations {
		phones = slices.Clone(phones)
		for i, symbol := range phones {
			phones[i] = phone.ToIPA(symbol)
			if symbol == "IY0" { // the short vowel that ends "happy"
				phones[i] = "i̽"
			}
		}
		respelled = append(respelled, phones)
	}
	own := l.fitted.find(key)
	british := pronounce.Answer{Pronunciations: pronounce.Merge(own, l.rules.Resound(respelled)), Guessed: american.Guessed && own == nil}
	for i := 0; american.Readings != nil && i < len(respelled); i++ {
		for _, phones := range l.rules.Resound(respelled[i : i+1]) {
			british.Readings = append(british.Readings, pronounce.Reading{Words: american.WordsOf(american.Pronunciations[i]), Phones: phones})
		}
	}
	return british
}
