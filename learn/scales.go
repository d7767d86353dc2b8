package learn

// This file measures how much each feature typically differs between answers,
// so that no method depends on their units. It costs two predictions an
// example, or some hundreds in all when nothing shows a better answer.

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A tally gives each feature's mean magnitude where it is not zero. Leaving the
// zeros out keeps a rare feature from passing for a small one.
type tally struct{ means, counts []float64 }

func newTally(features int) tally {
	return tally{make([]float64, features), make([]float64, features)}
}

func (t tally) add(d []float64) {
	for j, x := range d {
		if x != 0 {
			t.counts[j]++
			t.means[j] += (math.Abs(x) - t.means[j]) / t.counts[j]
		}
	}
}

func (t tally) empty() bool { return floats.Sum(t.counts) == 0 }

// measure sets t.scales and t.unit.
func (t *trainer[Y]) measure() {
	differences := newTally(len(t.w))
	for _, e := range t.examples {
		if t.stopped() {
			return
		}
		y := e.Predict(t.w)
		if better, ok := t.better(e, y); ok {
			differences.add(t.difference(e, better, y))
		}
	}
	t.setScales(differences.means)
	if differences.empty() {
		t.measureByPerturbing()
	}
}

func (t *trainer[Y]) setScales(scales []float64) {
	t.scales = scales
	t.unit = cmp.Or(t.length(t.w), 1)
}

// better returns an answer with a lower loss than y, if the example can find one.
func (t *trainer[Y]) better(e Example[Y], y Y) (Y, bool) {
	loss := t.loss(e, y)
	if loss == 0 {
		return y, false
	}
	if labelled, ok := e.(Labelled[Y]); ok {
		return labelled.Truth(), true
	}
	adjustable, ok := e.(Adjustable[Y])
	if !ok {
		return y, false
	}
	// Enough to outweigh any likely difference in score, yet not to round the score away.
	score := 0.0
	for j, x := range t.features(e, y) {
		score += math.Abs(x * t.w[j])
	}
	return adjustable.PredictAdjusted(t.w, -100*cmp.Or(score, t.unitGuess())/loss), true
}

// unitGuess stands in for the size of a score when the prediction's own is zero.
func (t *trainer[Y]) unitGuess() float64 { return cmp.Or(100*floats.Norm(t.w, 1), 1) }

// measureByPerturbing takes the differences from predictions by perturbed
// weights. How far to perturb depends on the scales, so it starts from the
// features' own magnitudes and repeats.
func (t *trainer[Y]) measureByPerturbing() {
	const rounds, probes = 6, 100
	seen := newTally(len(t.w))
	for range probes {
		e := t.anyExample()
		seen.add(t.features(e, e.Predict(t.w)))
	}
	guess := seen.means
	for j := range guess {
		guess[j] = cmp.Or(guess[j], 1)
	}
	found := make([]float64, len(t.w))
	for range rounds {
		t.setScales(guess)
		q := Gaussian{Width: t.widths(1)}
		seen = newTally(len(t.w))
		perturbed := make([]float64, len(t.w))
		for range probes {
			if t.stopped() {
				return
			}
			e := t.anyExample()
			q.Draw(perturbed, t.w, t.rng)
			seen.add(t.difference(e, e.Predict(t.project(perturbed)), e.Predict(t.w)))
		}
		guess = slices.Clone(guess)
		for j, mean := range seen.means {
			if mean > 0 {
				guess[j], found[j] = mean, mean
			} else {
				guess[j] /= 4
			}
		}
	}
	t.setScales(found)
}

func (t *trainer[Y]) anyExample() Example[Y] { return t.examples[t.rng.IntN(len(t.examples))] }
