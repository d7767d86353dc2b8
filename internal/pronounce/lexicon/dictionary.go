package lexicon

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/english"
	"github.com/taualign/taualign/internal/pronounce/g2p"
)

// A Dictionary maps spellings to pronunciations, in any language and phone set.
// It is safe for concurrent use, TrainG2P aside.
type Dictionary struct {
	table    table
	language pronounce.Language // that it is built in for, or a stored copy of one that is; else nil
	g2p      func() *g2p.Model  // nil if it has none
}

// Phones returns the symbols that the pronunciations use, sorted.
func (d *Dictionary) Phones() []string { return slices.Clone(d.table.phones) }

// Len returns the number of words, not counting variants.
func (d *Dictionary) Len() int { return d.table.words }

// TrainG2P fits a model that guesses the words the dictionary lacks, and is
// stored with it. It takes some seconds for 100,000 words, and does nothing if
// there is a G2P already. Call it before the dictionary is shared.
func (d *Dictionary) TrainG2P() {
	if d.g2p != nil {
		return
	}
	if model := g2p.Train(d.Examples()); model != nil {
		d.g2p = func() *g2p.Model { return model }
	}
}

// Examples returns the entries that a G2P learns from: all but marks and
// words with a full stop or a hyphen, which are guessed piece by piece.
func (d *Dictionary) Examples() []g2p.Entry {
	var entries []g2p.Entry
	for word, pronunciations := range d.table.all() {
		if !strings.ContainsAny(word, ".-") && !isBracketed(word) {
			for _, phones := range pronunciations {
				entries = append(entries, g2p.Entry{Word: word, Phones: phones})
			}
		}
	}
	return entries
}

// Find returns the pronunciations of exactly this folded spelling, or nil.
func (d *Dictionary) Find(key string) [][]string { return d.table.find(key) }

// tools/fit-languages makes the embedded files.

//go:embed data/english.words
var englishWords string

//go:embed data/english.g2p
var englishG2P string

// English returns the CMU Pronouncing Dictionary, in ARPAbet with stress, and
// a G2P trained on it. Both are read in place, as they are needed.
var English = sync.OnceValue(func() *Dictionary {
	d := must(Embedded(englishWords))
	d.language = english.Language{}
	d.g2p = sync.OnceValue(func() *g2p.Model { return must(g2p.Load(englishG2P)) })
	return d
})

// must stops at a broken build, which the tests rule out.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// OverEnglish puts the built-in dictionary behind a user's, which a [Lexicon] handed to its language.
func OverEnglish(users pronounce.Dictionaries) pronounce.Dictionaries {
	return append(slices.Clip(users.(stack)), English())
}
