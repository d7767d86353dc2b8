package engine

// The second pass: the exact program in a band around a path, giving each
// boundary a time finer than a frame, and a confidence.

import (
	"errors"
	"math"
	"slices"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/internal/judge"
	"github.com/taualign/taualign/internal/judge/logistic"
	"github.com/taualign/taualign/internal/kernel"
)

// Placed is a segment with its final times, in frames. Burst is NaN if none was sought.
type Placed struct {
	alignment.Segment
	Onset, Offset, Burst float64
	// The confidences hold if the text is right, which is for the judge to say.
	OnsetConfidence, OffsetConfidence, BurstConfidence float64
	// SpeechFrom and SpeechTo bound the speech inside noise; they are equal if it has none.
	SpeechFrom, SpeechTo int
	// Sound bears on whether it was said, and Stop, unless it is nil, on whether it has a burst.
	Sound judge.Sound
	Stop  *judge.Stop
}

// Band returns the windows in which aligning looks for a path's boundaries.
func (m *Model) Band(path []alignment.Segment) []alignment.Boundary {
	if m.Recipe == modelfile.Paper {
		return m.paperBand(path)
	}
	return m.Windows(path, bandSeconds)
}

// Windows reach some seconds to each side of a path's boundaries, with its two ends pinned.
func (m *Model) Windows(path []alignment.Segment, seconds float64) []alignment.Boundary {
	reach, from, to := m.FrontEnd.WholeFrames(seconds), path[0].Start, path[len(path)-1].End
	band := make([]alignment.Boundary, len(path)+1)
	band[0], band[len(path)] = alignment.Boundary{First: from, Last: from}, alignment.Boundary{First: to, Last: to}
	for i := 1; i < len(path); i++ {
		band[i] = alignment.Boundary{First: max(path[i].Start-reach, from+i), Last: min(path[i].Start+reach, to-len(path)+i)}
	}
	return band
}

// Chain fills in the band's cues, and returns the path's chain.
func (s *Aligner) Chain(path []alignment.Segment, band []alignment.Boundary, f Frames) (*alignment.Chain, error) {
	phones, detector := make([]alignment.Phone, len(path)), make([]float32, s.Model.Network.Shape.Fine)
	size := 0
	for _, b := range band {
		size += modelfile.NumCues * (b.Last - b.First + 1)
	}
	cues := make([]float32, size)
	for i, segment := range path {
		phones[i] = s.Graph.Phones[segment.Phone]
		for third, column := range phones[i].Columns { // the weights were learnt on posteriors
			phones[i].Offsets[third] = -s.Model.boosts[column]
			if segment.Phone == s.Graph.Noise { // which need no longer prove that it is there
				phones[i].Columns[third] = column + 1
			}
		}
		if i == 0 {
			continue
		}
		event := acoustic.Event{Left: s.Roles[path[i-1].Phone].Closes, Right: s.Roles[segment.Phone].Opens}
		if s.Model.Recipe != modelfile.Paper {
			s.Model.Network.Detector(detector, event)
		}
		size := band[i].Last - band[i].First + 1
		band[i].Cues, cues = cues[:modelfile.NumCues*size], cues[modelfile.NumCues*size:]
		for j := range size {
			detail := f.detail(band[i].First + j)
			band[i].Cues[j] = kernel.Dot(detector, detail[:len(detector)])
			for span, change := range detail[len(detector):] {
				band[i].Cues[(1+span)*size+j] = change
			}
		}
	}
	if s.Model.Recipe == modelfile.Paper {
		return s.paperChain(path, phones, band, f)
	}
	return alignment.NewChain(f.scores, phones, band, modelfile.NumCues)
}

// Evidence is what a boundary's confidence rests on: a constant, the log odds
// of its posterior within the tolerance, and how well its two phones fit.
type Evidence [3]float64

// Solve returns the times of a chain's boundaries, and the evidence for each. They
// are the posteriors' medians, evened by shares, or with the paper's recipe the best path.
func (m *Model) Solve(c *alignment.Chain, path []alignment.Segment, shares, w []float64, fitted modelfile.Calibration) ([]float64, []Evidence) {
	posteriors := c.Posteriors(w, fitted.Temperature)
	plain := Medians(posteriors)
	times, evidence := slices.Clone(plain), make([]Evidence, len(posteriors))
	var best []int
	if m.Recipe == modelfile.Paper {
		best, _ = c.Best(w, nil)
	}
	for i, p := range posteriors {
		if pinned := len(p.Probabilities) == 1; best != nil {
			times[i] = float64(best[i])
		} else if shares[i] > 0 && !pinned {
			times[i] = shiftedWithin(plain, i, fitted.Evenness*Pull(plain, i, shares[i]))
		}
		evidence[i] = m.evidenceFor(times[i], p, path[max(i-1, 0)], path[min(i, len(path)-1)])
	}
	return times, evidence
}

func (m *Model) evidenceFor(time float64, p alignment.Distribution, before, after alignment.Segment) Evidence {
	tolerance := m.FrontEnd.Frames(ToleranceSeconds)
	mass := p.Between(time-tolerance, time+tolerance)
	misfit := math.Sqrt(max(0, -fit(before))) + math.Sqrt(max(0, -fit(after)))
	return Evidence{1, math.Log((mass + 1e-3) / (1 - mass + 1e-3)), misfit}
}

// sharpness is the chance that a boundary is right, if the text is.
func (m *Model) sharpness(e Evidence) float64 {
	return logistic.Probability(m.Calibration.Confidence[:], e[:])
}

// fit is a segment's mean frame score.
func fit(s alignment.Segment) float64 { return float64(s.Score) / float64(s.End-s.Start) }

// place runs the second pass, and checks that its times can be built on.
func (s *Aligner) place(path []alignment.Segment, band []alignment.Boundary, f Frames, bursts bool) ([]Placed, error) {
	m := s.Model
	c, err := s.Chain(path, band, f)
	if err != nil {
		return nil, err
	}
	times, evidence := m.Solve(c, path, s.UsualShares(path), m.Weights, m.Calibration)
	if s.Foreign {
		s.addMargins(times, path, band, f.Levels())
	} else if s.Input == annotation.Words {
		s.shareSounds(times, path)
	}
	for i := range path {
		if !(times[i+1]-times[i] > 0.5 && times[i+1] <= float64(f.Len()) && m.sharpness(evidence[i+1]) >= 0) {
			return nil, errors.New("the model's weights give no usable times; it may be damaged, so train or copy it again")
		}
	}
	return s.listen(path, times, evidence, f, bursts), nil
}
