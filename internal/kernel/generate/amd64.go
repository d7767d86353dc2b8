package main

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

// x86 writes AVX2 or AVX-512 through avo.
type x86 struct {
	c        *build.Context
	wide     bool // AVX-512
	integers []reg.GPVirtual
	vectors  []reg.VecVirtual
	masks    map[part]reg.Register
	table    []uint32 // the lane numbers up to reductionLanes, then constants
}

func newX86(wide bool) *x86 {
	m := &x86{c: build.NewContext(), wide: wide, integers: []reg.GPVirtual{nil}}
	for lane := range uint32(reductionLanes) {
		m.table = append(m.table, lane)
	}
	return m
}

func (m *x86) lanes() int {
	if m.wide {
		return 16
	}
	return 8
}

func (m *x86) tileColumns() int {
	if m.wide {
		return 64
	}
	return 16
}

func (m *x86) begin(symbol string, r routine) {
	m.c.Function(symbol)
	m.c.Attributes(attr.NOSPLIT)
	m.c.SignatureExpr("func" + r.signature())
	m.masks = map[part]reg.Register{}
}

func (m *x86) end() {
	m.c.VZEROUPPER()
	m.c.RET()
}

func (m *x86) assembly() ([]byte, error) {
	m.c.StaticGlobal(m.tableName())
	m.c.DataAttributes(attr.RODATA | attr.NOPTR)
	for _, bits := range m.table {
		m.c.AppendDatum(operand.U32(bits))
	}
	file, err := m.c.Result()
	if err != nil {
		return nil, err
	}
	if err := pass.Compile.Execute(file); err != nil {
		return nil, err
	}
	text, err := printer.NewGoAsm(printer.Config{Name: generatorName}).Print(file)
	// avo hands out 32 registers whatever the instruction set.
	if !m.wide && regexp.MustCompile(`\b[XY](1[6-9]|[23]\d)\b`).Match(text) {
		return nil, errors.New("a routine needs more than the 16 registers of AVX2")
	}
	_, text, _ = bytes.Cut(text, []byte(flagsLine))
	return regexp.MustCompile(`TEXT ·(\w+)`).ReplaceAll(text, []byte("TEXT $1<>")), err
}

func (m *x86) tableName() string { return fmt.Sprint("table", m.lanes()) }

func (m *x86) newInteger() integer {
	m.integers = append(m.integers, m.c.GP64())
	return integer(len(m.integers) - 1)
}

func (m *x86) newVector() vector {
	if m.wide {
		m.vectors = append(m.vectors, m.c.ZMM())
	} else {
		m.vectors = append(m.vectors, m.c.YMM())
	}
	return vector(len(m.vectors) - 1)
}

// produce emits an instruction whose last operand is a new vector.
func (m *x86) produce(instruction func(...operand.Op), operands ...operand.Op) vector {
	v := m.newVector()
	instruction(append(operands, m.vectors[v])...)
	return v
}

func (m *x86) memory(a address) operand.Mem {
	mem := operand.Mem{Base: m.integers[a.base], Disp: a.offset}
	if a.index != 0 {
		mem.Index, mem.Scale = m.integers[a.index], uint8(a.scale)
	}
	return mem
}

func (m *x86) tableEntry(i int) operand.Mem {
	return operand.NewDataAddr(operand.NewStaticSymbol(m.tableName()), i*floatBytes)
}

func slot(c gotypes.Component) operand.Mem {
	basic, err := c.Resolve()
	if err != nil {
		panic(fmt.Sprint("no such argument: ", err))
	}
	return basic.Addr
}

func (m *x86) integerFrom(source operand.Op) integer {
	x := m.newInteger()
	m.c.MOVQ(source, m.integers[x])
	return x
}

func (m *x86) argument(name string) integer {
	if base, err := m.c.Param(name).Base().Resolve(); err == nil {
		return m.integerFrom(base.Addr)
	}
	return m.integerFrom(slot(m.c.Param(name)))
}

func (m *x86) length(name string) integer { return m.integerFrom(slot(m.c.Param(name).Len())) }
func (m *x86) scalar(name string) vector  { return m.produce(m.c.VBROADCASTSS, slot(m.c.Param(name))) }
func (m *x86) result(v vector)            { m.c.VMOVSS(m.vectors[v].AsX(), slot(m.c.ReturnIndex(0))) }

