package learn

// Random MAP predictors (Hazan, Maji, Keshet and Jaakkola 2013): descend the
// expected loss of predictions by weights drawn from any smooth posterior, plus
// its KL divergence, by the score-function gradient. A step costs four predictions.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

func (t *trainer[Y]) randomMAP() { t.posteriorDescent(defaultSteps, t.scoreGradient) }

// An estimate is what one example and a few draws say about the expected loss.
type estimate struct {
	gradient []float64
	fisher   []float64 // the mean square of ∇log q
	spread   float64   // how much the draws' losses differ
}

// scoreGradient estimates the gradient of an example's expected loss as the mean
// of ∇log q(γ) · L(γ). Taking the other draws' mean loss from each removes most
// of the variance and adds no bias.
func (t *trainer[Y]) scoreGradient(e Example[Y], q Posterior) estimate {
	const draws = 4
	n := len(t.w)
	var scores [draws][]float64
	var losses [draws]float64
	drawn := make([]float64, n)
	for k := range draws {
		q.Draw(drawn, t.w, t.rng)
		scores[k] = make([]float64, n)
		q.Score(scores[k], t.w, drawn)
		losses[k] = t.lossAt(e, drawn)
	}
	floats.AddConst(-floats.Sum(losses[:])/draws, losses[:])
	result := estimate{make([]float64, n), make([]float64, n), floats.Norm(losses[:], 2) / (draws - 1)}
	for k, score := range scores {
		floats.AddScaled(result.gradient, losses[k]/(draws-1), score)
		floats.AddScaled(result.fisher, 1.0/draws, floats.MulTo(score, score, score))
	}
	return result
}

// posteriorDescent minimises the summed expected loss plus λ·KL. Dividing the
// gradient by the diagonal of the Fisher information measures each step in
// widths of the posterior, whatever its family.
func (t *trainer[Y]) posteriorDescent(budget int, gradient func(Example[Y], Posterior) estimate) {
	const speed = 3
	const warmUp = 10 // steps that only measure
	q := t.posterior()
	n := len(t.w)
	pull := t.lambda() / float64(len(t.examples))
	fisher, klGradient, step := make([]float64, n), make([]float64, n), make([]float64, n)
	var spreads gauge
	t.descend(budget, func(e Example[Y], rate float64) {
		g := gradient(e, q)
		q.KLGradient(klGradient, t.w)
		// The KL term's curvature is about the Fisher information, so with pull
		// in the divisor no λ makes a step overshoot.
		spreads.inverse(g.spread)
		divisor := math.Sqrt(spreads.meanSquare)/(speed*rate) + pull
		for j := range step {
			fisher[j] += (g.fisher[j] - fisher[j]) / min(spreads.count, 20)
			step[j] = 0
			if fisher[j] > 0 && divisor > 0 {
				width := 1 / math.Sqrt(fisher[j])
				step[j] = -min(max((g.gradient[j]+pull*klGradient[j])/(fisher[j]*divisor), -width), width)
			}
		}
		if spreads.count > warmUp {
			t.stepInside(q, step)
		}
	})
	if t.Posterior == nil && t.meanLoss(t.w) >= t.typicalLoss {
		copy(t.w, t.start)
	}
}

// posterior returns Settings.Posterior, or else one centred on the start and
// just wide enough for its draws to tell better weights from worse.
func (t *trainer[Y]) posterior() Posterior {
	if t.Posterior != nil {
		return t.Posterior
	}
	const share = 0.25
	widths := t.fitWidths(share * t.typicalLoss)
	if t.Prior == L1 {
		floats.Scale(1/math.Sqrt2, widths) // for the same variance
		return Laplace{Centre: t.start, Width: widths}
	}
	return Gaussian{Centre: t.start, Width: widths}
}

// stepInside takes as much of the step as keeps the KL divergence finite, so
// that a barrier is never jumped.
func (t *trainer[Y]) stepInside(q Posterior, step []float64) {
	next := slices.Clone(t.w)
	for share := 1.0; share > 1e-6; share /= 4 {
		if floats.AddScaledTo(next, t.w, share, step); finite(q.KL(next)) {
			copy(t.w, next)
			return
		}
	}
}
