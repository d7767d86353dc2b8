package engine

// What the frames show of each placed phone, taken while they are at hand.

import (
	"math"

	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/judge"
	"github.com/taualign/taualign/internal/kernel"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// gapSeconds of a gap show whether the phone beside it has left speech over.
const gapSeconds = 0.15

// listen measures the phones of a placed path.
func (s *Aligner) listen(path []Placed, f Frames) {
	meter, reach := judge.NewMeter(s.Model.Phones, s.Model.FrontEnd.Seconds(1)), s.Model.FrontEnd.WholeFrames(gapSeconds)
	frame := func(time float64) int { return min(max(int(time+0.5), 0), f.Len()) }
	for i := range path {
		p := &path[i]
		if s.Roles[p.Phone].Quiet || !(0 <= p.Onset && p.Onset < p.Offset) {
			continue
		}
		start := min(frame(p.Onset), f.Len()-1)
		end := max(frame(p.Offset), start+1)
		p.Sound = meter.Measure(f.scores, s.Graph.Phones[p.Phone], start, end)
		if i > 0 && s.Roles[path[i-1].Phone].Quiet {
			p.Sound.Before = -f.Sum(inventory.Silence, max(frame(path[i-1].Onset), start-reach), start) / float32(reach)
		}
		if i+1 < len(path) && s.Roles[path[i+1].Phone].Quiet {
			p.Sound.After = -f.Sum(inventory.Silence, end, min(frame(path[i+1].Offset), end+reach)) / float32(reach)
		}
		if !math.IsNaN(p.Burst) && s.Model.Bursts {
			p.Stop = s.stop(path, i, f)
		}
	}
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

// stop describes phone i of a path as a stop.
func (s *Aligner) stop(path []Placed, i int, f Frames) *judge.Stop {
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
	first := int(path[i].Onset + 0.5)
	last := max(first, int(path[i].Offset-0.5))
	for frame := first - judge.StopMargin; frame <= last+judge.StopMargin; frame++ {
		detail := f.detail(max(frame, 0))
		stop.Scores = append(stop.Scores, kernel.Dot(detector, detail[:len(detector)]))
		stop.Changes = append(stop.Changes, detail[len(detector)])
	}
	return stop
}
