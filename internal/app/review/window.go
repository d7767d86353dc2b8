package review

// What the page sees of a file: the intervals between two times, and just
// enough of the rest to find its way.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
)

const (
	maxWindowSeconds = 120
	overviewBins     = 200
)

type window struct {
	summary
	Tiers    []shownTier          `json:"tiers"`
	Warnings []annotation.Warning `json:"warnings"`
	// Text is the whole transcript as typed, if the window has all that it made.
	Text string `json:"text"`
	// Overview counts the doubtful boundaries in equal parts of the recording.
	Overview []int `json:"overview"`
	// The nearest doubtful boundaries outside the window.
	DoubtBefore *float64      `json:"doubt_before"`
	DoubtAfter  *float64      `json:"doubt_after"`
	CanUndo     bool          `json:"can_undo"`
	CanRedo     bool          `json:"can_redo"`
	Pending     *shownPending `json:"pending,omitempty"`
	// Displaced names the backup of a version that gave way to the one on disk.
	Displaced string `json:"displaced,omitempty"`
	// Path is where it is saved, and EAF the ELAN file beside its recording.
	Path string `json:"path"`
	EAF  string `json:"eaf,omitempty"`
	effect
}

type shownTier struct {
	Name string `json:"name"`
	// Kind is annotation.PhoneTier or annotation.WordTier for one that can be edited, pointKind or "other".
	Kind      string         `json:"kind"`
	Speaker   string         `json:"speaker,omitempty"`
	Intervals []jsonInterval `json:"intervals"`
	Tokens    []token        `json:"tokens,omitempty"`
}

type shownPending struct {
	Tier int     `json:"tier"`
	At   float64 `json:"at"`
	To   float64 `json:"to"`
	Text string  `json:"text"`
	// Clash says why it cannot be merged with what was changed since.
	Clash string `json:"clash,omitempty"`
}

// place is the start of an interval.
type place struct {
	Tier int     `json:"tier"`
	At   float64 `json:"at"`
}

func (r record) window(start, end float64) *window {
	v := r.current()
	w := &window{Tiers: []shownTier{}, Warnings: append([]annotation.Warning{}, v.Warnings...), Overview: make([]int, overviewBins)}
	slices.SortStableFunc(w.Warnings, func(a, b annotation.Warning) int { return cmp.Compare(a.Start, b.Start) })
	if r.Pending != nil {
		p, clash := r.rebased(*r.Pending, false)
		w.Pending = &shownPending{Tier: p.Tier, At: p.At, To: p.To, Text: p.Text}
		if clash != nil {
			w.Pending.Clash = clash.Error()
		}
	}
	if r.Displaced != nil {
		w.Displaced = r.Displaced.Backup
	}
	if !v.aligned() || start <= 0 && end >= v.Duration {
		w.Text = v.Text
		if lanes := v.lanes(); len(lanes) == 1 {
			w.Text = strings.TrimSpace(joined(v.tokens(lanes[0])))
		}
	}
	for i := range v.Tiers {
		w.Tiers = append(w.Tiers, v.shownTier(i, start, end))
	}
	for p := range v.boundaries {
		if !doubtful(p) {
			continue
		}
		w.Overview[min(max(int(p.Start/v.Duration*overviewBins), 0), overviewBins-1)]++
		if p.Start < start && (w.DoubtBefore == nil || p.Start > *w.DoubtBefore) {
			w.DoubtBefore = new(p.Start)
		} else if p.Start > end && (w.DoubtAfter == nil || p.Start < *w.DoubtAfter) {
			w.DoubtAfter = new(p.Start)
		}
	}
	return w
}

// shownTier gives the start of each word the marks of the phone that starts there.
func (v *version) shownTier(at int, start, end float64) shownTier {
	source := v.Tiers[at]
	// A tier of utterances has just its speaker's name.
	t := shownTier{Name: source.Name, Kind: "other", Speaker: cmp.Or(source.Speaker, source.Name), Intervals: []jsonInterval{}}
	l, editable := v.laneOf(at)
	if editable {
		t.Kind, t.Speaker = source.Level, source.Speaker
	} else if source.Points {
		t.Kind = pointKind
	}
	if !source.Points && t.Kind != annotation.PhoneTier {
		source.Intervals = tiled(source.Intervals, v.Start, v.Duration)
	}
	for _, p := range source.Intervals {
		if p.End < start || p.Start > end {
			continue
		}
		if t.Kind != annotation.PhoneTier {
			p.Confidence, p.Said = 0, ""
		}
		if t.Kind == annotation.WordTier {
			first := phoneAt(v.phonesOf(l), p.Start)
			p.Pinned = first.Pinned || !same(first.Start, p.Start)
			if same(first.Start, p.Start) {
				p.Confidence = first.Confidence
			}
		}
		t.Intervals = append(t.Intervals, jsonInterval{
			Label: p.Label, Start: p.Start, End: p.End, Confidence: p.Confidence, Pinned: p.Pinned, Said: p.Said, Fit: p.Fit, Heard: p.Heard,
		})
	}
	if editable && (at == l.words || l.words < 0) {
		t.Tokens = slices.DeleteFunc(v.tokens(l), func(one token) bool { return one.End < start || one.Start > end })
	}
	return t
}

// firstDifference returns where an edit parted two versions, or nil if none did.
// A pin or a label goes before the neighbours that moved with it.
func (v *version) firstDifference(other *version) (moved *place) {
	for _, l := range v.lanes() {
		for _, at := range []int{l.phones, l.words} {
			if at < 0 || at >= len(other.Tiers) || len(v.Tiers[at].Intervals) == 0 {
				continue
			}
			now, was := v.Tiers[at].Intervals, other.Tiers[at].Intervals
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
