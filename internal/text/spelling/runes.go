package spelling

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const Digits = "0123456789"

// FirstRune and LastRune return utf8.RuneError for an empty string.
func FirstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func LastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

// Every reports whether s has characters, and all of them pass the test.
func Every(s string, test func(rune) bool) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return !test(r) })
}

func IsDigits(s string) bool { return s != "" && strings.Trim(s, Digits) == "" }

func IsCapitals(s string) bool {
	return !strings.ContainsFunc(s, unicode.IsLower) && strings.ContainsFunc(s, unicode.IsUpper)
}

func IsWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || r >= 0x300 && unicode.IsMark(r) && !IsInvisible(r)
}

func IsSuperscript(r rune) bool {
	return r == '¹' || r == '²' || r == '³' || '⁰' <= r && r <= '⁹'
}
func IsCurrency(r rune) bool { return unicode.Is(unicode.Sc, r) }
func IsJoiner(r rune) bool   { return r == '-' || r == '_' }

// IsInitialism reports spellings such as u.s, e.g, 5p.m and ph.d.
func IsInitialism(key string) bool {
	parts := strings.Split(strings.TrimLeft(strings.TrimSuffix(key, "."), Digits+":"), ".")
	return len(parts) > 1 && !slices.ContainsFunc(parts, func(part string) bool {
		return utf8.RuneCountInString(part) > 2 || !Every(part, unicode.IsLetter)
	}) && slices.ContainsFunc(parts, func(part string) bool { return utf8.RuneCountInString(part) == 1 })
}

func IsBlank(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' || r == 0x1a }
