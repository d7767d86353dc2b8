package learn

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// Multiplicative is the posterior that multiplies each weight by a log-normal
// factor of mean one. Its draws are positive, as a minimum cut needs, and its KL
// divergence holds the barrier −log w, which keeps the weights positive too.
type Multiplicative struct {
	Spread      float64   // the standard deviation of a factor's logarithm
	Scale       []float64 // the prior's, for each weight
	Exponential bool      // the prior is exponential with mean Scale, not the positive half of a Gaussian of that width
}

// Draw implements Posterior.
func (q Multiplicative) Draw(dst, w []float64, rng *rand.Rand) {
	for j := range w {
		dst[j] = w[j] * math.Exp(q.Spread*(rng.NormFloat64()-q.Spread/2))
	}
}

// Score implements Posterior.
func (q Multiplicative) Score(dst, w, drawn []float64) {
	for j := range w {
		dst[j] = (math.Log(drawn[j]/w[j])/(q.Spread*q.Spread) + 0.5) / w[j]
	}
}

// KL implements Posterior.
func (q Multiplicative) KL(w []float64) float64 {
	variance := q.Spread * q.Spread
	entropy := (math.Log(2*math.Pi*math.E*variance) - variance) / 2
	sum := 0.0
	for j, scale := range q.Scale {
		z := w[j] / scale
		if z <= 0 {
			return math.Inf(1)
		}
		sum -= entropy + math.Log(z)
		if q.Exponential {
			sum += z
		} else {
			sum += (z*z*math.Exp(variance) + math.Log(math.Pi/2)) / 2
		}
	}
	return sum
}

// KLGradient implements Posterior.
func (q Multiplicative) KLGradient(dst, w []float64) {
	for j, scale := range q.Scale {
		slope := 1.0
		if !q.Exponential {
			slope = w[j] / scale * math.Exp(q.Spread*q.Spread)
		}
		dst[j] = slope/scale - 1/w[j]
	}
}

func (q Multiplicative) check(weights int) error {
	if len(q.Scale) != weights {
		return fmt.Errorf("the posterior has %d scales for %d weights", len(q.Scale), weights)
	}
	if !finite(q.Spread) || !finite(q.Scale...) || q.Spread <= 0 || slices.Min(q.Scale) <= 0 {
		return errors.New("a multiplicative posterior's spread and scales must be positive numbers")
	}
	return nil
}
