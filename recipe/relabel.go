package recipe

// The half-trained network improves the labels that were made from text. It has learnt
// sharp changes from people's boundaries, and so carries their conventions to all the
// speech; and what it finds in clean audio is then what it must find in spoilt audio.

import (
	"context"
	"math"
	"slices"

	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/decode/engine"
)

// The share of the way to the network's time that a boundary goes. Left to itself, a network
// lets r, l and w swallow their vowels, and it has nothing but the labeller to go by at pauses.
var sharpTrust, glidingTrust, habitualTrust = 1.0, 0.5, 0.5

// trainOnOwnLabels is the second round of a large corpus.
func (r *run) trainOnOwnLabels(ctx context.Context, clips []*clip, saved *checkpoint) error {
	if r.teachers != oneKind {
		var improved [][]label
		if !r.work.load(improvedFile, r.key, &improved) {
			if err := r.relabel(ctx, clips); err != nil {
				return err
			}
			for _, c := range clips {
				improved = append(improved, c.softened)
			}
			if err := r.work.save(improvedFile, r.key, improved); err != nil {
				return err
			}
		}
		for i, c := range clips {
			c.softened = improved[i]
		}
	}
	return r.fit(ctx, "training the network further", clips, r.plan.lastSteps, r.plan.rate*r.plan.lastRate, saved)
}

func (r *run) relabel(ctx context.Context, clips []*clip) error {
	m := engine.New(r.model.Contents)
	return r.each(ctx, "improving the labels", len(clips), func(i int) error {
		c := clips[i]
		if c.given {
			return nil
		}
		samples, err := r.store.samples(c.extent)
		if err != nil {
			return err
		}
		c.softened = movedToward(m, samples, c.labels, func(left, right acoustic.Side) float64 {
			switch {
			case engine.Gliding(left, right):
				return glidingTrust
			case isHabitual(left, right):
				return habitualTrust
			}
			return sharpTrust
		})
		return nil
	})
}

// movedToward returns labels whose boundaries have gone some share of the way to the model's.
func movedToward(m *engine.Model, samples []float32, labels []label, share func(left, right acoustic.Side) float64) []label {
	const farthest, shortest = 0.08, 0.005 // seconds: of a disagreement worth splitting, and of a phone
	a, f := labelAligner(m, labels), m.ScoreAll(samples)
	path := a.Force(f)
	if path == nil {
		return nil
	}
	chain, err := a.Chain(path, m.Band(path), f)
	if err != nil {
		return nil
	}
	times, _ := m.Solve(chain, path, a.UsualShares(path), m.Weights, m.Calibration)
	moved := slices.Clone(labels)
	for i := 1; i < len(moved); i++ {
		left, right := &moved[i-1], &moved[i]
		if late := m.FrontEnd.Seconds(times[i]) - right.Start; math.Abs(late) < farthest {
			right.Start += share(m.Phones.Side(left.Unit), m.Phones.Side(right.Unit)) * late
		}
		right.Start = max(right.Start, left.Start+shortest)
		left.End = right.Start
	}
	return moved
}
