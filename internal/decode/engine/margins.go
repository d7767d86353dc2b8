package engine

// The edges of pauses. TIMIT, which the network follows, starts a stop at its burst and ends a phone as it
// begins to fade. Phoneticians who write IPA give the stop some closure, or all its voicing, and the
// phone its fading. So do we, in other languages than English.

import (
	"slices"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// PauseEdge returns the kind of edge that a boundary is, if it has silence on one side alone.
func PauseEdge(left, right acoustic.Side) (kind int, ok bool) {
	switch class := phone.Class(right.Class); {
	case right.Unit == inventory.Silence:
		return modelfile.Offset, left.Unit != inventory.Silence
	case class == phone.Stop || class == phone.Affricate:
		return modelfile.StopOnset, left.Unit == inventory.Silence
	}
	return modelfile.OtherOnset, left.Unit == inventory.Silence
}

// Margin returns how many frames later such an edge belongs, given the frames' levels.
func (m *Model) Margin(margin modelfile.Margin, kind int, time float64, levels []float32) float64 {
	outwards, reach := -1, m.FrontEnd.WholeFrames(fadingSeconds)
	if kind == modelfile.Offset {
		outwards = 1
	}
	later := float64(outwards) * m.FrontEnd.Frames(margin.Seconds)
	edge := min(max(int(time+later), 0), len(levels)-1)
	far := min(max(edge+outwards*reach, 0), len(levels)-1)
	background := slices.Min(levels[min(edge, far) : max(edge, far)+1])
	faded, end := max(levels[edge]-float32(margin.FadingDB), background+audibleDB), edge
	for levels[end] > faded {
		end += outwards
	}
	return later + float64(end-edge)
}

// addMargins moves the edges of a path's pauses, but for those that the band pins.
func (s *Aligner) addMargins(times []float64, path []alignment.Segment, band []alignment.Boundary, levels []float32) {
	for i := 1; i < len(path); i++ {
		kind, ok := PauseEdge(s.Roles[path[i-1].Phone].Closes, s.Roles[path[i].Phone].Opens)
		if ok && band[i].First < band[i].Last {
			times[i] = shiftedWithin(times, i, s.Model.Margin(s.Model.Margins[kind], kind, times[i], levels))
		}
	}
}

// Levels returns each frame's, as of features.VoiceLevel.
func (f Frames) Levels() []float32 {
	levels := make([]float32, f.Len())
	for t := range levels {
		levels[t] = f.scores.Rows[(t+1)*f.scores.Width-1]
	}
	return levels
}
