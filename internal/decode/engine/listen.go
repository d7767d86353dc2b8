package engine

import (
	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/judge/goodness"
	"github.com/taualign/taualign/internal/kernel"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// What the frames show of each placed phone, taken while they are at hand.

// listen measures the phones of a placed path.
func (s *Aligner) listen(path []Placed, f Frames) {
	meter := &goodness.Meter{Phones: s.Model.Phones, FrameSeconds: s.Model.FrontEnd.Seconds(1)}
	for i := range path {
		p := &path[i]
		if s.Roles[p.Phone].Quiet || !(0 <= p.Onset && p.Onset < p.Offset) {
			continue
		}
		start := min(int(p.Onset+0.5), f.Len()-1)
		end := min(max(int(p.Offset+0.5), start+1), f.Len())
		p.Sound = meter.Measure(f.scores, s.Graph.Phones[p.Phone], start, end)
		p.Sound.Confidence = float32(p.OnsetConfidence * p.OffsetConfidence)
		if p.Burst >= 0 && s.Model.Bursts {
			p.Release = s.Stop(path, i, f).Burst()
		}
	}
}

// Stop describes phone i of a path as a stop.
func (s *Aligner) Stop(path []Placed, i int, f Frames) goodness.Stop {
	m := s.Model
	stop := goodness.Stop{FrameSeconds: m.FrontEnd.Seconds(1), Previous: phone.Silence, Next: phone.Silence}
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
	for frame := first - goodness.StopMargin; frame <= last+goodness.StopMargin; frame++ {
		detail := f.detail(max(frame, 0))
		stop.Scores = append(stop.Scores, kernel.Dot(detector, detail[:len(detector)]))
		stop.Changes = append(stop.Changes, detail[len(detector)])
	}
	return stop
}
