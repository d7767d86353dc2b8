package acoustic

// The training loss and its gradient for one example. The loss is the states'
// cross-entropy in each frame plus, for each marked event, the cross-entropy
// of its time among the frames around it.

import (
	"math"
	"slices"

	"github.com/taualign/taualign/internal/kernel"
)

// Example is a stretch of speech and its labels.
type Example struct {
	Input   []float32 // rows of Inputs values
	Encoded []float32 // a row of Encoded values for each Stride of those
	States  []int     // each frame's output column; negative to leave it out
	Marks   []Mark
}

// Mark says when an event happens, in frames.
type Mark struct {
	Event
	At       float64
	Spread   float64 // the label's standard deviation
	From, To int     // the frames that compete
	Weight   float32 // against one frame's state
}

// lane computes one example's gradient.
type lane struct {
	Workspace
	example                  Example
	loss                     float64
	gradient                 []float32
	dFine, dCoarse, dBranch  matrix
	detector, timing, target []float32
}

// stateTargets describes the softmax over states.
type stateTargets struct {
	mask      []float32 // added to the logits: very negative for a state that the data lacks
	smoothing []float32 // the target mass that every present state gets
	own       float32   // what is left for the labelled state
}

// backward sets l.gradient, and returns the summed loss.
func (l *lane) backward(n *Network, transposed []float32, targets *stateTargets, e *Example) float64 {
	n.Score(&l.Workspace, e.Input, e.Encoded)
	hidden := l.fine.top()
	loss := l.stateLoss(targets, e.States)
	n.output.parameterGradient(l.gradient, &l.scores, hidden)
	l.dFine.zero(hidden)
	n.output.addInputGradient(&l.dFine, &l.scores, transposed)
	clear(l.gradient[n.vectors:])
	for _, mark := range e.Marks {
		loss += l.markLoss(n, mark)
	}

	l.backwardStack(&l.fine, n.fine, &l.dFine, transposed)
	if n.Shape.Coarse > 0 {
		n.up.parameterGradient(l.gradient, l.dFine.folded(), l.coarse.top())
		l.dCoarse.zero(l.coarse.top())
		n.up.addInputGradient(&l.dCoarse, l.dFine.folded(), transposed)
		l.backwardStack(&l.coarse, n.coarse, &l.dCoarse, transposed)
		kernel.Gate(l.dCoarse.body(), l.dCoarse.body(), l.coarse.sum(0).body())
		n.down.parameterGradient(l.gradient, &l.dCoarse, &l.first)
		if n.Shape.Encoded > 0 {
			n.join.parameterGradient(l.gradient, &l.dCoarse, &l.encoded)
		}
		n.down.addInputGradient(&l.dFine, &l.dCoarse, transposed)
	}
	kernel.Gate(l.dFine.body(), l.dFine.body(), l.first.body())
	n.input.parameterGradient(l.gradient, &l.dFine, &l.input)
	return loss
}

func (m *matrix) zero(like *matrix) {
	m.resize(like.rows, like.cols)
	clear(m.body())
}

// backwardStack turns the gradient at a stack's top into that at its input.
func (l *lane) backwardStack(s *stack, layers []conv, dSum *matrix, transposed []float32) {
	l.dBranch.resize(dSum.rows, dSum.cols)
	d := l.dBranch.body()
	for i, layer := range slices.Backward(layers) {
		kernel.Gate(d, dSum.body(), s.branches[i].body())
		kernel.Mul(d, d, s.masks[i])
		layer.parameterGradient(l.gradient, &l.dBranch, s.sum(i))
		layer.addInputGradient(dSum, &l.dBranch, transposed)
	}
}

// stateLoss replaces the scores with their gradient.
func (l *lane) stateLoss(targets *stateTargets, states []int) (loss float64) {
	for t := range l.scores.rows {
		row := l.scores.from(t)[:l.scores.cols]
		if t >= len(states) || states[t] < 0 {
			clear(row)
			continue
		}
		expected := targets.own*row[states[t]] + kernel.Dot(row, targets.smoothing)
		kernel.Add(row, row, targets.mask)
		loss += softmax(row) - float64(expected)
		kernel.Axpy(row, -1, targets.smoothing)
		row[states[t]] -= targets.own
	}
	return loss
}

// markLoss adds the mark's gradient to the boundary vectors' and the hidden rows'.
func (l *lane) markLoss(n *Network, mark Mark) float64 {
	hidden, width, count := l.fine.top(), n.Shape.Fine, mark.To-mark.From
	l.detector = slices.Grow(l.detector[:0], width)[:width]
	n.Detector(l.detector, mark.Event)
	l.timing, l.target = l.timing[:0], l.target[:0]
	for s := mark.From; s < mark.To; s++ {
		l.timing = append(l.timing, kernel.Dot(l.detector, hidden.from(s)[:width]))
		z := (float64(s) - mark.At) / mark.Spread
		l.target = append(l.target, float32(-z*z/2))
	}
	softmax(l.target)
	expected := kernel.Dot(l.timing, l.target)
	loss := softmax(l.timing) - float64(expected)
	kernel.Axpy(l.timing, -1, l.target)
	kernel.Affine(l.timing, l.timing, mark.Weight, 0)

	kernel.Gemm(&kernel.Product{
		M: count, N: width, K: 1, A: l.timing, ARow: 1, ACol: 1,
		B: l.detector, BRow: width, C: l.dFine.from(mark.From), CRow: width, Add: true,
	})
	dDetector := l.detector
	kernel.Gemm(&kernel.Product{
		M: 1, N: width, K: count, A: l.timing, ARow: count, ACol: 1,
		B: hidden.from(mark.From), BRow: width, C: dDetector, CRow: width,
	})
	var offsets [3]int
	for _, offset := range n.parts(offsets[:0], mark.Event) {
		kernel.Axpy(l.gradient[offset:][:width], 1, dDetector)
	}
	return float64(mark.Weight) * loss
}

// softmax turns logits into probabilities in place, and returns their log normaliser.
func softmax(x []float32) float64 {
	peak := kernel.Max(x)
	kernel.Affine(x, x, 1, -peak)
	kernel.Exp(x, x)
	total := kernel.Sum(x)
	// The added trace keeps products of gradients clear of denormals, which are slow.
	kernel.Affine(x, x, 1/total, 1e-15)
	return float64(peak) + math.Log(float64(total))
}
