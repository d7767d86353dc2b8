package kernel

// A network's layer with fixed weights, in integers where those are faster. Each
// output's weights have a step of their own. The input is spread over the levels
// by its own range, measured as it comes, so any weights work without calibration.

import (
	"math"
	"slices"
)

// Precision is the form of a Layer's numbers, as how many fill 32 bits.
type Precision int

// The precisions. Each works everywhere, but only Floats and Fastest are fast.
const (
	Floats Precision = 1
	Shorts Precision = 2
	Bytes  Precision = 4
)

// step is how many inputs a product takes at a time.
func (p Precision) step() int { return [...]int{Floats: 1, Shorts: 2, Bytes: 8}[p] }

// Fastest returns the precision in which this processor multiplies soonest.
func Fastest() Precision {
	switch {
	case active == AVX2 || active != Portable && hasByteProduct:
		return Bytes
	}
	return Finer()
}

// Finer returns the fastest precision that has more than 8 bits.
func Finer() Precision {
	if active == AVX2 || active == AVX512 {
		return Shorts
	}
	return Floats
}

// Layer is a matrix of weights and a bias. It is safe for concurrent use.
type Layer struct {
	precision Precision
	depth     int
	// The weights lie panel after panel, in one of these. A panel has a row for each group of inputs.
	floats []float32
	groups []int32
	// For each output: the size of a weight's step, the sum of its rounded weights, and its bias.
	steps, totals, bias []float32
	// The input's levels are span steps from lowest on.
	lowest, span float32
}

// NewLayer returns a layer of depth inputs and an output for each bias, which
// come in whole steps and in sixteens. fill sets dst to one output's weights.
func NewLayer(p Precision, depth int, bias []float32, fill func(dst []float32, output int)) *Layer {
	outputs := len(bias)
	if depth <= 0 || depth%p.step() != 0 || outputs%Lanes != 0 {
		panic("kernel: a layer's inputs must come in whole steps, and its outputs in sixteens")
	}
	l := &Layer{precision: p, depth: depth, bias: slices.Clone(bias), steps: make([]float32, outputs), totals: make([]float32, outputs)}
	weights, spare := make([]float32, depth), make([]float32, depth)
	if p == Floats {
		l.floats = pack(depth, outputs, func(j int) []float32 {
			fill(weights, j)
			return weights
		})
		return l
	}
	most := float32(math.MaxInt8)
	l.lowest, l.span = lowestByte, math.MaxUint8
	if p == Shorts { // with as many levels as keep every sum within 32 bits
		most = float32(int(math.Sqrt(math.MaxInt32 / float64(depth))))
		l.lowest, l.span = -most, 2*most
	}
	groups := make([]int32, depth/int(p))
	l.groups = pack(len(groups), outputs, func(j int) []int32 {
		fill(weights, j)
		l.steps[j] = max(Max(weights), -Min(weights), 1e-20) / most
		if p == Bytes && lowestByte == 0 {
			l.steps[j] = max(l.steps[j], heaviestFour(weights, spare, 1)/(most-1), heaviestFour(weights, spare, -1)/(most-1))
		}
		const rounder = 3 << 22 // adding it, and taking it away, rounds
		Affine(weights, weights, 1/l.steps[j], 0)
		Affine(weights, weights, 1, rounder)
		Affine(weights, weights, 1, -rounder)
		p.narrow(groups, weights, 1, 0)
		l.totals[j] = Sum(weights)
		return groups
	})
	return l
}

// heaviestFour bounds the sum of one sign's weights in two pairs that lie four apart.
// AVX2 adds their products in 16 bits, and all of x86 allows for that, to give the same results.
func heaviestFour(weights, spare []float32, sign float32) float32 {
	Affine(spare, weights, sign, 0)
	ReLU(spare, spare)
	for _, apart := range [...]int{1, 4} {
		Add(spare[:len(spare)-apart], spare, spare[apart:])
	}
	return Max(spare)
}

