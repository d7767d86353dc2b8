package acoustic

// The network in fixed point, for aligning. Each layer reads 16-bit copies of
// its input and its weights, which x86 multiplies at twice the rate of floats.
// The residual sums stay floats, so rounding errors do not build up in them.

import (
	"slices"

	"github.com/taualign/taualign/internal/kernel"
)

const (
	// activationScale leaves room for activations up to 256. Input that gives larger ones is scored in floats.
	activationScale = 128
	// weightBudget bounds the sum of a column's weights' sizes, so that no 32-bit sum can overflow.
	weightBudget = 1 << 16
)

// Frozen is a network that can no longer be trained, and is faster for it.
type Frozen struct {
	*Network
	layers []fixedConv // in the order of Network.layers; none where floats are as fast
}

type fixedConv struct {
	conv
	pairs          []int16
	scales, biases []float32
}

// Freeze prepares the network for scoring. Its parameters must not change afterwards.
func (n *Network) Freeze() *Frozen {
	f := &Frozen{Network: n}
	if kernel.FixedIsFaster() && n.Shape.Inputs%2 == 0 && n.Shape.Coarse > 0 {
		for _, c := range n.layers() {
			f.layers = append(f.layers, c.fix(n.Params))
		}
	}
	return f
}

// fix gives each column of weights the finest steps that its budget allows.
func (c conv) fix(params []float32) fixedConv {
	depth, weights := c.taps*c.in, params[c.weights:c.bias]
	f := fixedConv{conv: c, pairs: make([]int16, len(weights)), scales: make([]float32, c.out), biases: params[c.bias:][:c.out]}
	gains, line := make([]float32, c.out), make([]float32, c.out)
	for row := range slices.Chunk(weights, c.out) {
		kernel.ReLU(line, row)
		kernel.Axpy(gains, 2, line) // the size of w is 2·max(w, 0) - w
		kernel.Axpy(gains, -1, row)
	}
	for j, size := range gains {
		gains[j] = float32(weightBudget-depth) / max(size, 1e-20) // rounding adds up to half a step to each weight
	}
	if !f.round(weights, gains, line) { // one weight has over half of some column's budget
		kernel.Affine(gains, gains, 0.499, 0)
		f.round(weights, gains, line)
	}
	for j, gain := range gains {
		f.scales[j] = 1 / (gain * activationScale)
	}
	return f
}

// round fills in the pairs, and reports whether each weight fits in 16 bits.
func (c *fixedConv) round(weights, gains, line []float32) bool {
	even, odd := make([]int16, c.out), make([]int16, c.out)
	for at := 0; at < len(weights); at += 2 * c.out {
		for i, row := range [...][]int16{even, odd} {
			if kernel.Mul(line, weights[at+i*c.out:], gains); !kernel.Narrow(row, line, 1) {
				return false
			}
		}
		for j, pairs := 0, c.pairs[at:][:2*c.out]; j < len(even); j++ {
			pairs[2*j], pairs[2*j+1] = even[j], odd[j]
		}
	}
	return true
}

// Score is that of Network, but for rounding.
func (f *Frozen) Score(w *Workspace, input []float32) (scores, hidden []float32) {
	if f.layers == nil || !f.tryScore(w, input) {
		return f.Network.Score(w, input)
	}
	s, frames := f.Shape, len(input)/f.Shape.Inputs
	return w.scores.body()[:frames*s.Outputs()], w.first.body()[:frames*s.Fine]
}

// tryScore reports whether every activation was in range.
func (f *Frozen) tryScore(w *Workspace, input []float32) bool {
	s := f.Shape
	rows := (len(input)/s.Inputs + Stride - 1) / Stride * Stride
	fine, coarse, layers, fits := &w.first, w.coarse.start(0, rows/Stride, s.Coarse, false), f.layers, true
	fine.resize(rows, s.Fine)
	w.scores.resize(rows, s.Outputs())
	next := func(y *matrix, x []float32, relu, add bool) {
		fits = fits && layers[0].apply(y, x, &w.narrowed, relu, add)
		layers = layers[1:]
	}
	next(fine, input, true, false)
	next(coarse, fine.body(), true, false)
	for range f.coarse {
		next(coarse, coarse.body(), true, true)
	}
	next(fine.folded(), coarse.body(), false, true)
	for range f.fine {
		next(fine, fine.body(), true, true)
	}
	next(&w.scores, fine.body(), false, false)
	return fits
}

// apply reads x through a copy in narrowed, so x may be y. Rows that x lacks are zero.
func (c *fixedConv) apply(y *matrix, x []float32, narrowed *[]int16, relu, add bool) bool {
	origin, size := margin*c.in, (y.rows*c.stride+2*margin)*c.in
	a := slices.Grow((*narrowed)[:0], size)[:size]
	*narrowed = a
	clear(a[:origin])
	clear(a[origin+len(x):])
	if !kernel.Narrow(a[origin:][:len(x)], x, activationScale) {
		return false
	}
	runs, width := c.runs()
	kernel.FixedGemm(&kernel.FixedProduct{
		M: y.rows, N: c.out, Runs: runs, K: width,
		A: a[origin+c.first*c.in:], ARow: c.stride * c.in, ARun: c.dilation * c.in,
		B: c.pairs, Scales: c.scales, Bias: c.biases, C: y.body(), ReLU: relu, Add: add,
	})
	return true
}
