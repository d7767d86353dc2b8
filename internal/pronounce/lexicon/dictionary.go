package lexicon

import (
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/pronounce"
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
