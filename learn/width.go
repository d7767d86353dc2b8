package learn

// This file chooses how far to perturb weights, by stochastic approximation.
// It costs 600 predictions, after the features are measured.

import (
	"context"
	"errors"
	"math"
)

// FitWidth returns widths for a Gaussian or a Laplace around w, in inverse
// proportion to how much each feature differs between answers, such that a
// Gaussian draw changes an example's loss by about change on average. The mean
// loss rises by less than that. For Certify, give it examples that are not in the sample.
func FitWidth[Y any](ctx context.Context, examples []Example[Y], w []float64, change float64, seed uint64) ([]float64, error) {
	if err := checkProblem(examples, w); err != nil {
		return nil, err
	}
	if change <= 0 || !finite(change) {
		return nil, errors.New("the change in loss must be a positive number")
	}
	t := newTrainer(ctx, examples, w, Settings{Seed: seed})
	t.measure()
	widths := t.fitWidths(change)
	if t.stopped() {
		return nil, t.err
	}
	return widths, nil
}

func (t *trainer[Y]) fitWidths(change float64) []float64 {
	const probes, widest = 300, 10
	relative := 0.3
	drawn := make([]float64, len(t.w))
	for i := range probes {
		if t.stopped() {
			return nil
		}
		e := t.anyExample()
		Gaussian{Width: t.widths(relative, t.Shrinkage)}.Draw(drawn, t.w, t.rng)
		got := math.Abs(t.lossAt(e, drawn) - t.lossAt(e, t.w))
		gain := 2 / float64(i+10)
		relative = min(relative*math.Exp(max(gain*(1-got/change), -1)), widest)
	}
	return t.widths(relative, t.Shrinkage)
}

// widths returns those of a perturbation whose length, over the weights' own, is
// about relative. Shrinkage is a narrower prior, so it narrows them.
func (t *trainer[Y]) widths(relative float64, shrinkage []float64) []float64 {
	widths := make([]float64, len(t.w))
	for j, s := range t.scales {
		if s > 0 {
			widths[j] = relative * t.unit / (s * math.Sqrt(float64(len(widths))))
		}
	}
	for j, strength := range shrinkage {
		widths[j] /= math.Sqrt(1 + strength)
	}
	return widths
}