func (m *x86) copyInteger(x integer) integer { return m.integerFrom(m.integers[x]) }
func (m *x86) loadInteger(a address) integer { return m.integerFrom(m.memory(a)) }
func (m *x86) addInteger(dst, x integer)     { m.c.ADDQ(m.integers[x], m.integers[dst]) }
func (m *x86) addConstant(x integer, n int)  { m.c.ADDQ(operand.I32(n), m.integers[x]) }
func (m *x86) shiftLeft(x integer, bits int) { m.c.SHLQ(operand.U8(bits), m.integers[x]) }
func (m *x86) label(name string)             { m.c.Label(name) }
func (m *x86) jump(label string)             { m.c.JMP(operand.LabelRef(label)) }

func (m *x86) jumpIf(x integer, c condition, n int, label string) {
	m.c.CMPQ(m.integers[x], operand.I32(n))
	[...]func(operand.Op){less: m.c.JLT, equal: m.c.JEQ, greater: m.c.JGT}[c](operand.LabelRef(label))
}

func (m *x86) load(a address) vector      { return m.produce(m.c.VMOVUPS, m.memory(a)) }
func (m *x86) broadcast(a address) vector { return m.produce(m.c.VBROADCASTSS, m.memory(a)) }
func (m *x86) store(a address, v vector)  { m.c.VMOVUPS(m.vectors[v], m.memory(a)) }

func (m *x86) loadShorts(a address) vector { return m.produce(m.c.VPMOVSXWD, m.memory(a)) }

func (m *x86) constantBits(bits uint32) vector {
	if bits == 0 {
		return m.zero()
	}
	if !slices.Contains(m.table, bits) {
		m.table = append(m.table, bits)
	}
	return m.produce(m.c.VBROADCASTSS, m.tableEntry(slices.Index(m.table, bits)))
}

func (m *x86) zero() vector {
	v := m.newVector()
	m.c.VXORPS(m.vectors[v], m.vectors[v], m.vectors[v])
	return v
}

// mask is computed once for each part, so all its uses must be in one block.
func (m *x86) mask(p part) reg.Register {
	if m.masks[p] == nil {
		count := m.vectors[m.newVector()]
		m.c.VMOVQ(m.integers[p.count], count.AsX())
		m.c.VPBROADCASTD(count.AsX(), count)
		m.masks[p] = count
		if m.wide {
			m.masks[p] = m.c.K()
		}
		m.c.VPCMPGTD(m.tableEntry(p.first), count, m.masks[p])
	}
	return m.masks[p]
}

func (m *x86) loadPart(a address, p part, fill float32) vector {
	mask := m.mask(p)
	if m.wide {
		v := m.constantBits(math.Float32bits(fill))
		m.c.VMOVUPS(m.memory(a), mask, m.vectors[v])
		return v
	}
	v := m.newVector()
	m.c.VMASKMOVPS(m.memory(a), mask, m.vectors[v])
	if fill != 0 {
		m.c.VBLENDVPS(mask, m.vectors[v], m.vectors[m.constantBits(math.Float32bits(fill))], m.vectors[v])
	}
	return v
}

func (m *x86) storePart(a address, p part, v vector) {
	if m.wide {
		m.c.VMOVUPS(m.vectors[v], m.mask(p), m.memory(a))
	} else {
		m.c.VMASKMOVPS(m.vectors[v], m.mask(p), m.memory(a))
	}
}

func (m *x86) loadQuads(quads []address) vector {
	v := m.newVector()
	r := m.vectors[v]
	if !m.wide {
		m.c.VBROADCASTF128(m.memory(quads[0]), r)
		m.c.VINSERTF128(operand.U8(1), m.memory(quads[1]), r, r)
		return v
	}
	m.c.VBROADCASTF32X4(m.memory(quads[0]), r)
	for i := 1; i < len(quads); i++ {
		m.c.VINSERTF32X4(operand.U8(i), m.memory(quads[i]), r, r)
	}
	return v
}

func (m *x86) apply(op operation, dst, a, b vector) {
	c := m.c
	[...]func(...operand.Op){
		add: c.VADDPS, subtract: c.VSUBPS, multiply: c.VMULPS, divide: c.VDIVPS,
		maximum: c.VMAXPS, minimum: c.VMINPS, and: c.VANDPS,
		addBits: c.VPADDD, subtractBits: c.VPSUBD,
		zipLow: c.VUNPCKLPS, zipHigh: c.VUNPCKHPS, zipLowPairs: c.VUNPCKLPD, zipHighPairs: c.VUNPCKHPD,
	}[op](m.vectors[b], m.vectors[a], m.vectors[dst])
}

