package acoustic

// The network in integers, for aligning. The residual sums stay floats, so
// rounding errors do not build up in them.

import "github.com/taualign/taualign/internal/kernel"

// Frozen is a network that can no longer be trained, and is faster for it.
type Frozen struct {
	*Network
	layers map[conv]*kernel.Layer // none where floats are as fast
}

// Freeze prepares the network for scoring. Its parameters must not change afterwards.
func (n *Network) Freeze() *Frozen { return n.freeze(kernel.Fastest()) }

func (n *Network) freeze(precision kernel.Precision) *Frozen {
	if precision == kernel.Floats || n.Shape.Coarse == 0 || n.Shape.Inputs%8 != 0 {
		return &Frozen{Network: n}
	}
	f := &Frozen{n, map[conv]*kernel.Layer{}}
	for _, c := range n.layers() {
		own := precision
		if c == n.join { // a few of the encoder's values are far larger than the rest
			own = kernel.Finer()
		}
		f.layers[c] = kernel.NewLayer(own, c.taps*c.in, n.Params[c.bias:][:c.out], func(dst []float32, output int) {
			weights := n.Params[c.weights+output : c.bias]
			for k := range dst {
				dst[k] = weights[k*c.out]
			}
		})
	}
	return f
}

// Score is that of Network, but for rounding.
func (f *Frozen) Score(w *Workspace, input, encoded []float32) (scores, hidden []float32) {
	if f.layers == nil {
		return f.Network.Score(w, input, encoded)
	}
	s := f.Shape
	frames, rows := w.take(input, s)
	fine, coarse := &w.first, w.coarse.start(0, rows/Stride, s.Coarse, false)
	apply := func(c conv, y, x *matrix, relu, add bool) {
		runs, _ := c.runs()
		f.layers[c].Apply(&w.scratch, kernel.Pass{
			Y: y.body(), X: x.from(c.first), XRow: c.stride * c.in, Runs: runs, XRun: c.dilation * c.in, ReLU: relu, Add: add,
		})
	}
	apply(f.input, fine, &w.input, true, false)
	apply(f.down, coarse, fine, s.Encoded == 0, false)
	if s.Encoded > 0 {
		apply(f.join, coarse, &matrix{data: encoded}, false, true)
		kernel.ReLU(coarse.body(), coarse.body())
	}
	for _, c := range f.coarse {
		apply(c, coarse, coarse, true, true)
	}
	apply(f.up, fine.folded(), coarse, false, true)
	for _, c := range f.fine {
		apply(c, fine, fine, true, true)
	}
	apply(f.output, &w.scores, fine, false, false)
	return w.scores.body()[:frames*s.Outputs()], fine.body()[:frames*s.Fine]
}
