// From a granule's lines to its samples. The inverse MDCT of each subband and
// the cosine modulation of the polyphase filter are both plain matrix products:
// on SIMD kernels those beat the fast transforms, and their cost falls with the
// number of subbands that are wanted.

package mp3

import (
	"math"
	"sync"

	"github.com/taualign/taualign/internal/kernel"
)

const (
	subbands     = 32
	subbandLines = 18 // which become as many time slots
	granuleLines = subbands * subbandLines
	// blockRow holds the 36 outputs of an inverse MDCT, in whole SIMD rows.
	blockRow = 48
	// slotRow is the length of what the polyphase filter keeps of each time slot.
	slotRow    = 2 * subbands
	filterTaps = 16
	// mixedSubbands have normal blocks in a mixed granule.
	mixedSubbands = 2
)

// A spectrum is a granule's lines, subband by subband.
type spectrum [granuleLines]float32

type transforms struct {
	aliasCos, aliasSin [len(aliasCoefficients)]float32
	imdct              [4][subbandLines * blockRow]float32 // for each blockType, with its window
	inversion          [subbands * blockRow]float32        // -1 in odd slots of odd subbands, else 1
	modulation         [subbands * slotRow]float32
	window             [filterTaps * subbands]float32
	tapStarts          [filterTaps]int
}

var sharedTransforms = sync.OnceValue(func() *transforms {
	t := new(transforms)
	for i, c := range aliasCoefficients {
		t.aliasCos[i] = float32(1 / math.Hypot(1, c))
		t.aliasSin[i] = float32(c / math.Hypot(1, c))
	}
	t.designIMDCT()
	t.designPolyphase()
	return t
})

func imdctBasis(line, slot, slots int) float64 {
	return math.Cos(math.Pi / float64(2*slots) * float64((2*slot+1+slots/2)*(2*line+1)))
}

func sineWindow(slot, slots int) float64 {
	return math.Sin(math.Pi / float64(slots) * (float64(slot) + 0.5))
}

const longSlots, shortSlots = 36, 12

// startWindow rises as a long window does, and falls as a short one.
func startWindow(slot int) float64 {
	switch {
	case slot < 18:
		return sineWindow(slot, longSlots)
	case slot < 24:
		return 1
	case slot < 30:
		return sineWindow(slot-18, shortSlots)
	}
	return 0
}

func (t *transforms) designIMDCT() {
	for line := range subbandLines {
		row := line * blockRow
		for slot := range longSlots {
			basis := imdctBasis(line, slot, longSlots)
			t.imdct[normalBlock][row+slot] = float32(basis * sineWindow(slot, longSlots))
			t.imdct[startBlock][row+slot] = float32(basis * startWindow(slot))
			t.imdct[stopBlock][row+slot] = float32(basis * startWindow(longSlots-1-slot))
		}
		first := shortSlots / 2 * (1 + line%shortWindows)
		for slot := range shortSlots {
			t.imdct[shortBlock][row+first+slot] = float32(imdctBasis(line/shortWindows, slot, shortSlots) * sineWindow(slot, shortSlots))
		}
	}
}

func (t *transforms) designPolyphase() {
	for subband := range subbands {
		for slot := range subbandLines {
			t.inversion[subband*blockRow+slot] = float32(1 - 2*(subband&slot&1))
		}
		for i := range slotRow {
			t.modulation[subband*slotRow+i] = float32(math.Cos(math.Pi / slotRow * float64((subbands/2+i)*(2*subband+1))))
		}
	}
	for i := range t.window {
		t.window[i] = float32(synthesisWindow[min(i, len(t.window)-i)]) / (1 << 16)
		if i >= len(synthesisWindow) && i%slotRow != 0 {
			t.window[i] = -t.window[i]
		}
	}
	for age := range t.tapStarts {
		t.tapStarts[age] = (filterTaps-1-age)*slotRow + age%2*subbands
	}
}

// interleaveWindows puts the first count lines in order of frequency, each beside its twins in the other short windows.
func interleaveWindows(lines *spectrum, count int, bands []band) {
	coded := *lines
	for _, b := range bands {
		first := b.start - b.window*(b.end-b.start)
		if !b.short || first >= count {
			continue
		}
		for i, line := range coded[b.start:b.end] {
			lines[first+shortWindows*i+b.window] = line
		}
	}
}

// reduceAliasing turns the lines on either side of each edge between the lowest subbands.
func (t *transforms) reduceAliasing(lines *spectrum, lowest int) {
	const reach = len(aliasCoefficients)
	for subband := 1; subband < lowest; subband++ {
		near := (*[2 * reach]float32)(lines[subband*subbandLines-reach:])
		for i := range reach {
			below, above := near[reach-1-i], near[reach+i]
			near[reach-1-i] = below*t.aliasCos[i] - above*t.aliasSin[i]
			near[reach+i] = above*t.aliasCos[i] + below*t.aliasSin[i]
		}
	}
}

// A filterBank is what one channel remembers of earlier granules.
type filterBank struct {
	// blocks are the inverse MDCTs of this granule and the last, by turns.
	blocks [2][subbands*blockRow + subbandLines]float32
	turn   int
	slots  [(filterTaps - 1 + subbandLines) * slotRow]float32
}

// synthesize makes 576 samples from the lowest subbands of lines, which it destroys.
func (f *filterBank) synthesize(dst []float32, lines *spectrum, lowest int, g *granule, t *transforms) {
	f.turn = 1 - f.turn
	blocks, previous := f.blocks[f.turn][:], f.blocks[1-f.turn][:]
	normal := 0
	if g.mixed {
		normal = min(mixedSubbands, lowest)
	}
	if g.block == shortBlock {
		interleaveWindows(lines, lowest*subbandLines, g.bands)
		t.reduceAliasing(lines, normal)
	} else {
		t.reduceAliasing(lines, lowest)
	}
	t.invert(blocks, lines, 0, normal, normalBlock)
	t.invert(blocks, lines, normal, lowest, g.block)

	// The last granule's second halves are used up, so the sums take their place.
	overlapped := previous[subbandLines:][:lowest*blockRow]
	kernel.Add(overlapped, overlapped, blocks)
	kernel.Mul(overlapped, overlapped, t.inversion[:])

	copy(f.slots[:], f.slots[subbandLines*slotRow:])
	kernel.Gemm(&kernel.Product{
		M: subbandLines, N: slotRow, K: lowest,
		A: overlapped, ARow: 1, ACol: blockRow,
		B: t.modulation[:], BRow: slotRow,
		C: f.slots[(filterTaps-1)*slotRow:], CRow: slotRow,
	})
	kernel.Polyphase(dst[:granuleLines], f.slots[:], slotRow, t.window[:], t.tapStarts[:])
}

// invert takes the inverse MDCT of a range of subbands.
func (t *transforms) invert(blocks []float32, lines *spectrum, from, to int, block blockType) {
	kernel.Gemm(&kernel.Product{
		M: to - from, N: blockRow, K: subbandLines,
		A: lines[from*subbandLines:], ARow: subbandLines, ACol: 1,
		B: t.imdct[block][:], BRow: blockRow,
		C: blocks[from*blockRow:], CRow: blockRow,
	})
}
