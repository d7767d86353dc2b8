package engine

// A sound that two words share. In English "this study" has one S, and in "please shorten" the Z is
// lost in the SH. The dictionary's phones are still returned, but the one that was not said keeps
// only a moment, so that the words part where the rules of running speech would part them.

import (
	"math"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// shareSounds moves the boundaries inside such sounds, unless they are long enough to be two.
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
