// Package spelling folds the ways to type a word into one, and classifies characters.
package spelling

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold returns the spelling under which a word is stored and looked up. Stored
// dictionaries depend on it: a change needs a new version of their format.
func Fold(word string) string { return Lower(Plain(word)) }

func Lower(word string) string {
	return strings.Map(func(r rune) rune {
		if r == 'ς' { // capitals cannot tell the two sigmas apart
			return 'σ'
		}
		return unicode.ToLower(r)
	}, word)
}

// Plain undoes typography and keeps case: it composes accents, opens ligatures,
// drops invisible characters, and leaves one apostrophe and one hyphen.
func Plain(word string) string {
	if IsASCII(word) {
		return strings.ReplaceAll(word, "`", "'")
	}
	var b strings.Builder
	afterDigit := false
	for _, r := range word {
		switch {
		case IsInvisible(r):
			continue
		case IsApostrophe(r):
			b.WriteByte('\'')
		case r == '−' || unicode.Is(unicode.Pd, r):
			b.WriteByte('-')
		case afterDigit && isVulgarFraction(r): // or 1½ would become 11/2
			b.WriteString("-" + string(r))
		default:
			b.WriteRune(r)
		}
		afterDigit = unicode.IsDigit(r)
	}
	word = strings.ReplaceAll(norm.NFKC.String(b.String()), "⁄", "/")
	if strings.ContainsAny(word, "เ่้๊๋") {
		return thaiLookAlikes().Replace(word)
	}
	return word
}

// thaiLookAlikes respells what looks the same on a screen: two เ for แ, and a tone mark on the wrong side of a vowel's.
var thaiLookAlikes = sync.OnceValue(func() *strings.Replacer {
	pairs := []string{"เเ", "แ"}
	for _, tone := range strings.Split("\u0e48\u0e49\u0e4a\u0e4b", "") {
		pairs = append(pairs, "\u0e4d"+tone+"า", tone+"\u0e4dา", "\u0e4dา"+tone, tone+"\u0e4dา")
		for _, vowel := range strings.Split("\u0e31\u0e34\u0e35\u0e36\u0e37", "") {
			pairs = append(pairs, tone+vowel, vowel+tone)
		}
	}
	return strings.NewReplacer(pairs...)
})

// WithoutAccents respells a folded word as someone with an English keyboard would.
func WithoutAccents(key string) string {
	if IsASCII(key) {
		return key
	}
	var b strings.Builder
	latin := false
	for _, r := range norm.NFD.String(key) {
		if unicode.Is(unicode.Mn, r) && latin {
			continue
		}
		latin = unicode.Is(unicode.Latin, r)
		b.WriteRune(r)
	}
	return norm.NFC.String(plainLetters.Replace(b.String()))
}

// plainLetters spells the Latin letters that Unicode does not decompose.
var plainLetters = strings.NewReplacer("æ", "ae", "œ", "oe", "ß", "ss", "þ", "th", "ð", "th", "ŋ", "ng", "ø", "o", "ł", "l", "đ", "d", "ħ", "h", "ı", "i", "ə", "e")

func IsASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func IsApostrophe(r rune) bool { return strings.ContainsRune("'`’‘ʼʻ´′＇", r) }

func isVulgarFraction(r rune) bool { return '¼' <= r && r <= '¾' || '⅐' <= r && r <= '⅞' }

// IsInvisible reports soft hyphens, zero-width characters and direction marks.
func IsInvisible(r rune) bool {
	return r >= 0xad && (unicode.Is(unicode.Cf, r) || unicode.Is(unicode.Variation_Selector, r))
}
