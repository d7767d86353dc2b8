package learn

// The binary probit classifier, by proximal gradient descent with backtracking.
// An iteration costs a pass or two over the data.

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
)

// TrainClassifier returns weights w such that w·Φ > 0 predicts a true label.
// From zero, it finds a local minimum of
//
//	Σ P(N(0,1) ≥ ±w·Φ) + λ·p.Regulariser(w)
//
// with the sign of each label. A lambda of zero takes p.Lambda, the theory's,
// with which there is nothing to tune. L1 and L0 set weights exactly to zero.
func TrainClassifier(ctx context.Context, features [][]float64, labels []bool, p Prior, lambda float64) ([]float64, error) {
	if err := checkClassifier(features, labels, p, lambda); err != nil {
		return nil, err
	}
	if lambda == 0 {
		lambda = p.Lambda(features)
	}
	const iterations, tolerance = 5000, 1e-7
	d := len(features[0])
	w, next, step := make([]float64, d), make([]float64, d), make([]float64, d)
	gradient, nextGradient := make([]float64, d), make([]float64, d)
	loss := probitLoss(gradient, w, features, labels)
	rate := 1 / L2.Lambda(features)
	if !finite(rate) {
		return w, nil // every feature is zero
	}
	for range iterations {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		p.proximal(floats.AddScaledTo(next, w, -rate, gradient), rate*lambda)
		moved := floats.Norm(floats.SubTo(step, next, w), 2)
		if moved <= tolerance*floats.Norm(w, 2) {
			break
		}
		nextLoss := probitLoss(nextGradient, next, features, labels)
		if nextLoss > loss+floats.Dot(gradient, step)+moved*moved/(2*rate) {
			rate /= 2
			continue
		}
		w, next, gradient, nextGradient, loss = next, w, nextGradient, gradient, nextLoss
		rate *= 1.2
	}
	return w, nil
}

// probitLoss returns the summed probit loss, and sets its gradient.
func probitLoss(gradient, w []float64, features [][]float64, labels []bool) float64 {
	clear(gradient)
	sum := 0.0
	for i, phi := range features {
		sign := -1.0
		if labels[i] {
			sign = 1
		}
		margin := sign * floats.Dot(w, phi)
		sum += math.Erfc(margin/math.Sqrt2) / 2
		floats.AddScaled(gradient, -sign*math.Exp(-margin*margin/2)/(math.Sqrt2*math.SqrtPi), phi)
	}
	return sum
}

func checkClassifier(features [][]float64, labels []bool, p Prior, lambda float64) error {
	switch {
	case len(features) == 0:
		return errNoExamples
	case len(labels) != len(features):
		return fmt.Errorf("there are %d labels for %d examples", len(labels), len(features))
	case p > L0:
		return fmt.Errorf("%v is unknown: choose L2, L1 or L0", p)
	case lambda < 0 || !finite(lambda):
		return errors.New("lambda must be finite and not negative")
	}
	for i, phi := range features {
		if len(phi) != len(features[0]) || !finite(floats.Dot(phi, phi)) {
			return fmt.Errorf("example %d must have %d finite features, as many as the first", i, len(features[0]))
		}
	}
	return nil
}
