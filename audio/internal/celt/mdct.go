// The inverse MDCT of n bins, short of its window, is
//
//	y[j] = -Σₖ (-1)ᵏ x[k] sin(π(j+½)(k+½)/n).
//
// With k = k₁ + rows·k₂ and j = j₁ + columns·j₂, where rows·columns = 2n, the angle
// parts into three: one of k₂ and j₁, one of k₁ and j₁, and one of k₁ and j₂. That
// makes two small matrix products with a rotation between them. They take more
// multiplications than an FFT, but run on the SIMD kernels and need no reordering.

package celt

import (
	"math"
	"sync"

	"github.com/taualign/taualign/internal/kernel"
)

// A plane holds a value for each k₁ and j₁.
type plane [2 * maxFrameSamples]float32

type mdctPlan struct {
	rows, columns      int
	innerCos, innerSin []float32 // by k₂ and j₁
	cos, sin           []float32 // by k₁ and j₁
	outer              []float32 // by j₂: the weights of the real parts' rows, then of the imaginary parts'
}

// mdctPlans are by scale.
var mdctPlans = [scales]func() *mdctPlan{planMDCT(15, 16), planMDCT(30, 16), planMDCT(30, 32), planMDCT(30, 64)}

func planMDCT(rows, columns int) func() *mdctPlan {
	return sync.OnceValue(func() *mdctPlan {
		p := &mdctPlan{rows: rows, columns: columns}
		root := func(j, k float64, sign int) (sin, cos float32) {
			s, c := math.Sincos(2*math.Pi*j*k/float64(rows*columns) + math.Pi*float64(sign%2))
			return float32(s), float32(c)
		}
		for j := range columns * columns / 2 {
			k := rows * (j / columns)
			sin, cos := root(float64(j%columns)+0.5, float64(k), k)
			p.innerSin, p.innerCos = append(p.innerSin, sin), append(p.innerCos, cos)
		}
		for j := range rows * columns {
			k := j / columns
			sin, cos := root(float64(j%columns)+0.5, float64(k)+0.5, k+1)
			p.sin, p.cos = append(p.sin, sin), append(p.cos, cos)
		}
		for j := range (rows + 1) / 2 {
			weights := make([]float32, 2*rows)
			for k := range rows {
				weights[k], weights[rows+k] = root(float64(columns*j), float64(k)+0.5, 0)
			}
			p.outer = append(p.outer, weights...)
		}
		return p
	})
}

type mdctWorkspace struct {
	re, im, product plane
	rotated         [2 * len(plane{})]float32
}

// invert reads every step-th of x, of which those from count on are 0. It may write 8 floats past the result.
func (p *mdctPlan) invert(dst, x []float32, step, count int, w *mdctWorkspace) {
	inner := kernel.Product{
		M: p.rows, N: p.columns, K: (count + p.rows - 1) / p.rows,
		A: x, ARow: step, ACol: step * p.rows,
		B: p.innerCos, BRow: p.columns,
		C: w.re[:], CRow: p.columns,
	}
	kernel.Gemm(&inner)
	inner.B, inner.C = p.innerSin, w.im[:]
	kernel.Gemm(&inner)

	size := p.rows * p.columns
	re, im, product := w.rotated[:size], w.rotated[size:2*size], w.product[:size]
	kernel.Mul(re, w.re[:], p.cos)
	kernel.Mul(product, w.im[:], p.sin)
	kernel.Axpy(re, -1, product)
	kernel.Mul(im, w.re[:], p.sin)
	kernel.Mul(product, w.im[:], p.cos)
	kernel.Add(im, im, product)

	kernel.Gemm(&kernel.Product{
		M: (p.rows + 1) / 2, N: p.columns, K: 2 * p.rows,
		A: p.outer, ARow: 2 * p.rows, ACol: 1,
		B: w.rotated[:], BRow: p.columns,
		C: dst, CRow: p.columns,
	})
}
