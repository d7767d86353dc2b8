// Package celt decodes the Opus packets that use only its transform layer, CELT
// (RFC 6716, section 4.3). Encoders choose that layer from about 48 kbit/s up,
// so it is what podcasts and video soundtracks hold, and where decoding costs most.
//
// It has neither the speech layer, SILK, nor concealment of lost packets: a
// caller hands the packets that it declines to a complete decoder.
package celt

import (
	"math"
	"slices"

	"github.com/taualign/taualign/internal/kernel"
)

const (
	fullRate = 48000
	binHertz = 200 // of the shortest frame
	// leakHertz is about how far the window spreads a bin's sound.
	leakHertz = 600
)

// A Decoder decodes the packets of one stream in order, starting at any.
type Decoder struct {
	decimation, channels int

	reader shapeReader
	frames [][]byte
	// energies are the last frame's. The other two are for filling collapsed blocks.
	energies, recent, earlier energies
	combs                     [3]combFilter
	outputs                   [2]channel

	work        mdctWorkspace
	transformed [maxFrameSamples + 8]float32
	samples     [2][maxFrameSamples]float32
}

// NewDecoder returns a decoder that gives 1 or 2 channels at 8, 12, 16, 24 or 48 kHz, whatever the packets hold.
func NewDecoder(rate, channels int) *Decoder {
	d := &Decoder{decimation: fullRate / rate, channels: channels}
	d.reader.books = sharedCodebooks()
	d.reader.keepPhase = channels == 1
	d.forgetFrom(0)
	return d
}

// Decode fills dst with a packet's samples, interleaved, with full scale at ±1.
// Frequencies above bandwidth, in Hz, may be left out; 0 keeps them all.
//
// It declines a packet that is of another layer, is malformed, stands for a lost
// one, or is not of dst's length. The decoder is then as it was.
func (d *Decoder) Decode(dst []float32, packet []byte, bandwidth int) bool {
	if !Holds(packet) {
		return false
	}
	t := toc(packet[0])
	d.frames = splitPacket(d.frames[:0], packet)
	size := overlap << t.scale() / d.decimation * d.channels
	unusable := func(frame []byte) bool { return len(frame) < 2 || len(frame) > maxFrameBytes }
	if d.frames == nil || len(dst) != size*len(d.frames) || slices.ContainsFunc(d.frames, unusable) {
		return false
	}
	top := min(bandEdges[t.bands()], overlap/d.decimation)
	if bandwidth > 0 {
		top = min(top, (bandwidth+leakHertz)/binHertz+1)
	}
	for i, frame := range d.frames {
		d.readFrame(t, frame, top)
		d.synthesize(top << t.scale())
		d.write(dst[i*size:][:size])
	}
	return true
}

// readFrame leaves in the reader's shapes the spectrum below top, which is in the units of bandEdges.
func (d *Decoder) readFrame(t toc, data []byte, top int) {
	r, e := &d.reader, &d.energies
	r.scale, r.channels, r.bands = t.scale(), t.channels(), t.bands()
	if r.channels == 1 {
		for band := range maxBands {
			e[0][band] = max(e[0][band], e[1][band])
		}
	}
	r.start(data)
	r.readEnvelope(e)
	wanted, _ := slices.BinarySearch(bandEdges[:], top)
	if r.collapseReserve > 0 { // the noise for collapsed blocks follows on from that of the highest band
		r.readShapes(r.bands)
	} else {
		r.readShapes(wanted)
	}
	collapsed := r.collapseReserve > 0 && r.rawBits(1) != 0
	r.readLastBits(e)
	if collapsed {
		r.fillCollapsed(e, &d.recent, &d.earlier)
	}
	r.seed = r.span
	d.denormalize(wanted, top<<r.scale)
	d.remember()
}

// denormalize gives the lowest bands their energies, and clears the bins from count on.
func (d *Decoder) denormalize(bands, count int) {
	const logFullScale, loudest = 15, 32
	r := &d.reader
	for c := range r.channels {
		var gains [maxBands]float32
		for band := range bands {
			gains[band] = math.Ln2 * (min(d.energies[c][band]+meanEnergies[band], loudest) - logFullScale)
		}
		kernel.Exp(gains[:bands], gains[:])
		for band, gain := range gains[:bands] {
			start, end := r.bins(band)
			kernel.Affine(r.shapes[c][start:end], r.shapes[c][start:], gain, 0)
		}
		if r.silent {
			count = 0
		}
		clear(r.shapes[c][count:])
	}
}

// remember keeps what the next frames need of this one's energies.
func (d *Decoder) remember() {
	r, e := &d.reader, &d.energies
	for band := 0; r.silent && band < maxBands; band++ {
		e[0][band], e[1][band] = silentEnergy, silentEnergy
	}
	if r.channels == 1 {
		e[1] = e[0]
	}
	if r.transient {
		for c := range e {
			for band, energy := range e[c] {
				d.recent[c][band] = min(d.recent[c][band], energy)
			}
		}
	} else {
		d.earlier = d.recent
		d.recent = *e
	}
	d.forgetFrom(r.bands)
}

func (d *Decoder) forgetFrom(first int) {
	for c := range d.energies {
		for band := first; band < maxBands; band++ {
			d.energies[c][band] = 0
			d.recent[c][band], d.earlier[c][band] = silentEnergy, silentEnergy
		}
	}
}

// synthesize turns the frame's lowest bins into samples at the full rate.
func (d *Decoder) synthesize(count int) {
	r := &d.reader
	left, right := r.shapes[0][:count], r.shapes[r.channels-1][:count]
	if d.channels < r.channels {
		kernel.Add(left, left, right)
		kernel.Affine(left, left, 0.5, 0)
	}
	n, blocks, plan := overlap<<r.scale, r.blocks(), mdctPlans[r.scale]
	if r.transient {
		plan = mdctPlans[0]
	}
	d.combs[2] = r.comb
	for c := range d.channels {
		if c == 0 || !slices.Equal(left, right) { // one microphone in a stereo file is common
			for block := range blocks {
				plan().invert(d.transformed[block*overlap:], r.shapes[c][block:], blocks, count/blocks, &d.work)
			}
		}
		d.outputs[c].synthesize(d.samples[c][:n], d.transformed[:], blocks, &d.combs)
	}
	d.combs[0] = r.comb
	if r.scale == 0 { // the frame was too short to reach its own filter
		d.combs[0] = d.combs[1]
	}
	d.combs[1] = r.comb
}

func (d *Decoder) write(dst []float32) {
	n := len(dst) / d.channels
	for c := 0; c < d.channels && d.decimation > 1; c++ {
		samples := &d.samples[c]
		for i := range n {
			samples[i] = samples[i*d.decimation]
		}
	}
	if d.channels == 1 {
		copy(dst, d.samples[0][:n])
	} else {
		kernel.Interleave(dst, d.samples[0][:n], d.samples[1][:n])
	}
}
