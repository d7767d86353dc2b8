package learn

// The structured probit: descend the PAC-Bayes objective, expected loss under
// perturbed weights plus the KL divergence, by McAllester's antithetic gradient.
// A step costs two predictions.

import "gonum.org/v1/gonum/floats"

func (t *trainer[Y]) probit() { t.posteriorDescent(2*defaultSteps, t.antitheticGradient) }

// antitheticGradient estimates the gradient of an example's expected loss as
// ∇log q(w+Δ) · (L(w+Δ) − L(w−Δ))/2, for a posterior that is symmetric about w.
func (t *trainer[Y]) antitheticGradient(e Example[Y], q Posterior) estimate {
	n := len(t.w)
	plus, minus, score := make([]float64, n), make([]float64, n), make([]float64, n)
	q.Draw(plus, t.w, t.rng)
	for j, w := range t.w {
		minus[j] = 2*w - plus[j]
	}
	q.Score(score, t.w, plus)
	half := (t.lossAt(e, plus) - t.lossAt(e, minus)) / 2
	return estimate{
		gradient: floats.ScaleTo(make([]float64, n), half, score),
		fisher:   floats.MulTo(score, score, score),
		spread:   half,
	}
}
