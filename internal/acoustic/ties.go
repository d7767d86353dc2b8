package acoustic

// A unit's output vectors behave as sums of its own and one for each of its
// articulatory traits. Only the sums are stored: a trait's step is worked out
// from its members' gradients and then added to each of them.

import (
	"slices"

	"github.com/taualign/taualign/internal/kernel"
)

// tieRate slows the shared steps, since a unit takes one for each of its traits.
const tieRate = 0.3

// tie is a set of vectors that move together.
type tie struct {
	offsets []int
	stride  int // between a vector's elements
}

type ties struct {
	all             []tie
	width           int
	gradient, delta []float32
}

func newTies(n *Network, traits [][]int) ties {
	var members [][]int
	for unit, own := range traits {
		for _, trait := range own {
			members = append(members, make([][]int, max(0, trait+1-len(members)))...)
			members[trait] = append(members[trait], unit)
		}
	}
	t := ties{width: n.Shape.Fine}
	add := func(indices []int, stride int, offset func(int) int) {
		tied := tie{stride: stride}
		for _, i := range indices {
			tied.offsets = append(tied.offsets, offset(i))
		}
		t.all = append(t.all, tied)
	}
	for _, units := range slices.DeleteFunc(members, func(units []int) bool { return len(units) < 2 }) {
		for state := range n.Shape.States {
			add(units, n.output.out, func(unit int) int { return n.output.weights + unit*n.Shape.States + state })
		}
		add(units, 1, n.endVector)
		add(units, 1, n.startVector)
	}
	everyPair := make([]int, n.Shape.Classes*n.Shape.Classes)
	for i := range everyPair {
		everyPair[i] = i
	}
	add(everyPair, 1, func(pair int) int { return n.pairVector(0, pair) })
	t.gradient, t.delta = make([]float32, len(t.all)*t.width), make([]float32, len(t.all)*t.width)
	return t
}

func (t *ties) step(params, gradient, mean, square []float32, adam kernel.AdamStep) {
	clear(t.gradient)
	clear(t.delta)
	for i, tied := range t.all {
		sum := t.gradient[i*t.width:][:t.width]
		for _, offset := range tied.offsets {
			addStrided(sum, 1, gradient[offset:], tied.stride, t.width)
		}
	}
	adam.Rate *= tieRate
	kernel.Adam(t.delta, mean, square, t.gradient, adam)
	for i, tied := range t.all {
		for _, offset := range tied.offsets {
			addStrided(params[offset:], tied.stride, t.delta[i*t.width:], 1, t.width)
		}
	}
}

func addStrided(dst []float32, dstStride int, src []float32, srcStride, count int) {
	if dstStride == 1 && srcStride == 1 {
		kernel.Add(dst[:count], dst[:count], src[:count])
		return
	}
	for j := range count {
		dst[j*dstStride] += src[j*srcStride]
	}
}
