package lexicon

import (
	"iter"
	"slices"
)

// A Dictionary maps spellings to pronunciations, in any language and phone set.
// It is safe for concurrent use.
type Dictionary struct {
	table   table
	english bool // the built-in one, or a stored copy of it
	guesser string
}

// Phones returns the symbols that the pronunciations use, sorted.
func (d *Dictionary) Phones() []string { return slices.Clone(d.table.phones) }

// Len returns the number of words, not counting variants.
func (d *Dictionary) Len() int { return d.table.words }

// All yields each word, folded as for look-up and in byte order, with its
// pronunciations.
func (d *Dictionary) All() iter.Seq2[string, [][]string] { return d.table.all() }
