package recipe

// Training a network that reads the pretrained encoder. The encoder must hear the same
// spoilt audio, in windows as long as it gets in aligning, and it costs several times
// what the network does. So a stock of windows is made, and examples are cut from it.

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/acoustic/whisper"
	"github.com/taualign/taualign/internal/system/parallel"
)

// A stock is renewed when it has given examplesPerWindow for each of its windows, of up to 3.3 MB.
// It holds windowsPerHour of the corpus, so that a window's examples are spread over many steps.
const examplesPerWindow, windowsPerHour, leastWindows, mostWindows = 24, 64, 96, 1024

// addEncoder is teach for Settings.AddEncoder. The first model takes the place of the first steps, and lends its weights.
func (r *run) addEncoder(ctx context.Context, all []*clip) error {
	// Going most of the way back afterwards keeps what the encoder hears, and restores the sharp
	// boundaries that the first model learnt from far more varied examples.
	const shareOfRate, interpolation = 0.7, 0.8
	rest, held := holdOut(all, rand.New(rand.NewPCG(r.Seed, 1)))
	if len(held) == 0 {
		held = rest
	}
	network, err := r.model.Network.WithEncoder(whisper.Width)
	if err != nil {
		return err
	}
	r.setNetwork(network)
	r.plan = r.plan.forLastSteps()
	r.plan.interpolation = interpolation
	first, saved := slices.Clone(network.Params), r.resume()
	if err := r.fit(ctx, "training with the encoder", rest, r.plan.firstSteps+r.plan.lastSteps, r.plan.rate*shareOfRate, &saved); err != nil {
		return err
	}
	r.interpolate(first)
	r.recordUnheard(rest)
	r.adopt(learnt{Weights: r.base.Weights, Calibration: r.base.Calibration, Margins: r.base.Margins}, held, false)
	return nil
}

// window is a take, with what the two front ends made of a stretch of it.
type window struct {
	take
	stretch
	encoded []float32
}

// stock depends only on its seed and its number, so training may resume at any step.
type stock struct {
	*sampler
	encoder *whisper.Encoder
	seed    uint64
	number  int // from 1
	windows []window
}

// renew makes the windows for a step, unless they are there.
func (s *stock) renew(step, steps, jobs int) error {
	stockWindows := min(max(int(totalSeconds(s.clips)/3600*windowsPerHour), leastWindows), mostWindows)
	lifetime := stockWindows * examplesPerWindow / s.batch
	if s.number == step/lifetime+1 {
		return nil
	}
	s.number = step/lifetime + 1
	count := min(stockWindows, (steps-step/lifetime*lifetime)*s.batch/examplesPerWindow+1)
	s.windows = slices.Grow(s.windows[:0], count)[:count]
	return parallel.Try(count, jobs, func(i int) error {
		return s.hear(&s.windows[i], rand.New(rand.NewPCG(^s.seed, uint64(s.number*stockWindows+i))))
	})
}

func (s *stock) hear(w *window, rng *rand.Rand) error {
	c, world, bank, hop := s.cast(rng)
	w.stretch, _, _ = randomStretch(c, hop, whisper.WindowFrames*acoustic.Stride, rng)
	edge := features.Reach/hop + 1
	if err := s.record(&w.take, c, world, w.origin-edge*hop, (w.frames+2*edge)*hop, rng); err != nil {
		return err
	}
	w.rows = bank.Energies(w.rows[:0], w.samples, hop, edge, w.frames)
	features.Normalise(w.rows)
	w.encoded = s.encoder.Encode(w.encoded, w.samples[edge*hop:][:w.frames*hop], acoustic.Stride*hop)
	return nil
}

func (s *stock) draw(e *acoustic.Example, rng *rand.Rand) error {
	w := &s.windows[rng.IntN(len(s.windows))]
	frames := min(exampleFrames, w.frames)
	row := max(min(rng.IntN(w.frames)-frames/2, w.frames-frames), 0) / acoustic.Stride
	first := row * acoustic.Stride
	s.setExample(e, &w.take, w.rows[first*bands:][:frames*bands], stretch{origin: w.origin + first*w.hop, hop: w.hop, frames: frames}, rng)
	e.Encoded = w.encoded[row*whisper.Width:]
	return nil
}
