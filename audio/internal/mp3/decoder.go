// Package mp3 decodes frames of MPEG audio layer III, at all nine sample rates
// of MPEG-1, MPEG-2 and MPEG-2.5. Finding the frames in a file, and their times,
// is the caller's work.
//
// A caller that wants only the lower frequencies pays only for those: the codes
// of higher lines are never read, and their subbands are never synthesized.
package mp3

// settlingGranules is how long a filter bank remembers.
const settlingGranules = 2

// A Decoder decodes the frames of one stream in order, starting at any. Its
// samples are right from the third granule on. The zero value is ready for use.
type Decoder struct {
	bits    bitReader
	side    sideInfo
	factors [2]scaleFactors
	lines   [2]spectrum
	banks   [2]filterBank
	// twins counts the granules in a row whose channels were the same.
	twins   int
	samples [2][2 * granuleLines]float32
}

// Decode returns a whole frame's samples, with full scale at ±1, which last until
// the next call. For a frame of one channel, right equals left. It reports false if
// the frame is damaged.
//
// The reservoir is the end of the earlier frames' [MainData]. Where it is too
// short, as at the start of a stream that was cut, the granules that lack their
// data are silent. Frequencies above bandwidth, in Hz, may be left out; 0 keeps
// them all. It must not grow from one frame to the next.
func (d *Decoder) Decode(frame, reservoir []byte, bandwidth int) (left, right []float32, ok bool) {
	h := HeaderOf(frame)
	if !h.Valid() || len(frame) != h.Size() {
		return nil, nil, false
	}
	data := MainData(frame)
	d.bits.load(frame[h.sideInfoOffset():len(frame)-len(data)], nil)
	if !d.side.read(&d.bits, h) {
		return nil, nil, false
	}
	kept := min(d.side.reservoirBytes, len(reservoir))
	size := int(d.bits.load(reservoir[len(reservoir)-kept:], data))
	position := 8 * (kept - d.side.reservoirBytes)

	channels, lowest := h.Channels(), subbandsFor(bandwidth, h.Rate())
	for time := range h.granules() {
		granules := d.side.granules[time][:channels]
		for c := range granules {
			g := &granules[c]
			if position+int(g.bits) > size {
				return nil, nil, false
			}
			d.readSpectrum(c, g, position, lowest, h)
			position += int(g.bits)
		}
		d.synthesize(time, granules, lowest, h)
	}
	return d.samples[0][:h.Samples()], d.samples[1][:h.Samples()], true
}

// synthesize turns the lines of a frame's first or second granules into samples.
func (d *Decoder) synthesize(time int, granules []granule, lowest int, h Header) {
	left, right := d.samples[0][time*granuleLines:], d.samples[1][time*granuleLines:]
	first, last := &granules[0], &granules[len(granules)-1]
	if h.intensity() {
		undoIntensity(&d.lines[0], &d.lines[1], last, &d.factors[1], h)
	} else if h.midSide() {
		count := max(first.linesFor(lowest), last.linesFor(lowest))
		undoMidSide(d.lines[0][:count], d.lines[1][:count])
	}

	// One microphone in a stereo file is common, and needs only one filter bank.
	noSide := h.midSide() && !h.intensity() && last.bits == 0
	same := h.Channels() == 1 || noSide && first.block == last.block && first.mixed == last.mixed
	shared := d.twins >= settlingGranules
	if same {
		d.twins++
	} else {
		d.twins = 0
	}
	if shared && !same {
		d.banks[1] = d.banks[0]
	}
	if !shared || !same {
		lines := d.lines[len(granules)-1]
		d.banks[1].synthesize(right, &lines, lowest, last, sharedTransforms())
	}
	d.banks[0].synthesize(left, &d.lines[0], lowest, first, sharedTransforms())
	if shared && same {
		copy(right, left[:granuleLines])
	}
}

// readSpectrum decodes a channel's granule, which starts at a bit of the main data.
func (d *Decoder) readSpectrum(channel int, g *granule, position, lowest int, h Header) {
	lines, factors := &d.lines[channel], &d.factors[channel]
	if position < 0 {
		clear(lines[:])
		*factors = scaleFactors{}
		return
	}
	limit := g.linesFor(lowest)
	if h.intensity() { // which bands it applies to depends on the highest lines
		limit = granuleLines
	}
	d.bits.position = uint(position)
	factors.read(&d.bits, g, h, channel)
	count := sharedCodebooks().readLines(lines, limit, &d.bits, uint(position)+g.bits, g)
	factors.apply(lines, count, g)
}

// subbandsFor counts the subbands that reach below a frequency. Each spills half way into its neighbours.
func subbandsFor(bandwidth, rate int) int {
	if bandwidth <= 0 {
		return subbands
	}
	halves := (4*subbands*bandwidth + rate - 1) / rate
	return min(halves/2+1, subbands)
}

// linesFor is how many lines, in the order of coding, hold those of the lowest subbands.
func (g *granule) linesFor(lowest int) int {
	count := lowest * subbandLines
	if g.layout == longLayout {
		return count
	}
	for _, b := range g.bands {
		if b.end >= count && b.window == shortWindows-1 {
			return b.end
		}
	}
	return granuleLines
}
