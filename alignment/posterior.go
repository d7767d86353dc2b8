package alignment

import (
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

// Posteriors returns each boundary's distribution when start times s are as
// likely as exp(w·Φ(s)/temperature). The rate feature is left out.
func (c *Chain) Posteriors(w []float64, temperature float64) []Distribution {
	w = slices.Clone(w)
	for i := range w {
		w[i] /= temperature
	}
	f := newFilter(c)
	defer filterPool.Put(f)
	var (
		scorer  phoneScorer
		next    []float32
		forward = c.boundaryScores(nil, w, 0)
	)
	for i := range c.links {
		scorer.reset(c, w, i)
		next = c.boundaryScores(next, w, i+1)
		f.cross(&scorer, c.boundaries[i+1], forward, next)
		kernel.Affine(next, next, 1, -kernel.Max(next))
		forward, next = next, forward
	}

	result, frames := make([]Distribution, len(c.boundaries)), 0
	for _, b := range c.boundaries {
		frames += b.size()
	}
	storage := make([]float32, frames)
	for i, b := range c.boundaries {
		result[i], storage = Distribution{b.First, storage[:b.size():b.size()]}, storage[b.size():]
	}
	kernel.Exp(forward, forward)
	kernel.Affine(result[len(c.links)].Probabilities, forward, 1/kernel.Sum(forward), 0)
	for i := len(c.links) - 1; i >= 0; i-- {
		f.crossBack(result[i], result[i+1])
	}
	return result
}
