package review

// One state of a file: the document, and what a review knows of it.

import (
	"bytes"
	"encoding/binary"
	"hash/fnv"
	"math"
	"slices"
	"strconv"

	"github.com/taualign/taualign/annotation"
)

// version is never changed once shared: an edit makes a new one, and the undo history keeps the old.
//
// Its Tiers are those of its TextGrid, and its TextTiers the levels that the TextGrid does
// not show. A tier of phones has no gaps: a pause is an interval, which holds the
// confidence and the pin of the boundary before it.
type version struct {
	annotation.Annotation
	standing
}

// standing says whose work a version is.
type standing struct {
	// Unrated marks a TextGrid that has not been given confidences yet.
	Unrated bool `json:"unrated,omitempty"`
	// Foreign marks boundaries that a person or another aligner placed.
	Foreign bool `json:"foreign,omitempty"`
	// Edited says that the user has changed it, on the page or in another program.
	Edited bool `json:"edited,omitempty"`
	// Checked says that the user accepts all its boundaries.
	Checked bool `json:"checked,omitempty"`
}

// lane is one speaker's tiers, by position; words is -1 if there are none.
type lane struct{ phones, words int }

// newVersion takes over a document. Its marks, and the levels that are listed, get a tier for each speaker.
func newVersion(a *annotation.Annotation, levels ...string) *version {
	a.Link()
	v := &version{Annotation: *a}
	for _, t := range v.allTiers() {
		for i := range t.Intervals {
			p := &t.Intervals[i]
			p.Confidence, p.EndConfidence, p.Fit = known(p.Confidence), known(p.EndConfidence), known(p.Fit)
		}
	}
	for i := range v.Tiers {
		t := &v.Tiers[i]
		if holdsUtterances(*t) {
			t.Level = ""
		} else if t.Level == annotation.PhoneTier {
			t.Intervals = tiled(t.Intervals, v.Start, v.Duration)
		}
	}
	v.TextTiers = nil
	for _, t := range a.TextTiers {
		if t.Level = t.Name; t.Level != annotation.MarkTier && !slices.Contains(levels, t.Level) {
			v.TextTiers = append(v.TextTiers, t)
			continue
		}
		for _, l := range v.lanes() {
			own := annotation.NewTier(t.Level, v.speakerOf(l))
			own.Intervals = only(t.Intervals, func(p interval) bool { return p.Speaker == own.Speaker || own.Speaker == "" })
			if len(own.Intervals) > 0 {
				v.Tiers = append(v.Tiers, own)
			}
		}
	}
	return v
}

// untyped returns the version of an alignment that has no places in a text. typed may be its text.
func untyped(a *annotation.Annotation, typed string) *version {
	v := newVersion(a)
	if slices.ContainsFunc(v.lanes(), func(l lane) bool { return l.words >= 0 }) {
		v.RecoverText(typed)
	}
	return v
}

// holdsUtterances reports whether a tier is named as one of words or phones, and has longer labels.
func holdsUtterances(t annotation.Tier) bool {
	return (t.Level == annotation.WordTier || t.Level == annotation.PhoneTier) && annotation.AreUtterances(only(t.Intervals, spoken))
}

// lanes pairs each tier of phones with its speaker's words.
func (v *version) lanes() (lanes []lane) {
	for i, t := range v.Tiers {
		if t.Level != annotation.PhoneTier || !slices.ContainsFunc(t.Intervals, spoken) {
			continue
		}
		words := v.tierOf(annotation.WordTier, t.Speaker)
		if slices.ContainsFunc(lanes, func(l lane) bool { return l.words == words }) {
			words = -1
		}
		lanes = append(lanes, lane{i, words})
	}
	return lanes
}

// tierOf returns the position of a speaker's first tier of a level, or -1.
func (v *version) tierOf(level, speaker string) int {
	return slices.IndexFunc(v.Tiers, func(t annotation.Tier) bool { return t.Level == level && t.Speaker == speaker })
}

func (v *version) laneOf(tier int) (lane, bool) {
	for _, l := range v.lanes() {
		if tier >= 0 && (l.phones == tier || l.words == tier) {
			return l, true
		}
	}
	return lane{}, false
}

func (v *version) speakerOf(l lane) string { return v.Tiers[l.phones].Speaker }

func (v *version) phonesOf(l lane) []interval { return v.Tiers[l.phones].Intervals }

func (v *version) wordsOf(l lane) []interval {
	if l.words < 0 {
		return nil
	}
	return v.Tiers[l.words].Intervals
}

// levelOf returns the intervals of the tier of a level that goes with a lane's words.
func (v *version) levelOf(l lane, level string) []interval {
	if at := v.tierOf(level, v.speakerOf(l)); at >= 0 && l.words >= 0 {
		return v.Tiers[at].Intervals
	}
	return nil
}

// allTiers returns the tiers, shown or not, to be given other intervals.
func (v *version) allTiers() (tiers []*annotation.Tier) {
	for _, list := range [][]annotation.Tier{v.Tiers, v.TextTiers} {
		for i := range list {
			tiers = append(tiers, &list[i])
		}
	}
	return tiers
}

