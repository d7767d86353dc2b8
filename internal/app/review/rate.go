package review

// Confidences and pins for a TextGrid, which holds neither, found by comparing
// it with another alignment of the same recording.

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
)

const (
	// unmovedSeconds allows for the rounding of another program, or another processor.
	unmovedSeconds = 0.0002
	// agreeSeconds is the tolerance that a confidence speaks of.
	agreeSeconds = 0.020
)

// sortedBoundaries merges the boundaries of all speakers.
func (v *version) sortedBoundaries() []interval {
	return slices.SortedStableFunc(v.boundaries, byStart)
}

// asRevisionOf returns v with the confidences and pins of an older version, and
// with a pin wherever someone has moved or added a boundary since. It fails if
// less than a share of the boundaries are where they were: v is then another
// alignment altogether.
func (v *version) asRevisionOf(old *version, share float64) (*version, bool) {
	before := old.sortedBoundaries()
	if len(before) == 0 {
		return nil, false
	}
	next, unmoved, count := v.copyOf(v.lanes()...), 0.0, 0.0
	for _, l := range v.lanes() {
		phones := next.Tiers[l.phones].Intervals
		for i := 1; i < len(phones); i++ {
			p, was := &phones[i], before[nearest(before, phones[i].Start)]
			count++
			if math.Abs(was.Start-p.Start) > unmovedSeconds {
				p.Pinned = true
				continue
			}
			unmoved++
			p.Confidence, p.Pinned = was.Confidence, p.Pinned || was.Pinned
			p.Typed = p.Typed || was.Typed || was.Label != p.Label
			if was.Label == p.Label {
				p.Said = cmp.Or(p.Said, was.Said)
			}
		}
	}
	return next.withVerdictOf(old).withTextOf(old), unmoved >= share*count
}

// withTextOf gives a TextGrid the punctuation and the lines of another version's text, if that has its words.
func (v *version) withTextOf(other *version) *version {
	lanes := other.lanes()
	if len(lanes) != 1 || len(v.lanes()) != 1 || lanes[0].words < 0 {
		return v
	}
	next := &version{*v.Clone(), v.standing}
	for _, t := range next.Tiers {
		for i := range t.Intervals {
			t.Intervals[i].From, t.Intervals[i].To = 0, 0
		}
	}
	next.RecoverText(strings.TrimSpace(joined(other.tokens(lanes[0]))))
	return next
}

// measured returns a stretch of a version's phones and words with the model's verdict on their times.
func (f *file) measured(ctx context.Context, v *version, start, end float64) (*version, error) {
	stream, err := f.stream(start, end)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	a, err := f.server.aligner.Load().Measure(ctx, stream, v.asSounds().Crop(max(0, start), end), f.server.settings.Options)
	if err != nil {
		return nil, err
	}
	return newVersion(shifted(a, start, end)), nil
}

// ratedBy returns a version with another's confidences, where that has the same boundary, and its fits,
// where it mostly has the same label.
func (v *version) ratedBy(other *version, lanes ...lane) *version {
	next := v.copyOf(lanes...)
	take := func(intervals, rated []interval, key func(interval) string) {
		for i, p := range intervals {
			if at := nearest(rated, p.Start); hasBoundary(rated, p.Start, unmovedSeconds) && !p.Pinned {
				intervals[i].Confidence = cmp.Or(rated[at].Confidence, p.Confidence)
			}
			if was := mostOf(rated, p); was.Fit > 0 && key(was) == key(p) {
				intervals[i].Fit, intervals[i].Heard = was.Fit, was.Heard
			}
		}
	}
	for _, l := range lanes {
		for _, from := range other.lanes() {
			if other.speakerOf(from) == v.speakerOf(l) {
				take(next.phonesOf(l), other.phonesOf(from), func(p interval) string { return strings.TrimSpace(p.Label) })
				take(next.wordsOf(l), only(other.wordsOf(from), lasts), func(p interval) string { return wordKey(p.Label) })
			}
		}
	}
	return next
}

// withVerdictOf is like ratedBy for a version of the whole recording, whose warnings it takes too.
func (v *version) withVerdictOf(other *version) *version {
	next := v.ratedBy(other, v.lanes()...)
	next.Warnings, next.Confidence, next.Match, next.Language = other.Warnings, other.Confidence, other.Match, cmp.Or(v.Language, other.Language)
	return next
}

// worstWord returns the word with the lowest fit, or the zero interval if none has one.
func (v *version) worstWord() (worst interval) {
	for _, l := range v.lanes() {
		for _, word := range v.wordsOf(l) {
			if word.Fit > 0 && lasts(word) && (worst.Fit == 0 || word.Fit < worst.Fit) {
				worst = word
			}
		}
	}
	return worst
}
