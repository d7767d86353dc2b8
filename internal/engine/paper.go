package engine

// The second pass of the original aligner (Keshet, Shalev-Shwartz, Singer and
// Chazan 2007): seven features, limits on a phone's length, and no band for
// audio as short as a sentence. It costs phones × window × longest².

import (
	"errors"

	"github.com/taualign/taualign/alignment"
)

const (
	shortestPhoneSeconds, longestPhoneSeconds = 0.02, 0.33
	// Up to sentenceSeconds any boundary may fall anywhere; beyond, within wideBandSeconds of the first pass's.
	sentenceSeconds, wideBandSeconds = 10, 0.5
	// paperLearningSeconds is the band for learning, which decodes thousands of times.
	paperLearningSeconds = 0.1
)

// IsPaper reports whether the model follows the paper's recipe.
func (m *Model) IsPaper() bool { return m.FrontEnd == MFCC }

func (m *Model) paperBand(path []alignment.Segment) []alignment.Boundary {
	if path[len(path)-1].End-path[0].Start <= m.FrontEnd.wholeFrames(sentenceSeconds) {
		return m.windows(path, sentenceSeconds)
	}
	return m.windows(path, wideBandSeconds)
}

// paperChain adds the rate feature and the limits, and leaves out the prior.
// Where the limits cannot be met, each gives way to the length in the path,
// which the band always allows.
func (s *script) paperChain(path []alignment.Segment, phones []alignment.Phone, band []alignment.Boundary, f frames) (*alignment.Chain, error) {
	front := s.model.FrontEnd
	for i := range phones {
		if phones[i].LogPrior = 0; !s.roles[path[i].Phone].quiet {
			phones[i].Length.Shortest, phones[i].Length.Longest = front.wholeFrames(shortestPhoneSeconds), front.wholeFrames(longestPhoneSeconds)
		}
	}
	c, err := alignment.NewChain(f.scores, phones, band, numCues)
	if errors.Is(err, alignment.ErrNoRoom) {
		for i, segment := range path {
			if length := &phones[i].Length; length.Longest > 0 {
				length.Shortest, length.Longest = min(length.Shortest, segment.End-segment.Start), max(length.Longest, segment.End-segment.Start)
			}
		}
		c, err = alignment.NewChain(f.scores, phones, band, numCues)
	}
	if err != nil {
		return nil, err
	}
	c.Rate = true
	return c, nil
}
