package alignment

// Forward-backward over a chain. The forward pass keeps, for each end of each
// phone, the distribution of its length; the backward pass only mixes those, so
// nothing can overflow. It costs phones × window × lengths, in time and memory.
// At one length, neighbouring ends read neighbouring running sums, so each SIMD
// lane takes an end.

import (
	"slices"
	"sync"

	"github.com/taualign/taualign/internal/kernel"
)

const (
	lanes       = kernel.Lanes
	unreachable = -1e30
	// leastProbability is that of an end which the backward pass passes over.
	leastProbability = 1e-9
)

// endGroup holds unnormalised distributions of a phone's length, for lanes ends in a row.
type endGroup struct {
	first    int // of the ends, in their window
	shortest int
	weights  []float32 // a row for each length
	totals   [lanes]float32
}

// filter is the forward pass's memory.
type filter struct {
	groups  []endGroup
	opens   []int     // each phone's first group
	weights []float32 // which the groups share

	// The phone being crossed.
	sums   []float32
	starts []int
}

var filterPool = sync.Pool{New: func() any { return new(filter) }}

func newFilter(c *Chain) *filter {
	groups, rows := 0, 0
	for i, l := range c.links {
		count := (c.boundaries[i+1].size() + lanes - 1) / lanes
		groups, rows = groups+count, rows+count*min(l.longest-l.shortest+1, c.boundaries[i].size()+lanes-1)
	}
	f := filterPool.Get().(*filter)
	f.groups, f.opens, f.weights = slices.Grow(f.groups[:0], groups), f.opens[:0], f.weights[:0]
	if cap(f.weights) < rows*lanes {
		f.weights = make([]float32, 0, rows*lanes*3/2) // with room for a somewhat longer chain
	}
	return f
}

// cross adds to next, for each of a phone's ends, the log of its paths' total.
func (f *filter) cross(p *phoneScorer, ends Boundary, forward, next []float32) {
	forward = forward[:min(len(forward), len(p.opening))] // the rest start after every end
	opening, early, late := f.layOut(p, forward)
	tooEarly := max(p.origin+p.shortest-ends.First, 0)
	kernel.Affine(next[:tooEarly], next, 0, unreachable)
	f.opens = append(f.opens, len(f.groups))
	for from := tooEarly; from < len(next); from += lanes {
		end := ends.First + from - p.origin
		shortest, longest := max(p.shortest, end-len(forward)+1), min(p.longest, end+lanes-1)
		count := max(longest-shortest+1, 0)
		f.starts = f.starts[:0]
		for length := shortest; length <= longest; length++ {
			k := OuterThird(length)
			f.starts = append(f.starts, opening+end-length, early+end-length+k, late+end-k)
		}
		used := len(f.weights)
		f.weights = f.weights[:used+count*lanes]
		f.groups = append(f.groups, endGroup{first: from, shortest: shortest, weights: f.weights[used:]})
		g, own := &f.groups[len(f.groups)-1], next[from:min(from+lanes, len(next))]
		if count == 0 {
			kernel.Affine(own, own, 0, unreachable)
			continue
		}
		var peaks, logTotals [lanes]float32
		kernel.SumRuns(g.weights, f.sums, p.byLength[shortest-p.shortest:][:count], f.starts)
		kernel.ExpLanes(peaks[:], g.totals[:], g.weights)
		kernel.Log(logTotals[:], g.totals[:])
		kernel.Axpy(peaks[:len(own)], p.frameWeight, p.closing[end:])
		kernel.Add(own, own, peaks[:])
		kernel.Add(own, own, logTotals[:])
	}
}

// layOut puts in f.sums the parts of a path's score, with margins for the lanes
// that fall outside the windows, and returns where each part starts.
func (f *filter) layOut(p *phoneScorer, forward []float32) (opening, early, late int) {
	opening = lanes
	early = opening + len(forward) + lanes
	late = early + len(p.early) + lanes
	size := late + len(p.late) + lanes
	f.sums = slices.Grow(f.sums[:0], size)[:size]
	for _, margin := range [...]int{0, early - lanes, late - lanes, size - lanes} {
		copy(f.sums[margin:], outside)
	}
	copy(f.sums[opening:], forward)
	kernel.Axpy(f.sums[opening:][:len(forward)], p.frameWeight, p.opening)
	kernel.Affine(f.sums[early:][:len(p.early)], p.early, p.frameWeight, 0)
	kernel.Affine(f.sums[late:][:len(p.late)], p.late, p.frameWeight, 0)
	return opening, early, late
}

var outside = slices.Repeat([]float32{unreachable}, lanes)

// crossBack undoes the last cross: from the distribution of that phone's end, it fills in that of its start.
func (f *filter) crossBack(starts, ends Distribution) {
	first := f.opens[len(f.opens)-1]
	for i := first; i < len(f.groups); i++ {
		g := &f.groups[i]
		for lane, p := range ends.Probabilities[g.first:min(g.first+lanes, len(ends.Probabilities))] {
			if p <= leastProbability {
				continue
			}
			share, latest := p/g.totals[lane], ends.First+g.first+lane-g.shortest-starts.First
			for row := max(latest-len(starts.Probabilities)+1, 0); row <= min(latest, len(g.weights)/lanes-1); row++ {
				starts.Probabilities[latest-row] += share * g.weights[row*lanes+lane]
			}
		}
	}
	f.groups, f.opens = f.groups[:first], f.opens[:len(f.opens)-1]
}
