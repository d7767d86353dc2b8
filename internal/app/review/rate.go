package review

// Confidences and pins for a TextGrid, which holds neither, found by comparing
// it with another alignment of the same recording.

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
)

const (
	// unmovedSeconds allows for the rounding of another program, or another processor.
	unmovedSeconds = 0.0002
	// agreeSeconds is the tolerance that a confidence speaks of.
	agreeSeconds = 0.020
	// disputed is the confidence of a boundary that the model would put elsewhere.
	disputed = 0.1
	// mismatched is the most confidence that aligning gives a boundary of a text that does not fit.
	mismatched = 0.1
)

// sortedBoundaries merges the boundaries of all speakers.
func (s *sheet) sortedBoundaries() []span {
	return slices.SortedStableFunc(s.boundaries, byStart)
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
			count++
			if math.Abs(was.Start-p.Start) > unmovedSeconds {
				p.Pinned = true
				continue
			}
			unmoved++
			p.Confidence, p.Pinned = was.Confidence, p.Pinned || was.Pinned
			p.Typed = p.Typed || was.Typed || was.Label != p.Label
			if was.Label == p.Label {
				p.Sound = cmp.Or(p.Sound, was.Sound)
			}
		}
		words := next.wordsOf(l)
		for i := 1; i < len(words); i++ {
			if next.looseEdge(l, words[i].Start) >= 0 {
				words[i].Pinned = words[i].Pinned || !old.hasUnpinnedWordAt(words[i].Start)
			}
		}
	}
	next.Warnings, next.Shortfall, next.Language = old.Warnings, old.Shortfall, old.Language
	next.takeFits(old)
	return next, unmoved >= share*count
}

func (s *sheet) hasUnpinnedWordAt(time float64) bool {
	return slices.ContainsFunc(s.Tiers, func(t tier) bool {
		return t.Kind == annotation.WordTier && hasBoundary(t.Spans, time, unmovedSeconds) && !t.Spans[nearest(t.Spans, time)].Pinned
	})
}

// ratedBy gives each boundary without a confidence the model's in its own
// boundary there, or a low one if it has none nearby.
func (s *sheet) ratedBy(opinion *sheet) *sheet {
	theirs := opinion.sortedBoundaries()
	next := s.copyOf(s.lanes()...)
	for _, l := range s.lanes() {
		phones := next.Tiers[l.phones].Spans
		for i := 1; i < len(phones) && len(theirs) > 0; i++ {
			if p := &phones[i]; p.Confidence == 0 && !p.Pinned {
				p.Confidence = disputed
				if other := theirs[nearest(theirs, p.Start)]; math.Abs(other.Start-p.Start) <= agreeSeconds {
					p.Confidence = other.Confidence
				}
			}
		}
	}
	next.Warnings, next.Shortfall = opinion.Warnings, opinion.Shortfall
	next.Unrated = false
	next.takeFits(opinion)
	return next
}

// takeFits gives the words and phones the fits of those with the same labels in
// another alignment, where they mostly coincide. The lanes are the caller's own.
func (s *sheet) takeFits(other *sheet) {
	lanes, others := s.lanes(), other.lanes()
	for n := 0; n < len(lanes) && len(lanes) == len(others); n++ {
		s.takeLaneFits(lanes[n], other, others[n])
	}
}

func (s *sheet) takeLaneFits(l lane, other *sheet, from lane) {
	take := func(spans, fitted []span, key func(string) string) {
		for i, p := range spans {
			if was := mostOf(fitted, p); was.Fit > 0 && key(was.Label) == key(p.Label) {
				spans[i].Fit, spans[i].Heard = was.Fit, was.Heard
			}
		}
	}
	take(s.phonesOf(l), other.phonesOf(from), strings.TrimSpace)
	take(s.wordsOf(l), other.wordsOf(from), wordKey)
}

// worstWord returns the word with the lowest fit, or the zero span if none has one.
func (s *sheet) worstWord() (worst span) {
	for _, l := range s.lanes() {
		for _, word := range s.wordsOf(l) {
			if word.Fit > 0 && (worst.Fit == 0 || word.Fit < worst.Fit) {
				worst = word
			}
		}
	}
	return worst
}

// mismatches yields the positions of a lane's phones that start where the text was found not to fit the audio.
func (s *sheet) mismatches(l lane) iter.Seq[int] {
	return func(yield func(int) bool) {
		phones := s.phonesOf(l)
		for _, w := range s.Warnings {
			for i := nearest(phones, w.Start); w.Kind == annotation.Mismatch && i < len(phones) && phones[i].Start <= w.End; i++ {
				if !yield(i) {
					return
				}
			}
		}
	}
}

// distrust lowers a lane's confidences where the text does not fit, as aligning
// does. Realigning takes the phones on trust, and so is sure of any text.
func (s *sheet) distrust(l lane) {
	phones := s.phonesOf(l)
	for i := range s.mismatches(l) {
		if phones[i].Confidence > mismatched {
			phones[i].Confidence = known(phones[i].Confidence * mismatched)
		}
	}
}
