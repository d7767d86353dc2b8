package model

import (
	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/decode/script"
	"github.com/taualign/taualign/internal/decode/turns"
)

// What a model makes of a text, without its audio.

// Reading is what a model makes of a transcript.
type Reading struct {
	Input annotation.Input // Phones or Words
	// Language and LanguageGuessed are as in an alignment, by the text alone.
	Language        string
	LanguageGuessed bool
	Phones          int // the fewest that it can be said with
	// Words are what aligning would try, in order.
	Words    []Pronunciation
	Warnings []annotation.Warning
}

// A Pronunciation is a word as typed, and the ways to say it.
type Pronunciation struct {
	Word string `json:"word"`
	// Variants are its phones, the likeliest first. There are none if it cannot be read.
	Variants [][]string `json:"variants"`
	// Guessed says that no dictionary or rule covers it.
	Guessed bool `json:"guessed"`
}

// Read goes through a transcript, and returns the error that aligning it would
// meet first: an unknown phone, say.
func (m *Model) Read(t annotation.Annotation, o Options) (Reading, error) {
	request, doubts := m.byText(t, o)
	if request.err != nil {
		return Reading{}, request.err
	}
	s, err := m.engine.Compiler(request.Script).Offer(turns.Of(request.text), t.Input)
	if err != nil {
		return Reading{}, request.explain(err)
	}
	reading := Reading{
		Input: s.Input, Language: request.language, LanguageGuessed: request.guessed,
		Phones: s.FewestPhones(0, len(s.Entries)), Warnings: append(doubts, s.Warnings...),
	}
	for _, e := range s.Entries {
		word := Pronunciation{Word: e.Text, Variants: e.Labels, Guessed: e.Guessed}
		if e.Labels[0][0] == script.UnknownSpeech {
			word.Variants = [][]string{}
		}
		if s.Input == annotation.Words && e.Text != "" && e.Offer.Presumed() {
			reading.Words = append(reading.Words, word)
		}
	}
	return reading, nil
}
