package logistic

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestFitRecoversCoefficients(t *testing.T) {
	random, want := rand.New(rand.NewPCG(1, 1)), []float64{2, -1.5}
	var examples []Example
	for range 5000 {
		evidence := []float64{1, random.NormFloat64()}
		examples = append(examples, Example{evidence, random.Float64() < Probability(want, evidence)})
	}
	settings := Settings{Steps: 60, Pull: 1, LeastCurvature: 0.01}
	if got := Fit(examples, []float64{0, 0}, settings); math.Abs(got[0]-want[0]) > 0.15 || math.Abs(got[1]-want[1]) > 0.15 {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := Fit(nil, want, settings); got[0] != want[0] || got[1] != want[1] {
		t.Errorf("with no examples got %v, want the prior", got)
	}
}
