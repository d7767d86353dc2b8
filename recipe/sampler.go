package recipe

// Training examples for the network: random stretches of the clips, at a random
// speed, with their labels as states and marks.

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/engine"
)

var (
	exampleFrames = int(knob("frames", 320))
	// givenShare is the least share of examples that have given boundaries, in a mixed corpus.
	givenShare = knob("given", 0.2)
	// markReach is how many frames to each side of a boundary compete with it.
	markReach = int(knob("markreach", 20))
)

type sampler struct {
	model      *engine.Model
	store      store
	conditions conditions
	clips      []*clip
	odds       []float64 // cumulative
}

func newSampler(m *engine.Model, s store, clips []*clip, c conditions) *sampler {
	given, boost := totalSeconds(givenOnly(clips)), 1.0
	if given > 0 {
		boost = max(1, givenShare/(1-givenShare)*(totalSeconds(clips)-given)/given)
	}
	odds, total := make([]float64, len(clips)), 0.0
	for i, c := range clips {
		weight := c.extent.seconds()
		if c.given {
			weight *= boost
		}
		total += weight
		odds[i] = total
	}
	return &sampler{m, s, c, clips, odds}
}

type drawSpace struct{ samples, rows []float32 }

var drawPool = sync.Pool{New: func() any { return new(drawSpace) }}

// stretch is a run of frames at some hop, whose frame 0 starts at a sample of a clip.
type stretch struct{ origin, hop, frames int }

// at converts a time in the clip to frames of the stretch.
func (s stretch) at(seconds float64) float64 {
	return features.Frame(seconds-float64(s.origin)/features.Rate, s.hop)
}

func (s *sampler) draw(e *acoustic.Example, rng *rand.Rand) error {
	index, _ := slices.BinarySearch(s.odds, rng.Float64()*s.odds[len(s.odds)-1])
	c := s.clips[index]
	if s.model.FrontEnd == engine.MFCC {
		return s.drawCepstra(e, c, rng)
	}
	tempo := knob("tempo", 0.15)
	part := stretch{hop: int(math.Round(features.Hop * math.Exp(uniform(rng, -tempo, tempo))))}
	// Now and then the audio lies in digital silence, as an edited file's does.
	padding := 0
	if rng.IntN(12) == 0 {
		padding = rng.IntN(exampleFrames) * part.hop
	}
	from, to := -padding, c.extent.Length+padding
	part.frames = max(min(exampleFrames, (to-from)/part.hop), 1)
	span := part.frames * part.hop
	part.origin = max(min(from-span/2+rng.IntN(to-from), to-span), from) - rng.IntN(part.hop)

	// The normalisation sees a random amount of what lies around.
	before := min(rng.IntN(exampleFrames), max(part.origin-from, 0)/part.hop)
	after := min(rng.IntN(exampleFrames), max(to-part.origin-span, 0)/part.hop)
	space := drawPool.Get().(*drawSpace)
	defer drawPool.Put(space)
	edge, count := features.Reach/part.hop+1, before+part.frames+after
	space.samples = slices.Grow(space.samples[:0], (count+2*edge)*part.hop)[:(count+2*edge)*part.hop]
	if err := s.store.read(space.samples, c.extent, part.origin-(before+edge)*part.hop); err != nil {
		return err
	}
	banks := warpedBanks()
	space.rows = banks[rng.IntN(len(banks))].Energies(space.rows[:0], space.samples, part.hop, edge, count)
	speechless := rng.IntN(100) == 0
	if speechless {
		clear(space.rows)
		addNoise(space.rows, float32(rng.IntN(4)), rng)
	}
	s.conditions.apply(space.rows, rng)
	features.Normalise(space.rows)
	e.Input = append(e.Input[:0], space.rows[before*bands:][:part.frames*bands]...)
	maskBands(e.Input, rng)
	if speechless {
		c = new(clip)
	}
	setTargets(e, s.model, c, part)
	return nil
}

// drawCepstra is draw for the papers' frame classifier, which has neither
// augmentation nor boundary detectors.
func (s *sampler) drawCepstra(e *acoustic.Example, c *clip, rng *rand.Rand) error {
	const mostFrames = 400
	part := stretch{hop: features.MFCCHop}
	length := min(c.extent.Length, mostFrames*part.hop)
	part.origin, part.frames = rng.IntN(c.extent.Length-length+part.hop)-part.hop/2, features.Count(length, part.hop)
	samples := make([]float32, length)
	if err := s.store.read(samples, c.extent, part.origin); err != nil {
		return err
	}
	e.Input = features.MFCC(samples)
	setTargets(e, s.model, c, part)
	e.Marks = nil
	return nil
}

// setTargets labels the frames of a stretch, which are silence outside the clip.
func setTargets(e *acoustic.Example, m *engine.Model, c *clip, part stretch) {
	e.States, e.Marks = e.States[:0], e.Marks[:0]
	for range part.frames {
		e.States = append(e.States, m.Column(engine.Silence, 0))
	}
	mark := acoustic.Mark{Spread: knob("spread", 1), Weight: float32(knob("markw", 8))}
	if !c.given {
		mark.Spread, mark.Weight = knob("mspread", 1.5), float32(knob("mmarkw", 1))
	}
	addMark := func(event acoustic.Event, at float64, from, to int) {
		const clearOfEdges = 3
		mark.Event, mark.At, mark.From, mark.To = event, at, max(from, 0), min(to, part.frames)
		if clearOfEdges <= at && at < float64(part.frames-clearOfEdges) && mark.To-mark.From > 1 && mark.Weight > 0 {
			e.Marks = append(e.Marks, mark)
		}
	}
	for i, label := range c.labels {
		start, end := part.at(label.Start), part.at(label.End)
		for t := max(int(math.Ceil(start-0.5)), 0); t < part.frames && float64(t)+0.5 < end; t++ {
			e.States[t] = m.Column(label.Unit, min(int(3*(float64(t)+0.5-start)/(end-start)), 2))
		}
		if i > 0 {
			boundary := acoustic.Event{Left: m.Side(c.labels[i-1].Unit), Right: m.Side(label.Unit)}
			addMark(boundary, start, int(start)-markReach, int(start)+markReach+1)
		}
		within := func(burst float64) bool { return label.Start <= burst && burst < label.End }
		if b := slices.IndexFunc(c.bursts, within); b >= 0 {
			addMark(acoustic.Event{Burst: true}, part.at(c.bursts[b]), int(start)-2, int(end)+3)
		}
	}
}
