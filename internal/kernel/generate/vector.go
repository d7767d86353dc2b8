package main

import "math"

// Routines that treat each element alone: whole vectors, then one partial vector.

const mantissaBits = 23

// elements reads and writes the current vector of each slice, by its name.
type elements struct {
	get func(slice string) vector
	set func(slice string, v vector)
}

// each runs body over the named slices, for the length of the first.
func (w *writer) each(slices []string, body func(e elements)) {
	count, pointers := w.length(slices[0]), map[string]integer{}
	for _, name := range slices {
		pointers[name] = w.argument(name)
	}
	w.countDown(count, w.lanes(), func() {
		body(elements{
			get: func(slice string) vector { return w.load(at(pointers[slice])) },
			set: func(slice string, v vector) { w.store(at(pointers[slice]), v) },
		})
		for _, name := range slices {
			w.advance(w.lanes(), pointers[name])
		}
	})
	w.unless(count, equal, 0, func() {
		rest := part{count: count}
		body(elements{
			get: func(slice string) vector { return w.loadPart(at(pointers[slice]), rest, 0) },
			set: func(slice string, v vector) { w.storePart(at(pointers[slice]), rest, v) },
		})
	})
}

// transform sets dst to f of x.
func (w *writer) transform(f func(x vector) vector) {
	w.each([]string{"dst", "x"}, func(e elements) { e.set("dst", f(e.get("x"))) })
}

func combine(op operation) func(w *writer) {
	return func(w *writer) {
		w.each([]string{"dst", "x", "y"}, func(e elements) { e.set("dst", w.op(op, e.get("x"), e.get("y"))) })
	}
}

func axpy(w *writer) {
	a := w.scalar("a")
	w.each([]string{"dst", "x"}, func(e elements) { e.set("dst", w.mulAdd(e.get("dst"), a, e.get("x"))) })
}

func affine(w *writer) {
	scale := w.scalar("scale")
	w.transform(func(x vector) vector { return w.mulAdd(w.scalar("shift"), x, scale) })
}

func relu(w *writer) {
	zero := w.constant(0)
	w.transform(func(x vector) vector { return w.op(maximum, x, zero) })
}

func gated(w *writer) {
	zero := w.constant(0)
	w.each([]string{"dst", "x", "gate"}, func(e elements) { e.set("dst", w.keepAbove(e.get("x"), e.get("gate"), zero)) })
}

// polynomial takes its coefficients from the highest power down.
func (w *writer) polynomial(x vector, coefficients ...float32) vector {
	p := w.constant(coefficients[0])
	for _, c := range coefficients[1:] {
		p = w.mulAdd(w.constant(c), p, x)
	}
	return p
}

func exp(w *writer) { w.transform(w.exponential()) }

// exponential loads the constants of a function that splits x into n·ln 2 + r,
// sums the Taylor series of e^r, and adds n to that sum's exponent.
func (w *writer) exponential() func(x vector) vector {
	const (
		rounder = 3 << (mantissaBits - 1) // adding it leaves the nearest integer in the low bits
		ln2High = 0x1.62e4p-1             // short enough that n times it is exact
	)
	lowest, highest := w.constant(-87), w.constant(88)
	log2E, high, low := w.constant(math.Log2E), w.constant(ln2High), w.constant(math.Ln2-ln2High)
	return func(x vector) vector {
		r := w.op(minimum, w.op(maximum, x, lowest), highest)
		rounded := w.mulAdd(w.constant(rounder), r, log2E)
		n := w.sub(rounded, w.constant(rounder))
		w.mulSub(w.mulSub(r, n, high), n, low)
		series := w.polynomial(r, 1.0/5040, 1.0/720, 1.0/120, 1.0/24, 1.0/6, 1.0/2, 1, 1)
		return w.keepAbove(w.op(addBits, series, w.toExponent(rounded)), x, lowest)
	}
}

// gelu takes the normal distribution's function as the logistic of an odd
// polynomial, fitted by least squares up to where both are flat.
func gelu(w *writer) {
	exp, one, flat := w.exponential(), w.constant(1), w.constant(25)
	w.transform(func(x vector) vector {
		slope := w.polynomial(w.op(minimum, w.mul(x, x), flat), 7.17734661e-4, -7.41020684e-2, -1.59491564)
		return w.op(divide, x, w.add(one, exp(w.mul(x, slope))))
	})
}

// logarithm splits x into 2ⁿ·m with m between √½ and √2, and sums the series
// of ln m = 2 artanh((m-1)/(m+1)).
func logarithm(w *writer) {
	smallest, rootHalf := w.constant(0x1p-126), w.constant(math.Sqrt2/2)
	one, ln2 := w.constant(1), w.constant(math.Ln2)
	w.transform(func(x vector) vector {
		x = w.op(maximum, x, smallest)
		n := w.fromExponent(w.op(subtractBits, x, rootHalf))
		m := w.op(subtractBits, x, w.toExponent(n))
		s := w.op(divide, w.sub(m, one), w.add(m, one))
		series := w.polynomial(w.mul(s, s), 2.0/9, 2.0/7, 2.0/5, 2.0/3, 2)
		return w.mulAdd(w.mul(s, series), w.toFloat(n), ln2)
	})
}

func adam(w *writer) {
	complement := func(name string) vector { return w.sub(w.constant(1), w.scalar(name)) }
	rest1, rest2, kept := complement("beta1"), complement("beta2"), complement("decay")
	smallest, magnitude := w.constant(1e-30), w.constantBits(math.MaxInt32)
	w.each([]string{"w", "m", "v", "grad"}, func(e elements) {
		g := w.mul(e.get("grad"), w.scalar("gradScale"))
		m := w.mulAdd(w.mul(e.get("m"), w.scalar("beta1")), rest1, g)
		v := w.mulAdd(w.mul(e.get("v"), w.scalar("beta2")), rest2, w.mul(g, g))
		m = w.keepAbove(m, w.op(and, m, magnitude), smallest)
		v = w.keepAbove(v, v, smallest)
		step := w.op(divide, m, w.add(w.sqrt(v), w.scalar("epsilon")))
		e.set("w", w.mulSub(w.mul(e.get("w"), kept), w.scalar("rate"), step))
		e.set("m", m)
		e.set("v", v)
	})
}

// widen takes whole vectors only.
func widen(w *writer) {
	dst, raw, scale := w.argument("dst"), w.argument("raw"), w.constant(0x1p-15)
	w.countDown(w.length("dst"), w.lanes(), func() {
		w.store(at(dst), w.mul(w.toFloat(w.loadShorts(at(raw))), scale))
		w.advance(w.lanes(), dst)
		w.addConstant(raw, w.lanes()*shortBytes)
	})
}
