package lexicon

import "github.com/taualign/taualign/internal/pronounce"

// Embedded opens a stored dictionary that is part of the program. It is
// searched in place and not checked, so opening it costs nothing.
func Embedded(data string) (*Dictionary, error) {
	d, _, err := open(data)
	return d, err
}

// Find returns the pronunciations of exactly this folded spelling, or nil.
func (d *Dictionary) Find(key string) [][]string { return d.table.find(key) }

// Alone returns a stack of just this dictionary.
func (d *Dictionary) Alone() pronounce.Dictionaries { return stack{d} }
