package script

// Pronunciations as they are spoken: the dictionary's, and what rules make of them.

import (
	"fmt"
	"slices"

	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/pronounce/variation"
)

// ScoresPerNat turns a rule's cost into frame scores, which overstate their
// evidence because neighbouring frames repeat it.
const ScoresPerNat = 5.0

// Variation is what a script keeps of the rules that it was compiled with.
type Variation struct {
	Rules *variation.Rules
	// Variants parallels the entries, and each one's pronunciations. A mark has none, nor has a word of another language.
	Variants [][]variation.Variant
	toIPA    bool
}

// Spell returns a rule's or a dictionary's symbol as it is to be returned.
func (v *Variation) Spell(symbol string) string {
	if v.toIPA {
		return phone.ToIPA(symbol)
	}
	return symbol
}

// linkAsSpoken is link, with the variants that rules allow.
func (c Compiler) linkAsSpoken(t Text) (*Script, error) {
	wantsIPA := c.IPA
	c.IPA = false // rules are written in the dictionary's symbols
	s, err := c.link(t)
	if err != nil {
		return nil, err
	}
	varies := func(e Entry) bool { return !e.Kind.IsMark() && e.Language == "" }
	citations := make([][]string, len(s.Entries)+2) // with a pause at each end, and for each mark
	for w, e := range s.Entries {
		if varies(e) {
			citations[w+1] = e.Labels[0]
		}
	}
	symbols := slices.Compact(slices.Sorted(slices.Values(slices.Concat(citations...))))
	if err := c.Rules.CheckSymbols(symbols); err != nil {
		return nil, err
	}
	set := s.newSymbolSet(symbols, c.notation(symbols))
	s.Variation = &Variation{Rules: c.Rules, Variants: make([][]variation.Variant, len(s.Entries)), toIPA: wantsIPA && set.notation == phone.ARPAbet}
	for w, e := range s.Entries {
		if !varies(e) {
			continue
		}
		variants := c.Rules.Variants(variation.Word{Text: e.Text, Before: citations[w], After: citations[w+2]}, e.Labels)
		if err := s.offer(w, variants, set); err != nil {
			return nil, fmt.Errorf("in what the rules make of %q: %w", e.Text, err)
		}
	}
	return s, nil
}

// offer replaces a word's pronunciations. Of variants that the model cannot tell apart it keeps the first.
func (s *Script) offer(w int, variants []variation.Variant, set symbolSet) error {
	word := s.Graph.Words[w]
	cited := word.Pronunciations
	word.Pronunciations, word.Costs = nil, nil
	readings := s.Entries[w].Readings
	s.Entries[w].Labels, s.Entries[w].Readings = nil, nil
	for _, v := range variants {
		phones, labels := make([]int, len(v.Symbols)), make([]string, len(v.Symbols))
		for i, symbol := range v.Symbols {
			labels[i] = s.Variation.Spell(symbol)
			if source := v.Sources[i]; source >= 0 {
				phones[i] = cited[v.Origin][source]
				continue
			}
			index, err := s.phoneIn(set, symbol)
			if err != nil {
				return err
			}
			phones[i] = index
		}
		if slices.ContainsFunc(word.Pronunciations, func(other []int) bool { return slices.Equal(other, phones) }) {
			continue
		}
		cost := float32(ScoresPerNat * v.Cost)
		if old := s.Graph.Words[w].Costs; old != nil {
			cost += old[v.Origin]
		}
		word.Pronunciations = append(word.Pronunciations, phones)
		word.Costs = append(word.Costs, cost)
		s.Entries[w].Labels = append(s.Entries[w].Labels, labels)
		if readings != nil {
			s.Entries[w].Readings = append(s.Entries[w].Readings, readings[v.Origin])
		}
		s.Variation.Variants[w] = append(s.Variation.Variants[w], v)
	}
	s.Graph.Words[w] = word
	return nil
}
