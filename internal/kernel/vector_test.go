package kernel

import (
	"math"
	"slices"
	"testing"
)

// vectorRoutines write to dst, and read as many elements of x and y.
func vectorRoutines() map[string]func(dst, x, y []float32) {
	first := func(dst []float32, v float32) {
		if len(dst) > 0 {
			dst[0] = v
		}
	}
	return map[string]func(dst, x, y []float32){
		"Add":             Add,
		"Mul":             Mul,
		"Div":             Div,
		"Gate":            Gate,
		"Axpy":            func(dst, x, _ []float32) { Axpy(dst, 0.3, x) },
		"Affine":          func(dst, x, _ []float32) { Affine(dst, x, 0.3, -2) },
		"ReLU":            func(dst, x, _ []float32) { ReLU(dst, x) },
		"Exp":             func(dst, x, _ []float32) { Exp(dst, x) },
		"Log":             func(dst, x, _ []float32) { Log(dst, x) },
		"Dot":             func(dst, x, y []float32) { first(dst, Dot(y[:len(dst)], x)) },
		"SquaredDistance": func(dst, x, y []float32) { first(dst, SquaredDistance(y[:len(dst)], x)) },
		"Sum":             func(dst, x, _ []float32) { first(dst, Sum(x[:len(dst)])) },
		"Max":             func(dst, x, _ []float32) { first(dst, Max(x[:len(dst)])) },
	}
}

func testLengths() []int {
	lengths := []int{200, 1001}
	for n := range 100 {
		lengths = append(lengths, n)
	}
	return lengths
}

func TestVectorRoutinesAgreeOnEveryLevel(t *testing.T) {
	const margin = 40 // must be neither used nor written
	for name, routine := range vectorRoutines() {
		t.Run(name, func(t *testing.T) {
			r := newRandom()
			for _, n := range testLengths() {
				start, x, y := noise(r, n+margin), noise(r, n+margin), noise(r, n+margin)
				run := func() []float32 {
					apart, inPlace := slices.Clone(start), slices.Clone(x)
					routine(apart[:n], x, y)
					routine(inPlace[:n], inPlace, y)
					return append(apart, inPlace...)
				}
				compareLevels(t, on(Portable, run), 5e-6, run)
			}
		})
	}
}

func TestVectorRoutinesByExample(t *testing.T) {
	x, y := []float32{1, -2, 4}, []float32{-1, 0, 3}
	examples := map[string][]float32{
		"Add": {0, -2, 7}, "Mul": {-1, 0, 12}, "Gate": {0, 0, 4}, "ReLU": {1, 0, 4},
		"Div": {-1, float32(math.Inf(-1)), 4.0 / 3}, "Axpy": {1.3, 0.4, 2.2}, "Affine": {-1.7, -2.6, -0.8},
		"Dot": {11}, "SquaredDistance": {9}, "Sum": {3}, "Max": {4},
	}
	for name, want := range examples {
		t.Run(name, func(t *testing.T) {
			compareLevels(t, want, 1e-6, func() []float32 {
				dst := []float32{1, 1, 1}
				vectorRoutines()[name](dst, x, y)
				return dst
			})
		})
	}
}

func TestWiden(t *testing.T) {
	levels := []int16{math.MinInt16, math.MaxInt16, -1, 0}
	for r := newRandom(); len(levels) < 3*Lanes+5; {
		levels = append(levels, int16(r.Uint32()))
	}
	raw, want := []byte{0}, make([]float32, len(levels)+1) // the last must stay zero
	for i, level := range levels {
		raw, want[i] = append(raw, byte(level), byte(level>>8)), float32(level)/32768
	}
	compareLevels(t, want, 0, func() []float32 {
		dst := make([]float32, len(want))
		Widen(dst[:len(levels)], raw[1:])
		return dst
	})
	mustPanic(t, "Widen", func() { Widen(want, raw) })
}

