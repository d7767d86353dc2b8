package languages

// A word in the language's own script: its lists, its G2P or its rules.

import (
	"strings"

	"github.com/taualign/taualign/internal/pronounce"
)

const maxCliticLetters = 3

// listed returns the pronunciations of a word that the letters alone would get wrong.
func (l *Language) listed(key string) [][]string {
	return pronounce.FirstOf(l.rules.Listed(key), l.resound(l.fitted.exceptions(key)))
}

// letters reads a word that is all in the language's own script.
func (l *Language) letters(word string) [][]string {
	key := l.key(word)
	if found := l.listed(key); found != nil {
		return found
	}
	if l.fitted != nil && strings.ContainsFunc(key, isVowelSign) {
		return l.vowelled(key)
	}
	found := l.resound(l.fitted.guess(key))
	if found == nil {
		return l.rules.Pronounce(word)
	}
	if parted := l.resound(l.withClitic(key)); parted != nil {
		return pronounce.Merge(parted, pronounce.First(found, 2))
	}
	return found
}

// withClitic reads a word as a stem and a clitic, which [words] lists with a
// hyphen. A dictionary of stems teaches a G2P nothing of those.
func (l *Language) withClitic(key string) [][]string {
	const shortestStem = 2
	stem := func(key string) [][]string {
		if found := pronounce.FirstOf(l.rules.Listed(key), l.fitted.exceptions(key)); found != nil {
			return found
		}
		return pronounce.Merge(pronounce.First(l.withClitic(key), 2), l.fitted.guess(key))
	}
	letters := []rune(key)
	for size := min(maxCliticLetters, len(letters)-shortestStem); size > 0; size-- {
		if clitic := l.rules.Listed(string(letters[:size]) + "-"); clitic != nil {
			return pronounce.Chain(clitic, stem(string(letters[size:])))
		}
		if clitic := l.rules.Listed("-" + string(letters[len(letters)-size:])); clitic != nil {
			return pronounce.Chain(stem(string(letters[:len(letters)-size])), clitic)
		}
	}
	return nil
}

// Arabic words with vowel signs. The G2P knows only words without any.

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
