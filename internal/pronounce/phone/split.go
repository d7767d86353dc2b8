package phone

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/taualign/taualign/internal/text/spelling"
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

// SplitWord cuts a word that is typed in the IPA into phones, spelled as they were typed. A stress mark, or
// a full stop between syllables, goes with the phone after it, and the signs between morphemes go. It is nil
// if the word has anything else that is not of the IPA.
func SplitWord(word string) []string {
	var phones []string
	seams := map[int]bool{} // between morphemes, by the phone after each
	opening, tied, parted := "", false, true
	for _, r := range strings.ReplaceAll(norm.NFD.String(strings.ToLower(word)), "c\u0327", "ç") {
		last := len(phones) - 1
		_, isLetter := splitLetters(string(r))
		switch isApostrophe := r == '\'' || r == '’'; {
		case strings.ContainsRune("-‐‑=‿~_+()", r):
			seams[len(phones)], parted = true, true
		case strings.ContainsRune(".ˈˌꜛꜜ", r), isApostrophe && (parted || isVowel(phones[last])):
			opening += strings.Replace(string(r), "’", "'", 1)
			parted = true
		case isLetter && tied:
			phones[last] += string(r)
		case isLetter:
			phones = append(phones, opening+string(r))
			opening, parted = "", false
		case !new(letter).apply(r) && r != ':':
			return nil
		case last < 0 || parted && strings.ContainsRune("ⁿᵐᵑᶮᶯᶬʰʱˀ", r):
			opening += string(r)
		default:
			phones[last] += string(r)
		}
		tied = last >= 0 && (r == '\u0361' || r == '\u035c')
	}
	return joinUntied(phones, seams)
}

func isVowel(symbol string) bool {
	sound, _ := Parse(symbol, IPA)
	return sound.Class == Vowel
}

// joinUntied makes one phone of an affricate or a diphthong that was typed without its tie bar.
func joinUntied(symbols []string, seams map[int]bool) (phones []string) {
	for i, symbol := range symbols {
		last := len(phones) - 1
		if last >= 0 && !seams[i] && unicode.IsLetter(spelling.LastRune(phones[last])) && !strings.HasSuffix(phones[last], "ː") && !strings.ContainsAny(symbol, ".ˈˌ'") {
			pair := Letters(phones[last]) + Letters(symbol)
			opensSyllable := i+1 < len(symbols) && !strings.ContainsAny(symbols[i+1], ".ˈˌ'") // not the end of "cats"
			offGlide := isVowel(phones[last]) && len(Letters(phones[last])) <= 2 && (strings.ContainsAny(symbol, "ɪʊ") || strings.Contains(symbol, "\u032f"))
			if _, ok := parseIPA(phones[last] + symbol); ok && (offGlide || slices.Contains(strings.Fields("tʃ dʒ tɕ dʑ ʈʂ ɖʐ tʂ dʐ"), pair) || opensSyllable && (pair == "ts" || pair == "dz")) {
				phones[last] += symbol
				continue
			}
		}
		phones = append(phones, symbol)
	}
	for i, symbol := range phones {
		if _, ok := parseIPA(symbol); !ok {
			return nil
		}
		phones[i] = norm.NFC.String(symbol)
	}
	return phones
}
