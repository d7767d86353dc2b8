// Package pronounce says what the aligner needs of a language: how its text is
// parted into words, and how each may be said. It also holds the steps that
// languages share. A language offers every plausible pronunciation, likeliest
// first, and leaves the choice to the audio.
package pronounce

import (
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/pronounce/syllable"
	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/transcript"
)

// A Language is safe for concurrent use.
type Language interface {
	// Orthography says where words begin and end, which the dictionaries may bear on.
	Orthography(d Dictionaries) transcript.Orthography
	// Pronounce answers for each word of a whole text, numbers and abbreviations
	// included. Phones are the dictionaries' symbols, or IPA. Answers may share storage.
	Pronounce(words []transcript.Token, d Dictionaries) ([]Answer, error)
	// Syllables parts a word's phones. It is given what the words at hand suggest, to use if it knows no better.
	Syllables(word string, phones []string, suggested func() syllable.Phonotactics) []syllable.Syllable
}

// Dictionaries is a stack, in which the first that has a word gives its
// pronunciations. Keys are folded spellings.
type Dictionaries interface {
	// Find returns the entry of exactly this spelling, and Has reports one.
	Find(key string) [][]string
	Has(key string) bool
	// LookUp also finds one that differs in accents, underscores, or a mark at one end.
	LookUp(key string) [][]string
	// Guess asks the first G2P that knows the key's letters.
	Guess(key string) [][]string
	// Users returns those that come before the language's own, and overrule it.
	Users() Dictionaries
}

// Generic is a language of which only its dictionaries are known.
type Generic struct{}

func (Generic) Orthography(d Dictionaries) transcript.Orthography { return Spaced{d} }

func (Generic) Pronounce(words []transcript.Token, d Dictionaries) ([]Answer, error) {
	return Each(words, func(i int) string { return words[i].Text() }, func(word transcript.Token, _ string) Answer {
		return FromTyped(word.Text(), d, func(word string) Answer { return fromDictionaries(word, d) })
	}), nil
}

func (Generic) Syllables(_ string, phones []string, suggested func() syllable.Phonotactics) []syllable.Syllable {
	return suggested().Split(phones)
}

func fromDictionaries(word string, d Dictionaries) Answer {
	found := d.LookUp(spelling.Lower(word))
	if found == nil && strings.Contains(word, "I") {
		found = d.LookUp(strings.ToLowerSpecial(unicode.TurkishCase, word))
	}
	if found != nil {
		return Known(found)
	}
	a := FromPieces(word, d, func(pieces []string, i int) Answer {
		if IsSign(pieces[i]) {
			return Silence()
		}
		return fromDictionaries(pieces[i], d)
	})
	if a.Pronunciations != nil {
		return a
	}
	return Guessed(d.Guess(spelling.Lower(word)))
}

// Spaced is an orthography with spaces between words, in which an apostrophe
// or a full stop belongs to a word if a dictionary spells it so.
type Spaced struct{ Dictionaries }

func (Spaced) Part(string) []string { return nil }

func (s Spaced) OwnsApostrophe(key string) bool { return s.Has("'" + key) }

func (s Spaced) OwnsFullStop(word, _ transcript.Token) bool { return s.Has(word.Key() + ".") }

// Must stops at built-in data that cannot be read: a broken build, which the tests rule out.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
