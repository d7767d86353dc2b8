package review

// What the page sees of a file: its line in the list, the intervals between two
// times, and just enough of the rest to find its way.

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

// The states of a file.
const (
	waiting = "waiting" // to be aligned, or to have its TextGrid rated
	ready   = "ready"
	failed  = "failed"
)

// summary is a file's line in the list. docs/reference/review.md explains its fields, and a window's.
type summary struct {
	ID                string  `json:"id"`
	State             string  `json:"state"`
	Error             string  `json:"error,omitempty"`
	Duration          float64 `json:"duration"`
	Confidence        float64 `json:"confidence"`
	Doubtful          int     `json:"doubtful"`
	Checked           bool    `json:"checked"`
	Unsaved           bool    `json:"unsaved"`
	Foreign           bool    `json:"foreign"`
	Conflict          bool    `json:"conflict"` // the TextGrid has changed on disk under unsaved edits
	TextPending       bool    `json:"text_pending"`
	TranscriptChanged bool    `json:"transcript_changed,omitempty"`
	Language          string  `json:"language,omitempty"`
	WorstWord         string  `json:"worst_word,omitempty"`
	Fit               float64 `json:"fit,omitempty"` // the worst word's
	Revision          string  `json:"revision"`
}

type window struct {
	summary
	Tiers       []shownTier          `json:"tiers"`
	Warnings    []annotation.Warning `json:"warnings"`
	Text        string               `json:"text"`
	Overview    []int                `json:"overview"`
	DoubtBefore *float64             `json:"doubt_before"`
	DoubtAfter  *float64             `json:"doubt_after"`
	CanUndo     bool                 `json:"can_undo"`
	CanRedo     bool                 `json:"can_redo"`
	Pending     *passage             `json:"pending,omitempty"`
	Displaced   string               `json:"displaced,omitempty"`
	Path        string               `json:"path"`
	EAF         string               `json:"eaf,omitempty"`
	effect
}

type shownTier struct {
	Name      string         `json:"name"`
	Kind      string         `json:"kind"` // the level of one that can be edited, pointKind or "other"
	Speaker   string         `json:"speaker,omitempty"`
	Intervals []jsonInterval `json:"intervals"`
	Tokens    []jsonInterval `json:"tokens,omitempty"` // the pieces of the text
}

// place is the start of an interval.
type place struct {
	Tier int     `json:"tier"`
	At   float64 `json:"at"`
}

func (f *file) summarise() *summary {
	r, v := f.record, f.record.current()
	s := &summary{
		ID: f.id, State: waiting, Duration: v.Duration, Revision: v.revision(), Foreign: v.Foreign, Language: cmp.Or(v.Language, r.Language),
		Checked: v.Checked && r.Saved.Checked && f.gridDigest == r.GridDigest,
		Unsaved: r.Draft != nil, Conflict: r.Draft != nil && f.gridDigest != "" && f.gridDigest != r.GridDigest, TextPending: r.Pending != nil,
		TranscriptChanged: v.aligned() && !r.followsTranscript() && !slices.Contains([]string{"", noTranscript, r.Transcript}, f.transcriptDigest),
	}
	s.takeVerdicts(v)
	isReady := (r.Saved.rated() || !r.Saved.aligned() && v.aligned()) && f.orderedLanguage() == ""
	if err := f.checkAudio(); err != nil || !isReady && f.failure != nil {
		s.State, s.Error = failed, f.server.explain(cmp.Or(err, f.failure))
	} else if isReady {
		s.State = ready
	}
	return s
}

// takeVerdicts sums up what the judge says. A word that it did not find counts as a boundary without any confidence.
func (s *summary) takeVerdicts(v *version) {
	total, count := 0.0, 0.0
	for _, p := range v.boundaries() {
		if certainty(p) > 0 {
			total, count = total+certainty(p), count+1
		}
		if doubtful(p) {
			s.Doubtful++
		}
	}
	for _, l := range v.lanes() {
		for _, word := range v.wordsOf(l) {
			if word.Skipped {
				count++
			} else if word.Fit > 0 && (s.Fit == 0 || word.Fit < s.Fit) {
				s.WorstWord, s.Fit = word.Label, word.Fit
			}
		}
	}
	s.Confidence = known(total / max(count, 1))
}

func (f *file) window(start, end float64) *window {
	w := f.record.window(start, end)
	w.summary, w.CanUndo, w.CanRedo = *f.summarise(), len(f.undo) > 0, len(f.redo) > 0
	w.Path, w.EAF = f.server.grids.join(f.gridName), f.eafName()
	return w
}

func (r record) window(start, end float64) *window {
	v := r.current()
	w := &window{Tiers: []shownTier{}, Warnings: append([]annotation.Warning{}, v.Warnings...), Overview: make([]int, overviewBins)}
	slices.SortStableFunc(w.Warnings, func(a, b annotation.Warning) int { return cmp.Compare(a.Start, b.Start) })
	if r.Pending != nil {
		p, clash := r.rebased(*r.Pending, false)
		if w.Pending = &p; clash != nil {
			p.Clash = clash.Error()
		}
	}
	if r.Displaced != nil {
		w.Displaced = r.Displaced.Backup
	}
	if !v.aligned() || start <= 0 && end >= v.Duration {
		w.Text = strings.TrimSpace(v.textOf(passage{Tier: -1, At: v.Start, To: v.Duration}))
	}
	for i := range v.Tiers {
		w.Tiers = append(w.Tiers, v.shownTier(i, start, end))
	}
	for _, p := range v.boundaries() {
		if !doubtful(p) {
			continue
		}
		w.Overview[min(max(int(p.Start/v.Duration*overviewBins), 0), overviewBins-1)]++
		if p.Start < start {
			w.DoubtBefore = new(p.Start)
		} else if p.Start > end && w.DoubtAfter == nil {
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
		shown := jsonInterval{Label: p.Label, Start: p.Start, End: p.End, Fit: p.Fit, Heard: p.Heard}
		if t.Kind == annotation.PhoneTier {
			shown.Confidence, shown.Pinned, shown.Said = p.Confidence, p.Pinned, p.Said
		} else if editable {
			first := phoneAt(v.phonesOf(l), p.Start)
			shown.Confidence, shown.Pinned = first.Confidence, first.Pinned || !same(first.Start, p.Start)
		}
		t.Intervals = append(t.Intervals, shown)
	}
	if editable && (at == l.words || l.words < 0) {
		for _, p := range v.piecesOf(l) {
			if p.End >= start && p.Start <= end {
				t.Tokens = append(t.Tokens, jsonInterval{Text: p.typed(), Start: p.Start, End: p.End})
			}
		}
	}
	return t
}

// firstDifference returns where an edit parted two versions, or nil if none did.
// A pin or a label goes before the neighbours that moved with it.
func (v *version) firstDifference(other *version) (moved *place) {
	for at, t := range v.Tiers[:min(len(v.Tiers), len(other.Tiers))] {
		was := other.Tiers[at].Intervals
		if _, editable := v.laneOf(at); !editable || len(was) == 0 {
			continue
		}
		for i, p := range t.Intervals {
			old := was[min(i, len(was)-1)]
			if p.Label != old.Label || p.Pinned != old.Pinned || p.Pinned && p.Start != old.Start {
				return &place{at, p.Start}
			} else if moved == nil && (p.Start != old.Start || p.End != old.End) {
				moved = &place{at, p.Start}
			}
		}
	}
	return moved
}
