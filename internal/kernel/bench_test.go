package kernel

import (
	"fmt"
	"maps"
	"slices"
	"testing"
)

// BenchmarkGemm runs layers of the network's sizes, and their weight gradients.
func BenchmarkGemm(b *testing.B) {
	products := map[string]Product{}
	for _, size := range [][3]int{
		{50, 384, 128}, {500, 280, 64}, {500, 512, 128}, {500, 384, 128}, {500, 128, 256},
		{2000, 192, 64}, {500, 64, 208}, {500, 64, 32}, {500, 80, 400},
	} {
		m, k, n := size[0], size[1], size[2]
		products[fmt.Sprintf("layer-%dx%dx%d", m, k, n)] = Product{M: m, K: k, N: n, ARow: k, ACol: 1, Bias: make([]float32, n), ReLU: true}
	}
	for _, size := range [][4]int{{192, 800, 64, 64}, {384, 200, 128, 128}, {512, 800, 128, 256}, {64, 800, 208, 64}, {128, 400, 256, 128}} {
		m, k, n := size[0], size[1], size[2]
		products[fmt.Sprintf("gradient-%dx%dx%d", m, k, n)] = Product{M: m, K: k, N: n, ARow: 1, ACol: size[3], Add: true}
	}
	for _, level := range Levels() {
		for _, name := range slices.Sorted(maps.Keys(products)) {
			b.Run(level.String()+"/"+name, func(b *testing.B) {
				defer Use(level)()
				p, r := products[name], newRandom()
				p.BRow, p.CRow = p.N, p.N
				p.A, p.B, p.C = noise(r, extent(p.M, p.ARow, p.K, p.ACol)), noise(r, p.K*p.N), noise(r, p.M*p.N)
				for b.Loop() {
					Gemm(&p)
				}
				b.ReportMetric(float64(2*p.M*p.N*p.K*b.N)/float64(b.Elapsed()), "GFLOP/s")
			})
		}
	}
}

func BenchmarkVector(b *testing.B) {
	routines := vectorRoutines()
	for _, level := range Levels() {
		for _, name := range slices.Sorted(maps.Keys(routines)) {
			for _, n := range []int{64, 123, 2048} {
				b.Run(fmt.Sprintf("%v/%s/%d", level, name, n), func(b *testing.B) {
					defer Use(level)()
					r, routine := newRandom(), routines[name]
					dst, x, y := noise(r, n), noise(r, n), noise(r, n)
					for b.Loop() {
						routine(dst, x, y)
					}
				})
			}
		}
	}
}
