package alignment

// Forward-backward over a chain. The forward pass keeps, for each end of each
// phone, the distribution of its start; the backward pass only mixes those, so
// nothing can overflow. It costs phones × window × lengths, in time and memory.

import (
	"math"
	"slices"

	"github.com/taualign/taualign/internal/kernel"
)

// Distribution gives the probability of a boundary at each frame from First on.
// Its methods spread each probability evenly over half a frame to either side.
type Distribution struct {
	First         int
	Probabilities []float32
}

// Median is the time, finer than a frame, that splits the probability in half.
func (d Distribution) Median() float64 {
	left := 0.5
	for j, p := range d.Probabilities {
		if float64(p) >= left {
			return float64(d.First+j) - 0.5 + left/float64(p)
		}
		left -= float64(p)
	}
	return float64(d.First + len(d.Probabilities) - 1)
}

// Between is the probability of the span from one time to another.
func (d Distribution) Between(from, to float64) (total float64) {
	for j, p := range d.Probabilities {
		at := float64(d.First + j)
		total += float64(p) * max(0, min(to, at+0.5)-max(from, at-0.5))
	}
	return min(total, 1)
}

// startsGivenEnd is an unnormalised distribution over some of a window's frames.
type startsGivenEnd struct {
	offset  int
	weights []float32
	total   float32
}

const unreachable = -1e30

// Posteriors returns each boundary's distribution when start times s are as
// likely as exp(w·Φ(s)/temperature). The rate feature is left out.
func (c *Chain) Posteriors(w []float64, temperature float64) []Distribution {
	w = slices.Clone(w)
	for i := range w {
		w[i] /= temperature
	}
	var (
		scorer     phoneScorer
		next       []float32
		storage    []float32
		forward    = c.boundaryScores(nil, w, 0)
		conditions = make([][]startsGivenEnd, len(c.links))
	)
	for i := range c.links {
		scorer.reset(c, w, i)
		next = c.boundaryScores(next, w, i+1)
		conditions[i] = make([]startsGivenEnd, len(next))
		for j := range next {
			if len(storage) < len(forward) {
				storage = make([]float32, max(len(forward), 1<<13))
			}
			scores, first := scorer.endingAt(storage, c.boundaries[i+1].First+j)
			if len(scores) == 0 {
				next[j] = unreachable
				continue
			}
			storage = storage[len(scores):]
			offset := first - c.boundaries[i].First
			kernel.Add(scores, scores, forward[offset:][:len(scores)])
			peak, total := exponentiate(scores)
			next[j] += peak + float32(math.Log(float64(total)))
			conditions[i][j] = startsGivenEnd{offset, scores, total}
		}
		kernel.Affine(next, next, 1, -kernel.Max(next))
		forward, next = next, forward
	}

	result := make([]Distribution, len(c.boundaries))
	_, total := exponentiate(forward)
	kernel.Affine(forward, forward, 1/total, 0)
	result[len(c.links)] = Distribution{c.boundaries[len(c.links)].First, forward}
	for i := len(c.links) - 1; i >= 0; i-- {
		mixed := make([]float32, c.boundaries[i].size())
		for j, p := range result[i+1].Probabilities {
			if given := conditions[i][j]; p > 1e-9 {
				kernel.Axpy(mixed[given.offset:][:len(given.weights)], p/given.total, given.weights)
			}
		}
		result[i] = Distribution{c.boundaries[i].First, mixed}
	}
	return result
}

// exponentiate replaces x with exp(x - peak), and returns its peak and the new sum.
func exponentiate(x []float32) (peak, total float32) {
	peak = kernel.Max(x)
	kernel.Affine(x, x, 1, -peak)
	kernel.Exp(x, x)
	return peak, kernel.Sum(x)
}
