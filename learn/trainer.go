package learn

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// A trainer holds what the methods share. Its first error is kept, and ends every loop.
type trainer[Y any] struct {
	Settings
	ctx      context.Context
	examples []Example[Y]
	rng      *rand.Rand
	start, w []float64
	err      error

	scales      []float64 // each feature's typical difference; 0 if it never differs
	unit        float64   // the length of the start, in score
	typicalLoss float64
}

func (t *trainer[Y]) fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

func (t *trainer[Y]) stopped() bool {
	t.fail(t.ctx.Err())
	return t.err != nil
}

func (t *trainer[Y]) loss(e Example[Y], y Y) float64 {
	loss := e.Loss(y)
	if loss < 0 || !finite(loss) {
		t.fail(fmt.Errorf("an example's loss is %v: it must be finite and not negative", loss))
		return 0
	}
	return loss
}

// difference returns Φ(a) − Φ(b).
func (t *trainer[Y]) difference(e Example[Y], a, b Y) []float64 {
	// Sums in another order differ by rounding, which must not pass for a tiny feature.
	const rounding = 1e-9
	d := make([]float64, len(t.w))
	copy(d, t.features(e, a))
	for j, x := range t.features(e, b) {
		if d[j] -= x; math.Abs(d[j]) < rounding*math.Abs(x) {
			d[j] = 0
		}
	}
	return d
}

func (t *trainer[Y]) features(e Example[Y], y Y) []float64 {
	phi := e.Features(y)
	if len(phi) != len(t.w) {
		t.fail(fmt.Errorf("an example has %d features for %d weights", len(phi), len(t.w)))
		return nil
	}
	if !finite(phi...) {
		t.fail(fmt.Errorf("an example has a feature that is not finite: %v", phi))
		return nil
	}
	return phi
}

// descend calls step on the examples, in a new order each epoch, and leaves
// in t.w the mean of the later half of the iterates.
func (t *trainer[Y]) descend(step func(e Example[Y], number int)) {
	n := len(t.examples)
	total := t.Epochs * n
	if total == 0 {
		total = n * min((defaultSteps+n-1)/n, maxEpochs)
	}
	mean := make([]float64, len(t.w))
	var order []int
	for i := range total {
		if t.stopped() {
			return
		}
		if i%n == 0 {
			order = t.rng.Perm(n)
		}
		step(t.examples[order[i%n]], i+1)
		if i >= total/2 {
			floats.AddScaled(mean, 1/float64(total-total/2), t.w)
		}
		if t.Progress != nil {
			t.Progress(i+1, total)
		}
	}
	t.w = mean
}

// length measures weights by the differences in score that they make.
func (t *trainer[Y]) length(w []float64) float64 {
	sum := 0.0
	for j, s := range t.scales {
		sum += w[j] * s * w[j] * s
	}
	return math.Sqrt(sum)
}

// size measures a difference of features against the typical one.
func (t *trainer[Y]) size(d []float64) float64 {
	sum := 0.0
	for j, s := range t.scales {
		if s > 0 {
			sum += d[j] / s * d[j] / s
		}
	}
	return math.Sqrt(sum)
}

// move adds to the weights a multiple of d, preconditioned.
func (t *trainer[Y]) move(by float64, d []float64) {
	for j, s := range t.scales {
		if s > 0 {
			t.w[j] += by * d[j] / s / s
		}
	}
}

// normalise gives the weights the length of the start.
func (t *trainer[Y]) normalise() {
	if length := t.length(t.w); length > 0 {
		floats.Scale(t.unit/length, t.w)
	}
}

// shrink applies Settings.Shrinkage, for a step at the given rate.
func (t *trainer[Y]) shrink(rate float64) {
	for j, strength := range t.Shrinkage {
		t.w[j] = t.start[j] + (t.w[j]-t.start[j])/(1+rate*strength/float64(len(t.examples)))
	}
}

// A stepper takes steps whose typical length, relative to the weights, is the
// rate. Dividing each by its own length instead would bias their mean.
type stepper struct{ meanSquare, count float64 }

func (s *stepper) factor(size float64) float64 {
	s.count++
	s.meanSquare += (size*size - s.meanSquare) / min(s.count, 100)
	if s.meanSquare == 0 {
		return 0
	}
	return 1 / math.Sqrt(s.meanSquare)
}

func rateAt(step int) float64 { return 0.3 / math.Sqrt(float64(step)+10) }
