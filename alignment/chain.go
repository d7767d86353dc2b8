package alignment

import (
	"errors"
	"fmt"
	"slices"
)

// The features Φ, which are sums over a chain. The boundaries' cues follow them.
const (
	// FrameFeature is each phone's score over its frames, third by third.
	FrameFeature = iota
	// LengthFeature is the log density of each phone's length.
	LengthFeature
	// RateFeature is minus the squared change, from one phone to the next, in
	// length over mean length. It is 0 unless the chain has Rate set.
	RateFeature
	// PriorFeature is minus each phone's LogPrior, for each of its frames.
	PriorFeature
	// FirstCue is the index of the first cue, and the number of features above.
	FirstCue
)

// Boundary is where a boundary may fall, and the evidence for each place. A
// window of one frame pins it.
type Boundary struct {
	First, Last int
	// Cues has, for each cue in turn, a value for each frame from First to Last.
	// It is nil where there is no evidence.
	Cues []float32
}

func (b Boundary) size() int { return b.Last - b.First + 1 }

// Chain is a sequence of phones with windows for its boundaries. It copies all
// that it needs but the boundaries' Cues, and is safe for concurrent use.
type Chain struct {
	// Rate turns RateFeature on. It makes Best slower by the longest length.
	Rate bool

	links      []link
	boundaries []Boundary
	cues       int
}

// link is a phone, and running sums of its scores from frame origin on, arranged
// so that its score from s to e, with k frames in each outer third, is
// opening[s] + early[s+k] + late[e-k] + closing[e].
type link struct {
	Phone
	origin                        int
	shortest, longest             int
	opening, early, late, closing []float32
}

// ErrNoRoom means that no start times satisfy a chain's windows and lengths.
var ErrNoRoom = errors.New("the phones do not fit in the time that they are given")

// NewChain makes the chain of phones, whose boundaries each have this many cues.
func NewChain(scores Scores, phones []Phone, boundaries []Boundary, cues int) (*Chain, error) {
	if len(phones) == 0 || len(boundaries) != len(phones)+1 {
		return nil, fmt.Errorf("a chain of %d phones cannot have %d boundaries", len(phones), len(boundaries))
	}
	for i, b := range boundaries {
		if b.First < 0 || b.Last < b.First || b.Last > scores.Len() || cues < 0 || b.Cues != nil && len(b.Cues) != cues*b.size() {
			return nil, fmt.Errorf("boundary %d's window or cues do not match the scores", i)
		}
	}
	c := &Chain{links: make([]link, len(phones)), boundaries: slices.Clone(boundaries), cues: cues}
	earliest, latest, size := boundaries[0].First, boundaries[0].Last, 0
	for i, p := range phones {
		if slices.Min(p.Columns[:]) < 0 || slices.Max(p.Columns[:]) >= scores.Width {
			return nil, fmt.Errorf("phone %d's columns are %v, and a row has %d scores", i, p.Columns, scores.Width)
		}
		start, end := boundaries[i], boundaries[i+1]
		l := link{Phone: p, origin: start.First, shortest: max(p.Length.Shortest, end.First-start.Last, 1), longest: end.Last - start.First}
		if p.Length.Longest > 0 {
			l.longest = min(l.longest, p.Length.Longest)
		}
		earliest, latest = max(earliest+l.shortest, end.First), min(latest+l.longest, end.Last)
		if l.shortest > l.longest || earliest > latest {
			return nil, ErrNoRoom
		}
		c.links[i], size = l, size+4*(end.Last-start.First+1)
	}
	sums := make([]float32, size)
	for i := range c.links {
		sums = c.links[i].accumulate(sums, scores, boundaries[i+1].Last)
	}
	return c, nil
}

// accumulate fills the running sums up to frame end, and returns the storage left.
func (l *link) accumulate(storage []float32, scores Scores, end int) []float32 {
	n := end - l.origin + 1
	l.opening, l.early, l.late, l.closing = storage[:n], storage[n:2*n], storage[2*n:3*n], storage[3*n:4*n]
	var first, middle, last float32
	for t := 1; t < n; t++ {
		row := scores.Rows[(l.origin+t-1)*scores.Width:]
		first += row[l.Columns[0]] + l.Offsets[0]
		middle += row[l.Columns[1]] + l.Offsets[1]
		last += row[l.Columns[2]] + l.Offsets[2]
		l.opening[t], l.early[t], l.late[t], l.closing[t] = -first, first-middle, middle-last, last
	}
	return storage[4*n:]
}

func (l *link) frameScore(start, end int) float32 {
	s, e, k := start-l.origin, end-l.origin, OuterThird(end-start)
	return l.opening[s] + l.early[s+k] + l.late[e-k] + l.closing[e]
}

// Dimension is the length of Φ and of w.
func (c *Chain) Dimension() int { return FirstCue + c.cues }

// coupled reports whether the rate feature spans boundary i.
func (c *Chain) coupled(i int) bool {
	return c.Rate && i > 0 && i < len(c.links) && !c.links[i-1].Length.flat() && !c.links[i].Length.flat()
}

// Features returns Φ of boundaries that lie in their windows.
func (c *Chain) Features(boundaries []int) []float64 {
	phi, previousRate := make([]float64, c.Dimension()), 0.0
	for i := range c.links {
		l, length := &c.links[i], boundaries[i+1]-boundaries[i]
		phi[FrameFeature] += float64(l.frameScore(boundaries[i], boundaries[i+1]))
		phi[LengthFeature] += l.Length.logDensity(length)
		phi[PriorFeature] -= l.LogPrior * float64(length)
		rate := float64(length) / l.Length.typical()
		if c.coupled(i) {
			phi[RateFeature] -= (rate - previousRate) * (rate - previousRate)
		}
		previousRate = rate
	}
	for i, b := range c.boundaries {
		for cue := range len(b.Cues) / b.size() {
			phi[FirstCue+cue] += float64(b.Cues[cue*b.size()+boundaries[i]-b.First])
		}
	}
	return phi
}

// boundaryScores returns the weighted cues at each of boundary i's frames.
func (c *Chain) boundaryScores(dst []float32, w []float64, i int) []float32 {
	b := c.boundaries[i]
	dst = append(dst[:0], make([]float32, b.size())...)
	for cue := range len(b.Cues) / b.size() {
		weight := float32(w[FirstCue+cue])
		for j, value := range b.Cues[cue*b.size():][:b.size()] {
			dst[j] += weight * value
		}
	}
	return dst
}

// phoneScorer gives one phone's part of w·Φ, the rate aside.
type phoneScorer struct {
	*link
	starts      Boundary
	frameWeight float32
	byLength    []float32 // from shortest on
}

func (p *phoneScorer) reset(c *Chain, w []float64, i int) {
	p.link, p.starts, p.frameWeight, p.byLength = &c.links[i], c.boundaries[i], float32(w[FrameFeature]), p.byLength[:0]
	for length := p.shortest; length <= p.longest; length++ {
		score := w[LengthFeature]*p.Length.logDensity(length) - w[PriorFeature]*p.LogPrior*float64(length)
		p.byLength = append(p.byLength, float32(score))
	}
}

// endingAt fills dst with the score from each possible start to end. It returns
// the part that it filled, and the first of those starts.
func (p *phoneScorer) endingAt(dst []float32, end int) (scores []float32, first int) {
	first = max(p.starts.First, end-p.longest)
	scores = dst[:max(0, min(p.starts.Last, end-p.shortest)-first+1)]
	for j := range scores {
		scores[j] = p.frameWeight*p.frameScore(first+j, end) + p.byLength[end-first-j-p.shortest]
	}
	return scores, first
}
