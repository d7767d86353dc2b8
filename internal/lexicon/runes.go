package lexicon

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// firstRune and lastRune return utf8.RuneError for an empty string.
func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func lastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

// every reports whether s has characters, and all of them pass the test.
func every(s string, test func(rune) bool) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return !test(r) })
}

func isDigits(s string) bool { return s != "" && strings.Trim(s, digits) == "" }

func isCapitals(s string) bool {
	return !strings.ContainsFunc(s, unicode.IsLower) && strings.ContainsFunc(s, unicode.IsUpper)
}

func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || r >= 0x300 && unicode.IsMark(r) && !isInvisible(r)
}

func isSuperscript(r rune) bool {
	return r == '¹' || r == '²' || r == '³' || '⁰' <= r && r <= '⁹'
}
func isCurrency(r rune) bool { return unicode.Is(unicode.Sc, r) }
func isJoiner(r rune) bool   { return r == '-' || r == '_' }