// pack lays columns out in panels, which the products then read straight through.
func pack[T float32 | int32](rows, columns int, column func(j int) []T) []T {
	packed := make([]T, rows*columns)
	for first := 0; first < columns; {
		width := panelColumns(columns - first)
		for j := range width {
			panel := packed[first*rows+j:]
			for k, value := range column(first + j) {
				panel[k*width] = value
			}
		}
		first += width
	}
	return packed
}

// Pass describes a use of a Layer. Row i of Y comes from the inputs at X[i*XRow:].
type Pass struct {
	Y, X []float32 // may be the same, except in Floats
	XRow int
	// Runs, if over 1, parts a row's inputs into so many runs, which start XRun apart. It is not for Floats.
	Runs, XRun int
	// EachRow gives each row of X a range of its own, where some are far larger than the rest. It is for one run.
	EachRow bool
	ReLU    bool // negative results become 0
	Add     bool // the results are then added to Y; in Floats, not with ReLU
}

// Scratch holds a Pass's input in integers, to be used again by the next.
type Scratch struct {
	groups []int32
	// ranges holds, for each row or for all, the size of a step and minus the level that stands for 0.
	ranges []float32
}

// Apply computes p, on the Level that the layer was made on.
func (l *Layer) Apply(s *Scratch, p Pass) {
	outputs, runs, group := len(l.bias), max(p.Runs, 1), int(l.precision)
	rows, width := len(p.Y)/outputs, l.depth/runs
	if rows == 0 {
		return
	}
	if width%l.precision.step() != 0 || (p.XRow|p.XRun)%group != 0 || runs > 1 && (p.EachRow || group == 1) || group == 1 && p.Add && p.ReLU {
		panic("kernel: a layer cannot make this pass")
	}
	checkMatrix(p.X[min(width-1, len(p.X)):], rows, p.XRow, runs, p.XRun)
	aRow, rangeRow := p.XRow/group, 0
	s.groups, s.ranges = s.groups[:0], s.ranges[:0]
	switch {
	case l.precision == Floats:
	case p.EachRow:
		aRow, rangeRow = width/group, 2
		for i := range rows {
			l.round(s, p.X[i*p.XRow:][:width])
		}
	default:
		l.round(s, p.X[:(rows-1)*p.XRow+(runs-1)*p.XRun+width])
	}
	for j := 0; j < outputs; {
		columns := panelColumns(outputs - j)
		if l.precision == Floats {
			panel(p.Y[j:], p.X, l.floats[j*l.depth:], l.bias[j:], rows, columns, l.depth, outputs, aRow, 1, columns, flag(p.Add), flag(p.ReLU))
		} else {
			l.precision.panel()(p.Y[j:], l.steps[j:], l.totals[j:], l.bias[j:], s.ranges, s.groups, l.groups[j*l.depth/group:],
				rows, columns, runs, width/group, outputs, aRow, p.XRun/group, rangeRow, flag(p.Add), flag(p.ReLU))
		}
		j += columns
	}
}

// round appends x's levels and its range to the scratch.
func (l *Layer) round(s *Scratch, x []float32) {
	low, high := min(Min(x), 0), max(Max(x), 1e-20)
	step, had, more := (high-low)/l.span, len(s.groups), len(x)/int(l.precision)
	zero := l.lowest - low/step
	s.groups, s.ranges = slices.Grow(s.groups, more)[:had+more], append(s.ranges, step, -zero)
	l.precision.narrow(s.groups[had:], x, 1/step, zero)
}

func (p Precision) panel() func(c, steps, totals, bias, ranges []float32, a, b []int32, rows, columns, runs, depth, cRow, aRow, aRun, rangeRow, add, relu int) {
	switch {
	case p == Shorts:
		return shortPanel
	case hasByteProduct || active == AVX2:
		return bytePanel
	}
	return bytePanelGo
}

// narrow packs x*scale + shift, rounded, which must fit, into dst.
func (p Precision) narrow(dst []int32, x []float32, scale, shift float32) {
	whole := len(x) / Lanes * Lanes
	if p == Shorts {
		narrowToShorts(dst, x[:whole], scale, shift)
	} else {
		narrowToBytes(dst, x[:whole], scale, shift)
	}
	p.narrowGo(dst[whole/int(p):], x[whole:], scale, shift)
}
