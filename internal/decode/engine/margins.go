package engine

import (
	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// Two schools part speech from a pause. TIMIT's, which the network follows, starts
// a stop at its burst and ends a phone as it begins to fade. Phoneticians who write
// IPA give the stop some closure, and the phone its fading. English keeps to the
// first however it is spelled, and other languages follow the second.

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

// addMargins moves the edges of a path's pauses, but for those that the band pins.
func (s *Aligner) addMargins(times []float64, path []alignment.Segment, band []alignment.Boundary) {
	for i := 1; i < len(path); i++ {
		kind, ok := PauseEdge(s.Roles[path[i-1].Phone].Closes, s.Roles[path[i].Phone].Opens)
		if !ok || band[i].First == band[i].Last {
			continue
		}
		later := s.Model.FrontEnd.Frames(s.Model.PauseMargins[kind])
		if kind != modelfile.Offset {
			later = -later
		}
		times[i] = shiftedWithin(times, i, later)
	}
}