func TestShortOperandsAreRefused(t *testing.T) {
	long := make([]float32, 20)
	for name, routine := range vectorRoutines() {
		if name != "Sum" && name != "Max" {
			mustPanic(t, name, func() { routine(long, long[:19], long) })
		}
	}
	mustPanic(t, "Adam", func() { Adam(long, long, long, long[:19], AdamStep{}) })
}

func TestNothingAllocates(t *testing.T) {
	fft := NewFFT(8)
	allocations := testing.AllocsPerRun(3, func() {
		var x, y, z [8 * Lanes]float32
		Add(x[:], y[:], z[:])
		Gemm(&Product{M: 1, N: 16, K: 1, A: x[:], B: y[:], C: z[:]})
		fft.Power(x[:], y[:])
	})
	if allocations != 0 {
		t.Errorf("%g allocations", allocations)
	}
}

func TestMaxOfNegativesAndOfNothing(t *testing.T) {
	eachLevel(t, func(t *testing.T) {
		if got := Max([]float32{-5, float32(math.NaN()), -3, -4}); got != -3 {
			t.Errorf("got %g, want -3", got)
		}
		if got := Max(nil); !math.IsInf(float64(got), -1) {
			t.Errorf("got %g, want -Inf", got)
		}
	})
}

func checkRelativeError(t *testing.T, x []float32, routine func(dst, x []float32), exact func(float64) float64) {
	const tolerance = 3e-7
	got := make([]float32, len(x))
	routine(got, x)
	for i, v := range x {
		if want := exact(float64(v)); !(math.Abs(float64(got[i])-want) <= tolerance*math.Abs(want)) {
			t.Fatalf("at %g: got %g, want %g", v, got[i], want)
		}
	}
}

func TestExpAndLogOverTheirWholeRange(t *testing.T) {
	var exponents, powers []float32
	for x := -86.999; x < 88; x += 0.0037 {
		exponents, powers = append(exponents, float32(x)), append(powers, float32(math.Exp(x)))
	}
	eachLevel(t, func(t *testing.T) {
		checkRelativeError(t, exponents, Exp, math.Exp)
		checkRelativeError(t, append(powers, 1, smallestNormal, math.MaxFloat32), Log, math.Log)
	})
}

func TestExpAndLogBeyondTheirRange(t *testing.T) {
	inf, top, bottom := float32(math.Inf(1)), float32(math.Exp(expHighest)), float32(math.Log(smallestNormal))
	eachLevel(t, func(t *testing.T) {
		x := []float32{-inf, -1e30, -104, -88, -87, 0}
		Exp(x, x)
		sameBits(t, "Exp", x, []float32{0, 0, 0, 0, 0, 1})
	})
	compareLevels(t, []float32{top, top, bottom, bottom}, 1e-6, func() []float32 {
		x := []float32{89, inf, 0, 1e-42}
		Exp(x[:2], x)
		Log(x[2:], x[2:])
		return x
	})
}

func TestAdam(t *testing.T) {
	step := AdamStep{Rate: 0.1, Beta1: 0.5, Beta2: 0.75, Epsilon: 1, Decay: 0.25, GradScale: 2}
	// The second weight's moments are on their way to being denormal.
	want := []float32{6 - 0.1*2.5/(4+1), 3, 2.5, 0, 16, 0}
	eachLevel(t, func(t *testing.T) {
		state := []float32{8, 4, 1, -1e-31, 16, 1e-31}
		Adam(state[:2], state[2:], state[4:], []float32{2, 0}, step)
		sameBits(t, "w, m and v", state, want)
	})
	r := newRandom()
	for _, n := range testLengths() {
		start, g := noise(r, 3*(n+1)), noise(r, n)
		Affine(start, start, 1, 0.5)
		ReLU(start[2*n+2:], start[2*n+2:])
		run := func() []float32 {
			state := slices.Clone(start)
			Adam(state[:n], state[n+1:], state[2*n+2:], g, step)
			return state
		}
		compareLevels(t, on(Portable, run), 1e-6, run)
	}
}
