package phone

// Cutting words into phones, and phones into their letters and tones.

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/taualign/taualign/internal/text/spelling"
)

// Split cuts a run of IPA into phones: it is one if its letters make one, and is otherwise cut as a word is.
func Split(symbols string) []string {
	if letters, ok := splitLetters(symbols); ok {
		if _, joins := joinLetters(symbols, letters); joins {
			return []string{symbols}
		}
	}
	return SplitWord(symbols)
}

// Letters returns the letters of an IPA symbol, without diacritics or tones.
func Letters(symbol string) (bare string) {
	letters, _ := splitLetters(symbol)
	for _, l := range letters {
		bare += string(l.base)
	}
	return bare
}

// SplitWord cuts a word that is typed in the IPA into phones, spelled as they were typed. A stress mark, or
// a full stop between syllables, goes with the phone after it, and the signs of morphemes and intonation go. It is nil
// if the word has anything else that is not of the IPA.
func SplitWord(word string) []string {
	var phones []string
	seams := map[int]bool{} // between morphemes, by the phone after each
	opening, tied, parted := "", false, true
	for _, r := range strings.ReplaceAll(norm.NFD.String(strings.ToLower(strings.ReplaceAll(word, "Ø", "∅"))), "c\u0327", "ç") {
		last := len(phones) - 1
		_, isLetter := splitLetters(string(r))
		switch isApostrophe := r == '\'' || r == '’'; {
		case strings.ContainsRune(`-‐‑=‿~_+()<>\∅↗↘‖`, r):
			seams[len(phones)], parted = true, true
		case strings.ContainsRune(".·ˈˌꜛꜜ", r), isApostrophe && (parted || Of(phones[last]).Class == Vowel):
			opening += strings.NewReplacer("’", "'", "·", ".").Replace(string(r))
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

// joinUntied makes one phone of an affricate or a diphthong that was typed without its tie bar.
func joinUntied(symbols []string, seams map[int]bool) (phones []string) {
	for i, symbol := range symbols {
		last := len(phones) - 1
		if last >= 0 && !seams[i] && unicode.IsLetter(spelling.LastRune(phones[last])) && !strings.HasSuffix(phones[last], "ː") && !strings.ContainsAny(symbol, ".ˈˌ'") {
			pair := Letters(phones[last]) + Letters(symbol)
			opensSyllable := i+1 < len(symbols) && !strings.ContainsAny(symbols[i+1], ".ˈˌ'") // not the end of "cats"
			offGlide := Of(phones[last]).Class == Vowel && len(Letters(phones[last])) <= 2 && (strings.ContainsAny(symbol, "ɪʊ") || strings.Contains(symbol, "\u032f"))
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

// toneSigns are tone letters, raised digits, steps, and the accents that the IPA keeps for tone.
const toneSigns = "˥˦˧˨˩⁰¹²³⁴⁵⁶⁷⁸⁹0123456789ꜛꜜ\u030b\u0301\u0304\u0300\u030f\u030c\u0302\u1dc4\u1dc5\u1dc6\u1dc7\u1dc8\u1dc9"

// CutTone parts a phone from its tone: a˧˥, a35 and á are all a. An accent comes back on a dotted circle.
// The digits of ARPAbet are stress, and stay.
func CutTone(symbol string, n Notation) (base, tone string) {
	if n == ARPAbet {
		return symbol, ""
	}
	for _, r := range norm.NFD.String(symbol) {
		switch {
		case r == 'ˀ' && tone != "": // Vietnamese has glottalised tones
			tone += string(r)
		case base == "" || !strings.ContainsRune(toneSigns, r): // SAMPA has phones that are digits
			base += string(r)
		case norm.NFD.PropertiesString(string(r)).CCC() > 0:
			tone += "◌" + string(r)
		default:
			tone += string(r)
		}
	}
	return norm.NFC.String(base), tone
}
