package learn

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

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

	typicalLoss float64   // the mean at the start
	scales      []float64 // each feature's typical difference; 0 if it never differs
	unit        float64   // the length of the start, in score
}

func newTrainer[Y any](ctx context.Context, examples []Example[Y], start []float64, s Settings) *trainer[Y] {
	t := &trainer[Y]{
		Settings: s, ctx: ctx, examples: examples, rng: newRand(s.Seed),
		start: slices.Clone(start), w: slices.Clone(start),
	}
	t.typicalLoss = t.meanLoss(start)
	return t
}

func newRand(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0x6c6561726e)) }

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

// lossAt returns the loss of the prediction by w, which may stray below zero where it must not.
func (t *trainer[Y]) lossAt(e Example[Y], w []float64) float64 {
	if t.NonNegative != nil {
		w = t.project(slices.Clone(w))
	}
	return t.loss(e, e.Predict(w))
}

func (t *trainer[Y]) meanLoss(w []float64) float64 {
	sum := 0.0
	for _, e := range t.examples {
		if t.stopped() {
			return 0
		}
		sum += t.lossAt(e, w)
	}
	return sum / float64(len(t.examples))
}

func (t *trainer[Y]) features(e Example[Y], y Y) []float64 {
	phi := e.Features(y)
	if len(phi) != len(t.w) {
		t.fail(fmt.Errorf("an example has %d features for %d weights", len(phi), len(t.w)))
		return nil
	}
	for j, x := range phi {
		if !finite(x) {
			t.fail(fmt.Errorf("an example's feature %d is %v: it must be finite", j, x))
			return nil
		}
	}
	return phi
}

// difference returns Φ(a) − Φ(b).
func (t *trainer[Y]) difference(e Example[Y], a, b Y) []float64 {
	// Sums in another order differ by rounding, perhaps in float32, which must
	// not pass for a tiny feature.
	const rounding = 1e-6
	d := make([]float64, len(t.w))
	copy(d, t.features(e, a))
	for j, x := range t.features(e, b) {
		if d[j] -= x; math.Abs(d[j]) < rounding*math.Abs(x) {
			d[j] = 0
		}
	}
	return d
}

// defaultSteps is what a method takes when Settings.Epochs is zero.
const defaultSteps = 4000

// descend calls step on the examples, in a new order each epoch and at a
// falling rate, and leaves in t.w the mean of the later half of the iterates.
func (t *trainer[Y]) descend(budget int, step func(e Example[Y], rate float64)) {
	const fewestExamples = 40 // fewer than this do not use up the budget
	n := len(t.examples)
	total := t.Epochs * n
	if total == 0 {
		total = n * min((budget+n-1)/n, budget/fewestExamples)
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
		rate := 0.3 * cmp.Or(t.Pace, 1) / math.Sqrt(float64(i)+10)
		step(t.examples[order[i%n]], rate)
		t.shrink(rate)
		t.project(t.w)
		if i >= total/2 {
			for j, w := range t.w {
				mean[j] += (w - mean[j]) / float64(i-total/2+1)
			}
		}
		if t.Progress != nil {
			t.Progress(i+1, total)
		}
	}
	t.w = mean
}

// shrink applies Settings.Shrinkage, for a step at the given rate.
func (t *trainer[Y]) shrink(rate float64) {
	for j, strength := range t.Shrinkage {
		t.w[j] = t.start[j] + (t.w[j]-t.start[j])/(1+rate*strength/float64(len(t.examples)))
	}
}

// project applies Settings.NonNegative to w, and returns it.
func (t *trainer[Y]) project(w []float64) []float64 {
	for j, marked := range t.NonNegative {
		if marked {
			w[j] = max(w[j], 0)
		}
	}
	return w
}

// length measures weights by the differences in score that they make.
func (t *trainer[Y]) length(w []float64) float64 {
	sum := 0.0
	for j, s := range t.scales {
		sum += (w[j] * s) * (w[j] * s)
	}
	return math.Sqrt(sum)
}

// size measures a difference of features against the typical one.
func (t *trainer[Y]) size(d []float64) float64 {
	sum := 0.0
	for j, s := range t.scales {
		if s > 0 {
			sum += (d[j] / s) * (d[j] / s)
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

// A gauge follows the root mean square of recent updates. Dividing by it makes
// steps free of units; dividing each by its own size would bias their mean.
type gauge struct{ meanSquare, count float64 }

// inverse takes in one more size, and returns one over the typical size, or 0 if that is 0.
func (g *gauge) inverse(size float64) float64 {
	g.count++
	g.meanSquare += (size*size - g.meanSquare) / min(g.count, 100)
	if g.meanSquare == 0 {
		return 0
	}
	return 1 / math.Sqrt(g.meanSquare)
}
