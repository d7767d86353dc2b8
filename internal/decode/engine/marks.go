package engine

// A mark takes the sound that is there, if any. One that the search gave too little is treated as a gap.

import (
	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/internal/text/transcript"
)

// leastMarkSeconds is the least sound that a mark keeps. A note must hold more
// than the slurred edge of a word; a placeholder says that there is speech.
func leastMarkSeconds(kind transcript.Kind) float64 {
	if kind == transcript.Placeholder {
		return leastSpeechSeconds
	}
	return 0.12
}

// isSilentMark reports a segment of any sound, for a mark, that holds too little.
func (s *Aligner) isSilentMark(segment alignment.Segment, f Frames) bool {
	kind := s.Entries[segment.Word].Kind
	return kind.IsMark() && f.countSpeech(segment.Start, segment.End) < s.Model.FrontEnd.WholeFrames(leastMarkSeconds(kind))
}
