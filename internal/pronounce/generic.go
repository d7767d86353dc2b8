package pronounce

import (
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/pronounce/syllable"
	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/transcript"
)

// Generic is a language of which only its dictionaries are known.
type Generic struct{}

func (Generic) Orthography(d Dictionaries) transcript.Orthography { return Spaced{d} }

func (Generic) Pronounce(words []transcript.Token, d Dictionaries) ([]Answer, error) {
	known := map[string]Answer{}
	answers := make([]Answer, len(words))
	for i, word := range words {
		if _, asked := known[word.Text()]; !asked {
			known[word.Text()] = FromTyped(word.Text(), d, func(word string) Answer { return fromDictionaries(word, d) })
		}
		answers[i] = known[word.Text()]
	}
	return answers, nil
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
