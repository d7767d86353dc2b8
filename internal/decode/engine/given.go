package engine

import (
	"math"

	"github.com/taualign/taualign/alignment"
)

// Times that the user gives. With some of them pinned, the first pass runs between each
// pair of pins, and the second over the whole, with a window of one frame at each pin.

// PlacePinned places every entry, with some starting at given frames.
func (s *Aligner) PlacePinned(f Frames, pinned map[int]float64) ([]Placed, error) {
	count := len(s.Entries)
	if count > f.Len() {
		return nil, alignment.ErrNoRoom
	}
	var path []alignment.Segment
	from, start := 0, 0
	for to := 1; to <= count; to++ {
		end := f.Len()
		if at, ok := pinned[to]; ok {
			// Pins that are too close are eased apart, to a frame for each phone.
			end = min(max(int(math.Round(at)), start+to-from), f.Len()-(count-to))
		} else if to < count {
			continue
		}
		part := s.force(span{from, to}, f.Slice(start, end))
		if part == nil {
			return nil, alignment.ErrNoRoom
		}
		path = append(path, Shifted(part, start)...)
		from, start = to, end
	}
	band := s.Model.Band(path)
	for w := range pinned {
		band[w] = alignment.Boundary{First: path[w].Start, Last: path[w].Start}
	}
	return s.placeInOrder(path, band, f, false)
}

// Rate scores a path whose times are all given, and moves none of them.
func (s *Aligner) Rate(path []alignment.Segment, f Frames) []Placed {
	m := s.Model
	for i := range path {
		segment := &path[i]
		segment.End = min(segment.End, f.Len())
		segment.Score = s.Score(*segment, f)
	}
	confidences := make([]float64, len(path)+1)
	if c, err := s.Chain(path, m.Band(path), f); err == nil { // otherwise the times are past rating
		for i, posterior := range c.Posteriors(m.Weights, m.Calibration.Temperature) {
			before, after := path[max(i-1, 0)], path[min(i, len(path)-1)]
			time := after.Start
			if i == len(path) {
				time = after.End
			}
			confidences[i] = m.evidenceFor(float64(time), posterior, before, after).Probability(m.Calibration.Confidence)
		}
	}
	given := make([]Placed, len(path))
	for i, segment := range path {
		given[i] = Placed{
			Segment: segment, Onset: float64(segment.Start), Offset: float64(segment.End), Burst: math.NaN(),
			OnsetConfidence: confidences[i], OffsetConfidence: confidences[i+1],
		}
		if p := &given[i]; s.Roles[p.Phone].HasBurst {
			p.Burst = m.FindBurst(f, p.Onset, p.Offset).Median()
		}
	}
	s.listen(given, f)
	return given
}
