package kernel

import "math"

// A Layer's integer routines in plain Go. A group has its first number in its lowest bits.

func narrowToShortsGo(dst []int32, x []float32, scale, shift float32) {
	Shorts.narrowGo(dst, x, scale, shift)
}

func narrowToBytesGo(dst []int32, x []float32, scale, shift float32) {
	Bytes.narrowGo(dst, x, scale, shift)
}

func (p Precision) narrowGo(dst []int32, x []float32, scale, shift float32) {
	bits := 32 / int(p)
	for i, value := range x {
		level := int32(math.RoundToEven(float64(fused(value, scale, shift))))
		dst[i/int(p)] = int32(uint32(dst[i/int(p)])>>bits) | level<<(32-bits)
	}
}

func fused(a, b, c float32) float32 { return float32(math.FMA(float64(a), float64(b), float64(c))) }

func shortPanelGo(c, steps, totals, bias, ranges []float32, a, b []int32, rows, columns, runs, depth, cRow, aRow, aRun, rangeRow, add, relu int) {
	Shorts.panelGo(c, steps, totals, bias, ranges, a, b, rows, columns, runs, depth, cRow, aRow, aRun, rangeRow, add, relu)
}

func bytePanelGo(c, steps, totals, bias, ranges []float32, a, b []int32, rows, columns, runs, depth, cRow, aRow, aRun, rangeRow, add, relu int) {
	Bytes.panelGo(c, steps, totals, bias, ranges, a, b, rows, columns, runs, depth, cRow, aRow, aRun, rangeRow, add, relu)
}

// panelGo counts the depth and the strides of a in groups.
func (p Precision) panelGo(c, steps, totals, bias, ranges []float32, a, b []int32, rows, columns, runs, depth, cRow, aRow, aRun, rangeRow, add, relu int) {
	bits, mask := 32/int(p), int32(-1)
	if p == Bytes && lowestByte == 0 {
		mask = math.MaxUint8
	}
	for i := range rows {
		for j := range columns {
			var sum int32
			for k := range runs * depth {
				x, weights := a[i*aRow+k/depth*aRun+k%depth], b[k*columns+j]
				for up := 0; up < 32; up += bits {
					sum += (x << up >> (32 - bits) & mask) * (weights << up >> (32 - bits))
				}
			}
			result := fused(fused(ranges[i*rangeRow+1], totals[j], float32(sum)), ranges[i*rangeRow]*steps[j], bias[j])
			c[i*cRow+j] = keepIf(add != 0, c[i*cRow+j]) + keepIf(result > 0 || relu == 0, result)
		}
	}
}
