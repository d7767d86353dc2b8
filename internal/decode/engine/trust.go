package engine

// Placing the words that the search could not find, for a user who knows that they
// were said. They share the gap where they belong, and push its sides apart if it is too short.

import (
	"math"
	"slices"

	"github.com/taualign/taualign/alignment"
)

// placeMissing returns the segments with every entry in them, and the stretches that had
// to be guessed. It returns nil if the phones outnumber the frames.
func (s *Aligner) placeMissing(segments []Placed) (all []Placed, guessed []Stretch) {
	end, next, gap := segments[len(segments)-1].Offset, 0, 0
	for i := 0; i <= len(segments); i++ {
		word, until := len(s.Entries), end
		if i < len(segments) {
			if !segments[i].InWord() {
				continue
			}
			word, until = segments[i].Word, segments[i].Onset
		}
		if word > next && s.skipped(next-1, word) > 0 {
			from := until
			if gap < i {
				from = segments[gap].Onset
			}
			all = append(all, s.spread(span{next, word}, from, until)...)
			guessed = append(guessed, Stretch{int(from), int(math.Ceil(until))})
		} else {
			all = append(all, segments[gap:i]...)
		}
		all = append(all, segments[i:min(i+1, len(segments))]...)
		next, gap = word+1, i+1
	}
	if !makeRoom(all, end, float64(s.Model.FrontEnd.WholeFrames(stepSeconds))) && !makeRoom(all, end, 1) {
		return nil, nil
	}
	return all, guessed
}

// spread shares a stretch evenly among the phones of some entries.
func (s *Aligner) spread(words span, from, to float64) (segments []Placed) {
	for w := words.from; w < words.to; w++ {
		if s.Entries[w].Offer != nil {
			continue
		}
		choices := s.Graph.Words[w].Pronunciations
		shortest := slices.MinFunc(choices, func(a, b []int) int { return len(a) - len(b) })
		choice := slices.IndexFunc(choices, func(phones []int) bool { return len(phones) == len(shortest) })
		for position, phone := range shortest {
			segments = append(segments, Placed{Segment: alignment.Segment{Phone: phone, Word: w, Pronunciation: choice, Position: position}})
		}
	}
	for i := range segments {
		segments[i].Onset = from + (to-from)*float64(i)/float64(len(segments))
	}
	return segments
}

// makeRoom moves starts apart until each segment lasts some frames, and makes
// the segments tile again. Those that it moves lose their confidence.
func makeRoom(segments []Placed, end, least float64) bool {
	if least*float64(len(segments)) > end {
		return false
	}
	starts := make([]float64, len(segments)+1)
	starts[len(segments)] = end
	for i := 1; i < len(segments); i++ {
		starts[i] = max(segments[i].Onset, starts[i-1]+least)
	}
	for i := len(segments) - 1; i > 0; i-- {
		starts[i] = min(starts[i], starts[i+1]-least)
	}
	for i := range segments {
		p := &segments[i]
		if math.Abs(p.Onset-starts[i]) > least || math.Abs(p.Offset-starts[i+1]) > least {
			p.OnsetConfidence, p.OffsetConfidence = 0, 0
		}
		p.Onset, p.Offset = starts[i], starts[i+1]
		if !(p.Onset < p.Burst && p.Burst < p.Offset) {
			p.Burst = math.NaN()
		}
	}
	return true
}
