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
	Language    string   `json:"language,omitempty"`
	// Pending is text that was typed, and not aligned yet.
	Pending *passage `json:"pending,omitempty"`
	// Displaced names the backup of a version that gave way to the one on disk.
	Displaced string `json:"displaced,omitempty"`
	effect
}

// place is the start of an interval.
type place struct {
	Tier int     `json:"tier"`
	At   float64 `json:"at"`
}

func (f *file) window(start, end float64) *window {
	s := f.record.current()
	w := &window{
		summary: *f.summarise(), Tiers: []tier{}, Warnings: append([]annotation.Warning{}, s.Warnings...),
		Overview: make([]int, overviewBins), CanUndo: len(f.undo) > 0, CanRedo: len(f.redo) > 0, Pending: f.record.Pending, Language: s.Language,
	}
	if f.record.Displaced != nil {
		w.Displaced = f.record.Displaced.Backup
	}
	if !s.aligned() || start <= 0 && end >= s.Duration {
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
		t.Spans = spans
		if t.Kind != pointKind {
			t.Kind = otherKind
		}
		w.Tiers = append(w.Tiers, t)
	}
	for _, l := range s.lanes() {
		w.Tiers[l.phones].Kind = annotation.PhoneTier
		if l.words >= 0 {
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

// firstDifference returns where an edit parted two sheets, or nil if none did.
// A pin or a label goes before the neighbours that moved with it.
func (s *sheet) firstDifference(other *sheet) *place {
	var moved *place
	for _, l := range s.lanes() {
		for _, at := range []int{l.phones, l.words} {
			if at < 0 || at >= len(other.Tiers) {
				continue
			}
			now, was := s.Tiers[at].Spans, other.Tiers[at].Spans
			for i, p := range now[:min(len(now), len(was))] {
				shifted := p.Start != was[i].Start
				if p.Label != was[i].Label || p.Pinned != was[i].Pinned || p.Pinned && shifted {
					return &place{at, p.Start}
				} else if shifted && moved == nil {
					moved = &place{at, p.Start}
				}
			}
			if len(now) != len(was) {
				return &place{at, now[len(now)-1].Start}
			}
		}
	}
	return moved
}
