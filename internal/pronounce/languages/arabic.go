package languages

// Arabic words with vowel signs. The G2P knows only words without any.

import (
	"strings"

	"github.com/taualign/taualign/internal/pronounce"
)

const (
	fathatan = '\u064b'
	sukun    = '\u0652'
)

func isVowelSign(r rune) bool { return fathatan <= r && r <= sukun || r == '\u0670' }

// WithoutVowelSigns drops Arabic's marks for short vowels, their absence and doubling.
func WithoutVowelSigns(word string) string {
	return strings.Join(strings.FieldsFunc(word, isVowelSign), "")
}

// vowelled reads a word by its signs, and as it would be without them.
func (l *Language) vowelled(key string) [][]string {
	guessed := l.letters(WithoutVowelSigns(key))
	switch {
	case isFullyVowelled(key):
		return pronounce.Merge(nil, l.rules.Pronounce(key), pronounce.First(guessed, 1))
	case strings.ContainsRune(key, fathatan): // the ending -an, which even plain text marks
		guessed = pronounce.Merge(l.resound(l.withClitic(key)), guessed)
	}
	return pronounce.Merge(nil, guessed, pronounce.First(l.rules.Pronounce(key), 2))
}

// isFullyVowelled reports a sign wherever one is needed, and none that cannot be.
func isFullyVowelled(word string) bool {
	const longVowels = "اآٱىوي"
	letters := []rune(word)
	for i, letter := range letters[:len(letters)-1] {
		next := letters[i+1]
		isArticle := letter == 'ل' && i > 0 && strings.ContainsRune("اٱ", letters[i-1])
		switch {
		case isVowelSign(letter):
			beforeArticle := i == 1 && strings.HasPrefix(string(letters[i+1:]), "ال")
			if next == 'ا' && !beforeArticle && !strings.ContainsRune("\u064b\u064e\u0651", letter) || i == 1 && letter == sukun {
				return false
			}
		case !isVowelSign(next) && !isArticle && !strings.ContainsRune(longVowels, letter) && !strings.ContainsRune(longVowels, next):
			return false
		}
	}
	return true
}
