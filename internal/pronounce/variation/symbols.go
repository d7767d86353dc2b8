package variation

// Rules that are written in other symbols than the dictionary's would never apply.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/pronounce/phone"
)

// CheckSymbols returns an error if the rules are in ARPAbet and a text's phones in IPA,
// or the other way about. Where a user has added rules, it goes by those alone.
func (r *Rules) CheckSymbols(phones []string) error {
	var named []string
	for _, rule := range r.Rules[r.firstOwn:] {
		named = append(named, rule.Phones()...)
	}
	if areARPAbet(named) && areIPA(phones) || areIPA(named) && areARPAbet(phones) {
		return fmt.Errorf("the rules of running speech name phones such as %s, and the words have phones such as %s, so no rule could apply; "+
			"write rules in the symbols of the words' pronunciations", named[0], phones[0])
	}
	return nil
}

// areARPAbet wants capitals, since rules match symbols as they are spelled.
func areARPAbet(symbols []string) bool {
	return len(symbols) > 0 && phone.Detect(symbols) == phone.ARPAbet && !slices.ContainsFunc(symbols, isLower)
}

func areIPA(symbols []string) bool {
	return len(symbols) > 0 && phone.Detect(symbols) != phone.Other && !slices.ContainsFunc(symbols, isCapital)
}

func isCapital(symbol string) bool { return symbol != strings.ToLower(symbol) }

func isLower(symbol string) bool { return !isCapital(symbol) && symbol != "spn" }
