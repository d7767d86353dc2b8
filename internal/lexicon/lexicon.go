package lexicon

import (
	"slices"
	"strings"
	"unicode"
)

// A Word is one typed word and the ways it may be said.
type Word struct {
	Text           string     // as typed, without surrounding punctuation
	Pronunciations [][]string // likeliest first; none if unknown and unguessable
	Guessed        bool
	Speaker        string
}

// A Lexicon finds the pronunciations of a text. It is safe for concurrent use.
type Lexicon struct{ dictionaries []*Dictionary }

// New stacks dictionaries: the first that has a word wins.
func New(dictionaries ...*Dictionary) *Lexicon { return &Lexicon{slices.Clone(dictionaries)} }

// Words returns one Word for each typed word.
func (l *Lexicon) Words(text string) []Word {
	var words []Word
	for _, token := range strings.Fields(text) {
		if token = strings.TrimFunc(token, unicode.IsPunct); token != "" {
			words = append(words, Word{Text: token, Pronunciations: l.find(fold(token))})
		}
	}
	return words
}

// Knows reports whether a dictionary has the token, after normalising.
func (l *Lexicon) Knows(token string) bool {
	return l.find(fold(strings.TrimFunc(token, unicode.IsPunct))) != nil
}

func (l *Lexicon) find(key string) [][]string {
	for _, key := range []string{key, withoutAccents(key)} {
		for _, d := range l.dictionaries {
			if found := d.table.find(key); found != nil {
				return found
			}
		}
	}
	return nil
}
