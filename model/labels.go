package model

// What the dictionaries say of the words in a tier.

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/pronounce/languages"
	"github.com/taualign/taualign/internal/pronounce/lexicon"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// pronounceLabels answers for each of a.Words().
func (m *Model) pronounceLabels(a *annotation.Annotation, o Options) ([]lexicon.Word, error) {
	words := a.Words()
	text := annotation.Annotation{Input: annotation.Words, Language: a.Language, Turns: make([]annotation.Turn, len(words))}
	for i, word := range words {
		text.Turns[i] = annotation.Turn{Text: word.Label, Language: word.Language}
	}
	request := m.newRequest(text, Options{Language: o.Language, Encoding: o.Encoding, Dictionaries: o.Dictionaries})
	if _, unknown := errors.AsType[*languages.UnknownError](request.err); unknown { // such as the name of a file of rules
		request = m.newRequest(text, Options{Language: languages.Undetermined, Dictionaries: o.Dictionaries})
	}
	if request.err != nil {
		return nil, request.err
	}
	return m.engine.Compiler(request.Script).EachAlone(text.Turns)
}

// staleLabels warns if a file's phones were taken unasked, and no longer go with
// some of its words. One of the two was corrected, and nothing says which.
func (m *Model) staleLabels(t *annotation.Annotation, o Options) []annotation.Warning {
	const few = 3
	if o.Input != annotation.Auto || t.Input != annotation.Phones || len(t.Words()) == 0 {
		return nil
	}
	t = t.Clone()
	t.Link()
	words := t.Words()
	said := make([][]string, 1+len(words))
	for _, p := range t.Phones() {
		said[p.Word] = append(said[p.Word], p.Label)
	}
	for _, rules := range t.Level(annotation.RuleTier) {
		if strings.Contains(rules.Label, "=1") { // running speech changed it
			said[rules.Word] = nil
		}
	}
	pronounced, _ := m.pronounceLabels(t, o) // words that cannot be read say nothing of their phones
	var stale []annotation.Interval
	for i, word := range pronounced {
		isSaid := func(phones []string) bool { return slices.Equal(phone.AllToIPA(phones), phone.AllToIPA(said[i+1])) }
		if said[i+1] != nil && word.Pronunciations != nil && !phone.IsSilence(word.Text) && !slices.ContainsFunc(word.Pronunciations, isSaid) {
			stale = append(stale, words[i])
		}
	}
	if len(stale) == 0 || len(stale) > max(few, len(words)/2) { // those are a phonetician's, or another dictionary's
		return nil
	}
	message := fmt.Sprintf("the file's phones were aligned, but they do not fit %d of its words, first %.40q; say whether the words or the phones are right (--input)", len(stale), stale[0].Label)
	return []annotation.Warning{{Kind: annotation.GuessedInput, Message: message, Start: stale[0].Start, End: stale[0].End}}
}
