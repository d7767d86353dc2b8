package languages

// What the command in fit/ makes, searched in its stored form.

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/g2p"
	"github.com/taualign/taualign/internal/pronounce/lexicon"
)

// Regular is what a word list gives as the pronunciation of a word that its
// letters get right.
const Regular = "regular"

// A Fitted is what was learnt from a language's dictionary. Its methods work on nil.
type Fitted struct {
	// Words holds the words that the G2P gets wrong. It may be nil.
	Words *lexicon.Dictionary
	// G2P is nil if Words gives each character's readings.
	G2P *g2p.Model
	// Vocabulary knows the words that the G2P gets right, where text has no spaces.
	Vocabulary Vocabulary
}

// WithFitted returns a built-in language with other fitted data, for measuring it.
func WithFitted(code string, f *Fitted) *Language {
	l := *builtIn(code)
	l.fitted = f
	return &l
}

func openFitted(name string) (*Fitted, error) {
	if name == "" {
		return nil, nil
	}
	files := fittedFiles(name)
	if files.words == "" {
		return nil, fmt.Errorf("nothing is fitted for %.40q; remove the setting \"fitted\"", name)
	}
	words, err := lexicon.Embedded(files.words)
	f := &Fitted{Words: words, Vocabulary: Vocabulary(files.vocabulary)}
	if err == nil && files.g2p != "" {
		f.G2P, err = g2p.Load(files.g2p)
	}
	return f, err
}

func (f *Fitted) find(key string) [][]string {
	if f == nil || f.Words == nil {
		return nil
	}
	found := f.Words.Find(key)
	if found == nil && f.Vocabulary.has(key) {
		return [][]string{{Regular}}
	}
	return found
}

func (f *Fitted) has(key string) bool { return f.find(key) != nil }

func (f *Fitted) knows(letter rune) bool {
	return f != nil && (f.G2P != nil && f.G2P.Knows(letter) || unicode.Is(unicode.Han, letter) && f.has(string(letter)))
}

// exceptions returns a word's own pronunciations, with the guess where they allow it.
func (f *Fitted) exceptions(key string) [][]string {
	var found [][]string
	for _, phones := range f.find(key) {
		if phones[0] == Regular {
			found = pronounce.Merge(found, pronounce.First(f.guess(key), 1))
		} else {
			found = pronounce.Merge(found, [][]string{phones})
		}
	}
	return found
}

func (f *Fitted) guess(key string) [][]string {
	switch {
	case f == nil:
		return nil
	case f.G2P != nil:
		return f.G2P.Guess(key)
	}
	var slots [][][]string
	for _, character := range key {
		if !unicode.Is(unicode.Han, character) {
			return nil
		}
		slots = append(slots, f.find(string(character)))
	}
	return pronounce.Chain(slots...)
}

// maxResounded bounds the variants of a guess, since the search pays for each.
const maxResounded = 8

// resound takes what was fitted through the language's rules. It is either
// phones, or with "respell: letters" a spelling such as pinyin.
func (l *Language) resound(found [][]string) [][]string {
	if found == nil {
		return nil
	}
	respellsLetters := l.rules.Settings["respell"] == "letters"
	lists := make([][][]string, len(found))
	for i, symbols := range found {
		if respellsLetters {
			lists[i] = l.rules.Pronounce(strings.Join(symbols, ""))
		} else {
			lists[i] = l.rules.Resound(found[i : i+1])
		}
	}
	// Each comes before any variant of another, so that none is crowded out.
	merged := pronounce.Merge(nil, pronounce.Interleave(lists...))
	if respellsLetters {
		return merged
	}
	return pronounce.First(merged, maxResounded)
}
