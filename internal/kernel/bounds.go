package kernel

import "math/bits"

// The assembly checks nothing, so each exported routine checks its slices first.

const tooShort = "kernel: a slice is too short"

func checkLength(x []float32, n int) {
	if len(x) < n {
		panic(tooShort)
	}
}

// checkMatrix panics unless x holds every element of a strided matrix.
func checkMatrix(x []float32, rows, rowStep, columns, columnStep int) {
	if rows|rowStep|columns|columnStep < 0 {
		panic("kernel: a size or a stride is negative")
	}
	if rows == 0 || columns == 0 {
		return
	}
	downOverflow, down := bits.Mul(uint(rows-1), uint(rowStep))
	acrossOverflow, across := bits.Mul(uint(columns-1), uint(columnStep))
	last, carry := bits.Add(down, across, 0)
	if downOverflow|acrossOverflow|carry != 0 || last >= uint(len(x)) {
		panic(tooShort)
	}
}

// checkStarts panics unless each start is from 0 to last.
func checkStarts(starts []int, last int) {
	outside := 0
	for _, start := range starts {
		outside |= start | (last - start)
	}
	if outside < 0 {
		panic(tooShort)
	}
}
