package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// fusedProduct is the definition of Gemm, one rounding for each k.
func fusedProduct(p Product) []float32 {
	c := slices.Clone(p.C)
	for i := range p.M {
		for j := range p.N {
			var total float32
			if p.Add {
				total = c[i*p.CRow+j]
			}
			if p.Bias != nil {
				total += p.Bias[j]
			}
			for k := range p.K {
				total = float32(math.FMA(float64(p.A[i*p.ARow+k*p.ACol]), float64(p.B[k*p.BRow+j]), float64(total)))
			}
			if p.ReLU {
				total = max(total, 0)
			}
			c[i*p.CRow+j] = total
		}
	}
	return c
}

func extent(rows, rowStep, columns, columnStep int) int {
	if rows == 0 || columns == 0 {
		return 0
	}
	return (rows-1)*rowStep + (columns-1)*columnStep + 1
}

// randomProduct has slices of the least length, and a margin after C that must survive.
func randomProduct(r *rand.Rand, m, n, k int) Product {
	p := Product{M: m, N: n, K: k, BRow: n + r.IntN(3), CRow: n + r.IntN(3), Add: r.IntN(2) == 0, ReLU: r.IntN(2) == 0}
	layouts := [][2]int{{k, 1}, {k / 3, 1}, {1, m + 2}} // plain, overlapping, transposed
	layout := layouts[r.IntN(len(layouts))]
	p.ARow, p.ACol = layout[0], layout[1]
	p.A = noise(r, extent(m, p.ARow, k, p.ACol))
	p.B = noise(r, extent(k, p.BRow, n, 1))
	p.C = noise(r, (m+1)*p.CRow)
	if r.IntN(2) == 0 {
		p.Bias = noise(r, n)
	}
	return p
}

func checkProduct(t *testing.T, p Product) {
	t.Helper()
	run := func() []float32 {
		q := p
		q.C = slices.Clone(p.C)
		Gemm(&q)
		return q.C
	}
	want := fusedProduct(p)
	compareLevels(t, want, 1e-4, run)
	if active != Portable {
		sameBits(t, fmt.Sprintf("%d×%d×%d", p.M, p.N, p.K), run(), want)
	}
}

// Matching the definition bit for bit also shows that a row's place is immaterial.
func TestGemmMatchesItsDefinitionOnEveryTile(t *testing.T) {
	r := newRandom()
	for m := range 15 {
		for n := 0; n <= 144; n += 16 {
			for _, k := range []int{0, 1, 2, 7, 12, 19} {
				checkProduct(t, randomProduct(r, m, n, k))
			}
		}
	}
}

func TestGemmOnLargeProducts(t *testing.T) {
	r := newRandom()
	for _, size := range [][3]int{{25, 80, 300}, {13, 32, 801}, {301, 32, 20}, {200, 16, 270}} {
		for range 6 {
			checkProduct(t, randomProduct(r, size[0], size[1], size[2]))
		}
	}
}

func TestGemmIgnoresWhatIsInCWithoutAdd(t *testing.T) {
	eachLevel(t, func(t *testing.T) {
		p := randomProduct(newRandom(), 7, 32, 5)
		p.Add, p.ReLU, p.CRow = false, false, p.N
		p.C = slices.Repeat([]float32{float32(math.NaN())}, p.M*p.N)
		Gemm(&p)
		if total := Sum(p.C); math.IsNaN(float64(total)) {
			t.Error("a NaN in C reached the result")
		}
	})
}

func TestGemmRefusesBadProducts(t *testing.T) {
	for name, spoil := range map[string]func(p *Product){
		"short A":         func(p *Product) { p.A = p.A[:len(p.A)-1] },
		"short B":         func(p *Product) { p.B = p.B[:len(p.B)-1] },
		"short C":         func(p *Product) { p.C = p.C[:extent(p.M, p.CRow, p.N, 1)-1] },
		"short bias":      func(p *Product) { p.Bias = make([]float32, p.N-1) },
		"odd N":           func(p *Product) { p.N-- },
		"negative K":      func(p *Product) { p.K = -1 },
		"negative stride": func(p *Product) { p.BRow = -1 },
		"wrapping stride": func(p *Product) { p.ARow = math.MaxInt/2 + 1 },
	} {
		p := randomProduct(newRandom(), 5, 32, 9)
		spoil(&p)
		mustPanic(t, name, func() { Gemm(&p) })
	}
}

func mustPanic(t *testing.T, name string, call func()) {
	t.Helper()
	defer func() {
		if _, ours := recover().(string); !ours {
			t.Errorf("%s: not refused", name)
		}
	}()
	call()
}
