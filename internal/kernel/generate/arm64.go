package main

import (
	"bytes"
	"fmt"
	"math"
	"math/bits"
)

// neon writes arm64 assembly, which avo does not. Go's assembler lacks most
// floating-point vector instructions, so those are written as their encodings.
type neon struct {
	out     bytes.Buffer
	err     error
	routine routine
	code    listing
	parts   int
}

func (m *neon) lanes() int       { return 4 }
func (m *neon) tileColumns() int { return 16 }

func (m *neon) begin(symbol string, r routine) {
	m.routine, m.code = r, listing{}
	_, size := r.layout()
	fmt.Fprintf(&m.out, "\n// func %s%s\nTEXT %[1]s<>(SB), NOSPLIT, $0-%[3]d\n", symbol, r.signature(), size)
}

func (m *neon) end() {
	m.code.emit("RET")
	if err := m.code.write(&m.out); err != nil {
		m.err = fmt.Errorf("%s: %w", m.routine.name, err)
	}
}

func (m *neon) assembly() ([]byte, error) { return m.out.Bytes(), m.err }
func (m *neon) newVector() vector         { return vector(m.code.newRegister()) }

// produce emits an instruction whose last operand is a new vector.
func (m *neon) produce(format string, operands ...any) vector {
	v := m.newVector()
	m.code.emit(format, append(operands, v)...)
	return v
}

func (m *neon) integerFrom(format string, operands ...any) integer {
	x := integer(m.code.newRegister())
	m.code.emit("MOVD "+format+", R%d", append(operands, x)...)
	return x
}

func (m *neon) slot(name string) string {
	offsets, _ := m.routine.layout()
	offset, ok := offsets[name]
	if !ok {
		name += "_base"
		offset = offsets[name]
	}
	return fmt.Sprintf("%s+%d(FP)", name, offset)
}

func (m *neon) argument(name string) integer { return m.integerFrom(m.slot(name)) }
func (m *neon) length(name string) integer   { return m.integerFrom(m.slot(name + "_len")) }
func (m *neon) result(v vector)              { m.code.emit("FMOVS F%d, %s", v, m.slot("ret")) }

func (m *neon) scalar(name string) vector {
	return m.produce("VDUP V%d.S[0], V%d.S4", m.produce("FMOVS %s, F%d", m.slot(name)))
}

func (m *neon) copyInteger(x integer) integer { return m.integerFrom("R%d", x) }
func (m *neon) loadInteger(a address) integer { return m.integerFrom("%d(R%d)", a.offset, m.base(a)) }
func (m *neon) addInteger(dst, x integer)     { m.code.emit("ADD R%d, R%d", x, dst) }
func (m *neon) shiftLeft(x integer, bits int) { m.code.emit("LSL $%d, R%d", bits, x) }
func (m *neon) label(name string)             { m.code.label(name) }
func (m *neon) jump(label string)             { m.code.branch("B", label) }

func (m *neon) addConstant(x integer, n int) {
	if n < 0 {
		m.code.emit("SUB $%d, R%d", -n, x)
	} else {
		m.code.emit("ADD $%d, R%d", n, x)
	}
}

func (m *neon) jumpIf(x integer, c condition, n int, label string) {
	m.code.emit("CMP $%d, R%d", n, x)
	m.code.branch([...]string{less: "BLT", equal: "BEQ", greater: "BGT"}[c], label)
}

// base returns a register that holds the address without its offset.
func (m *neon) base(a address) integer {
	if a.index == 0 {
		return a.base
	}
	x := integer(m.code.newRegister())
	m.code.emit("ADD R%d<<%d, R%d, R%d", a.index, bits.TrailingZeros(uint(a.scale)), a.base, x)
	return x
}

// exact returns a register that holds the whole address.
func (m *neon) exact(a address) integer {
	if a.offset == 0 {
		return m.base(a)
	}
	x := integer(m.code.newRegister())
	m.code.emit("ADD $%d, R%d, R%d", a.offset, m.base(a), x)
	return x
}

func (m *neon) load(a address) vector        { return m.produce("FMOVQ %d(R%d), F%d", a.offset, m.base(a)) }
func (m *neon) loadQuads(a []address) vector { return m.load(a[0]) }
func (m *neon) broadcast(a address) vector   { return m.produce("VLD1R (R%d), [V%d.S4]", m.exact(a)) }
func (m *neon) store(a address, v vector)    { m.code.emit("FMOVQ F%d, %d(R%d)", v, a.offset, m.base(a)) }

func (m *neon) loadShorts(a address) vector {
	return m.encoded(encoding{"SXTL", 0x0f10a400}, m.produce("FMOVD %d(R%d), F%d", a.offset, m.base(a)))
}

