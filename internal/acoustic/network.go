package acoustic

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/taualign/taualign/internal/kernel"
)

// Stride is the ratio of the two rates. Pieces of a recording must start at
// multiples of it to give the scores of the whole.
const Stride = 4

// Shape is a network's architecture.
type Shape struct {
	Inputs          int
	InputTaps       int
	Fine            int // channels at the frame rate
	Coarse          int // channels at the slow rate; 0 for none
	CoarseDilations []int
	FineDilations   []int
	Units           int
	States          int // for each unit
	Classes         int // broad classes, whose pairs have boundary vectors
	Encoded         int // values that a pretrained encoder adds to the slow rate's input; 0 for none
}

// Outputs is the width of a row of state scores: unit u's are at u*States.
func (s Shape) Outputs() int { return (s.Units*s.States + 15) / 16 * 16 }

// Reach is how many frames to each side bear on a frame's scores, as a
// multiple of Stride.
func (s Shape) Reach() int {
	reach := s.InputTaps/2 + 2*Stride
	for _, d := range s.CoarseDilations {
		reach += d * Stride
	}
	for _, d := range s.FineDilations {
		reach += d
	}
	return (reach + Stride - 1) / Stride * Stride
}

func (s Shape) validate() error {
	within := func(n, least, most int) bool { return least <= n && n <= most }
	ok := within(s.Inputs, 1, 1024) && within(s.InputTaps, 1, 2*margin+1) &&
		within(s.Fine, 16, 1024) && s.Fine%16 == 0 && within(s.Coarse, 0, 2048) && s.Coarse%16 == 0 &&
		within(s.Units, 1, MaxUnits) && within(s.States, 1, 3) && within(s.Classes, 1, 64) &&
		within(s.Encoded, 0, 128*s.Coarse) && s.Encoded%16 == 0 && len(s.CoarseDilations) <= 16 && len(s.FineDilations) <= 16
	for _, d := range slices.Concat(s.CoarseDilations, s.FineDilations) {
		ok = ok && within(d, 1, margin)
	}
	if !ok {
		return errors.New("the network's shape is out of range")
	}
	return nil
}

// MaxUnits is the largest phone set.
const MaxUnits = 2000

// Network is a shape and its parameters. It is safe for concurrent use while
// no Trainer changes it.
type Network struct {
	Shape  Shape
	Params []float32

	input, down, up, output conv
	join                    conv // from the encoder
	coarse, fine            []conv
	vectors                 int // offset of the boundary vectors, Fine each
}

// layOut places every layer in the parameter vector, and returns its length.
// The order is part of the model file's format.
func (n *Network) layOut() int {
	s, size := n.Shape, 0
	place := func(c conv) conv {
		c.weights, c.bias = size, size+c.taps*c.in*c.out
		size = c.bias + c.out
		return c
	}
	residuals := func(channels int, dilations []int) (layers []conv) {
		for _, d := range dilations {
			layers = append(layers, place(conv{in: channels, out: channels, taps: 3, first: -d, dilation: d, stride: 1}))
		}
		return layers
	}
	n.input = place(conv{in: s.Inputs, out: s.Fine, taps: s.InputTaps, first: -s.InputTaps / 2, dilation: 1, stride: 1})
	if s.Coarse > 0 {
		n.down = place(conv{in: s.Fine, out: s.Coarse, taps: Stride + 2, first: -1, dilation: 1, stride: Stride})
		n.coarse = residuals(s.Coarse, s.CoarseDilations)
		n.up = place(conv{in: s.Coarse, out: Stride * s.Fine, taps: 1, dilation: 1, stride: 1})
	}
	n.fine = residuals(s.Fine, s.FineDilations)
	if s.Encoded > 0 {
		n.join = place(conv{in: s.Encoded, out: s.Coarse, taps: 1, dilation: 1, stride: 1})
	}
	n.output = place(conv{in: s.Fine, out: s.Outputs(), taps: 1, dilation: 1, stride: 1})
	n.vectors = size
	return n.burstVector() + s.Fine
}

func (n *Network) layers() []conv {
	layers := []conv{n.input}
	if n.Shape.Coarse > 0 {
		layers = slices.Concat(layers, []conv{n.down}, n.coarse, []conv{n.up})
	}
	if n.Shape.Encoded > 0 {
		layers = append(layers, n.join)
	}
	return slices.Concat(layers, n.fine, []conv{n.output})
}

// Offsets of the boundary vectors: a unit's end, its start, a pair of classes, a stop's burst.
func (n *Network) endVector(unit int) int   { return n.vectors + unit*n.Shape.Fine }
func (n *Network) startVector(unit int) int { return n.endVector(n.Shape.Units + unit) }
func (n *Network) pairVector(left, right int) int {
	return n.startVector(n.Shape.Units + left*n.Shape.Classes + right)
}
func (n *Network) burstVector() int { return n.pairVector(n.Shape.Classes, 0) }

