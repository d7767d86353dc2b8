package kernel

// The first slice of each routine sets the length, which may be any. The others
// must be at least as long, and dst may be the same slice as any of them.

// Add sets dst to x + y.
func Add(dst, x, y []float32) {
	if min(len(x), len(y)) < len(dst) {
		panic(tooShort)
	}
	add(dst, x, y)
}

// Mul sets dst to x * y.
func Mul(dst, x, y []float32) {
	if min(len(x), len(y)) < len(dst) {
		panic(tooShort)
	}
	mul(dst, x, y)
}

// Div sets dst to x / y.
func Div(dst, x, y []float32) {
	if min(len(x), len(y)) < len(dst) {
		panic(tooShort)
	}
	div(dst, x, y)
}

// Widen sets dst to the little-endian 16-bit samples in raw, with full scale at 1.
func Widen(dst []float32, raw []byte) {
	if len(raw)/2 < len(dst) {
		panic(tooShort)
	}
	whole := len(dst) / Lanes * Lanes
	widen(dst[:whole], raw)
	widenGo(dst[whole:], raw[2*whole:])
}

// Axpy adds a * x to dst.
func Axpy(dst []float32, a float32, x []float32) {
	checkLength(x, len(dst))
	axpy(dst, x, a)
}

// Affine sets dst to x*scale + shift.
func Affine(dst, x []float32, scale, shift float32) {
	checkLength(x, len(dst))
	affine(dst, x, scale, shift)
}

// Dot returns the sum of x * y.
func Dot(x, y []float32) float32 {
	checkLength(y, len(x))
	return dot(x, y)
}

// SquaredDistance returns the sum of (x - y)².
func SquaredDistance(x, y []float32) float32 {
	checkLength(y, len(x))
	return squaredDistance(x, y)
}

// Sum returns the sum of x.
func Sum(x []float32) float32 { return sum(x) }

// Max returns the largest of x, passing over NaNs, or -Inf if there is none.
func Max(x []float32) float32 { return largest(x) }

// Min returns the smallest of x, passing over NaNs, or +Inf if there is none.
func Min(x []float32) float32 { return smallest(x) }

// ReLU sets dst to x where x > 0, and to 0 elsewhere.
func ReLU(dst, x []float32) {
	checkLength(x, len(dst))
	relu(dst, x)
}

// Gate sets dst to x where gate > 0, and to 0 elsewhere.
func Gate(dst, x, gate []float32) {
	if min(len(x), len(gate)) < len(dst) {
		panic(tooShort)
	}
	gated(dst, x, gate)
}

// Exp sets dst to e to the power x. It gives 0 from -87 down, so never a
// denormal, and takes anything above 88 as 88, so never an infinity.
func Exp(dst, x []float32) {
	checkLength(x, len(dst))
	exp(dst, x)
}

// GELU sets dst to x times the normal distribution's function of x, within 0.00004.
func GELU(dst, x []float32) {
	checkLength(x, len(dst))
	gelu(dst, x)
}

// Log sets dst to the natural logarithm of x, which must be finite. Anything
// below the smallest normal number, 1.2e-38, is taken as that number.
func Log(dst, x []float32) {
	checkLength(x, len(dst))
	log(dst, x)
}

// AdamStep holds the settings of one update. Any bias correction is the
// caller's, folded into Rate.
type AdamStep struct {
	Rate, Beta1, Beta2, Epsilon, Decay, GradScale float32
}

// Adam updates the moments m and v from the gradient g times s.GradScale, and
// then sets w to w*(1-Decay) - Rate*m/(√v+Epsilon). It leaves g as it is.
// Moments that have decayed below 1e-30 become 0, since denormals are slow.
func Adam(w, m, v, g []float32, s AdamStep) {
	if min(len(m), len(v), len(g)) < len(w) {
		panic(tooShort)
	}
	adam(w, m, v, g, s.Rate, s.Beta1, s.Beta2, s.Epsilon, s.Decay, s.GradScale)
}
