// Scale factors, and the gain that they give each band.

package mp3

import (
	"math"

	"github.com/taualign/taualign/internal/kernel"
)

const maxBands = 13 * shortWindows

// scaleFactors are one channel's, in the order of its granule's bands.
type scaleFactors struct {
	values [maxBands]uint8
	widths [maxBands]uint8 // in bits
}

// A partition says how many bands each of four groups has, for each layout.
type partition [3][4]int

var (
	mpeg1Partition = partition{{6, 5, 5, 5}, {9, 9, 6, 12}, {8, 9, 6, 12}}
	mpeg1Widths    = [16][2]int{
		{0, 0}, {0, 1}, {0, 2}, {0, 3}, {3, 0}, {1, 1}, {1, 2}, {1, 3}, {2, 1}, {2, 2}, {2, 3}, {3, 1}, {3, 2}, {3, 3}, {4, 2}, {4, 3},
	}
)

// A keyRange is one of MPEG-2's ways to code scale factors. From its first key
// on, the digits of a key, in mixed radices, are the groups' widths.
type keyRange struct {
	first         int
	radices       [4]int
	partition     partition
	preemphasized bool
}

var (
	mpeg2Ranges = [...]keyRange{
		{0, [4]int{5, 5, 4, 4}, partition{{6, 5, 5, 5}, {9, 9, 9, 9}, {6, 9, 9, 9}}, false},
		{400, [4]int{5, 5, 4, 1}, partition{{6, 5, 7, 3}, {9, 9, 12, 6}, {6, 9, 12, 6}}, false},
		{500, [4]int{4, 3, 1, 1}, partition{{11, 10}, {18, 18}, {15, 18}}, true},
	}
	mpeg2IntensityRanges = [...]keyRange{
		{0, [4]int{5, 6, 6, 1}, partition{{7, 7, 7}, {12, 12, 12}, {6, 15, 12}}, false},
		{180, [4]int{4, 4, 4, 1}, partition{{6, 6, 6, 3}, {12, 9, 9, 6}, {6, 12, 9, 6}}, false},
		{244, [4]int{4, 3, 1, 1}, partition{{8, 8, 5}, {15, 12, 9}, {6, 18, 9}}, false},
	}
)

// factorGroups returns the number of bands in each group, and the bits of each of its factors.
func (g *granule) factorGroups(h Header, channel int) (counts, widths [4]int) {
	key, ranges := g.scaleFactorKey, &mpeg2Ranges
	if h.mpeg1() {
		low, high := mpeg1Widths[key][0], mpeg1Widths[key][1]
		return mpeg1Partition[g.layout], [4]int{low, low, high, high}
	}
	if h.intensity() && channel == 1 {
		key /= 2
		ranges = &mpeg2IntensityRanges
	}
	chosen := &ranges[0]
	for i := range ranges {
		if key >= ranges[i].first {
			chosen = &ranges[i]
		}
	}
	key -= chosen.first
	for group := len(widths) - 1; group >= 0; group-- {
		widths[group] = key % chosen.radices[group]
		key /= chosen.radices[group]
	}
	g.preemphasized = chosen.preemphasized
	return chosen.partition[g.layout], widths
}

func (s *scaleFactors) read(r *bitReader, g *granule, h Header, channel int) {
	counts, widths := g.factorGroups(h, channel)
	first := 0
	for group, count := range counts {
		if shared := g.sharedFactors<<group&8 != 0; !shared {
			for i := first; i < first+count; i++ {
				s.values[i] = uint8(r.read(uint(widths[group])))
				s.widths[i] = uint8(widths[group])
			}
		}
		first += count
	}
	clear(s.values[first:]) // the highest band has none
}

// apply scales the first count lines.
func (s *scaleFactors) apply(lines *spectrum, count int, g *granule) {
	const unitGain = 210
	step := 2
	if g.coarseFactors {
		step = 4
	}
	for i, b := range g.bands {
		if b.start >= count {
			return
		}
		exponent := g.globalGain - unitGain - step*int(s.values[i])
		if b.short {
			exponent -= 8 * g.windowGains[b.window]
		} else if g.preemphasized {
			exponent -= step * int(preemphasis[i])
		}
		run := lines[b.start:min(b.end, count)]
		kernel.Affine(run, run, quarterPower(exponent), 0)
	}
}

var quarterRoots = [4]float32{1, 1.189207115002721, math.Sqrt2, 1.681792830507429}

// quarterPower is 2 to the power n/4, for n from -500 to 500.
func quarterPower(n int) float32 {
	const bias, mantissaBits = 127, 23
	return quarterRoots[n&3] * math.Float32frombits(uint32(n>>2+bias)<<mantissaBits)
}
