package engine

import (
	"math"
	"slices"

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
	return s.place(path, band, f, false)
}

// Rate measures as much of a path as lies in the frames, and moves none of its times. Its segments stand in no entry.
func (s *Aligner) Rate(path []alignment.Segment, f Frames) []Placed {
	if path = slices.DeleteFunc(path, func(segment alignment.Segment) bool { return segment.Start >= f.Len() }); len(path) == 0 {
		return nil
	}
	m, times, evidence := s.Model, []float64{float64(path[0].Start)}, make([]Evidence, len(path)+1)
	for i := range path {
		path[i].End = min(path[i].End, f.Len())
		path[i].Score, times = s.Score(path[i], f), append(times, float64(path[i].End))
	}
	c, err := s.Chain(path, m.Band(path), f)
	if err != nil { // the times are past rating
		return nil
	}
	for i, posterior := range c.Posteriors(m.Weights, m.Calibration.Temperature) {
		evidence[i] = m.evidenceFor(times[i], posterior, path[max(i-1, 0)], path[min(i, len(path)-1)])
	}
	return s.listen(path, times, evidence, f, true)
}
