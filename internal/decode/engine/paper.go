package engine

// The second pass of the original aligner (Keshet, Shalev-Shwartz, Singer and
// Chazan 2007): seven features, limits on a phone's length, and no band for
// audio as short as a sentence. It costs phones × window × longest².

import (
	"errors"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/internal/acoustic/modelfile"
)

func (m *Model) paperBand(path []alignment.Segment) []alignment.Boundary {
	if path[len(path)-1].End-path[0].Start <= m.FrontEnd.WholeFrames(sentenceSeconds) {
		return m.Windows(path, sentenceSeconds)
	}
	return m.Windows(path, wideBandSeconds)
}

// paperChain adds the rate feature and the limits, and leaves out the prior.
// Where the limits cannot be met, each gives way to the length in the path,
// which the band always allows.
func (s *Aligner) paperChain(path []alignment.Segment, phones []alignment.Phone, band []alignment.Boundary, f Frames) (*alignment.Chain, error) {
	front := s.Model.FrontEnd
	for i := range phones {
		phones[i].LogPrior = 0
		if !s.Roles[path[i].Phone].Quiet {
			phones[i].Length.Shortest, phones[i].Length.Longest = front.WholeFrames(shortestPhoneSeconds), front.WholeFrames(longestPhoneSeconds)
		}
	}
	c, err := alignment.NewChain(f.scores, phones, band, modelfile.NumCues)
	if errors.Is(err, alignment.ErrNoRoom) {
		for i, segment := range path {
			if length := &phones[i].Length; length.Longest > 0 {
				length.Shortest, length.Longest = min(length.Shortest, segment.End-segment.Start), max(length.Longest, segment.End-segment.Start)
			}
		}
		c, err = alignment.NewChain(f.scores, phones, band, modelfile.NumCues)
	}
	if err != nil {
		return nil, err
	}
	c.Rate = true
	return c, nil
}
