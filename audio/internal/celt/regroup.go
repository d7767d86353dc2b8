// A band may be coded at another time resolution than its frame's: Haar steps
// merge its short blocks or divide them. Its blocks, which the spectrum holds
// interleaved, are then laid end to end, so that halving the band halves time.

package celt

import (
	"math"
	"math/bits"
)

type regrouping struct {
	frameBlocks       int
	merges, divisions int
}

func newRegrouping(bins, blocks, change int) regrouping {
	r := regrouping{frameBlocks: blocks, merges: max(change, 0)}
	for r.divisions < -change && bins&(2*r.blocks()-1) == 0 {
		r.divisions++
	}
	return r
}

// blocks is how many the band is coded in.
func (r regrouping) blocks() int { return r.frameBlocks >> r.merges << r.divisions }

func (r regrouping) changes() bool { return r.merges > 0 || r.blocks() > 1 }

func (r regrouping) apply(x, scratch []float32) {
	for step := range r.merges {
		haar(x, 1<<step)
	}
	for step := range r.divisions {
		haar(x, r.frameBlocks<<step)
	}
	if r.blocks() == 1 {
		return
	}
	copy(scratch, x)
	rows := r.blocks() << r.merges
	for row := range rows {
		run := r.runOf(x, row, rows)
		for i := range run {
			run[i] = scratch[i*rows+row]
		}
	}
}

func (r regrouping) undo(x, scratch []float32) {
	if r.blocks() > 1 {
		runs := append(scratch[:0], x...)
		rows := r.blocks() << r.merges
		for row := range rows {
			for i, value := range r.runOf(runs, row, rows) {
				x[i*rows+row] = value
			}
		}
	}
	for step := r.divisions - 1; step >= 0; step-- {
		haar(x, r.frameBlocks<<step)
	}
	for step := range r.merges {
		haar(x, 1<<step)
	}
}

// runOf is where one of the interleaved rows lies when they are end to end.
func (r regrouping) runOf(x []float32, row, rows int) []float32 {
	if r.frameBlocks == 1 {
		row = sequencyOrder[rows-2+row]
	}
	size := len(x) >> bits.TrailingZeros(uint(rows))
	return x[row*size:][:size]
}

// applyToMask turns a mask of the frame's blocks into one of the band's.
func (r regrouping) applyToMask(mask uint) uint {
	for range r.merges {
		var merged uint
		for pair := range 4 {
			merged |= uint(oneIf(mask>>(2*pair)&3 != 0)) << pair
		}
		mask = merged
	}
	for step := range r.divisions {
		mask |= mask << (r.frameBlocks << step)
	}
	return mask
}

func (r regrouping) undoMask(mask uint) uint {
	for step := r.divisions - 1; step >= 0; step-- {
		mask |= mask >> (r.frameBlocks << step)
	}
	for range r.merges {
		var divided uint
		for pair := range 4 {
			divided |= mask >> pair & 1 * 3 << (2 * pair)
		}
		mask = divided
	}
	return mask & (1<<r.frameBlocks - 1)
}

// haar replaces each pair of values a distance apart with their sum and difference.
func haar(x []float32, distance int) {
	const gain = math.Sqrt2 / 2
	for start := 0; start+2*distance <= len(x); start += 2 * distance {
		for i := start; i < start+distance; i++ {
			a, b := gain*x[i], gain*x[i+distance]
			x[i], x[i+distance] = a+b, a-b
		}
	}
}
