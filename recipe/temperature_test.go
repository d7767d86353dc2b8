package recipe

import (
	"math"
	"testing"
)

func TestTemperatureSearchLeavesItsGrid(t *testing.T) {
	for _, want := range []float64{1e-4, 0.01, 0.3, 1, 16, 90, 5000} {
		got := searchTemperature(func(temperature float64) float64 { return math.Abs(math.Log(temperature / want)) })
		if ratio := got / want; ratio < 0.8 || ratio > 1.25 {
			t.Errorf("found %g for %g", got, want)
		}
	}
	if got := searchTemperature(func(temperature float64) float64 { return temperature }); got < 1e-6 {
		t.Errorf("%g is below what a model file takes", got)
	}
}
