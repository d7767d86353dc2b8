package recipe

// What the network should say of a stretch of a clip: each frame's state, and
// the time of each boundary and burst.

import (
	"math"
	"slices"

	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

const (
	// markReach is how many frames to each side of a boundary compete with it.
	markReach = 20
	// lightWeight is how many frames a boundary counts as where better labels teach the same.
	lightWeight = 1
	// minorWeight is the share of its weight that is left to a boundary of a minor clip.
	minorWeight = 0.3
	// A label's standard deviation in frames: at a sharp change, and within a gliding sound.
	sharpSpread, glidingSpread = 1, 2.5
)

// stretch is a run of frames at some hop, whose frame 0 starts at a sample of a clip.
type stretch struct{ origin, hop, frames int }

// at converts a time in the clip to frames of the stretch.
func (s stretch) at(seconds float64) float64 {
	return features.Frame(seconds-float64(s.origin)/features.Rate, s.hop)
}

// teachers says whose boundaries the detectors learn from.
type teachers uint8

const (
	// oneKind: all the labels were given, or all were made from text.
	oneKind teachers = iota
	// givenLead: the given labels teach every kind of boundary.
	givenLead
	// givenForeign: the given labels are of another language. Its sharp changes
	// carry over, but not its vowels and glides, nor its labellers' habits at
	// pauses and shared closures.
	givenForeign
)

// teachersOf takes the given labels for another language's if they lack a phone that is common in the rest.
func teachersOf(clips []*clip) teachers {
	const commonShare = 0.02
	given, made, total := map[int]bool{}, map[int]float64{}, 0.0
	for _, c := range clips {
		for _, l := range c.labels {
			if c.given {
				given[l.Unit] = true
			} else {
				made[l.Unit]++
				total++
			}
		}
	}
	if len(given) == 0 || total == 0 {
		return oneKind
	}
	for unit, count := range made {
		if count > commonShare*total && !given[unit] {
			return givenForeign
		}
	}
	return givenLead
}

// isHabitual is true of a boundary that each school of labellers places in its own way.
func isHabitual(left, right acoustic.Side) bool {
	before, after := phone.Class(left.Class), phone.Class(right.Class)
	return before == phone.Silence || after == phone.Silence || before == phone.Stop && (after == phone.Stop || after == phone.Affricate)
}

// boundaryMark returns a boundary's weight and spread.
func (t teachers) boundaryMark(left, right acoustic.Side, given bool, fullWeight float32) acoustic.Mark {
	mark := acoustic.Mark{Event: acoustic.Event{Left: left, Right: right}, Weight: fullWeight, Spread: sharpSpread}
	gliding := engine.Gliding(left, right)
	habitual := isHabitual(left, right)
	switch {
	case t == givenForeign && given && habitual:
		mark.Weight = 0
	case t == givenForeign && !given && !habitual && !gliding, t == givenLead && !given:
		mark.Weight = lightWeight
	}
	if gliding {
		mark.Spread = glidingSpread
	}
	return mark
}

// setTargets labels the frames of a stretch, which are silence outside the clip.
func (s *sampler) setTargets(e *acoustic.Example, c *clip, part stretch) {
	m := s.model
	e.States, e.Marks = e.States[:0], e.Marks[:0]
	for range part.frames {
		e.States = append(e.States, m.Phones.Column(inventory.Silence, 0))
	}
	addMark := func(mark acoustic.Mark, at float64, from, to int) {
		const clearOfEdges = 3
		mark.At, mark.From, mark.To = at, max(from, 0), min(to, part.frames)
		if clearOfEdges <= at && at < float64(part.frames-clearOfEdges) && mark.Weight > 0 {
			e.Marks = append(e.Marks, mark)
		}
	}
	labels := c.targets()
	for i, l := range labels {
		start, end := part.at(l.Start), part.at(l.End)
		for t := max(int(math.Ceil(start-0.5)), 0); t < part.frames && float64(t)+0.5 < end; t++ {
			e.States[t] = m.Phones.Column(l.Unit, min(int(3*(float64(t)+0.5-start)/(end-start)), 2))
		}
		if i > 0 {
			mark := s.teachers.boundaryMark(m.Phones.Side(labels[i-1].Unit), m.Phones.Side(l.Unit), c.given, s.boundaryWeight)
			if c.minor {
				mark.Weight *= minorWeight
			}
			addMark(mark, start, int(start)-markReach, int(start)+markReach+1)
		}
		within := func(burst float64) bool { return l.Start <= burst && burst < l.End }
		if b := slices.IndexFunc(c.bursts, within); b >= 0 {
			mark := acoustic.Mark{Event: acoustic.Event{Burst: true}, Weight: s.boundaryWeight, Spread: sharpSpread}
			addMark(mark, part.at(c.bursts[b]), int(start)-2, int(end)+3)
		}
	}
}

// ignorePauses takes the loss off pauses, but for their edges. It is for babble: a
// network that learns that as silence takes speech in a room for silence too.
func ignorePauses(states []int) {
	const edgeFrames = 16
	for t := range states {
		if near := states[max(t-edgeFrames, 0):min(t+edgeFrames+1, len(states))]; slices.Max(near) <= inventory.Silence {
			states[t] = -1
		}
	}
}
