package engine

// Between two vowel-like sounds there is no event to find, and some labellers
// go partly by the phones' usual lengths. So such a boundary is drawn some way
// toward the time that would share the two phones' span in their usual proportion.

import (
	"math"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// Gliding reports whether a boundary lies between two vowel-like sounds.
func Gliding(left, right acoustic.Side) bool {
	return phone.Class(left.Class).Vocalic() && phone.Class(right.Class).Vocalic()
}

// UsualShares gives, for each boundary of a path, the share of its two phones'
// span that usually lies before it; 0 unless both are vowel-like.
func (s *Aligner) UsualShares(path []alignment.Segment) []float64 {
	shares := make([]float64, len(path)+1)
	for i := 1; i < len(path); i++ {
		before, after := path[i-1].Phone, path[i].Phone
		a, b := s.Graph.Phones[before].Length, s.Graph.Phones[after].Length
		if a.Log && a.Deviation > 0 && b.Deviation > 0 && Gliding(s.Roles[before].Closes, s.Roles[after].Opens) {
			shares[i] = 1 / (1 + math.Exp(b.Mean-a.Mean))
		}
	}
	return shares
}

// Pull is how far boundary i lies before its share of the span between its neighbours.
func Pull(times []float64, i int, share float64) float64 {
	return times[i-1] + share*(times[i+1]-times[i-1]) - times[i]
}

// evened returns boundary i's time, moved.
func evened(times []float64, i int, share, evenness float64) float64 {
	return shiftedWithin(times, i, evenness*Pull(times, i, share))
}

// shiftedWithin returns boundary i's time, later by some frames, but so that each
// segment keeps a frame even if both its ends move in.
func shiftedWithin(times []float64, i int, later float64) float64 {
	back, forth := max(times[i]-times[i-1]-1, 0)/2, max(times[i+1]-times[i]-1, 0)/2
	return times[i] + min(max(later, -back), forth)
}

// Medians returns each distribution's.
func Medians(posteriors []alignment.Distribution) []float64 {
	times := make([]float64, len(posteriors))
	for i, p := range posteriors {
		times[i] = p.Median()
	}
	return times
}
