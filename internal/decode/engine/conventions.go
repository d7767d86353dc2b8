package engine

// Boundaries that labellers place partly by convention, and not by ear alone.

import (
	"math"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// Gliding reports whether a boundary lies between two vowel-like sounds. There is no event to find
// there, so it is drawn some way toward the time that would share their span in its usual proportion.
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

// shareSounds finds a sound that two words share: "this study" has one S, and in "please shorten" the Z
// is lost in the SH. Unless it is long enough to be two, the phone that was not said keeps only a moment.
func (s *Aligner) shareSounds(times []float64, path []alignment.Segment) {
	moment := s.Model.FrontEnd.Frames(sharedSeconds)
	for i := 1; i < len(path); i++ {
		if path[i].Position != 0 || !path[i-1].InWord() {
			continue
		}
		left, right := s.Roles[path[i-1].Phone].Closes, s.Roles[path[i].Phone].Opens
		usual := math.Exp(s.Graph.Phones[path[i-1].Phone].Length.Mean) + math.Exp(s.Graph.Phones[path[i].Phone].Length.Mean)
		if times[i+1]-times[i-1] > usual {
			continue
		}
		switch class, a, b := phone.Class(left.Class), s.Model.Phones.Symbols[left.Unit], s.Model.Phones.Symbols[right.Unit]; {
		case left == right && (class == phone.Fricative || class == phone.Nasal || class == phone.Lateral):
			times[i] = max(times[i], times[i+1]-moment)
		case (a == "s" || a == "z") && b == "sh":
			times[i] = min(times[i], times[i-1]+moment)
		}
	}
}
