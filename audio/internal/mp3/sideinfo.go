// The side information, which says how each granule of each channel is coded,
// and the bands into which that divides its spectrum.

package mp3

import "sync"

type blockType int

const (
	normalBlock blockType = iota
	startBlock
	shortBlock // three short windows in place of one long
	stopBlock
)

const shortWindows = 3

// A layout is a way to divide a granule into scale factor bands.
type layout int

const (
	longLayout layout = iota
	shortLayout
	mixedLayout // long bands, and above them short ones
)

// A band is a run of lines, in the order of coding, that share a scale factor.
type band struct {
	start, end int
	short      bool
	window     int // which of the short ones
}

// bandLayouts has the bands for each sample rate and layout.
var bandLayouts = sync.OnceValue(func() *[len(sampleRates)][3][]band {
	var layouts [len(sampleRates)][3][]band
	for rate, edges := range bandEdges {
		for kind, split := range [...]int{longLayout: granuleLines, shortLayout: 0, mixedLayout: shortWindows * edges.short[3]} {
			var bands []band
			for i := 0; edges.long[i] < split; i++ {
				bands = append(bands, band{start: edges.long[i], end: edges.long[i+1]})
			}
			for i := range len(edges.short) - 1 {
				first, width := shortWindows*edges.short[i], edges.short[i+1]-edges.short[i]
				for window := 0; window < shortWindows && first >= split; window++ {
					start := first + window*width
					bands = append(bands, band{start: start, end: start + width, short: true, window: window})
				}
			}
			layouts[rate][kind] = bands
		}
	}
	return &layouts
})

// A granule describes 576 lines of one channel.
type granule struct {
	bits           uint // of scale factors and Huffman codes (part2_3_length)
	globalGain     int
	scaleFactorKey int // scalefac_compress
	sharedFactors  int // a bit for each group of bands that keeps the last granule's (scfsi)
	coarseFactors  bool
	preemphasized  bool
	windowGains    [shortWindows]int

	block  blockType
	mixed  bool // the lowest two subbands have normal blocks
	layout layout
	bands  []band

	// Up to the last of regionEnds, lines are coded in pairs, by a table for each region.
	regionEnds [3]int
	pairTables [3]int
	quadTable  int
}

type sideInfo struct {
	reservoirBytes int           // how far back the main data starts
	granules       [2][2]granule // by time and channel
}

// read reports whether the side information is possible.
func (s *sideInfo) read(r *bitReader, h Header) bool {
	channels := h.Channels()
	var shared [2]int
	if h.mpeg1() {
		s.reservoirBytes = r.read(9)
		r.read(uint(7 - 2*channels)) // private bits
		for c := range channels {
			shared[c] = r.read(4)
		}
	} else {
		s.reservoirBytes = r.read(8)
		r.read(uint(channels))
	}
	for time := range h.granules() {
		for c := range channels {
			g := &s.granules[time][c]
			if !g.read(r, h) {
				return false
			}
			if time > 0 && g.layout == longLayout {
				g.sharedFactors = shared[c]
			}
		}
	}
	return true
}

func (g *granule) read(r *bitReader, h Header) bool {
	*g = granule{bits: uint(r.read(12))}
	pairedLines := 2 * r.read(9)
	g.globalGain = r.read(8)
	if h.mpeg1() {
		g.scaleFactorKey = r.read(4)
	} else {
		g.scaleFactorKey = r.read(9)
	}
	switched := r.flag()
	if switched {
		g.readSwitchedBlock(r, h)
	} else {
		g.readNormalBlock(r, h)
	}
	if h.mpeg1() {
		g.preemphasized = r.flag()
	}
	g.coarseFactors = r.flag()
	g.quadTable = r.read(1)

	g.bands = bandLayouts()[h.rateIndex()][g.layout]
	g.regionEnds = [3]int{min(g.regionEnds[0], pairedLines), min(g.regionEnds[1], pairedLines), pairedLines}
	return pairedLines <= granuleLines && switched == (g.block != normalBlock)
}

func (g *granule) readNormalBlock(r *bitReader, h Header) {
	for region := range g.pairTables {
		g.pairTables[region] = r.read(5)
	}
	edges := &bandEdges[h.rateIndex()].long
	first := r.read(4) + 1
	second := first + r.read(3) + 1
	g.regionEnds[0] = edges[first]
	g.regionEnds[1] = edges[min(second, len(edges)-1)]
}

func (g *granule) readSwitchedBlock(r *bitReader, h Header) {
	g.block = blockType(r.read(2))
	g.mixed = r.flag()
	g.pairTables[0] = r.read(5)
	g.pairTables[1] = r.read(5)
	for window := range g.windowGains {
		g.windowGains[window] = r.read(3)
	}
	edges := &bandEdges[h.rateIndex()]
	g.regionEnds = [3]int{edges.long[8], granuleLines}
	if g.block == shortBlock {
		g.regionEnds[0] = shortWindows * edges.short[3]
		g.layout = shortLayout
		if g.mixed {
			g.layout = mixedLayout
		}
	}
}
