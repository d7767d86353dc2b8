package review

// Confidences and pins for a TextGrid, which holds neither, found by comparing
// it with another alignment of the same recording.

import (
	"cmp"
	"math"
	"slices"
)

const (
	// unmovedSeconds allows for the rounding of another program, or another processor.
	unmovedSeconds = 0.0002
	// agreeSeconds is the tolerance that a confidence speaks of.
	agreeSeconds = 0.020
	// disputed is the confidence of a boundary that the model would put elsewhere.
	disputed = 0.1
)

// sortedBoundaries merges the boundaries of all speakers.
func (s *sheet) sortedBoundaries() []span {
	return slices.SortedStableFunc(s.boundaries, func(a, b span) int { return cmp.Compare(a.Start, b.Start) })
}

// asRevisionOf returns s with the confidences and pins of an older sheet, and
// with a pin wherever someone has moved or added a boundary since. It fails if
// less than a share of the boundaries are where they were: s is then another
// alignment altogether.
func (s *sheet) asRevisionOf(old *sheet, share float64) (*sheet, bool) {
	before := old.sortedBoundaries()
	if len(before) == 0 {
		return nil, false
	}
	next, unmoved, count := s.copyOf(s.lanes()...), 0.0, 0.0
	for _, l := range s.lanes() {
		phones := next.Tiers[l.phones].Spans
		for i := 1; i < len(phones); i++ {
			p, was := &phones[i], before[nearest(before, phones[i].Start)]
			if count++; math.Abs(was.Start-p.Start) > unmovedSeconds {
				p.Pinned = true
				continue
			}
			unmoved++
			p.Confidence, p.Pinned, p.Typed = was.Confidence, p.Pinned || was.Pinned, p.Typed || was.Typed || was.Label != p.Label
		}
	}
	next.Warnings, next.Shortfall = old.Warnings, old.Shortfall
	return next, unmoved >= share*count
}

// ratedBy gives each boundary without a confidence the model's in its own
// boundary there, or a low one if it has none nearby.
func (s *sheet) ratedBy(opinion *sheet) *sheet {
	theirs := opinion.sortedBoundaries()
	next := s.copyOf(s.lanes()...)
	for _, l := range s.lanes() {
		phones := next.Tiers[l.phones].Spans
		for i := 1; i < len(phones) && len(theirs) > 0; i++ {
			if p := &phones[i]; p.Confidence == 0 {
				p.Confidence = disputed
				if other := theirs[nearest(theirs, p.Start)]; math.Abs(other.Start-p.Start) <= agreeSeconds {
					p.Confidence = other.Confidence
				}
			}
		}
	}
	next.Warnings, next.Shortfall = opinion.Warnings, opinion.Shortfall
	return next
}
