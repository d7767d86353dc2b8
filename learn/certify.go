package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
)

// BoundSettings control Certify. The zero value is ready to use.
type BoundSettings struct {
	Delta  float64 // the chance that a bound is wrong; 0 is 0.05
	Lambda float64 // CatoniBound's, fixed before seeing the sample; 0 takes the best of a grid, and pays for the choice
	Draws  int     // for each example; 0 makes about 5,000 in all
	Seed   uint64
}

// A Certificate bounds the expected loss of a randomised predictor on new examples.
type Certificate struct {
	Examples, Draws int     // Draws is for each example
	Delta           float64 // each bound holds with probability 1−Delta, over the sample and the draws
	Risk            float64 // the mean loss of the draws
	RiskLimit       float64 // Risk plus its Monte Carlo error: what the bounds use
	KL              float64
	Lambda          float64 // that of Catoni
	McAllester      float64 // the bound of McAllester's slides
	Catoni          float64 // the bound that Hazan, Maji, Keshet and Jaakkola use
}

// ErrLossRange is wrapped by Certify when it meets a loss outside [0, 1].
var ErrLossRange = errors.New("a PAC-Bayes bound needs a loss between 0 and 1")

// Certify bounds the risk of the predictor that draws new weights from q around
// w for each example. It says nothing of the prediction by w itself.
//
// The weights may have been learnt on the sample. Nothing else may depend on it:
// not q (its centre, widths or scales), the features, nor the settings. The
// examples must be independent draws from the distribution of interest.
// Certify cannot check either condition.
func Certify[Y any](ctx context.Context, sample []Example[Y], w []float64, q Posterior, s BoundSettings) (Certificate, error) {
	if err := checkProblem(sample, w); err != nil {
		return Certificate{}, err
	}
	if err := checkPosterior(q, w); err != nil {
		return Certificate{}, err
	}
	if !finite(s.Delta, s.Lambda) || s.Delta < 0 || s.Delta >= 1 || s.Lambda < 0 || s.Draws < 0 {
		return Certificate{}, errors.New("delta must be between 0 and 1, and lambda and the number of draws not negative")
	}
	const defaultDraws = 5000
	n := len(sample)
	c := Certificate{
		Examples: n, Draws: cmp.Or(s.Draws, (defaultDraws+n-1)/n),
		Delta: cmp.Or(s.Delta, 0.05), KL: max(q.KL(w), 0),
	}
	rng, drawn := newRand(s.Seed), make([]float64, len(w))
	for i, e := range sample {
		for range c.Draws {
			if err := ctx.Err(); err != nil {
				return Certificate{}, err
			}
			q.Draw(drawn, w, rng)
			loss := e.Loss(e.Predict(drawn))
			if !(loss >= 0 && loss <= 1) {
				return Certificate{}, fmt.Errorf("example %d has a loss of %v: %w", i, loss, ErrLossRange)
			}
			c.Risk += loss
		}
	}
	c.Risk /= float64(n * c.Draws)
	c.setBounds(s.Lambda)
	return c, nil
}

// setBounds shares δ between the Monte Carlo error, the theorem and the choice of λ.
func (c *Certificate) setBounds(lambda float64) {
	const monteCarloShare = 0.1
	c.RiskLimit = meanLimit(c.Risk, c.Examples*c.Draws, monteCarloShare*c.Delta)
	delta := (1 - monteCarloShare) * c.Delta
	c.McAllester = McAllesterBound(c.RiskLimit, c.KL, c.Examples, delta)

	grid := []float64{lambda}
	if lambda == 0 {
		// The best λ is at least about 4/√n, and the bound is flat enough near it to double each time.
		grid = nil
		for lambda = 4; len(grid) == 0 || lambda >= 3/math.Sqrt(float64(c.Examples)); lambda /= 2 {
			grid = append(grid, lambda)
		}
	}
	c.Catoni = math.Inf(1)
	for _, lambda := range grid {
		if bound := CatoniBound(c.RiskLimit, c.KL, c.Examples, delta/float64(len(grid)), lambda); bound < c.Catoni {
			c.Catoni, c.Lambda = bound, lambda
		}
	}
}
