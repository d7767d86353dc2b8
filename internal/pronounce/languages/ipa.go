package languages

import (
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/pronounce/syllable"
	"github.com/taualign/taualign/internal/text/transcript"
)

// ipa is the language of words that are typed in the IPA, each its own pronunciation.
type ipa struct{}

// closingPairs are the vowels that a transcription in the IPA most likely means as a diphthong.
const closingPairs = "a+i a+u e+i e+u o+i o+u ɑ+i ɑ+u ɛ+i ɛ+u ɔ+i ɔ+u ə+i ə+u æ+i æ+u ɐ+i ɐ+u œ+y ɔ+y ɔ+ʏ ɪ+ə ʊ+ə"

// verbatim keeps every sign in its word.
type verbatim struct{ pronounce.Spaced }

func (verbatim) Verbatim() bool { return true }

func (ipa) Orthography(d pronounce.Dictionaries) transcript.Orthography {
	return verbatim{pronounce.Spaced{Dictionaries: d}}
}

func (ipa) Pronounce(words []transcript.Token, d pronounce.Dictionaries) ([]pronounce.Answer, error) {
	return pronounce.Map(words, func(word transcript.Token) pronounce.Answer {
		phones := pronounce.Map(phone.SplitWord(word.Text()), func(symbol string) string { return strings.TrimPrefix(symbol, syllable.Break) })
		if phones == nil || d.Has(word.Key()) {
			return pronounce.Known(d.Find(word.Key()))
		}
		return pronounce.Known([][]string{phones})
	}), nil
}

// Syllables heeds the full stops that were typed between them. A word such as m̀ is one, though it has no vowel.
func (ipa) Syllables(word string, phones []string, suggested func() syllable.Phonotactics) []syllable.Syllable {
	if typed := phone.SplitWord(word); len(typed) == len(phones) {
		phones = typed
	}
	allowed := suggested()
	allowed.Diphthongs = strings.Fields(closingPairs)
	isSonorant := func(symbol string) bool { return phone.Of(symbol).Class >= phone.Nasal }
	if syllables := allowed.Split(phones); syllables != nil || !slices.ContainsFunc(phones, isSonorant) {
		return syllables
	}
	return syllable.Whole(phones)
}
