package review

// What the page sees of a file: the intervals between two times, and just
// enough of the rest to find its way.

import (
	"cmp"
	"slices"

	"github.com/taualign/taualign/annotation"
)

const (
	maxWindowSeconds = 120
	overviewBins     = 200
)

type window struct {
	summary
	Tiers    []tier               `json:"tiers"`
	Warnings []annotation.Warning `json:"warnings"`
	// Text is the whole transcript as typed, if the window has all that it made.
	Text string `json:"text"`
	// Overview counts the doubtful boundaries in equal parts of the recording.
	Overview []int `json:"overview"`
	// The nearest doubtful boundaries outside the window.
	DoubtBefore *float64 `json:"doubt_before"`
	DoubtAfter  *float64 `json:"doubt_after"`
	CanUndo     bool     `json:"can_undo"`
	CanRedo     bool     `json:"can_redo"`
	Note        string   `json:"note,omitempty"`
}

func (f *file) window(start, end float64) *window {
	s := f.draft
	w := &window{
		summary: *f.summarise(), Tiers: []tier{}, Warnings: append([]annotation.Warning{}, s.Warnings...),
		Overview: make([]int, overviewBins), CanUndo: len(f.undo) > 0, CanRedo: len(f.redo) > 0,
	}
	if !f.aligned() || start <= 0 && end >= s.Duration {
		w.Text = s.Text
	}
	for _, t := range s.Tiers {
		spans := []span{}
		for _, p := range t.Spans {
			if p.End >= start && p.Start <= end {
				p.Typed = false // the record's business, and no part of the API
				spans = append(spans, p)
			}
		}
		if t.Spans = spans; t.Kind != pointKind {
			t.Kind = otherKind
		}
		w.Tiers = append(w.Tiers, t)
	}
	for _, l := range s.lanes() {
		if w.Tiers[l.phones].Kind = annotation.PhoneTier; l.words >= 0 {
			w.Tiers[l.words].Kind = annotation.WordTier
			rateWords(w.Tiers[l.words].Spans, s.Tiers[l.phones].Spans)
		}
	}
	for p := range s.boundaries {
		if !p.doubtful() {
			continue
		}
		w.Overview[min(max(int(p.Start/s.Duration*overviewBins), 0), overviewBins-1)]++
		if p.Start < start && (w.DoubtBefore == nil || p.Start > *w.DoubtBefore) {
			w.DoubtBefore = new(p.Start)
		} else if p.Start > end && (w.DoubtAfter == nil || p.Start < *w.DoubtAfter) {
			w.DoubtAfter = new(p.Start)
		}
	}
	slices.SortStableFunc(w.Warnings, func(a, b annotation.Warning) int { return cmp.Compare(a.Start, b.Start) })
	return w
}

// rateWords gives the start of each word the marks of its first phone.
func rateWords(words, phones []span) {
	for i := range words {
		if k := boundaryAt(phones, words[i].Start); k >= 0 {
			words[i].Confidence, words[i].Pinned = phones[k].Confidence, phones[k].Pinned
		}
	}
}