func (m *neon) constantBits(bits uint32) vector {
	if bits == 0 {
		return m.produce("VMOVI $0, V%d.B16")
	}
	return m.produce("VDUP R%d, V%d.S4", m.integerFrom("$%#x", bits))
}

// eachLane emits body for the lanes of a part, since NEON has no masks.
func (m *neon) eachLane(p part, body func(lane int)) {
	m.parts++
	done := fmt.Sprint("partDone", m.parts)
	for lane := range m.lanes() {
		m.jumpIf(p.count, less, p.first+lane+1, done)
		body(lane)
	}
	m.label(done)
}

func (m *neon) loadPart(a address, p part, fill float32) vector {
	v := m.constantBits(math.Float32bits(fill))
	m.eachLane(p, func(lane int) { m.code.emit("VLD1 (R%d), V%d.S[%d]", m.exact(a.plus(lane)), v, lane) })
	return v
}

func (m *neon) storePart(a address, p part, v vector) {
	m.eachLane(p, func(lane int) { m.code.emit("VST1 V%d.S[%d], (R%d)", v, lane, m.exact(a.plus(lane))) })
}

func (m *neon) apply(op operation, dst, a, b vector) {
	encoded := map[operation]encoding{
		add: {"FADD", 0x4e20d400}, subtract: {"FSUB", 0x4ea0d400},
		multiply: {"FMUL", 0x6e20dc00}, divide: {"FDIV", 0x6e20fc00},
		maximum: {"FMAXNM", 0x4e20c400}, minimum: {"FMINNM", 0x4ea0c400},
	}
	if e, ok := encoded[op]; ok {
		m.code.encode(e, dst, a, b)
		return
	}
	named := map[operation][2]string{
		and: {"VAND", "B16"}, addBits: {"VADD", "S4"}, subtractBits: {"VSUB", "S4"},
		zipLow: {"VZIP1", "S4"}, zipHigh: {"VZIP2", "S4"},
		zipLowPairs: {"VZIP1", "D2"}, zipHighPairs: {"VZIP2", "D2"},
	}[op]
	name, shape := named[0], named[1]
	m.code.emit("%s V%d.%s, V%d.%s, V%d.%s", name, b, shape, a, shape, dst, shape)
}

func (m *neon) mulAdd(sum, a, b vector) vector {
	m.code.emit("VFMLA V%d.S4, V%d.S4, V%d.S4", b, a, sum)
	return sum
}

func (m *neon) mulSub(sum, a, b vector) vector {
	m.code.emit("VFMLS V%d.S4, V%d.S4, V%d.S4", b, a, sum)
	return sum
}

func (m *neon) encoded(e encoding, sources ...vector) vector {
	v := m.newVector()
	m.code.encode(e, append([]vector{v}, sources...)...)
	return v
}

func (m *neon) groupsAtOnce(group int) int { return map[int]int{octets: 1}[group] }

// groupMultiplier needs the dot-product extension, which the kernel package checks for.
func (m *neon) groupMultiplier(int) func(sum vector, a, b []vector) {
	return func(sum vector, a, b []vector) { m.code.encode(encoding{"SDOT", 0x4e809400}, sum, a[0], b[0]) }
}

func (m *neon) storeGroups(_ int, a address, v []vector) {
	const upperHalf, fromWords = 1 << 30, 1 << 22
	halve := func(size uint32, low, high vector) vector {
		both := m.encoded(encoding{"SQXTN", 0x0e214800 | size}, low)
		m.code.encode(encoding{"SQXTN2", 0x0e214800 | size | upperHalf}, both, high)
		return both
	}
	for i := range v {
		v[i] = m.encoded(encoding{"FCVTNS", 0x4e21a800}, v[i])
	}
	m.store(a, halve(0, halve(fromWords, v[0], v[1]), halve(fromWords, v[2], v[3])))
}

func (m *neon) keepAbove(v, key, limit vector) vector {
	mask := m.encoded(encoding{"FCMGT", 0x6ea0e400}, key, limit)
	m.apply(and, mask, mask, v)
	return mask
}

func (m *neon) sqrt(v vector) vector    { return m.encoded(encoding{"FSQRT", 0x6ea1f800}, v) }
func (m *neon) toFloat(v vector) vector { return m.encoded(encoding{"SCVTF", 0x4e21d800}, v) }

func (m *neon) toExponent(v vector) vector {
	return m.produce("VSHL $%d, V%d.S4, V%d.S4", mantissaBits, v)
}

func (m *neon) fromExponent(v vector) vector {
	return m.encoded(encoding{"SSHR #23", 0x4f000400 | (64-mantissaBits)<<16}, v)
}

func (m *neon) lanesFrom(v vector, n int) vector {
	return m.produce("VEXT $%d, V%d.B16, V%d.B16, V%d.B16", n*floatBytes, v, v)
}
