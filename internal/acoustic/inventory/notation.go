package inventory

// ARPAbet and IPA may be mixed, as when a phonetician writes ʔ into an English
// alignment. A set of symbols has one notation, and a symbol is read in the other
// only if it can be nothing else: IPA beyond ASCII, or ARPAbet in capitals.

import (
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/pronounce/phone"
)

func isPlainlyIPA(symbol string) bool {
	if !strings.ContainsFunc(symbol, func(r rune) bool { return r > unicode.MaxASCII }) {
		return false
	}
	_, ok := phone.Parse(symbol, phone.IPA)
	return ok
}

func isPlainlyARPAbet(symbol string) bool {
	if symbol == strings.ToLower(symbol) {
		return false
	}
	_, ok := phone.Parse(symbol, phone.ARPAbet)
	return ok
}

// notationOf returns the notation of one symbol in a set.
func notationOf(symbol string, set phone.Notation) phone.Notation {
	switch {
	case set == phone.ARPAbet && isPlainlyIPA(symbol):
		return phone.IPA
	case set == phone.IPA && isPlainlyARPAbet(symbol):
		return phone.ARPAbet
	}
	return set
}

// Detect is phone.Detect, but gives a mixture the notation of most of it.
func Detect(symbols []string) phone.Notation {
	if n := phone.Detect(symbols); n != phone.Other || !slices.ContainsFunc(symbols, isPlainlyIPA) {
		return n
	}
	withoutIPA := slices.DeleteFunc(slices.Clone(symbols), isPlainlyIPA)
	withoutARPAbet := slices.DeleteFunc(slices.Clone(symbols), isPlainlyARPAbet)
	canBeIPA := phone.Detect(withoutARPAbet) == phone.IPA
	switch {
	case phone.Detect(withoutIPA) == phone.ARPAbet && (!canBeIPA || len(withoutIPA) >= len(withoutARPAbet)):
		return phone.ARPAbet
	case canBeIPA:
		return phone.IPA
	}
	return phone.Other
}
