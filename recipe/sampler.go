package recipe

// Training examples for the network: random stretches of the clips, in random
// voices and conditions.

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
	exampleFrames, lonePaddingFrames = 320, 50
	// hardWeight is the share of its weight that a boundary keeps in hard conditions, where it is partly guesswork.
	hardWeight = 0.2
)

type sampler struct {
	model *engine.Model
	plan
	backgrounds
	teachers teachers
	clips    []*clip
	odds     []float64 // cumulative
}

func (r *run) newSampler(clips []*clip) *sampler {
	given, boost := totalSeconds(givenOnly(clips)), 1.0
	if share := r.plan.givenShare; given > 0 {
		boost = max(1, share/(1-share)*(totalSeconds(clips)-given)/given)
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
	return &sampler{r.model, r.plan, r.backgroundsOf(clips), r.teachers, clips, odds}
}

// take is a spoilt piece of a clip.
type take struct {
	samples []float32
	// said holds its labels, in the clip's own time.
	said         *clip
	hard, babble bool
	plain, rows  []float32 // scratch
}

var takePool = sync.Pool{New: func() any { return new(take) }}

func (s *sampler) pick(rng *rand.Rand) *clip {
	index, _ := slices.BinarySearch(s.odds, rng.Float64()*s.odds[len(s.odds)-1])
	return s.clips[index]
}

// cast picks a clip, the conditions that it is heard in, and the filter bank and hop of its voice.
func (s *sampler) cast(rng *rand.Rand) (c *clip, world conditions, bank *features.Bank, hop int) {
	c = s.pick(rng)
	world = s.worldFor(c, rng)
	bank, hop = world.voice(rng)
	if s.loneShare > 0 && rng.Float64() < s.loneShare {
		c = c.loneWord(rng)
	}
	return c, world, bank, hop
}

func (s *sampler) draw(e *acoustic.Example, rng *rand.Rand) error {
	if s.model.Recipe == modelfile.Paper {
		return s.drawCepstra(e, s.pick(rng), rng)
	}
	c, world, bank, hop := s.cast(rng)
	part, before, after := randomStretch(c, hop, exampleFrames, rng)
	edge, count := features.Reach/hop+1, before+part.frames+after
	t := takePool.Get().(*take)
	defer takePool.Put(t)
	if err := s.record(t, c, world, part.origin-(before+edge)*hop, (count+2*edge)*hop, rng); err != nil {
		return err
	}
	t.rows = bank.Energies(t.rows[:0], t.samples, hop, edge, count)
	features.Normalise(t.rows)
	s.setExample(e, t, t.rows[before*bands:][:part.frames*bands], part, rng)
	return nil
}

func (s *sampler) worldFor(c *clip, rng *rand.Rand) conditions {
	share := s.hardShare
	if c.given && s.teachers != oneKind {
		share /= 2 // they are few, and needed for the boundaries
	}
	if rng.Float64() < share {
		return hardConditions
	}
	return s.conditions
}

// record fills a take with so many samples of a clip, from first on, as they sound in some conditions.
func (s *sampler) record(t *take, c *clip, world conditions, first, length int, rng *rand.Rand) (err error) {
	t.samples, t.said, t.hard = resized(t.samples, length), c, world.severe
	if err := s.store.read(t.samples, c.extent, first); err != nil {
		return err
	}
	if rng.Float64() < world.noSpeech {
		withoutSpeech(t.samples, s.backgrounds, rng)
		t.said, world.babble = new(clip), 0
	} else if rng.Float64() < world.drawnOut {
		t.plain = append(t.plain[:0], t.samples...)
		t.said = &clip{labels: drawOut(t.samples, t.plain, first, c.targets(), s.model.Phones, rng)}
	}
	t.babble, err = world.spoil(t.samples, s.backgrounds, rng)
	return err
}

// setExample makes an example of the normalised rows of a part of a take.
func (s *sampler) setExample(e *acoustic.Example, t *take, rows []float32, part stretch, rng *rand.Rand) {
	e.Input = append(e.Input[:0], rows...)
	colour(e.Input, rng)
	maskBands(e.Input, rng)
	s.setTargets(e, t.said, part)
	for i := 0; t.hard && i < len(e.Marks); i++ {
		e.Marks[i].Weight *= hardWeight
	}
	if t.babble {
		ignorePauses(e.States)
	}
}

// randomStretch also returns how many frames around it the normalisation is to see.
func randomStretch(c *clip, hop, mostFrames int, rng *rand.Rand) (part stretch, before, after int) {
	// Now and then the audio lies in digital silence, as an edited file's does.
	padding := 0
	if rng.IntN(12) == 0 {
		padding = rng.IntN(exampleFrames) * hop
	}
	if c.lone {
		padding = rng.IntN(lonePaddingFrames) * hop
	}
	from, to := -padding, c.extent.Length+padding
	part = stretch{hop: hop, frames: max(min(mostFrames, (to-from)/hop), 1)}
	span := part.frames * hop
	part.origin = max(min(from-span/2+rng.IntN(to-from), to-span), from) - rng.IntN(hop)
	before = min(rng.IntN(exampleFrames), max(part.origin-from, 0)/hop)
	after = min(rng.IntN(exampleFrames), max(to-part.origin-span, 0)/hop)
	return part, before, after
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
