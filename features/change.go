package features

import (
	"math"
	"slices"

	"github.com/taualign/taualign/internal/kernel"
)

// Change appends to dst the spectral change at each boundary s from from up to
// to: the Euclidean distance between rows s-span and s+span-1, which lie equally
// far on its two sides. Each row has width values, and the first and last rows
// repeat beyond the ends. With no rows the change is 0.
func Change(dst, rows []float32, width, from, to, span int) []float32 {
	dst = slices.Grow(dst, max(to-from, 0))
	last := len(rows)/width - 1
	for s := from; s < to; s++ {
		var squared float32
		if last >= 0 {
			before, after := min(max(s-span, 0), last), min(max(s+span-1, 0), last)
			squared = kernel.SquaredDistance(rows[before*width:][:width], rows[after*width:])
		}
		dst = append(dst, float32(math.Sqrt(float64(squared))))
	}
	return dst
}
