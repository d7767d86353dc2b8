package engine

// Between two vowel-like sounds there is no event to find, and some labellers
// go partly by the phones' usual lengths. So such a boundary is drawn some way
// toward the time that would share the two phones' span in their usual proportion.

import (
	"math"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/phone"
)

// Gliding reports whether a boundary lies between two vowel-like sounds.
func Gliding(left, right acoustic.Side) bool {
	return phone.Class(left.Class).Vocalic() && phone.Class(right.Class).Vocalic()
}

// usualShares gives, for each boundary of a path, the share of its two phones'
// span that usually lies before it; 0 unless both are vowel-like.
func (s *script) usualShares(path []alignment.Segment) []float64 {
	shares := make([]float64, len(path)+1)
	for i := 1; i < len(path); i++ {
		before, after := path[i-1].Phone, path[i].Phone
		a, b := s.graph.Phones[before].Length, s.graph.Phones[after].Length
		if a.Log && a.Deviation > 0 && b.Deviation > 0 && Gliding(s.roles[before].closes, s.roles[after].opens) {
			shares[i] = 1 / (1 + math.Exp(b.Mean-a.Mean))
		}
	}
	return shares
}

// pull is how far boundary i lies before its share of the span between its neighbours.
func pull(times []float64, i int, share float64) float64 {
	return times[i-1] + share*(times[i+1]-times[i-1]) - times[i]
}

// evened returns boundary i's time, moved. Each phone keeps a frame even if both its ends move in.
func evened(times []float64, i int, share, evenness float64) float64 {
	back, forth := max(times[i]-times[i-1]-1, 0)/2, max(times[i+1]-times[i]-1, 0)/2
	return times[i] + min(max(evenness*pull(times, i, share), -back), forth)
}

func medians(posteriors []alignment.Distribution) []float64 {
	times := make([]float64, len(posteriors))
	for i, p := range posteriors {
		times[i] = p.Median()
	}
	return times
}

// Glide is a known boundary between vowel-like sounds. Its posterior median is
// Late, and an evenness of 1 would add Pull to that; both are in seconds.
type Glide struct{ Late, Pull float64 }

// Glides returns the lesson's evidence on the evenness.
func (l *Lesson) Glides(w []float64, temperature float64) (glides []Glide) {
	if l.blind == nil {
		return nil
	}
	times, seconds := medians(l.blind.Posteriors(w, temperature)), l.model.FrontEnd.Seconds
	for i, share := range l.shares {
		if share > 0 && !math.IsNaN(l.Truth[i]) {
			glides = append(glides, Glide{seconds(times[i] - l.Truth[i]), seconds(pull(times, i, share))})
		}
	}
	return glides
}
