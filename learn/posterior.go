package learn

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// A Posterior is a family of distributions q_w over weights, smooth in its
// parameters w, together with a prior p. Every slice has the length of w.
type Posterior interface {
	// Draw sets dst to weights drawn from q_w.
	Draw(dst, w []float64, rng *rand.Rand)
	// Score sets dst to the gradient in w of log q_w(drawn).
	Score(dst, w, drawn []float64)
	// KL returns KL(q_w ‖ p) in nats, or +Inf for a w outside the family.
	KL(w []float64) float64
	// KLGradient sets dst to the gradient of KL.
	KLGradient(dst, w []float64)
}

// symmetric marks the posteriors that make w+Δ and w−Δ equally likely.
type symmetric interface{ symmetric() }

func checkPosterior(q Posterior, w []float64) error {
	if q == nil {
		return errors.New("there is no posterior")
	}
	if own, ok := q.(interface{ check(weights int) error }); ok {
		if err := own.check(len(w)); err != nil {
			return err
		}
	}
	if kl := q.KL(w); !finite(kl) || kl < -1e-9 {
		return fmt.Errorf("the KL divergence at these weights is %v: one of zero width must equal its centre, and a multiplicative one must be positive", kl)
	}
	return nil
}

// Gaussian is the L2 prior, normal about Centre, with the posterior that has
// the same widths about w.
type Gaussian struct {
	Centre []float64 // nil is zero
	Width  []float64 // standard deviations; 0 holds a weight at its centre
}

// Draw implements Posterior.
func (q Gaussian) Draw(dst, w []float64, rng *rand.Rand) {
	for j, width := range q.Width {
		dst[j] = w[j] + width*rng.NormFloat64()
	}
}

// Score implements Posterior.
func (q Gaussian) Score(dst, w, drawn []float64) {
	shifted(q).slopes(dst, drawn, w, func(z float64) float64 { return z })
}

// KL implements Posterior. It is half the squared distance from the centre, in widths.
func (q Gaussian) KL(w []float64) float64 {
	return shifted(q).sum(w, func(z float64) float64 { return z * z / 2 })
}

// KLGradient implements Posterior.
func (q Gaussian) KLGradient(dst, w []float64) {
	shifted(q).slopes(dst, w, q.Centre, func(z float64) float64 { return z })
}

func (q Gaussian) check(weights int) error { return shifted(q).check(weights) }
func (Gaussian) symmetric()                {}

// Laplace is the L1 prior, a two-sided exponential about Centre, with the
// posterior that has the same widths about w.
type Laplace struct {
	Centre []float64 // nil is zero
	Width  []float64 // mean absolute deviations; 0 holds a weight at its centre
}

// Draw implements Posterior.
func (q Laplace) Draw(dst, w []float64, rng *rand.Rand) {
	for j, width := range q.Width {
		dst[j] = w[j] + width*(rng.ExpFloat64()-rng.ExpFloat64())
	}
}

// Score implements Posterior.
func (q Laplace) Score(dst, w, drawn []float64) {
	shifted(q).slopes(dst, drawn, w, func(z float64) float64 { return math.Copysign(1, z) })
}

// KL implements Posterior. It is exact: a little under the L1 distance from the centre, in widths.
func (q Laplace) KL(w []float64) float64 {
	return shifted(q).sum(w, func(z float64) float64 { return math.Abs(z) + math.Expm1(-math.Abs(z)) })
}

// KLGradient implements Posterior.
func (q Laplace) KLGradient(dst, w []float64) {
	shifted(q).slopes(dst, w, q.Centre, func(z float64) float64 { return math.Copysign(math.Expm1(-math.Abs(z)), z) })
}

func (q Laplace) check(weights int) error { return shifted(q).check(weights) }
func (Laplace) symmetric()                {}

// shifted is what the posteriors that are a shift of their prior have in common.
type shifted struct{ Centre, Width []float64 }

func (q shifted) check(weights int) error {
	if len(q.Width) != weights || (q.Centre != nil && len(q.Centre) != weights) {
		return fmt.Errorf("the posterior has %d widths and %d centres for %d weights", len(q.Width), len(q.Centre), weights)
	}
	if !finite(q.Width...) || !finite(q.Centre...) || slices.Min(q.Width) < 0 {
		return errors.New("the posterior's widths and centres must be finite, and its widths not negative")
	}
	return nil
}

// sum adds up f of each weight's distance from the centre, in widths.
func (q shifted) sum(w []float64, f func(z float64) float64) float64 {
	sum := 0.0
	for j, width := range q.Width {
		if d := offset(w, q.Centre, j); d != 0 {
			sum += f(d / width)
		}
	}
	return sum
}

// slopes sets dst to slope((x − from)/width)/width.
func (q shifted) slopes(dst, x, from []float64, slope func(z float64) float64) {
	for j, width := range q.Width {
		dst[j] = 0
		if width > 0 {
			dst[j] = slope(offset(x, from, j)/width) / width
		}
	}
}

func offset(x, from []float64, j int) float64 {
	if from == nil {
		return x[j]
	}
	return x[j] - from[j]
}
