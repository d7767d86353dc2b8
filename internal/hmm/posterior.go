package hmm

// Forward-backward along a chosen chain of states, frame by frame and within a
// band around the Viterbi path. Linear in the audio.

import "math"

// crossing is the window of frames at which a state may begin.
type crossing struct {
	first             int
	forward, backward []float64
	scores            []float64 // running sum of the state's log densities, from first
}

func (x *crossing) last() int { return x.first + len(x.forward) - 1 }

// placeBoundaries moves every edge of c.path to its posterior median.
func (d *decoder) placeBoundaries(m *model, c *clip) {
	const bandFrames = 12
	// Overlapping frames repeat their evidence, so each counts for little.
	weight := float64(0.05)
	d.scorer.reset(m.mixtures, m.projection.apply(c.cepstra, 1))
	states := len(c.path) * statesPerUnit
	chain := make([]crossing, states+1)
	for j := range chain {
		first, last := 0, 0
		if j == states {
			first, last = c.frames(), c.frames()
		} else if j > 0 {
			centre := int(c.path[j/statesPerUnit].edges[j%statesPerUnit])
			first, last = max(j, centre-bandFrames), min(c.frames()-(states-j), centre+1+bandFrames)
		}
		chain[j] = crossing{first: first, forward: make([]float64, last-first+1), backward: make([]float64, last-first+1)}
	}
	for j := range states {
		x, next, i := &chain[j], &chain[j+1], j/statesPerUnit
		mixture := m.tying.mixture(c.path[i].unit, j%statesPerUnit, around(c.path, i))
		x.scores = make([]float64, next.last()-x.first+1)
		open := math.Inf(-1)
		for t := x.first; t <= next.last(); t++ {
			at := t - x.first
			if t >= next.first {
				next.forward[t-next.first] = open + x.scores[at]
			}
			if t <= x.last() {
				open = logAdd(open, x.forward[at]-x.scores[at])
			}
			if t < next.last() {
				x.scores[at+1] = x.scores[at] + weight*float64(d.scorer.at(mixture, t))
			}
		}
	}
	total := chain[states].forward[0]
	for j := states - 1; j > 0; j-- {
		x, next := &chain[j], &chain[j+1]
		open := math.Inf(-1)
		for t := next.last(); t >= x.first; t-- {
			at := t - x.first
			if t <= x.last() {
				x.backward[at] = open - x.scores[at]
			}
			if t >= next.first {
				open = logAdd(open, next.backward[t-next.first]+x.scores[at])
			}
		}
		median := x.median(total)
		c.path[j/statesPerUnit].edges[j%statesPerUnit] = median
		if j%statesPerUnit == 0 {
			c.path[j/statesPerUnit-1].edges[statesPerUnit] = median
		}
	}
}

// median spreads each frame's probability evenly over half a frame either side.
func (x *crossing) median(total float64) float64 {
	below := 0.0
	for i := range x.forward {
		p := math.Exp(x.forward[i] + x.backward[i] - total)
		if below+p >= 0.5 {
			return float64(x.first+i) - 0.5 + (0.5-below)/p
		}
		below += p
	}
	return float64(x.last())
}

func logAdd(a, b float64) float64 {
	if a < b {
		a, b = b, a
	}
	if !(a-b < 20) {
		return a
	}
	return a + math.Log(1+math.Exp(b-a))
}
