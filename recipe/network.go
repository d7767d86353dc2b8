package recipe

// Training the network: its size and schedule for a corpus, and checkpoints.

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"time"

	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/engine"
	"github.com/taualign/taualign/internal/phone"
)

// plan is how to train the network on a corpus of some size.
type plan struct {
	shape                acoustic.Shape
	batch                int
	rate, dropout, decay float64
	conditions           conditions
	// The steps with some speech held out, and then with all of it.
	firstSteps, lastSteps int
	// lastRate is the share of the rate at which the last steps start.
	lastRate float64
}

// newPlan scales the network and its training with the seconds of speech.
func newPlan(seconds, effort float64, adapting bool) plan {
	p := plan{
		shape: acoustic.Shape{
			Inputs: features.Bands, InputTaps: int(knob("taps", 5)), Fine: int(knob("fine", 64)), Coarse: int(knob("coarse", 128)),
			CoarseDilations: []int{1, 2, 4, 1, 2, 4}[:int(knob("nc", 3))], FineDilations: []int{1, 2, 1, 2}[:int(knob("nf", 2))],
			States: 3, Classes: phone.NumClasses,
		},
		batch: int(knob("batch", 8)), rate: knob("rate", 3e-3), dropout: knob("dropout", 0.15), decay: knob("decay", 0.1),
		conditions: conditions{reverb: knob("reverb", 0.1), noise: knob("noise", 0.25), narrowBand: knob("narrow", 0.1)},
		lastRate:   1,
	}
	// Four minutes are heard 200 times, and eight hours 30 times.
	heard := effort * 48000 * math.Pow(seconds/240, 0.6)
	lastShare := 0.7
	if seconds > 3600 {
		p.batch, p.dropout, p.decay, p.lastRate, lastShare = 16, knob("dropout", 0.05), knob("decay", 0.03), 0.3, 0.15
		p.conditions = conditions{reverb: knob("reverb", 0.2), noise: knob("noise", 0.4), narrowBand: knob("narrow", 0.15)}
	}
	if adapting {
		heard, p.rate, p.decay = heard*knob("aheard", 0.25), knob("rate", 1.5e-3), 0
	}
	steps := heard / features.Seconds(float64(p.batch*exampleFrames), features.Hop)
	p.firstSteps, p.lastSteps = int(steps*(1-lastShare))+1, int(steps*lastShare)+1
	return p
}

// checkpoint is the state of training between steps.
type checkpoint struct {
	Phase, Step     int
	Params, Moments []float32
	// Learnt is what the held-out speech gave, once the first phase is over.
	Learnt learnt
}

const checkpointEvery = 30 * time.Second

// fit runs one phase of training on clips, from step saved.Step.
func (r *run) fit(ctx context.Context, stage string, clips []*clip, steps int, rate float64, saved *checkpoint) error {
	m := r.model
	settings := acoustic.Settings{
		Batch: r.plan.batch, Dropout: r.plan.dropout, Decay: r.plan.decay, Smoothing: knob("smooth", 0.1),
		Seed: r.Seed<<2 | uint64(saved.Phase), Jobs: r.Jobs, Present: make([]bool, m.Shape.Outputs()),
	}
	for unit, u := range m.Units {
		settings.Traits = append(settings.Traits, u.Sound().Traits())
		// A phone that a first model knows is left as it is if the clips lack it.
		for third := range 3 {
			settings.Present[m.Column(unit, third)] = r.base == nil || unit == engine.Silence
		}
	}
	for _, c := range clips {
		for _, label := range c.labels {
			for third := range 3 {
				settings.Present[m.Column(label.Unit, third)] = true
			}
		}
	}
	trainer, examples := acoustic.NewTrainer(m.Network, settings), newSampler(m, r.store, clips, r.plan.conditions)
	copy(trainer.Moments, saved.Moments)
	saved.Params, saved.Moments = m.Network.Params, trainer.Moments
	for lastSaved := time.Now(); saved.Step < steps; {
		if ctx.Err() != nil || time.Since(lastSaved) > checkpointEvery {
			if err := errors.Join(ctx.Err(), r.work.save(networkFile, r.key, saved)); err != nil {
				return err
			}
			lastSaved = time.Now()
		}
		loss, err := trainer.Step(saved.Step, rate*schedule(saved.Step, steps), examples.draw)
		if err != nil {
			return err
		}
		if math.IsNaN(loss) || math.IsInf(loss, 0) {
			return errors.New("the network's training diverged; try another --seed")
		}
		saved.Step++
		debugLoss(saved.Step, steps, loss)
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
func (r *run) newNetwork() (err error) {
	m := r.model
	if r.base != nil {
		m.Network, err = r.base.Network.WithUnits(r.phones.origins)
	} else {
		r.plan.shape.Units = len(m.Units)
		m.Network, err = acoustic.New(r.plan.shape, rand.New(rand.NewPCG(r.Seed, 0)))
	}
	if err == nil {
		m.Shape = m.Network.Shape
	}
	return err
}
