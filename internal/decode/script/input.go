package script

// Telling phones from words, and one notation from another.

import (
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// guessInput goes by the shares of the opening tokens that are phones, and that the lexicon has.
func (c Compiler) guessInput(text string) (input annotation.Input, sure bool) {
	const sample = 200
	var tokens []string
	for token := range strings.FieldsSeq(text) {
		tokens = append(tokens, token)
		if len(tokens) == sample {
			break
		}
	}
	phones, words := c.countPhones(tokens), 0
	if 4*phones < 3*len(tokens) {
		return annotation.Words, true
	}
	if c.Language != nil && (len(tokens) < 4 || phones < len(tokens) && !hasIPALetter(text)) {
		return annotation.Words, true // many a short word could be a phone
	}
	for _, token := range tokens {
		if c.lexicon.Knows(token) {
			words++
		} else if phones == len(tokens) {
			return annotation.Phones, true
		}
	}
	switch {
	case phones == len(tokens) && len(tokens) < 3:
		return annotation.Words, false
	case phones == len(tokens):
		// A dictionary has letters and sounds such as "ah", but people seldom say a mixture.
		isLetter := func(token string) bool { return len(token) == 1 }
		letters := len(tokens) - len(slices.DeleteFunc(slices.Clone(tokens), isLetter))
		return annotation.Phones, 0 < letters && letters < len(tokens)
	case phones > words || len(tokens) >= 8:
		return annotation.Phones, true // with a slip, which deserves its error
	}
	return annotation.Words, true
}

func (c Compiler) countPhones(symbols []string) (count int) {
	notation := c.notation(symbols)
	for _, symbol := range symbols {
		if notation == phone.Other && !c.phones.Has(symbol, notation) && looksLikeWord(symbol) {
			continue
		}
		if _, ok := unitFor(c.phones, symbol, notation); ok || symbol == inventory.WordMark || symbol == UnknownSpeech {
			count++
		}
	}
	return count
}

// looksLikeWord is true of numbers and of words in capitals, which X-SAMPA
// could also read, though far less likely.
func looksLikeWord(token string) bool {
	if _, ok := phone.Parse(token, phone.ARPAbet); ok {
		return false
	}
	return strings.Trim(token, "0123456789") == "" || len(token) > 1 && strings.Trim(token, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
}

// notation is that of the inventory, but takes ARPAbet with a few slips for
// ARPAbet. Nearly any string can be read as X-SAMPA, which would hide them.
func (c Compiler) notation(symbols []string) phone.Notation {
	notation := c.phones.Notation(symbols)
	if notation != phone.Other {
		return notation
	}
	vowels, slips, own := 0, 0, 0
	for _, symbol := range symbols {
		switch sound, ok := phone.Parse(symbol, phone.ARPAbet); {
		case symbol == inventory.WordMark || symbol == UnknownSpeech || phone.IsSilence(symbol):
		case c.phones.Has(symbol, phone.Other):
			own++
		case !ok:
			slips++
		case sound.Class == phone.Vowel:
			vowels++
		}
	}
	if own == 0 && vowels > 0 && slips <= vowels {
		return phone.ARPAbet
	}
	return notation
}

const ipaLayout = "put a space between phones and | between words, with no brackets, slashes or dots"

// looksPrinted recognises a piece of a transcription as linguists print it.
func looksPrinted(symbol string) bool {
	letters := 0
	for _, r := range symbol {
		if _, ok := phone.Parse(string(r), phone.IPA); ok {
			letters++
		}
	}
	return strings.Trim(symbol, "[]/{}.") != symbol || letters > 1 && hasIPALetter(symbol)
}

// hasIPALetter reports whether text has a letter or mark from Unicode's blocks for IPA.
func hasIPALetter(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return 'ɐ' <= r && r <= 'ʯ' || r == 'ˈ' || r == 'ː' })
}