func (m *x86) mulAdd(sum, a, b vector) vector {
	m.c.VFMADD231PS(m.vectors[b], m.vectors[a], m.vectors[sum])
	return sum
}

func (m *x86) mulSub(sum, a, b vector) vector {
	m.c.VFNMADD231PS(m.vectors[b], m.vectors[a], m.vectors[sum])
	return sum
}

// groupsAtOnce is two for AVX2's bytes, whose products are then added in 16 bits and widened once.
func (m *x86) groupsAtOnce(group int) int {
	if group == octets && !m.wide {
		return 2
	}
	return 1
}

// groupMultiplier needs VNNI for AVX-512's bytes, which the kernel package checks for.
func (m *x86) groupMultiplier(group int) func(sum vector, a, b []vector) {
	product := func(instruction func(...operand.Op), a, b vector) vector {
		return m.produce(instruction, m.vectors[b], m.vectors[a])
	}
	switch {
	case group == shorts:
		return func(sum vector, a, b []vector) { m.apply(addBits, sum, sum, product(m.c.VPMADDWD, a[0], b[0])) }
	case m.wide:
		return func(sum vector, a, b []vector) { m.c.VPDPBUSD(m.vectors[b[0]], m.vectors[a[0]], m.vectors[sum]) }
	}
	ones := m.constantBits(0x00010001)
	return func(sum vector, a, b []vector) {
		both := product(m.c.VPADDW, product(m.c.VPMADDUBSW, a[0], b[0]), product(m.c.VPMADDUBSW, a[1], b[1]))
		m.apply(addBits, sum, sum, product(m.c.VPMADDWD, both, ones))
	}
}

func (m *x86) storeGroups(group int, a address, row []vector) {
	for i, v := range row {
		whole := m.produce(m.c.VCVTPS2DQ, m.vectors[v])
		switch {
		case group == octets && m.wide:
			m.c.VPMOVDB(m.vectors[whole], m.memory(a))
		case m.wide:
			m.c.VPMOVDW(m.vectors[whole], m.memory(a))
		case group == octets:
			const lowestBytes = 0x0c080400 // of the four lanes in each half
			packed := m.produce(m.c.VPSHUFB, m.vectors[m.constantBits(lowestBytes)], m.vectors[whole])
			m.apply(zipLow, packed, packed, m.lanesFrom(packed, 4))
			m.c.VMOVQ(m.vectors[packed].AsX(), m.memory(a.plus(i*m.lanes()/group)))
		default:
			packed := m.produce(m.c.VPACKSSDW, m.vectors[m.lanesFrom(whole, 4)], m.vectors[whole])
			m.c.VMOVUPS(m.vectors[packed].AsX(), m.memory(a.plus(i*m.lanes()/group)))
		}
	}
}

func (m *x86) keepAbove(v, key, limit vector) vector {
	const greaterOrdered = operand.U8(0x1e)
	if !m.wide {
		mask := m.produce(m.c.VCMPPS, greaterOrdered, m.vectors[limit], m.vectors[key])
		return m.produce(m.c.VANDPS, m.vectors[mask], m.vectors[v])
	}
	mask, kept := m.c.K(), m.newVector()
	m.c.VCMPPS(greaterOrdered, m.vectors[limit], m.vectors[key], mask)
	m.c.VMOVAPS_Z(m.vectors[v], mask, m.vectors[kept])
	return kept
}

func (m *x86) sqrt(v vector) vector    { return m.produce(m.c.VSQRTPS, m.vectors[v]) }
func (m *x86) toFloat(v vector) vector { return m.produce(m.c.VCVTDQ2PS, m.vectors[v]) }

func (m *x86) toExponent(v vector) vector {
	return m.produce(m.c.VPSLLD, operand.U8(mantissaBits), m.vectors[v])
}

func (m *x86) fromExponent(v vector) vector {
	return m.produce(m.c.VPSRAD, operand.U8(mantissaBits), m.vectors[v])
}

func (m *x86) lanesFrom(v vector, n int) vector {
	// Each selector picks, of four pieces, the second or the upper two.
	selector := map[int]operand.U8{1: 0x55, 2: 0xee, 4: 0x55, 8: 0xee}[n]
	r := m.vectors[v]
	switch {
	case n < 4:
		return m.produce(m.c.VPERMILPS, selector, r)
	case m.wide:
		return m.produce(m.c.VSHUFF32X4, selector, r, r)
	default:
		return m.produce(m.c.VPERMPD, operand.U8(0xee), r)
	}
}
