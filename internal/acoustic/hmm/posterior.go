package hmm

// Forward-backward over the start times of a chosen phone sequence, with a
// log-normal duration for each phone. Each start stays within bandFrames of the
// Viterbi path, so the cost is frames × bandFrames.

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/taualign/taualign/internal/kernel"
)

const bandFrames = 12

// duration is a log-normal distribution of a unit's frames. Its zero value is flat.
type duration struct{ logMean, precision float64 }

func (d duration) weight(frames int) float64 {
	if d.precision == 0 {
		return 1
	}
	z := math.Log(float64(frames)) - d.logMean
	return math.Exp(-0.5*d.precision*z*z) / float64(frames)
}

// durations fits one for each unit but silence, drawn towards that of all units.
func durations(clips []*clip, units int) []duration {
	const priorVisits = 10
	var all moments
	each := make([]moments, units)
	for _, c := range clips {
		for _, v := range c.path {
			if v.unit != silence {
				length := []float32{float32(math.Log(max(1, v.end()-v.start())))}
				all.addFrame(length)
				each[v.unit].addFrame(length)
			}
		}
	}
	fitted := make([]duration, units)
	for u := silence + 1; u < units && all.count > 0; u++ {
		each[u].add(&all, priorVisits/all.count)
		fitted[u] = duration{each[u].mean(0), 1 / max(each[u].variance(0), 0.05)}
	}
	return fitted
}

// window holds the frames at which a phone may begin.
type window struct {
	first   int
	forward []float64 // the weight of all that precedes each, rescaled
	spans   []float64 // the phone's weight from each to each frame of the next window
}

func (w *window) last() int { return w.first + len(w.forward) - 1 }

// placeBoundaries moves the boundaries of c.path to their posterior medians.
func (d *decoder) placeBoundaries(m *model, c *clip) {
	d.scorer.reset(m.mixtures, c.inputs(1))
	phones := len(c.path)
	windows := make([]window, phones+1)
	windows[0].forward = []float64{1}
	windows[phones] = window{first: c.frames(), forward: []float64{0}}
	for i := 1; i < phones; i++ {
		centre := int(c.path[i].start())
		first, last := max(i*statesPerUnit, centre-bandFrames), min(c.frames()-(phones-i)*statesPerUnit, centre+1+bandFrames)
		windows[i] = window{first: first, forward: make([]float64, last-first+1)}
	}
	reference := d.pathScores(m, c)
	for i := range phones {
		w, next := &windows[i], &windows[i+1]
		d.weighSpans(m, c, i, reference, w, next)
		for s, before := range w.forward {
			for e := range next.forward {
				next.forward[e] += before * w.spans[s*len(next.forward)+e]
			}
		}
		if !rescale(next.forward) {
			return
		}
	}
	starts := make([]float64, phones)
	backward := []float64{1}
	for i := phones - 1; i > 0; i-- {
		w := &windows[i]
		earlier := make([]float64, len(w.forward))
		for s := range earlier {
			for e, after := range backward {
				earlier[s] += w.spans[s*len(backward)+e] * after
			}
			w.forward[s] *= earlier[s]
		}
		if backward = earlier; !rescale(backward) || !rescale(w.forward) {
			return
		}
		starts[i] = float64(w.first) + median(w.forward)
	}
	c.moveStarts(starts)
}

// pathScores returns each frame's log density on the Viterbi path. Weights
// taken relative to it stay near 1, so the sums need no logarithms.
func (d *decoder) pathScores(m *model, c *clip) []float32 {
	scores := make([]float32, 0, c.frames())
	for i, v := range c.path {
		for state := range statesPerUnit {
			mixture := m.tying.mixture(v.unit, state, around(c.path, i))
			for t := len(scores); float64(t) < v.edges[state+1]; t++ {
				scores = append(scores, d.scorer.at(mixture, t))
			}
		}
	}
	return scores
}

// weighSpans fills w.spans for the i-th phone, summing over its inner edges.
func (d *decoder) weighSpans(m *model, c *clip, i int, reference []float32, w, next *window) {
	// Overlapping frames repeat their evidence, so each counts for little.
	const evidence = 0.05
	unit, frames := c.path[i].unit, next.last()-w.first
	d.rows = resize(d.rows, frames*statesPerUnit)
	for state := range statesPerUnit {
		mixture := m.tying.mixture(unit, state, around(c.path, i))
		for f := range frames {
			d.rows[f*statesPerUnit+state] = min(10, evidence*(d.scorer.at(mixture, w.first+f)-reference[w.first+f]))
		}
	}
	kernel.Exp(d.rows, d.rows)
	lengths := make([]float64, frames+1)
	for n := max(statesPerUnit, next.first-w.last()); n <= frames; n++ {
		// The duration replaces the count of ways to cut n frames in three.
		lengths[n] = m.durations[unit].weight(n) / float64((n-1)*(n-2))
	}
	w.spans = make([]float64, len(w.forward)*len(next.forward))
	for s := range w.forward {
		first, middle, last := float64(d.rows[s*statesPerUnit]), 0.0, 0.0
		for f := s + 1; f < frames; f++ {
			weights := d.rows[f*statesPerUnit:][:statesPerUnit]
			first, middle, last = first*float64(weights[0]), (first+middle)*float64(weights[1]), (middle+last)*float64(weights[2])
			if e := w.first + f + 1 - next.first; e >= 0 {
				w.spans[s*len(next.forward)+e] = last * lengths[f+1-s]
			}
		}
	}
}

// rescale makes the weights sum to 1, or reports that they left float64's range.
func rescale(weights []float64) bool {
	total := floats.Sum(weights)
	floats.Scale(1/total, weights)
	return total > 1e-300 && total < 1e300
}

// median spreads each probability evenly over half a frame either side of its index.
func median(probabilities []float64) float64 {
	below := 0.0
	for i, p := range probabilities {
		if below+p >= 0.5 {
			return float64(i) - 0.5 + (0.5-below)/p
		}
		below += p
	}
	return float64(len(probabilities) - 1)
}
