package hmm

import (
	"math"

	"github.com/taualign/taualign/features"
)

// visit is a phone or pause on a path.
type visit struct {
	unit, word int
	edges      [statesPerUnit + 1]float64 // of its states, in frames
}

func (v visit) start() float64 { return v.edges[0] }
func (v visit) end() float64   { return v.edges[statesPerUnit] }

// at returns the time that lies a share of the way through.
func (v visit) at(share float64) float64 { return v.start() + share*(v.end()-v.start()) }

// spread gives the states equal parts of a span.
func (v *visit) spread(start, end float64) {
	for i := range v.edges {
		v.edges[i] = start + (end-start)*float64(i)/statesPerUnit
	}
}

// around returns the neighbours of the i-th visit.
func around(path []visit, i int) neighbours {
	n := neighbours{silence, silence}
	if i > 0 {
		n[0] = path[i-1].unit
	}
	if i+1 < len(path) {
		n[1] = path[i+1].unit
	}
	return n
}

// eachState calls do with the steps of every state on the clips' paths.
func eachState(clips []*clip, do func(c *clip, unit, state int, around neighbours, from, to int)) {
	stepAt := func(frame float64) int { return int(math.Ceil((frame - 0.5) / stepFrames)) }
	for _, c := range clips {
		for i, v := range c.path {
			for state := range statesPerUnit {
				do(c, v.unit, state, around(c.path, i), stepAt(v.edges[state]), stepAt(v.edges[state+1]))
			}
		}
	}
}

// moveStarts stretches each visit, with its states, between new starts.
func (c *clip) moveStarts(starts []float64) {
	for i := range c.path {
		v, end := &c.path[i], float64(c.frames())
		if i+1 < len(starts) {
			end = starts[i+1]
		}
		from, scale := v.start(), (end-starts[i])/(v.end()-v.start())
		for j := range statesPerUnit {
			v.edges[j] = starts[i] + (v.edges[j]-from)*scale
		}
		v.edges[statesPerUnit] = end
	}
}

func (c *clip) segments() []Segment {
	segments := make([]Segment, len(c.path))
	for i, v := range c.path {
		segments[i] = Segment{v.unit, v.word, features.Seconds(v.start(), features.Hop), features.Seconds(v.end(), features.Hop)}
	}
	segments[len(segments)-1].End = float64(c.samples) / features.Rate
	return segments
}
