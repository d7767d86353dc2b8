// Package logistic is logistic regression, for turning evidence into probabilities.
package logistic

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Example is some evidence, and whether what it bears on was true.
type Example struct {
	Evidence []float64
	True     bool
}

// Probability applies coefficients to evidence of the same length.
func Probability(coefficients, evidence []float64) float64 {
	return 1 / (1 + math.Exp(-floats.Dot(coefficients, evidence)))
}

// Settings steer [Fit].
type Settings struct {
	Steps int
	// Pull draws the coefficients toward the prior, so that a handful of examples cannot run away with them.
	Pull float64
	// LeastCurvature, a floor for each example's, damps steps, which keeps them from overshooting.
	LeastCurvature float64
}

// Fit finds coefficients by Newton's method.
func Fit(examples []Example, prior []float64, s Settings) []float64 {
	size := len(prior)
	coefficients := slices.Clone(prior)
	for range s.Steps {
		gradient, curvature := mat.NewVecDense(size, nil), mat.NewSymDense(size, nil)
		for i := range size {
			gradient.SetVec(i, s.Pull*(prior[i]-coefficients[i]))
			curvature.SetSym(i, i, s.Pull)
		}
		for _, e := range examples {
			p, x := Probability(coefficients, e.Evidence), mat.NewVecDense(size, e.Evidence)
			residual := -p
			if e.True {
				residual++
			}
			gradient.AddScaledVec(gradient, residual, x)
			curvature.SymRankOne(curvature, max(p*(1-p), s.LeastCurvature), x)
		}
		var step mat.VecDense
		if step.SolveVec(curvature, gradient) != nil {
			break
		}
		floats.Add(coefficients, step.RawVector().Data)
	}
	return coefficients
}
