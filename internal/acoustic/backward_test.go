package acoustic

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

func TestGradientsMatchDifferences(t *testing.T) {
	const (
		frames    = 27 // not a multiple of Stride
		nudge     = 1e-3
		samples   = 48
		tolerance = 0.02
	)
	forEachShape(t, func(t *testing.T, s Shape) {
		n, rng := scrambled(t, s), seeded(8)
		present := slices.Repeat([]bool{true}, s.Units*s.States-2)
		e := &Example{Input: normals(rng, frames*s.Inputs), Encoded: encodedFor(s), Marks: []Mark{
			{Event: Event{Left: Side{1, 0}, Right: Side{2, 1}}, At: 6.3, Spread: 1, From: 0, To: 15, Weight: 8},
			{Event: Event{Left: Side{2, 1}, Right: Side{2, 2}}, At: 12.8, Spread: 1.5, From: 9, To: frames, Weight: 3},
			{Event: Event{Burst: true}, At: 20, Spread: 1, From: 17, To: 23, Weight: 5},
		}}
		for range frames - 1 {
			e.States = append(e.States, rng.IntN(len(present)+1)-1)
		}
		targets, transposed := newStateTargets(s.Outputs(), present, 0.1), make([]float32, len(n.Params))
		for _, c := range n.layers()[1:] {
			c.transpose(transposed, n.Params)
		}
		l := &lane{gradient: normals(rng, len(n.Params))} // what a lane held before must not matter
		l.dropout = func(length int) []float32 {
			return slices.Repeat([]float32{1.25, 1.25, 0, 1.25, 1.25}, length)[:length]
		}
		loss := func() float64 { return l.backward(n, transposed, &targets, e) }
		centre := loss()
		gradient := slices.Clone(l.gradient)

		blocks := map[string][2]int{
			"end vectors":   {n.endVector(0), n.startVector(0)},
			"start vectors": {n.startVector(0), n.pairVector(0, 0)},
			"pair vectors":  {n.pairVector(0, 0), n.burstVector()},
			"burst vector":  {n.burstVector(), len(n.Params)},
		}
		for i, c := range n.layers() {
			blocks[fmt.Sprintf("layer %d's weights", i)] = [2]int{c.weights, c.bias}
			blocks[fmt.Sprintf("layer %d's bias", i)] = [2]int{c.bias, c.bias + c.out}
		}
		covered := 0
		for name, block := range blocks {
			length := block[1] - block[0]
			covered += length
			var size, gap float64
			for _, offset := range seeded(9).Perm(length)[:min(samples, length)] {
				p := &n.Params[block[0]+offset]
				was := *p
				*p = was + nudge
				right := (loss() - centre) / nudge
				*p = was - nudge
				left := (centre - loss()) / nudge
				*p = was
				// A ReLU's corner may lie on either side, and spoils the slope there.
				both, g := (left+right)/2, float64(gradient[block[0]+offset])
				size, gap = math.Hypot(size, both), math.Hypot(gap, min(math.Abs(both-g), math.Abs(left-g), math.Abs(right-g)))
			}
			if !(gap < tolerance*size) {
				t.Errorf("%s: the gradient is %.3g from differences of size %.3g", name, gap, size)
			}
		}
		if covered != len(n.Params) {
			t.Errorf("the blocks hold %d of %d parameters", covered, len(n.Params))
		}
	})
}
