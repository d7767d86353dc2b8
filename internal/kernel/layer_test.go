package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

type layerCase struct {
	Pass
	depth         int
	weights, bias []float32 // a row of weights for each output
}

// randomLayerCase has an X of the least length, and a last row of Y that is no part of the pass.
func randomLayerCase(r *rand.Rand, p Precision, rows, outputs int) layerCase {
	c := layerCase{Pass: Pass{XRow: 4 * r.IntN(9), XRun: 4 * r.IntN(40), Runs: 1 + r.IntN(3), Add: r.IntN(2) == 0, ReLU: r.IntN(2) == 0}}
	if p == Floats {
		c.Runs, c.ReLU = 1, c.ReLU && !c.Add
	}
	width := 8 + 8*r.IntN(6)
	c.depth, c.EachRow = c.Runs*width, c.Runs == 1 && r.IntN(2) == 0
	c.X, c.Y = noise(r, extent(rows, c.XRow, c.Runs, c.XRun)+width-1), noise(r, (rows+1)*outputs)
	c.weights, c.bias = noise(r, c.depth*outputs), noise(r, outputs)
	return c
}

func (c layerCase) apply(p Precision) []float32 {
	y := slices.Clone(c.Y)
	c.Y = y[:len(y)-len(c.bias)]
	NewLayer(p, c.depth, c.bias, func(dst []float32, j int) { copy(dst, c.weights[j*c.depth:]) }).Apply(new(Scratch), c.Pass)
	return y
}

func (c layerCase) exact() []float32 {
	y, outputs, width := slices.Clone(c.Y), len(c.bias), c.depth/c.Runs
	for at := range len(y) - outputs {
		i, j := at/outputs, at%outputs
		sum := c.bias[j]
		for k := range c.depth {
			sum += c.X[i*c.XRow+k/width*c.XRun+k%width] * c.weights[j*c.depth+k]
		}
		y[at] = keepIf(c.Add, y[at]) + keepIf(sum > 0 || !c.ReLU, sum)
	}
	return y
}

func TestLayersAreNearTheExactProduct(t *testing.T) {
	for p, tolerance := range map[Precision]float64{Floats: 1e-5, Shorts: 4e-3, Bytes: 0.25} {
		r := newRandom()
		for size := range 14 * 7 {
			c := randomLayerCase(r, p, size%14, (1+size/14)*Lanes)
			run := func() []float32 { return c.apply(p) }
			compareLevels(t, c.exact(), tolerance, run)
			compareLevels(t, on(Portable, run), 1e-5, run)
		}
	}
}

func TestTheLargestSumsDoNotOverflow(t *testing.T) {
	for _, depth := range []int{8, 280, 2048} {
		for _, x := range []float32{-3, 3} {
			c := layerCase{
				Pass: Pass{X: slices.Repeat([]float32{x}, depth), Y: make([]float32, 2*Lanes), Runs: 1}, depth: depth,
				weights: slices.Repeat([]float32{0.5}, depth*Lanes), bias: make([]float32, Lanes),
			}
			// On x86 each of these weights is 31.5 steps of a byte, and so is rounded the worst way.
			for p, tolerance := range map[Precision]float64{Shorts: 1e-5, Bytes: 0.02} {
				compareLevels(t, c.exact(), tolerance, func() []float32 { return c.apply(p) })
			}
		}
	}
}

func TestALoudRowDoesNotDrownTheOthers(t *testing.T) {
	r := newRandom()
	c := layerCase{Pass{X: noise(r, 64), XRow: 32, Y: make([]float32, 3*Lanes), Runs: 1, EachRow: true}, 32, noise(r, 32*Lanes), noise(r, Lanes)}
	Affine(c.X[32:], c.X[32:], 1e4, 0)
	compareLevels(t, c.exact()[:Lanes], 0.05, func() []float32 { return c.apply(Bytes) })
}

func TestALayerRefusesShortInput(t *testing.T) {
	for _, p := range []Precision{Floats, Shorts, Bytes} {
		c := randomLayerCase(newRandom(), p, 7, 32)
		c.X = c.X[1:]
		mustPanic(t, "X", func() { c.apply(p) })
	}
}

func TestGELU(t *testing.T) {
	x := []float32{-1e9, 1e9}
	for v := -12.0; v < 12; v += 0.013 {
		x = append(x, float32(v))
	}
	want := make([]float32, len(x))
	for i, v := range x {
		want[i] = v * float32(1+math.Erf(float64(v)/math.Sqrt2)) / 2
	}
	compareLevels(t, want, 4e-5, func() []float32 {
		got := make([]float32, len(x))
		GELU(got, x)
		return got
	})
}

func TestMin(t *testing.T) {
	r := newRandom()
	for n := 1; n < 80; n += 3 {
		x := noise(r, n)
		Affine(x, x, 1, 2)
		want := slices.Min(x)
		compareLevels(t, []float32{want}, 0, func() []float32 { return []float32{Min(append(x, float32(math.NaN())))} })
	}
}
