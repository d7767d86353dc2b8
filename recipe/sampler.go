package recipe

// Training examples for the network: random stretches of the clips, at a random
// speed and in a random voice. A change of hop and a warped filter bank stand
// in for resampling.

import (
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/internal/decode/engine"
)

const (
	exampleFrames = 320
	// givenShare is the least share of examples that have given boundaries, in a mixed corpus.
	givenShare = 0.15
	// buriedShare of its weight is left to a boundary under loud noise.
	buriedShare = 0.25
)

type sampler struct {
	model *engine.Model
	store store
	plan
	backgrounds backgrounds
	teachers    teachers
	clips       []*clip
	odds        []float64 // cumulative
}

func (r *run) newSampler(clips []*clip) *sampler {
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
	return &sampler{r.model, r.store, r.plan, r.backgrounds, teachersOf(clips), clips, odds}
}

type drawSpace struct{ samples, rows []float32 }

var drawPool = sync.Pool{New: func() any { return new(drawSpace) }}

func (s *sampler) draw(e *acoustic.Example, rng *rand.Rand) error {
	index, _ := slices.BinarySearch(s.odds, rng.Float64()*s.odds[len(s.odds)-1])
	c := s.clips[index]
	if s.model.Recipe == modelfile.Paper {
		return s.drawCepstra(e, c, rng)
	}
	bank, hop := s.conditions.voice(rng)
	part := stretch{hop: hop}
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
	space.rows = bank.Energies(space.rows[:0], space.samples, part.hop, edge, count)
	if rng.Float64() < max(s.conditions.noSpeech, 0.01) {
		withoutSpeech(space.rows, s.backgrounds, rng)
		c = new(clip)
	}
	buried := s.conditions.apply(space.rows, s.backgrounds, rng)
	features.Normalise(space.rows)
	e.Input = append(e.Input[:0], space.rows[before*bands:][:part.frames*bands]...)
	colour(e.Input, rng)
	maskBands(e.Input, rng)
	s.setTargets(e, c, part)
	for i := 0; buried && i < len(e.Marks); i++ {
		e.Marks[i].Weight *= buriedShare
	}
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
	s.setTargets(e, c, part)
	e.Marks = nil
	return nil
}
