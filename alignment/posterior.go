package alignment

// Forward-backward over a chain. The forward pass keeps, for each end of each
// phone, the distribution of its start; the backward pass only mixes those, so
// nothing can overflow. It costs phones × window × lengths, in time and memory.

import (
	"math"
	"slices"
	"sync"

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

// startsGivenEnd is an unnormalised distribution over some of a window's frames,
// from offset on. Its weights are those of a filter from index from to index to.
type startsGivenEnd struct {
	offset, from, to int
	total            float32
}

// filter is the forward pass's memory: a distribution for each end of each phone.
type filter struct {
	rows    []startsGivenEnd
	weights []float32
}

var filterPool = sync.Pool{New: func() any { return new(filter) }}

const unreachable = -1e30

// cross adds to next, for each of a phone's ends, the log of its paths' total.
// It takes one step over all the ends at a time, so that no step waits for the last.
func (f *filter) cross(p *phoneScorer, firstEnd int, forward, next []float32) {
	firstRow, firstWeight := len(f.rows), len(f.weights)
	f.weights = slices.Grow(f.weights, len(forward)*len(next))
	for j := range next {
		from := len(f.weights)
		scores, first := p.endingAt(f.weights[from:cap(f.weights)], firstEnd+j)
		f.weights = f.weights[:from+len(scores)]
		f.rows = append(f.rows, startsGivenEnd{offset: first - p.starts.First, from: from, to: len(f.weights)})
	}
	rows := f.rows[firstRow:]
	for _, row := range rows {
		if scores := f.weights[row.from:row.to]; len(scores) > 0 {
			kernel.Add(scores, scores, forward[row.offset:][:len(scores)])
		}
	}
	for j, row := range rows {
		if scores := f.weights[row.from:row.to]; len(scores) > 0 {
			rows[j].total = kernel.Max(scores) // the peak, until the total is known
			kernel.Affine(scores, scores, 1, -rows[j].total)
		}
	}
	kernel.Exp(f.weights[firstWeight:], f.weights[firstWeight:])
	for j, row := range rows {
		if row.from == row.to {
			next[j] = unreachable
			continue
		}
		rows[j].total = kernel.Sum(f.weights[row.from:row.to])
		next[j] += row.total + float32(math.Log(float64(rows[j].total)))
	}
}

// Posteriors returns each boundary's distribution when start times s are as
// likely as exp(w·Φ(s)/temperature). The rate feature is left out.
func (c *Chain) Posteriors(w []float64, temperature float64) []Distribution {
	w = slices.Clone(w)
	for i := range w {
		w[i] /= temperature
	}
	f := filterPool.Get().(*filter)
	defer filterPool.Put(f)
	f.rows, f.weights = f.rows[:0], f.weights[:0]
	var (
		scorer  phoneScorer
		next    []float32
		forward = c.boundaryScores(nil, w, 0)
	)
	for i := range c.links {
		scorer.reset(c, w, i)
		next = c.boundaryScores(next, w, i+1)
		f.cross(&scorer, c.boundaries[i+1].First, forward, next)
		kernel.Affine(next, next, 1, -kernel.Max(next))
		forward, next = next, forward
	}

	result := make([]Distribution, len(c.boundaries))
	kernel.Exp(forward, forward)
	kernel.Affine(forward, forward, 1/kernel.Sum(forward), 0)
	result[len(c.links)] = Distribution{c.boundaries[len(c.links)].First, forward}
	for i, rows := len(c.links)-1, len(f.rows); i >= 0; i-- {
		mixed := make([]float32, c.boundaries[i].size())
		rows -= c.boundaries[i+1].size()
		for j, p := range result[i+1].Probabilities {
			if given := f.rows[rows+j]; p > 1e-9 {
				kernel.Axpy(mixed[given.offset:][:given.to-given.from], p/given.total, f.weights[given.from:given.to])
			}
		}
		result[i] = Distribution{c.boundaries[i].First, mixed}
	}
	return result
}
