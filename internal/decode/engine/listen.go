package engine

// What the frames show of each placed phone, taken while they are at hand.

import (
	"math"
	"slices"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/judge"
	"github.com/taualign/taualign/internal/kernel"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// gapSeconds of a gap show whether the phone beside it has left speech over.
const gapSeconds = 0.15

// listen gives a path the times of its boundaries, and measures its phones.
func (s *Aligner) listen(path []alignment.Segment, times []float64, evidence []Evidence, f Frames, bursts bool) []Placed {
	m, placed := s.Model, make([]Placed, len(path))
	meter, reach := judge.NewMeter(m.Phones, m.FrontEnd.Seconds(1)), m.FrontEnd.WholeFrames(gapSeconds)
	var near [4][3]int
	frame := func(boundary int) int { return min(int(times[boundary]+0.5), f.Len()) }
	for i, segment := range path {
		p := &placed[i]
		*p = Placed{
			Segment: segment, Onset: times[i], Offset: times[i+1], Burst: math.NaN(),
			OnsetConfidence: m.sharpness(evidence[i]), OffsetConfidence: m.sharpness(evidence[i+1]),
		}
		if s.Roles[p.Phone].Quiet {
			continue
		}
		start := min(frame(i), f.Len()-1)
		end := max(frame(i+1), start+1)
		p.Sound = meter.Measure(f.scores, s.Graph.Phones[p.Phone], start, end, s.near(near[:0], path, i))
		if i > 0 && s.Roles[path[i-1].Phone].Quiet {
			p.Sound.Before = -f.Sum(inventory.Silence, max(frame(i-1), start-reach), start) / float32(reach)
		}
		if i+1 < len(path) && s.Roles[path[i+1].Phone].Quiet {
			p.Sound.After = -f.Sum(inventory.Silence, end, min(frame(i+2), end+reach)) / float32(reach)
		}
		if bursts && s.Roles[p.Phone].HasBurst || p.InWord() && s.Entries[p.Word].Release != "" {
			m.findBurst(p, s.stop(path, i, f, start, end), start)
		}
	}
	return placed
}

// near appends the columns of the two phones on each side of one, as far as a gap.
func (s *Aligner) near(columns [][3]int, path []alignment.Segment, i int) [][3]int {
	for _, step := range [...]int{-1, 1} {
		for j := i + step; j != i+3*step && 0 <= j && j < len(path); j += step {
			if s.Roles[path[j].Phone].Quiet {
				columns = append(columns, s.Graph.Phones[s.Graph.Pause].Columns)
				break
			}
			columns = append(columns, s.Graph.Phones[path[j].Phone].Columns)
		}
	}
	return columns
}

// Evidence returns what the judge needs of a segment, but for its times in the recording.
func (p *Placed) Evidence() judge.Phone {
	return judge.Phone{Word: p.Word, Sound: p.Sound, StartSharpness: p.OnsetConfidence, EndSharpness: p.OffsetConfidence}
}

// Phones returns the evidence on each of the segments.
func (d *Decoding) Phones() []judge.Phone {
	phones := make([]judge.Phone, len(d.Segments))
	for i := range phones {
		p := &d.Segments[i]
		phones[i] = p.Evidence()
		phones[i].Start, phones[i].End = d.Seconds(p.Onset), d.Seconds(p.Offset)
	}
	return phones
}

// stop describes phone i of a path, over a range of frames, as a stop.
func (s *Aligner) stop(path []alignment.Segment, i int, f Frames, start, end int) *judge.Stop {
	m := s.Model
	stop := &judge.Stop{FrameSeconds: m.FrontEnd.Seconds(1), Previous: phone.Silence, Next: phone.Silence}
	if i > 0 {
		stop.Previous = phone.Class(s.Roles[path[i-1].Phone].Closes.Class)
	}
	if i+1 < len(path) {
		stop.Next = phone.Class(s.Roles[path[i+1].Phone].Opens.Class)
	}
	detector := make([]float32, m.Network.Shape.Fine)
	m.Network.Detector(detector, acoustic.Event{Burst: true})
	for frame := start - judge.StopMargin; frame < end+judge.StopMargin; frame++ {
		detail := f.detail(max(frame, 0))
		stop.Scores = append(stop.Scores, kernel.Dot(detector, detail[:len(detector)]))
		stop.Changes = append(stop.Changes, detail[len(detector)])
	}
	return stop
}

// findBurst sets the time at which a stop that starts at a frame is released.
// Without a trained detector, that goes by its sharpest spectral change.
func (m *Model) findBurst(p *Placed, stop *judge.Stop, start int) {
	cues := stop.Changes
	if m.Bursts {
		p.Stop, cues = stop, stop.Scores
	}
	odds := slices.Clone(cues[judge.StopMargin : len(cues)-judge.StopMargin])
	kernel.Affine(odds, odds, 2, -2*slices.Max(odds))
	kernel.Exp(odds, odds)
	kernel.Affine(odds, odds, 1/kernel.Sum(odds), 0)
	release, margin := alignment.Distribution{First: start, Probabilities: odds}, min(0.5, (p.Offset-p.Onset)/2)
	p.Burst = min(max(release.Median(), p.Onset+margin), p.Offset-margin)
	p.BurstConfidence = m.sharpness(m.evidenceFor(p.Burst, release, p.Segment, p.Segment))
}