func (v *version) aligned() bool { return len(v.lanes()) > 0 }

func (v *version) rated() bool { return v.aligned() && !v.Unrated }

// isBroken reports whether phones fail to tile their time, or an interval lies outside the text.
func (v *version) isBroken() bool {
	return v == nil || len(v.Turns) > 0 && v.WholeText() != v.Text || slices.ContainsFunc(v.allTiers(), func(t *annotation.Tier) bool {
		isOutside := func(p interval) bool { return p.From < 0 || p.To < p.From || p.To > len(v.Text) }
		return t.Level == annotation.PhoneTier && !tiles(t.Intervals) || slices.ContainsFunc(t.Intervals, isOutside)
	})
}

func (v *version) size() (intervals int) {
	for _, t := range v.allTiers() {
		intervals += len(t.Intervals)
	}
	return intervals
}

// copyOf returns a version whose tiers may be given other intervals. Those of the given lanes may be changed in place.
func (v *version) copyOf(lanes ...lane) *version {
	next := *v
	next.Tiers, next.TextTiers = slices.Clone(v.Tiers), slices.Clone(v.TextTiers)
	for _, l := range lanes {
		next.Tiers[l.phones].Intervals = slices.Clone(v.phonesOf(l))
		if l.words >= 0 {
			next.Tiers[l.words].Intervals = slices.Clone(v.wordsOf(l))
		}
	}
	return &next
}

// boundaries yields the phones that start at a boundary.
func (v *version) boundaries(yield func(interval) bool) {
	for _, l := range v.lanes() {
		for _, p := range v.phonesOf(l)[1:] {
			if !yield(p) {
				return
			}
		}
	}
}

// confidence returns the boundaries' mean, and how many are doubtful. While there are
// warnings, it is no more than aligning gave, which also counts what has no boundaries.
func (v *version) confidence() (mean float64, doubts int) {
	total, count := 0.0, 0.0
	for p := range v.boundaries {
		if certainty(p) > 0 {
			total, count = total+certainty(p), count+1
		}
		if doubtful(p) {
			doubts++
		}
	}
	mean = total / max(count, 1)
	if len(v.Warnings) > 0 && v.Confidence > 0 {
		mean = min(mean, v.Confidence)
	}
	return known(mean), doubts
}

// revision is a hash of the labels and times that a TextGrid would hold.
func (v *version) revision() string {
	hash := fnv.New64a()
	var entry []byte
	for _, t := range v.Tiers {
		hash.Write([]byte(t.Name))
		for _, p := range t.Intervals {
			if t.Points || t.Level == annotation.PhoneTier || lasts(p) && p.Label != "" {
				entry = binary.LittleEndian.AppendUint64(entry[:0], math.Float64bits(p.Start))
				entry = binary.LittleEndian.AppendUint64(entry, math.Float64bits(p.End))
				hash.Write(append(entry, p.Label...))
			}
		}
	}
	return strconv.FormatUint(hash.Sum64(), 36)
}

func (v *version) textGrid() ([]byte, error) {
	var content bytes.Buffer
	a := v.Annotation
	a.TextTiers = nil
	err := annotation.Write(&content, &a, annotation.TextGrid, annotation.Options{})
	return content.Bytes(), err
}

// document returns a version as aligning would have given it, with the levels that it shows.
func (v *version) document() (a *annotation.Annotation, shown []string) {
	a = v.Clone()
	for _, l := range v.lanes() {
		phones := a.Tiers[l.phones].Intervals
		for i := range phones {
			phones[i].Confidence = certainty(phones[i])
			phones[max(0, i-1)].EndConfidence = phones[i].Confidence
		}
		for i, word := range v.wordsOf(l) {
			if spoken(word) {
				a.Tiers[l.words].Intervals[i].Confidence = phoneAt(phones, word.Start).Confidence * phoneAt(phones, word.End-2*sameSeconds).EndConfidence
			}
		}
		a.Tiers[l.phones].Intervals = only(phones, labelled)
	}
	a.Confidence, _ = v.confidence()
	for _, level := range []string{annotation.SentenceTier, annotation.LineTier, annotation.MarkTier} {
		if all := v.ofLevel(level); len(v.TextTiers) > 0 && len(all) > 0 {
			a.Tiers = slices.DeleteFunc(a.Tiers, func(t annotation.Tier) bool { return t.Level == level })
			a.TextTiers = append(a.TextTiers, annotation.Tier{Name: level, Level: level, Intervals: all})
			shown = append(shown, level)
		}
	}
	a.Link()
	return a, slices.DeleteFunc(shown, func(level string) bool { return level == annotation.MarkTier })
}

// ofLevel gathers the labelled intervals of the shown tiers of a level, in the order of the text.
func (v *version) ofLevel(level string) (all []interval) {
	for _, t := range v.Tiers {
		if t.Level == level {
			all = append(all, only(t.Intervals, labelled)...)
		}
	}
	slices.SortStableFunc(all, byPlace)
	return all
}
