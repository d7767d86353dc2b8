package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

func newRandom() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func noise(r *rand.Rand, n int) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = 2*r.Float32() - 1
	}
	return x
}

func on(level Level, run func() []float32) []float32 {
	defer Use(level)()
	return run()
}

// compareLevels checks that every level is within tolerance of want, and that
// all but the portable one give the same bits.
func compareLevels(t *testing.T, want []float32, tolerance float64, run func() []float32) {
	t.Helper()
	best := run()
	for _, level := range Levels() {
		got := on(level, run)
		for i := range want {
			scale := max(1, math.Abs(float64(want[i])))
			if got[i] != want[i] && !(math.Abs(float64(got[i]-want[i]))/scale <= tolerance) {
				t.Fatalf("%v: element %d of %d is %g, want %g", level, i, len(want), got[i], want[i])
			}
		}
		if level != Portable {
			sameBits(t, level, got, best)
		}
	}
}

func sameBits(t *testing.T, what any, got, want []float32) {
	t.Helper()
	for i := range want {
		if math.Float32bits(got[i]) != math.Float32bits(want[i]) {
			t.Fatalf("%v: element %d of %d is %g, want exactly %g", what, i, len(want), got[i], want[i])
		}
	}
}

func eachLevel(t *testing.T, test func(t *testing.T)) {
	for _, level := range Levels() {
		t.Run(level.String(), func(t *testing.T) {
			defer Use(level)()
			test(t)
		})
	}
}
