package main

import (
	"fmt"
	"math"
)

// Virtual registers. Each machine numbers them, and allocates real ones at the end.
type (
	integer int // a count or a pointer; 0 is none
	vector  int // as many float32 as the machine has lanes
)

const shortBytes, floatBytes, intBytes = 2, 4, 8

// An address is base + index*scale + offset, in bytes.
type address struct {
	base, index   integer
	scale, offset int
}

func at(base integer) address { return address{base: base} }

// plus moves an address on by a number of floats.
func (a address) plus(floats int) address {
	a.offset += floats * floatBytes
	return a
}

// A part selects the lanes l of a vector for which first+l < count.
type part struct {
	count integer
	first int
}

// An operation combines two vectors.
type operation int

const (
	add operation = iota
	subtract
	multiply
	divide
	maximum // the second operand if the first is NaN
	minimum
	and
	addBits // as 32-bit integers
	subtractBits
	zipLow // within each four lanes: a0 b0 a1 b1
	zipHigh
	zipLowPairs // within each four lanes: a0 a1 b0 b1
	zipHighPairs
)

// A condition compares an integer with a constant.
type condition int

const (
	less condition = iota
	equal
	greater
)

// A machine writes assembly for one instruction set. The routines are described
// once, in these terms, which is why all levels give the same bits.
type machine interface {
	lanes() int
	// tileColumns is the widest tile of a product whose sums fit in registers.
	tileColumns() int

	begin(symbol string, r routine)
	end()
	// assembly returns the routines, under symbols that are their file's own.
	assembly() ([]byte, error)

	argument(name string) integer // an int, or where a slice starts
	length(name string) integer
	scalar(name string) vector // a float32 argument, in every lane
	result(v vector)           // returns lane 0

	copyInteger(x integer) integer
	loadInteger(a address) integer
	addInteger(dst, x integer)
	addConstant(dst integer, n int)
	shiftLeft(dst integer, bits int)
	label(name string)
	jump(label string)
	jumpIf(x integer, c condition, n int, label string)

	load(a address) vector
	loadPart(a address, p part, fill float32) vector
	loadQuads(a []address) vector // four floats from each address
	loadShorts(a address) vector  // 16-bit integers, widened to 32 bits
	broadcast(a address) vector
	constantBits(bits uint32) vector
	store(a address, v vector)
	storePart(a address, p part, v vector)

	apply(op operation, dst, a, b vector)
	newVector() vector
	mulAdd(sum, a, b vector) vector // sum += a*b, fused; returns sum
	mulSub(sum, a, b vector) vector // sum -= a*b, fused; returns sum
	sqrt(v vector) vector
	keepAbove(v, key, limit vector) vector // v where key > limit, else 0
	toExponent(v vector) vector            // the bits shifted left by 23
	fromExponent(v vector) vector          // the bits shifted right by 23, signed
	toFloat(v vector) vector
	lanesFrom(v vector, n int) vector // lanes n to 2n, moved to the front

	// groupsAtOnce is how many vectors of groups a multiplier takes; 0 if there is none.
	groupsAtOnce(group int) int
	// groupMultiplier returns what adds to each lane of sum the products of a's groups and b's there. On x86, a's bytes are unsigned.
	groupMultiplier(group int) func(sum vector, a, b []vector)
	// storeGroups rounds a row of rowLanes to the nearest integers, and stores them in groups.
	storeGroups(group int, a address, row []vector)
}

// A writer adds expressions and structured control flow to a machine.
type writer struct {
	machine
	labels int
}

func (w *writer) op(op operation, a, b vector) vector {
	dst := w.newVector()
	w.apply(op, dst, a, b)
	return dst
}

func (w *writer) add(a, b vector) vector    { return w.op(add, a, b) }
func (w *writer) sub(a, b vector) vector    { return w.op(subtract, a, b) }
func (w *writer) mul(a, b vector) vector    { return w.op(multiply, a, b) }
func (w *writer) constant(x float32) vector { return w.constantBits(math.Float32bits(x)) }

// advance moves pointers on by a number of floats.
func (w *writer) advance(floats int, pointers ...integer) {
	for _, p := range pointers {
		w.addConstant(p, floats*floatBytes)
	}
}

// stride loads an argument that counts floats, as bytes.
func (w *writer) stride(name string) integer {
	x := w.argument(name)
	w.shiftLeft(x, 2)
	return x
}

func (w *writer) sum(x, y integer) integer {
	total := w.copyInteger(x)
	w.addInteger(total, y)
	return total
}

func (w *writer) newLabel(kind string) string {
	w.labels++
	return fmt.Sprintf("%s%d", kind, w.labels)
}

// unless runs body if the condition does not hold.
func (w *writer) unless(x integer, c condition, n int, body func()) {
	skip := w.newLabel("skip")
	w.jumpIf(x, c, n, skip)
	body()
	w.label(skip)
}

// countDown runs body and takes step from count, while count is at least step.
func (w *writer) countDown(count integer, step int, body func()) {
	w.unless(count, less, step, func() {
		loop := w.newLabel("loop")
		w.label(loop)
		body()
		w.addConstant(count, -step)
		w.jumpIf(count, greater, step-1, loop)
	})
}

// strided addresses up to six rows from one pointer, with few registers.
type strided struct{ one, three, five integer }

func (w *writer) strided(step integer, rows int) strided {
	s := strided{one: step, three: w.sum(step, step)}
	w.addInteger(s.three, step)
	if rows > 5 {
		s.five = w.sum(s.three, step)
		w.addInteger(s.five, step)
	}
	return s
}

func (s strided) row(base integer, i int) address {
	index := [...]integer{0, s.one, s.one, s.three, s.one, s.five}
	scale := [...]int{0, 1, 2, 1, 4, 1}
	return address{base: base, index: index[i], scale: scale[i]}
}
