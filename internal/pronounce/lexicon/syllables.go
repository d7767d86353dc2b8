package lexicon

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/pronounce/syllable"
	"github.com/taualign/taualign/internal/text/match"
)

// The syllables of a word as it was said.

// A syllabifier serves the words of one text.
type syllabifier struct {
	language pronounce.Language
	// suggested has the onsets that the words of the text and of the user's dictionaries begin with.
	suggested func() syllable.Phonotactics
}

func (l *Lexicon) newSyllabifier(answers []pronounce.Answer) *syllabifier {
	return &syllabifier{l.language, sync.OnceValue(func() syllable.Phonotactics {
		words := pronounce.Map(answers, func(a pronounce.Answer) []string { return pronounce.Usual(a.Pronunciations) })
		for _, d := range l.dictionaries.Users().(stack) {
			for _, pronunciations := range d.table.all() {
				words = append(words, pronunciations[0])
			}
		}
		return syllable.Suggested(words)
	})}
}

// Syllables parts the phones that the word was said with. They may have been respelled in
// IPA, or changed by the rules of running speech. A word with no nucleus has no syllable.
func (w Word) Syllables(phones []string) []syllable.Syllable {
	split := func(phones, cited []string) []syllable.Syllable {
		return w.text.language.Syllables(cmp.Or(w.answer.WordsOf(cited), w.Text), phones, w.text.suggested)
	}
	if len(w.answer.Pronunciations) == 0 {
		return nil
	} else if pronounce.Holds(w.answer.Pronunciations, phones) {
		return split(phones, phones)
	}
	said := phone.AllToIPA(phones)
	cited := slices.MinFunc(w.answer.Pronunciations, func(a, b []string) int {
		return match.Distance(phone.AllToIPA(a), said) - match.Distance(phone.AllToIPA(b), said)
	})
	syllables, asCited := split(phones, cited), split(cited, cited)
	if len(syllables) < len(asCited) { // a vowel was dropped, which may have left its place to a consonant
		marked := slices.Clone(said)
		for _, s := range (syllable.Phonotactics{Syllabic: strings.Fields("m n ŋ l ɹ r")}).Split(said) {
			marked[s.Nucleus] += "\u0329"
		}
		syllables = split(marked, cited)
		syllable.Describe(syllables, phones)
	}
	syllable.TakeStress(syllables, asCited)
	return syllables
}