// Load returns the network with these parameters, which it keeps.
func Load(shape Shape, params []float32) (*Network, error) {
	if err := shape.validate(); err != nil {
		return nil, err
	}
	n := &Network{Shape: shape, Params: params}
	if want := n.layOut(); want != len(params) {
		return nil, fmt.Errorf("the network has %d parameters, and its shape needs %d", len(params), want)
	}
	return n, nil
}

// New returns an untrained network.
func New(shape Shape, rng *rand.Rand) (*Network, error) {
	if err := shape.validate(); err != nil {
		return nil, err
	}
	n := &Network{Shape: shape}
	n.Params = make([]float32, n.layOut())
	for _, c := range n.layers() {
		gain := 0.5 // residual branches start small, so that depth does not grow the activations
		if c == n.input || c == n.down {
			gain = math.Sqrt2
		}
		spread := gain / math.Sqrt(float64(c.taps*c.in))
		for i := c.weights; i < c.bias; i++ {
			n.Params[i] = float32(spread * rng.NormFloat64())
		}
	}
	return n, nil
}

// WithUnits returns a copy for another phone set, whose unit u starts out as
// this network's unit sources[u].
func (n *Network) WithUnits(sources []int) (*Network, error) {
	grown := &Network{Shape: n.Shape}
	grown.Shape.Units = len(sources)
	if err := grown.Shape.validate(); err != nil {
		return nil, err
	}
	grown.Params = make([]float32, grown.layOut())
	copy(grown.Params, n.Params[:n.output.weights])
	copy(grown.Params[grown.pairVector(0, 0):], n.Params[n.pairVector(0, 0):])
	fine, states := n.Shape.Fine, n.Shape.States
	for unit, source := range sources {
		for row := range fine + 1 { // the bias follows the weights, as one more row
			copy(grown.Params[grown.output.weights+row*grown.output.out+unit*states:][:states],
				n.Params[n.output.weights+row*n.output.out+source*states:])
		}
		copy(grown.Params[grown.endVector(unit):][:fine], n.Params[n.endVector(source):])
		copy(grown.Params[grown.startVector(unit):][:fine], n.Params[n.startVector(source):])
	}
	return grown, nil
}

// WithEncoder returns a copy that also reads so many values of an encoder, and as yet takes no notice of them.
func (n *Network) WithEncoder(width int) (*Network, error) {
	shape := n.Shape
	shape.Encoded = width
	return Load(shape, slices.Concat(n.Params[:n.output.weights], make([]float32, (width+1)*shape.Coarse), n.Params[n.output.weights:]))
}

// CopyClass makes the boundaries of one broad class start out as another's.
func (n *Network) CopyClass(to, from int) {
	for other := range n.Shape.Classes {
		copy(n.Params[n.pairVector(to, other):][:n.Shape.Fine], n.Params[n.pairVector(from, other):])
	}
	for other := range n.Shape.Classes {
		copy(n.Params[n.pairVector(other, to):][:n.Shape.Fine], n.Params[n.pairVector(other, from):])
	}
}

// PartAtBurst makes the boundary between two classes start out as a stop's
// burst, less what these examples of it add through their own units.
func (n *Network) PartAtBurst(examples []Event) {
	if len(examples) == 0 {
		return
	}
	pair := n.Params[n.pairVector(examples[0].Left.Class, examples[0].Right.Class):][:n.Shape.Fine]
	copy(pair, n.Params[n.burstVector():])
	for _, e := range examples {
		for _, offset := range []int{n.endVector(e.Left.Unit), n.startVector(e.Right.Unit)} {
			kernel.Axpy(pair, -1/float32(len(examples)), n.Params[offset:][:len(pair)])
		}
	}
}

// FLOPs counts the floating-point operations that scoring takes for each frame.
func (n *Network) FLOPs() int {
	total := 0
	for _, c := range n.layers() {
		operations := 2 * c.taps * c.in * c.out
		if c == n.down || c == n.up || c == n.join || slices.Contains(n.coarse, c) {
			operations /= Stride
		}
		total += operations
	}
	return total
}

// Side is the phone on one side of a boundary.
type Side struct{ Unit, Class int }

// Event is something that happens at an instant: a boundary, or a stop's burst.
type Event struct {
	Left, Right Side
	Burst       bool
}

// parts lists the offsets of the vectors whose sum detects the event.
func (n *Network) parts(dst []int, e Event) []int {
	if e.Burst {
		return append(dst, n.burstVector())
	}
	return append(dst, n.endVector(e.Left.Unit), n.startVector(e.Right.Unit), n.pairVector(e.Left.Class, e.Right.Class))
}

// Detector sets dst, of length Fine, to the vector whose product with hidden
// row s is the log score, up to a constant, of the event at the start of frame s.
func (n *Network) Detector(dst []float32, e Event) {
	clear(dst)
	var offsets [3]int
	for _, offset := range n.parts(offsets[:0], e) {
		kernel.Add(dst, dst, n.Params[offset:][:len(dst)])
	}
}
