package learn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// A choice is among three answers with Gaussian features and unequal losses.
type choice struct {
	phi    [3][2]float64
	losses [3]float64
}

func drawChoice(rng *rand.Rand) *choice {
	e := &choice{losses: [3]float64{0, 0.4, 1}}
	for y, mean := range [3][2]float64{{1, 1}, {0, 0.5}, {0.3, -1}} {
		e.phi[y] = [2]float64{mean[0] + rng.NormFloat64(), mean[1] + rng.NormFloat64()}
	}
	return e
}

func (e *choice) Predict(w []float64) int  { return e.PredictAdjusted(w, 0) }
func (e *choice) Features(y int) []float64 { return e.phi[y][:] }
func (e *choice) Loss(y int) float64       { return e.losses[y] }

func (e *choice) PredictAdjusted(w []float64, scale float64) int {
	var scores [3]float64
	for y, phi := range e.phi {
		scores[y] = w[0]*phi[0] + w[1]*phi[1] + scale*e.losses[y]
	}
	return floats.MaxIdx(scores[:])
}

func centralDifference(f func([]float64) float64, at []float64, step float64) []float64 {
	return fd.Gradient(nil, f, at, &fd.Settings{Formula: fd.Central, Step: step})
}

func relativeError(got, want []float64) float64 {
	return floats.Distance(got, want, 2) / floats.Norm(want, 2)
}

func TestDirectLossTheorem(t *testing.T) {
	const n = 400_000
	rng, w := newRand(1), []float64{1, -0.3}
	examples := make([]Example[int], n)
	for i := range examples {
		examples[i] = drawChoice(rng)
	}
	downhill := centralDifference(func(w []float64) float64 { return -risk(examples, w) }, w, 0.05)
	trainer := newTrainer(t.Context(), examples, w, Settings{})
	for _, sign := range []float64{-1, 1} {
		var errs []float64
		for _, epsilon := range []float64{8, 2, 0.1} {
			mean := make([]float64, len(w))
			for _, e := range examples {
				d, _, _ := trainer.directUpdate(e, sign*epsilon)
				floats.AddScaled(mean, 1/(n*epsilon), d)
			}
			errs = append(errs, relativeError(mean, downhill))
		}
		if errs[0] < 0.3 || errs[1] >= errs[0] || errs[2] >= errs[1] || errs[2] > 0.04 {
			t.Errorf("with sign %v the errors are %.3f: they should fall toward zero", sign, errs)
		}
	}
}

func posteriors() []Posterior {
	centre, widths := []float64{0.3, -0.2}, []float64{0.5, 0.8}
	return []Posterior{
		Gaussian{centre, widths}, Laplace{centre, widths},
		Multiplicative{Spread: 0.6, Scale: widths}, Multiplicative{Spread: 0.6, Scale: widths, Exponential: true},
	}
}

func TestSampledGradientsMatchFiniteDifferences(t *testing.T) {
	const draws = 100_000
	e := &choice{phi: [3][2]float64{{1, 0}, {0.2, 1}, {0.7, 0.7}}, losses: [3]float64{0, 0.4, 1}}
	w := []float64{1, 0.6}
	for _, q := range posteriors() {
		want := centralDifference(func(w []float64) float64 {
			c, err := Certify(t.Context(), []Example[int]{e}, w, q, BoundSettings{Draws: 2 * draws})
			if err != nil {
				t.Fatal(err)
			}
			return c.Risk
		}, w, 0.05)
		trainer := newTrainer(t.Context(), []Example[int]{e}, w, Settings{Seed: 1})
		estimators := map[Method]func(Example[int], Posterior) estimate{RandomMAP: trainer.scoreGradient}
		if _, ok := q.(symmetric); ok {
			estimators[Probit] = trainer.antitheticGradient
		}
		for m, estimator := range estimators {
			trainer.rng = newRand(1)
			mean := make([]float64, len(w))
			for range draws {
				floats.AddScaled(mean, 1.0/draws, estimator(e, q).gradient)
			}
			if relativeError(mean, want) > 0.04 {
				t.Errorf("%s under %#v: the gradient is %.4f, want %.4f", m, q, mean, want)
			}
		}
	}
}

// logRatio returns log q_w(x) − log p(x) for weight j, from gonum's densities.
func logRatio(q Posterior, j int, w, x float64) float64 {
	switch q := q.(type) {
	case Gaussian:
		return distuv.Normal{Mu: w, Sigma: q.Width[j]}.LogProb(x) - distuv.Normal{Mu: q.Centre[j], Sigma: q.Width[j]}.LogProb(x)
	case Laplace:
		return distuv.Laplace{Mu: w, Scale: q.Width[j]}.LogProb(x) - distuv.Laplace{Mu: q.Centre[j], Scale: q.Width[j]}.LogProb(x)
	}
	m := q.(Multiplicative)
	prior := math.Ln2 + distuv.Normal{Sigma: m.Scale[j]}.LogProb(x)
	if m.Exponential {
		prior = distuv.Exponential{Rate: 1 / m.Scale[j]}.LogProb(x)
	}
	return distuv.LogNormal{Mu: math.Log(w) - m.Spread*m.Spread/2, Sigma: m.Spread}.LogProb(x) - prior
}

func TestKLAndItsGradient(t *testing.T) {
	const draws = 100_000
	w, rng := []float64{0.1, 0.9}, newRand(1)
	for _, q := range posteriors() {
		sampled, x := 0.0, slices.Clone(w)
		for range draws {
			q.Draw(x, w, rng)
			sampled += (logRatio(q, 0, w[0], x[0]) + logRatio(q, 1, w[1], x[1])) / draws
		}
		if math.Abs(sampled-q.KL(w)) > 0.02 {
			t.Errorf("%#v: KL is %v, and by sampling %v", q, q.KL(w), sampled)
		}
		if q.KLGradient(x, w); relativeError(x, centralDifference(q.KL, w, 1e-6)) > 1e-6 {
			t.Errorf("%#v: KL's gradient is %v, want %v", q, x, centralDifference(q.KL, w, 1e-6))
		}
	}
}
