package learn

// This file measures how much each feature typically differs between answers,
// so that no method depends on their units. It costs two predictions an
// example, and some hundreds more for features that those leave in doubt.

import (
	"cmp"
	"math"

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
	differences, witnesses := newTally(len(t.w)), make([]Example[Y], len(t.w))
	for _, e := range t.examples {
		if t.stopped() {
			return
		}
		y := e.Predict(t.w)
		if better, ok := t.better(e, y); ok {
			d := t.difference(e, better, y)
			differences.add(d)
			for j := range d {
				if d[j] != 0 {
					witnesses[j] = e
				}
			}
		}
	}
	t.setScales(differences.means)
	if differences.empty() {
		t.measureByPerturbing()
	} else {
		t.checkRareFeatures(differences.counts, witnesses)
	}
}

func (t *trainer[Y]) setScales(scales []float64) {
	t.scales = scales
	t.unit = cmp.Or(t.length(t.w), 1)
}

// better returns an answer with a lower loss than y, the start's prediction, if the example can find one.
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
		score += math.Abs(x * t.start[j])
	}
	score = cmp.Or(score, 100*floats.Norm(t.start, 1), 1)
	return adjustable.PredictAdjusted(t.start, -100*score/loss), true
}

// measureByPerturbing takes the differences from predictions by perturbed
// weights. How far to perturb depends on the scales, so it starts from the
// features' own magnitudes and repeats.
func (t *trainer[Y]) measureByPerturbing() {
	const rounds = 6
	magnitudes := newTally(len(t.w))
	for range probesPerRound {
		e := t.anyExample()
		magnitudes.add(t.features(e, e.Predict(t.w)))
	}
	guess, found := magnitudes.means, make([]float64, len(t.w))
	for j := range guess {
		guess[j] = cmp.Or(guess[j], 1)
	}
	for range rounds {
		t.setScales(guess)
		for j, mean := range t.perturbedDifferences(t.examples) {
			if mean > 0 {
				guess[j], found[j] = mean, mean
			} else {
				guess[j] /= 4
			}
		}
	}
	t.setScales(found)
}

// checkRareFeatures raises a scale that is tiny only because the feature's few
// differences happened to be. Its weight could otherwise swamp all the others.
func (t *trainer[Y]) checkRareFeatures(counts []float64, witnesses []Example[Y]) {
	const few, slack = 5, 4
	var examples []Example[Y]
	for j, count := range counts {
		if count > 0 && count < few {
			examples = append(examples, witnesses[j])
		}
	}
	if examples == nil {
		return
	}
	for j, mean := range t.perturbedDifferences(examples) {
		if counts[j] > 0 && counts[j] < few {
			t.scales[j] = max(t.scales[j], mean/slack)
		}
	}
	t.setScales(t.scales)
}

const probesPerRound = 100

// perturbedDifferences returns how much each feature differs when the weights
// are perturbed by their own length, at the present scales.
func (t *trainer[Y]) perturbedDifferences(examples []Example[Y]) []float64 {
	q := Gaussian{Width: t.widths(1, nil)}
	seen, perturbed := newTally(len(t.w)), make([]float64, len(t.w))
	for range max(probesPerRound, 2*len(t.w)) {
		if t.stopped() {
			break
		}
		e := examples[t.rng.IntN(len(examples))]
		q.Draw(perturbed, t.w, t.rng)
		seen.add(t.difference(e, e.Predict(t.project(perturbed)), e.Predict(t.w)))
	}
	return seen.means
}

func (t *trainer[Y]) anyExample() Example[Y] { return t.examples[t.rng.IntN(len(t.examples))] }
