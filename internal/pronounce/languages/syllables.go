package languages

import "github.com/taualign/taualign/internal/pronounce/syllable"

// Syllables parts a word's phones by the language's settings.
func (l *Language) Syllables(word string, phones []string, suggested func() syllable.Phonotactics) []syllable.Syllable {
	return suggested().Split(phones)
}
