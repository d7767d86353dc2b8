package kernel

// Product describes a matrix product, of 2·M·N·K operations:
//
//	C[i*CRow+j] = start + Σₖ A[i*ARow+k*ACol] * B[k*BRow+j]
//
// The start is C itself if Add is set, plus Bias[j] if there is a Bias. Rows of
// A may overlap, which makes a convolution, and ARow = 1 reads A transposed. C
// must not overlap the other slices.
type Product struct {
	M, N, K    int // N is a multiple of 16
	A          []float32
	ARow, ACol int
	B          []float32
	BRow       int
	C          []float32
	CRow       int
	Bias       []float32
	Add        bool
	ReLU       bool // negative results become 0
}

// Gemm computes p. Every element is summed over k in order, so a row's result
// depends neither on M nor on the row's place.
func Gemm(p *Product) {
	if p.M|p.N|p.K < 0 || p.N%Lanes != 0 {
		panic("kernel: a product's sizes must not be negative, and N must be a multiple of 16")
	}
	if p.M == 0 || p.N == 0 {
		return
	}
	checkMatrix(p.A, p.M, p.ARow, p.K, p.ACol)
	checkMatrix(p.B, p.K, p.BRow, p.N, 1)
	checkMatrix(p.C, p.M, p.CRow, p.N, 1)
	if p.Bias != nil {
		checkLength(p.Bias, p.N)
	}
	for j := 0; j < p.N; {
		columns := panelColumns(p.N - j)
		var b, bias []float32
		if p.K > 0 {
			b = p.B[j:]
		}
		if p.Bias != nil {
			bias = p.Bias[j:]
		}
		panel(p.C[j:], p.A, b, bias, p.M, columns, p.K, p.CRow, p.ARow, p.ACol, p.BRow, flag(p.Add), flag(p.ReLU))
		j += columns
	}
}

// panelColumns returns how many of the remaining columns to take next.
func panelColumns(remaining int) int {
	switch {
	case active != AVX512:
		return 16
	case remaining == 80: // a last panel of 16 would be too narrow to keep the FMA units busy
		return 48
	default:
		return min(remaining, 64)
	}
}

func flag(set bool) int {
	if set {
		return 1
	}
	return 0
}

// panelGo works on eight columns at a time, whose sums stay in registers.
func panelGo(c, a, b, bias []float32, rows, columns, depth, cRow, aRow, aCol, bRow, add, relu int) {
	for i := range rows {
		sums := c[i*cRow:][:columns]
		if add == 0 {
			clear(sums)
		}
		if len(bias) > 0 {
			addGo(sums, sums, bias)
		}
		for j := 0; j < columns && depth > 0; j += 8 {
			accumulateEight((*[8]float32)(sums[j:]), a[i*aRow:], aCol, b[j:], bRow, depth)
		}
		if relu != 0 {
			reluGo(sums, sums)
		}
	}
}

func accumulateEight(c *[8]float32, a []float32, aStep int, b []float32, bStep, depth int) {
	c0, c1, c2, c3, c4, c5, c6, c7 := c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7]
	for k := range depth {
		x, y := a[k*aStep], b[k*bStep:k*bStep+8]
		c0 += x * y[0]
		c1 += x * y[1]
		c2 += x * y[2]
		c3 += x * y[3]
		c4 += x * y[4]
		c5 += x * y[5]
		c6 += x * y[6]
		c7 += x * y[7]
	}
	*c = [8]float32{c0, c1, c2, c3, c4, c5, c6, c7}
}
