package result

// The rules of running speech, after the search: those that go by a phone's
// length, and the record of which applied.

import (
	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/judge"
	"github.com/taualign/taualign/internal/pronounce/variation"
)

// wordsOf cuts a placed path into its words, and its gaps one by one.
func wordsOf(segments []segment) (words [][]segment) {
	for from, to := 0, 1; to <= len(segments); to++ {
		if to == len(segments) || segments[to].Position <= 0 {
			words = append(words, segments[from:to])
			from = to
		}
	}
	return words
}

// applyRules returns the segments as rules leave them, and fills r.rules.
func (r *result) applyRules(segments []segment) (kept []segment) {
	if r.Variation == nil {
		return segments
	}
	words, rules := wordsOf(segments), r.Variation.Rules
	variant := func(i int) variation.Variant {
		if i < 0 || i == len(words) || !words[i][0].InWord() || r.Variation.Variants[words[i][0].Word] == nil {
			return variation.Variant{}
		}
		return r.Variation.Variants[words[i][0].Word][words[i][0].Pronunciation]
	}
	for i, phones := range words {
		chosen := variant(i)
		if len(chosen.Symbols) != len(phones) {
			kept = append(kept, phones...)
			continue
		}
		entry := r.Entries[phones[0].Word]
		seconds := make([]float64, len(phones))
		for j, p := range phones {
			seconds[j] = r.Seconds(p.Offset) - r.Seconds(p.Onset)
		}
		word := variation.Word{Text: entry.Text, Before: variant(i - 1).Symbols, After: variant(i + 1).Symbols}
		symbols, sites := rules.ByLength(word, chosen, seconds)
		kept = append(kept, r.respelled(phones, symbols)...)
		if outcomes := rules.Describe(sites); outcomes != "" {
			start, end := r.Seconds(phones[0].Onset), r.Seconds(phones[len(phones)-1].Offset)
			own := r.wordOf(phones[0].Word)
			r.rules = append(r.rules, annotation.Interval{Label: outcomes, Start: start, End: end, Speaker: own.Speaker, Place: own.Place})
		}
	}
	return kept
}

// respelled gives a word's phones their symbols. The time of one that has none goes
// to the next, as a vowel's does to a syllabic consonant, or else to the one before.
func (r *result) respelled(phones []segment, symbols []string) (kept []segment) {
	opening := 0 // the first phone whose time is not yet taken
	for i, p := range phones {
		if symbols[i] == "" {
			continue
		}
		p.label = r.Variation.Spell(symbols[i])
		p.Onset = phones[opening].Onset
		p.verdict[judge.StartRight] = phones[opening].verdict[judge.StartRight]
		kept = append(kept, p)
		opening = i + 1
	}
	last := phones[len(phones)-1]
	kept[len(kept)-1].Offset = last.Offset
	kept[len(kept)-1].verdict[judge.EndRight] = last.verdict[judge.EndRight]
	return kept
}
