package acoustic

import (
	"slices"

	"github.com/taualign/taualign/internal/kernel"
)

// Workspace holds one pass's activations, to be used again by the next.
type Workspace struct {
	input, first, scores matrix
	encoded, joined      matrix
	coarse, fine         stack
	scratch              kernel.Scratch
	// dropout, in training, returns a mask of the given length.
	dropout func(length int) []float32
}

// stack holds the activations of residual layers: sums[i+1] = sums[i] + branches[i].
type stack struct {
	sums, branches []matrix
	masks          [][]float32
}

// start sizes the stack, and returns the matrix that its input goes in.
// Only training needs each layer's activations kept.
func (s *stack) start(layers, rows, cols int, keep bool) *matrix {
	sums, branches := 1, 1
	if keep {
		sums, branches = layers+1, layers
	}
	s.sums = slices.Grow(s.sums[:0], sums)[:sums]
	s.branches = slices.Grow(s.branches[:0], branches)[:branches]
	for _, group := range [][]matrix{s.sums, s.branches} {
		for i := range group {
			group[i].resize(rows, cols)
		}
	}
	s.masks = s.masks[:0]
	return &s.sums[0]
}

func (s *stack) sum(layer int) *matrix { return &s.sums[min(layer, len(s.sums)-1)] }
func (s *stack) top() *matrix          { return &s.sums[len(s.sums)-1] }

func (s *stack) forward(layers []conv, params []float32, dropout func(int) []float32) {
	for i, layer := range layers {
		branch := &s.branches[min(i, len(s.branches)-1)]
		layer.apply(branch, s.sum(i), params, true)
		if dropout != nil {
			s.masks = append(s.masks, dropout(len(branch.body())))
			kernel.Mul(branch.body(), branch.body(), s.masks[i])
		}
		kernel.Add(s.sum(i+1).body(), s.sum(i).body(), branch.body())
	}
}

// take copies the input, filled out to whole strides, and sizes the first and last layers' outputs for it.
func (w *Workspace) take(input []float32, s Shape) (frames, rows int) {
	frames = len(input) / s.Inputs
	rows = (frames + Stride - 1) / Stride * Stride
	w.input.resize(rows, s.Inputs)
	clear(w.input.body()[copy(w.input.body(), input):])
	w.first.resize(rows, s.Fine)
	w.scores.resize(rows, s.Outputs())
	return frames, rows
}

// Score runs the network on rows of Inputs values, and a row of Encoded values for
// each Stride of them. It returns a row of Outputs state scores, which are logits,
// and a hidden row of Fine values for each. Both belong to the workspace.
func (n *Network) Score(w *Workspace, input, encoded []float32) (scores, hidden []float32) {
	s, keep := n.Shape, w.dropout != nil
	frames, rows := w.take(input, s)
	fine := w.fine.start(len(n.fine), rows, s.Fine, keep)
	n.input.apply(&w.first, &w.input, n.Params, true)
	if s.Coarse > 0 {
		coarse := w.coarse.start(len(n.coarse), rows/Stride, s.Coarse, keep)
		n.down.apply(coarse, &w.first, n.Params, s.Encoded == 0)
		if s.Encoded > 0 {
			n.joinEncoder(w, coarse, encoded)
		}
		w.coarse.forward(n.coarse, n.Params, w.dropout)
		n.up.apply(fine.folded(), w.coarse.top(), n.Params, false)
		kernel.Add(fine.body(), fine.body(), w.first.body())
	} else {
		copy(fine.body(), w.first.body())
	}
	w.fine.forward(n.fine, n.Params, w.dropout)
	n.output.apply(&w.scores, w.fine.top(), n.Params, false)
	return w.scores.body()[:frames*s.Outputs()], w.fine.top().body()[:frames*s.Fine]
}

// joinEncoder adds the encoder's part to the first slow layer, and then rectifies that.
func (n *Network) joinEncoder(w *Workspace, coarse *matrix, encoded []float32) {
	w.encoded.resize(coarse.rows, n.join.in)
	if kept := w.encoded.body(); w.dropout != nil {
		kernel.Mul(kept, encoded, w.dropout(len(kept)))
	} else {
		copy(kept, encoded[:len(kept)])
	}
	w.joined.resize(coarse.rows, coarse.cols)
	n.join.apply(&w.joined, &w.encoded, n.Params, false)
	kernel.Add(coarse.body(), coarse.body(), w.joined.body())
	kernel.ReLU(coarse.body(), coarse.body())
}
