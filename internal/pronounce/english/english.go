// Package english reads English: numbers, abbreviations, endings and acronyms,
// over a dictionary in CMU's ARPAbet.
package english

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/numbers"
	"github.com/taualign/taualign/internal/pronounce/rules"
	"github.com/taualign/taualign/internal/pronounce/syllable"
	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/transcript"
)

// Language is English, for a stack of dictionaries that holds the built-in one.
type Language struct{}

//go:embed numbers.rules
var numberRules string

var numerals = sync.OnceValue(func() *numbers.Reader {
	page, err := rules.Parse(numberRules, nil)
	if err != nil {
		panic(err) // a broken build, which the tests rule out
	}
	return numbers.NewReader(page, func(string) bool { return false })
})

// A reader is English over one stack of dictionaries.
type reader struct{ pronounce.Spaced }

func (Language) Orthography(d pronounce.Dictionaries) transcript.Orthography {
	return reader{pronounce.Spaced{Dictionaries: d}}
}

func (Language) Pronounce(words []transcript.Token, d pronounce.Dictionaries) ([]pronounce.Answer, error) {
	type question struct {
		text   string
		around context
	}
	r := reader{pronounce.Spaced{Dictionaries: d}}
	known := map[question]pronounce.Answer{}
	answers := make([]pronounce.Answer, len(words))
	capitals := allInCapitals(words)
	keys := make([]string, len(words)+2) // with an empty one at each end
	for i, word := range words {
		keys[i+1] = word.Key()
	}
	for i, word := range words {
		if variants := cliticPhones(keys[i], keys[i+1], keys[i+2]); variants != "" && !d.Users().Has(keys[i+1]) {
			answers[i].Pronunciations = parseVariants(variants)
			continue
		}
		q := question{word.Text(), contextOf(words, i)}
		q.around.amongCapitals = capitals
		a, asked := known[q]
		if !asked {
			a = pronounce.FromTyped(q.text, d, func(word string) pronounce.Answer { return r.pronounce(word, q.around) })
			known[q] = a
		}
		answers[i] = a
	}
	if slices.ContainsFunc(keys, func(key string) bool { return strings.ContainsFunc(key, unicode.IsDigit) }) {
		numerals().Join(numbers.Passage{Words: words, Answers: answers, Key: transcript.Token.Key, Say: r.say, Users: d.Users()})
	}
	return answers, nil
}

// onsets are those of English words, without the few of the dictionary's foreign names.
const onsets = "p+l p+ɹ p+j b+l b+ɹ b+j t+ɹ t+w d+ɹ d+w k+l k+ɹ k+w k+j ɡ+l ɡ+ɹ ɡ+w ɡ+j f+l f+ɹ f+j v+j θ+ɹ θ+w ʃ+ɹ h+j h+w m+j " +
	"s+p s+t s+k s+f s+m s+n s+l s+w s+p+l s+p+ɹ s+p+j s+t+ɹ s+k+l s+k+ɹ s+k+w s+k+j"

func (Language) Syllables(_ string, phones []string, _ func() syllable.Phonotactics) []syllable.Syllable {
	return syllable.Phonotactics{Onsets: strings.Fields(onsets)}.Split(phones)
}

func (r reader) OwnsApostrophe(key string) bool {
	return r.Has("'"+key) || shortForms["'"+key] != nil || clitics["'"+key] != ""
}

func (r reader) OwnsFullStop(word, next transcript.Token) bool {
	key := word.Key()
	switch {
	case abbreviations[key] != nil, key == "v",
		titles[key] != nil && unicode.IsUpper(spelling.FirstRune(word.Text())),
		numberLabels[key] != nil && word.After() == "." && unicode.IsDigit(spelling.FirstRune(next.Text())):
		return true
	}
	return r.Users().Has(key+".") || r.Has(key+".") && !r.Has(key)
}

// either lists readings; an empty one makes its slot optional.
func either(readings ...string) []string { return readings }
