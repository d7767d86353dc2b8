package learn

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// sparseProblem has forty features of ±unit, and a label that is the first three's majority, with noise.
func sparseProblem(n int, unit float64, seed uint64) (features [][]float64, labels []bool) {
	rng := newRand(seed)
	for range n {
		phi := make([]float64, 40)
		for j := range phi {
			phi[j] = math.Copysign(unit, rng.NormFloat64())
		}
		features, labels = append(features, phi), append(labels, (floats.Sum(phi[:3]) > 0) != (rng.Float64() < 0.05))
	}
	return features, labels
}

func TestPredictedLambdas(t *testing.T) {
	features := [][]float64{{3, -4, 0}, {0, 4, 3}}
	for p, want := range map[Prior][2]float64{L2: {25, 5}, L1: {20, 3}, L0: {8 * math.Log(3), 9}} {
		if got := []float64{p.Lambda(features), p.Regulariser([]float64{1, -2})}; !floats.EqualApprox(got, want[:], 1e-12) {
			t.Errorf("%v has λ and regulariser %v, want %v", p, got, want)
		}
	}
}

func TestClassifierNeedsNoTuning(t *testing.T) {
	for _, unit := range []float64{1e-3, 50} {
		features, labels := sparseProblem(400, unit, 1)
		unseen, answers := sparseProblem(1000, unit, 2)
		for _, p := range []Prior{L2, L1, L0} {
			w, err := TrainClassifier(t.Context(), features, labels, p, 0)
			if err != nil {
				t.Fatal(err)
			}
			wrong := 0
			for i, phi := range unseen {
				if (floats.Dot(w, phi) > 0) != answers[i] {
					wrong++
				}
			}
			zeros := floats.Count(func(x float64) bool { return x == 0 }, w)
			if wrong > 100 || (p == L2) != (zeros < 20) {
				t.Errorf("%v in units of %v: %d of 1000 wrong, and %d weights are zero", p, unit, wrong, zeros)
			}

			objective := func(w []float64) float64 {
				return probitLoss(make([]float64, len(w)), w, features, labels) + p.Lambda(features)*p.Regulariser(w)
			}
			for k := range 2 * len(w) {
				near := slices.Clone(w)
				near[k/2] += float64(k%2*2-1) * 1e-3 / unit
				if objective(near) < objective(w) {
					t.Errorf("%v in units of %v: weight %d is not at a minimum", p, unit, k/2)
				}
			}
		}
	}
}

func TestClassifierRefuses(t *testing.T) {
	two := []bool{true, false}
	for _, features := range [][][]float64{nil, {{1}}, {{1}, {1, 2}}, {{1}, {math.NaN()}}} {
		if _, err := TrainClassifier(t.Context(), features, two, L2, 0); err == nil {
			t.Errorf("%v is accepted", features)
		}
	}
	if _, err := TrainClassifier(t.Context(), [][]float64{{1}, {2}}, two, L0+1, 0); err == nil {
		t.Error("an unknown prior is accepted")
	}
}
