package recipe

// Training the network, with checkpoints.

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"time"

	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/system/fault"
)

// checkpoint is the state of training between steps.
type checkpoint struct {
	Phase, Step     int
	Params, Moments []float32
	// Mean sums the finished runs of an adaptation.
	Mean []float32
	// Learnt is what the held-out speech gave, once the first phase is over.
	Learnt learnt
}

const checkpointEvery = 30 * time.Second

// resume returns the checkpoint of this very run, if there is one, and gives the network its parameters.
func (r *run) resume() (saved checkpoint) {
	if !r.work.load(networkFile, r.key, &saved) {
		return checkpoint{}
	}
	copy(r.model.Network.Params, saved.Params)
	r.notef("resumed from the checkpoint in %s", r.work.path)
	return saved
}

// fit runs one phase of training on clips, from step saved.Step.
func (r *run) fit(ctx context.Context, stage string, clips []*clip, steps int, rate float64, saved *checkpoint) error {
	m := r.model
	settings := acoustic.Settings{
		Batch: r.plan.batch, Dropout: r.plan.dropout, Decay: r.plan.decay, Smoothing: 0.1,
		Seed: r.Seed<<2 | uint64(saved.Phase), Jobs: r.Jobs, Present: make([]bool, m.Network.Shape.Outputs()),
	}
	for unit, u := range m.Units {
		settings.Traits = append(settings.Traits, u.Sound().Traits())
		// A phone that a first model knows is left as it is if the clips lack it.
		for third := range 3 {
			settings.Present[m.Phones.Column(unit, third)] = r.base == nil || unit == inventory.Silence
		}
	}
	for _, c := range clips {
		for _, l := range c.labels {
			for third := range 3 {
				settings.Present[m.Phones.Column(l.Unit, third)] = true
			}
		}
	}
	encoder, err := m.Encoder(ctx)
	if err != nil {
		return err
	}
	trainer, examples := acoustic.NewTrainer(m.Network, settings), r.newSampler(clips)
	draw, windows := examples.draw, &stock{sampler: examples, encoder: encoder, seed: settings.Seed}
	copy(trainer.Moments, saved.Moments)
	saved.Params, saved.Moments = m.Network.Params, trainer.Moments
	for lastSaved := time.Now(); saved.Step < steps; {
		if ctx.Err() != nil || time.Since(lastSaved) > checkpointEvery {
			if err := errors.Join(ctx.Err(), r.work.save(networkFile, r.key, saved)); err != nil {
				return err
			}
			lastSaved = time.Now()
		}
		if encoder != nil {
			if err := windows.renew(saved.Step, steps, r.Jobs); err != nil {
				return err
			}
			draw = windows.draw
		}
		loss, err := trainer.Step(saved.Step, rate*schedule(saved.Step, steps), draw)
		if err != nil {
			return err
		}
		if math.IsNaN(loss) || math.IsInf(loss, 0) {
			return fault.Remedy(errors.New("the network's training diverged"), "try another seed", "--seed")
		}
		saved.Step++
		r.progress(stage, saved.Step, steps)
	}
	saved.Step, saved.Moments = 0, nil
	return nil
}

// schedule warms the learning rate up, and then lowers it evenly to nothing.
func schedule(step, steps int) float64 {
	warmUp := min(float64(steps)/10, 200)
	return min(float64(step+1)/warmUp, 1) * (1 - float64(step)/float64(steps))
}

// newNetwork gives the model an untrained network, or the first model's.
func (r *run) newNetwork(clips []*clip) error {
	if r.base != nil {
		return r.inheritNetwork(clips)
	}
	r.plan.shape.Units = len(r.phones.units)
	network, err := acoustic.New(r.plan.shape, rand.New(rand.NewPCG(r.Seed, 0)))
	if err == nil {
		r.setNetwork(network)
	}
	return err
}

// setNetwork completes the model with the phone set and a network for it.
func (r *run) setNetwork(n *acoustic.Network) *engine.Model {
	r.model.Units, r.model.Network = r.phones.units, n
	r.model = engine.New(r.model.Contents)
	return r.model
}
