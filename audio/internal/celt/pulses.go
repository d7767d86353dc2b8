// The pyramid codebooks: every way to share k signed pulses among n bins has an
// index, and a vector is read by walking the counts of those ways.

package celt

import (
	"math"
	"sync"
)

const (
	maxBandBins = 176
	maxPulses   = 128
	maxLevel    = 40
	// margin is the zeros before each row of counts, which let four be compared at once.
	margin  = 3
	maxCost = 32 * wholeBit
)

// pulsesAt is the number of pulses at a level: exact up to 16, then eight to an octave.
func pulsesAt(level int) int {
	if level < 8 {
		return level
	}
	return (8 + level%8) << (level/8 - 1)
}

// A ladder has the codebooks of one length whose indices fit in 32 bits.
type ladder struct {
	costs   []int              // of each level, in eighths of a bit
	nearest [maxCost + 1]uint8 // the level for each budget
}

type codebooks struct {
	// below[n][margin+k+1] counts the vectors of n bins and k pulses whose first is
	// not negative (U(n, k+1) in RFC 6716). It stops at the largest uint32.
	below   [maxBandBins + 1][margin + maxPulses + 2]uint32
	ladders [maxBandBins + 1]*ladder
}

var sharedCodebooks = sync.OnceValue(func() *codebooks {
	b := new(codebooks)
	b.below[0][margin] = 1
	for n := 1; n <= maxBandBins; n++ {
		row, shorter := &b.below[n], &b.below[n-1]
		for k := margin + 1; k < len(row); k++ {
			row[k] = uint32(min(uint64(row[k-1])+uint64(shorter[k])+uint64(shorter[k-1]), math.MaxUint32))
		}
	}
	for band := range maxBands {
		for scale := range scales + 1 { // the shortest frame's bands can be halved once
			if n := bandWidth(band) << scale / 2; n > 0 && b.ladders[n] == nil {
				b.ladders[n] = b.newLadder(n)
			}
		}
	}
	return b
})

func (b *codebooks) size(n, pulses int) uint64 {
	return uint64(b.below[n][margin+pulses]) + uint64(b.below[n][margin+pulses+1])
}

func (b *codebooks) newLadder(n int) *ladder {
	l := &ladder{costs: []int{0}}
	for level := 1; level <= maxLevel && b.size(n, pulsesAt(level)) <= math.MaxUint32; level++ {
		l.costs = append(l.costs, eighthsFor(b.size(n, pulsesAt(level))))
	}
	if n == 11 { // the format's own logarithm rounds this one up further
		l.costs[9]++
	}
	upper := 1
	for budget := range l.nearest {
		for upper < len(l.costs)-1 && l.costs[upper] < budget {
			upper++
		}
		l.nearest[budget] = uint8(upper - oneIf(budget-l.costs[upper-1] <= l.costs[upper]-budget))
	}
	return l
}

// eighthsFor is 8·log₂ size, rounded up.
func eighthsFor(size uint64) int {
	power := float64(size)
	for range 3 {
		power *= power
	}
	fraction, exponent := math.Frexp(power)
	return exponent - oneIf(fraction == 0.5)
}

// expand sets x to the vector that has an index.
func (b *codebooks) expand(x []float32, pulses int, index uint32) {
	place := int64(index)
	for i := range x {
		row := &b.below[len(x)-i]
		counts := (*[margin + 2]uint32)(row[pulses:])
		// A difference shifted down is -1 or 0, and costs less than a branch that cannot be foreseen.
		positive := (place - int64(counts[4])) >> 63
		place -= int64(counts[4]) &^ positive
		rest := pulses + int((place-int64(counts[3]))>>63+(place-int64(counts[2]))>>63+
			(place-int64(counts[1]))>>63+(place-int64(counts[0]))>>63)
		for int64(row[margin+rest]) > place {
			rest--
		}
		place -= int64(row[margin+rest])
		x[i] = float32((rest - pulses) * int(positive|1))
		pulses = rest
	}
}

// soundingBlocks has a bit for each of so many equal parts of x that has a pulse.
func soundingBlocks(x []float32, blocks int) (mask uint) {
	if blocks == 1 {
		return 1
	}
	size := len(x) / blocks
	for block := range blocks {
		var bits uint32
		for _, value := range x[block*size:][:size] {
			bits |= math.Float32bits(value)
		}
		mask |= uint(oneIf(bits != 0)) << block
	}
	return mask
}

// unspread undoes the rotations that keep a vector of few pulses from sounding tonal.
func unspread(x []float32, blocks, pulses, spread int) {
	if 2*pulses >= len(x) || spread == noSpread {
		return
	}
	gain := float64(len(x)) / float64(len(x)+(20-5*spread)*pulses)
	sin, cos := math.Sincos(math.Pi / 4 * gain * gain)
	reach := 0 // about the square root of a block's size
	if len(x) >= 8*blocks {
		for reach = 1; (reach*reach+reach)*blocks+blocks/4 < len(x); {
			reach++
		}
	}
	size := len(x) / blocks
	for block := range blocks {
		part := x[block*size:][:size]
		if reach > 0 {
			rotatePairs(part, reach, float32(sin), float32(cos))
		}
		rotatePairs(part, 1, float32(cos), float32(sin))
	}
}

// rotatePairs turns each pair of bins that lie a distance apart, going up and then down.
func rotatePairs(x []float32, distance int, cos, sin float32) {
	high := x[distance:]
	low := x[:len(high)]
	for i, b := range high {
		a := low[i]
		low[i], high[i] = cos*a-sin*b, cos*b+sin*a
	}
	for i := len(high) - distance - 1; i >= 0; i-- {
		a, b := low[i], high[i]
		low[i], high[i] = cos*a-sin*b, cos*b+sin*a
	}
}
