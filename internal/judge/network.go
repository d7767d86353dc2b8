package judge

// A perceptron with two hidden layers, and its training.

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/taualign/taualign/internal/kernel"
)

// widths are those of the input and of each layer. The last is padded to what the kernels take.
var widths = [...]int{numInputs, 64, 32, kernel.Lanes}

const (
	numLayers = len(widths) - 1
	batchRows = 256
)

// A network is its parameters: a shift and a scale for each input, and each layer's weights and biases.
type network []float32

func networkSize() int {
	size := 2 * numInputs
	for l := range numLayers {
		size += (widths[l] + 1) * widths[l+1]
	}
	return size
}

func (n network) layer(l int) (weights, biases []float32) {
	rest := n[2*numInputs:]
	for earlier := range l {
		rest = rest[(widths[earlier]+1)*widths[earlier+1]:]
	}
	size := widths[l] * widths[l+1]
	return rest[:size], rest[size:][:widths[l+1]]
}

// activations has the rows of the input, and of each layer's output.
type activations [len(widths)][]float32

// forward standardises a[0] in place, and sets the rest.
func (n network) forward(a *activations) {
	for row := range slices.Chunk(a[0], numInputs) {
		kernel.Add(row, row, n)
		kernel.Mul(row, row, n[numInputs:])
	}
	rows := len(a[0]) / numInputs
	for l := range numLayers {
		in, out := widths[l], widths[l+1]
		weights, biases := n.layer(l)
		a[l+1] = slices.Grow(a[l+1][:0], rows*out)[:rows*out]
		kernel.Gemm(&kernel.Product{M: rows, N: out, K: in, A: a[l], ARow: in, ACol: 1, B: weights, BRow: out, C: a[l+1], CRow: out, Bias: biases, ReLU: l < numLayers-1})
	}
}

// backward sets gradient from that of the outputs. It overwrites a.
func (n network) backward(gradient network, a *activations, errors []float32) {
	rows := len(a[0]) / numInputs
	for l := numLayers - 1; ; l-- {
		in, out := widths[l], widths[l+1]
		ofWeights, ofBiases := gradient.layer(l)
		kernel.Gemm(&kernel.Product{M: in, N: out, K: rows, A: a[l], ARow: 1, ACol: in, B: errors, BRow: out, C: ofWeights, CRow: out})
		clear(ofBiases)
		for row := range slices.Chunk(errors, out) {
			kernel.Add(ofBiases, ofBiases, row)
		}
		if l == 0 {
			return
		}
		weights, _ := n.layer(l)
		transposed, earlier := make([]float32, len(weights)), make([]float32, rows*in)
		kernel.Transpose(transposed, in, weights, out, in, out)
		kernel.Gemm(&kernel.Product{M: rows, N: in, K: out, A: errors, ARow: out, ACol: 1, B: transposed, BRow: in, C: earlier, CRow: in})
		kernel.Gate(a[l], earlier, a[l])
		errors = a[l]
	}
}

// newNetwork has random weights, and standardises these examples' inputs.
func newNetwork(examples []*Example, rng *rand.Rand) network {
	n := make(network, networkSize())
	share := 1 / float32(len(examples))
	for i := range examples {
		kernel.Axpy(n[:numInputs], -share, examples[i].inputs[:])
	}
	scales := n[numInputs : 2*numInputs]
	for i := range examples {
		for k, x := range &examples[i].inputs {
			scales[k] += share * (x + n[k]) * (x + n[k])
		}
	}
	for k, variance := range scales {
		scales[k] = 1 / root(variance+1e-3)
	}
	for l := range numLayers {
		weights, _ := n.layer(l)
		for i := range weights {
			weights[i] = float32(rng.NormFloat64()) / root(float32(widths[l]))
		}
	}
	return n
}

// train lowers the cross-entropy by Adam, at a rate that falls to 0.
func (n network) train(examples []*Example, rate float32, rng *rand.Rand) {
	const epochs, decay = 12, 0.1
	var a activations
	gradient, first, second := make(network, len(n)), make([]float32, len(n)), make([]float32, len(n))
	steps := epochs * len(examples) / batchRows
	var batch [batchRows]*Example
	for step := range steps {
		a[0] = a[0][:0]
		for row := range batch {
			batch[row] = examples[rng.IntN(len(examples))]
			a[0] = append(a[0], batch[row].inputs[:]...)
		}
		n.forward(&a)
		for row, e := range batch {
			outputs := a[numLayers][row*kernel.Lanes:][:kernel.Lanes]
			for k, truth := range e.truth {
				if outputs[k] = float32(e.weight * (probability(outputs[k]) - truth)); math.IsNaN(truth) {
					outputs[k] = 0
				}
			}
			clear(outputs[len(e.truth):])
		}
		n.backward(gradient, &a, a[numLayers])
		progress := float32(step) / float32(steps)
		now := rate * min(20*progress, 1-progress)
		kernel.Adam(n[2*numInputs:], first, second, gradient[2*numInputs:],
			kernel.AdamStep{Rate: now, Beta1: 0.9, Beta2: 0.99, Epsilon: 1e-8, Decay: now * decay, GradScale: 1.0 / batchRows})
	}
}

func probability(logOdds float32) float64 { return 1 / (1 + math.Exp(-float64(logOdds))) }
