package phone

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Split cuts a run of IPA into phones: it is one if its letters make one, and
// otherwise each letter is. What is not IPA is dropped.
func Split(symbols string) []string {
	letters, ok := splitLetters(symbols)
	if _, joins := joinLetters(symbols, letters); ok && joins {
		return []string{symbols}
	}
	var phones []string
	for _, r := range norm.NFD.String(symbols) {
		if _, isLetter := chart()[r]; isLetter || r == 'ɚ' || r == 'ɝ' {
			phones = append(phones, string(r))
		} else if last := len(phones) - 1; last >= 0 && new(letter).apply(r) {
			phones[last] = norm.NFC.String(phones[last] + string(r))
		}
	}
	return phones
}

// Letters returns the letters of an IPA symbol, without diacritics or tones.
func Letters(symbol string) string {
	letters, _ := splitLetters(symbol)
	var bare strings.Builder
	for _, l := range letters {
		bare.WriteRune(l.base)
	}
	return bare.String()
}
