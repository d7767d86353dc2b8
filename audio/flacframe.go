// One FLAC frame: Rice-coded residuals through a linear predictor, at one
// multiplication a sample for each coefficient, with no allocation.
//
// github.com/mewkiz/flac is the tests' oracle but not the decoder: it is several
// times slower, logs a line for every frame at 24 or 176.4 kHz, and refuses 32 bits.

package audio

import (
	"encoding/binary"
	"math"
	"math/bits"
)

const maxFLACHeaderBytes = 16

// Stereo frames may code a difference in place of one channel.
const (
	flacLeftSide = 8 + iota
	flacSideRight
	flacMidSide
)

type flacFrameDecoder struct {
	channels, bits, blockSize int // from the stream's header

	levels  []int64 // channel after channel
	samples []float32
}

type flacHeader struct {
	first  int64 // sample number
	count  int
	layout int
	bytes  int
}

// parseHeader reports whether b starts with the header of one of this stream's frames.
func (d *flacFrameDecoder) parseHeader(b []byte) (h flacHeader, ok bool) {
	if len(b) < 6 || b[0] != 0xff || b[1]&0xfe != 0xf8 {
		return h, false
	}
	r := bitReader{data: b, position: 16}
	sizeCode, rateCode := int(r.read(4)), r.read(4)
	h.layout = int(r.read(4))
	depth := [8]int{d.bits, 8, 12, 0, 16, 20, 24, 32}[r.read(4)>>1]
	// The number is coded the way UTF-8 codes a character.
	ones := min(r.peekOnes(), 7)
	h.first = int64(r.read(8) & (0x7f >> ones))
	for range ones - 1 {
		h.first = h.first<<6 | int64(r.read(8)&0x3f)
	}
	if b[1]&1 == 0 {
		h.first *= int64(d.blockSize)
	}
	switch {
	case sizeCode == 0:
		return h, false
	case sizeCode == 1:
		h.count = 192
	case sizeCode <= 5:
		h.count = 144 << sizeCode
	case sizeCode <= 7:
		h.count = int(r.read(8*(sizeCode-5))) + 1
	default:
		h.count = 1 << sizeCode
	}
	r.position += [16]int{12: 8, 13: 16, 14: 16}[rateCode] + 8
	h.bytes = r.position / 8
	fits := h.layout == d.channels-1 || d.channels == 2 && h.layout >= flacLeftSide && h.layout <= flacMidSide
	return h, fits && depth == d.bits && h.bytes <= len(b) && flacHeaderSum(0, b[:h.bytes]) == 0
}

// maxBytes is twice what the frame would take uncompressed.
func (d *flacFrameDecoder) maxBytes(h flacHeader) int {
	return 2048 + h.count*d.channels*(d.bits+1)/4
}

// decode returns the samples of the frame that opens data and its size in
// bytes, or nil if it is damaged.
func (d *flacFrameDecoder) decode(h flacHeader, data []byte) ([]float32, int) {
	r := bitReader{data: data, position: 8 * h.bytes}
	d.levels = resize(d.levels, h.count*d.channels)
	for c := range d.channels {
		depth := d.bits
		if h.layout == flacSideRight && c == 0 || (h.layout == flacLeftSide || h.layout == flacMidSide) && c == 1 {
			depth++
		}
		if !r.subframe(d.levels[c*h.count:][:h.count], depth) {
			return nil, 0
		}
	}
	size := (r.position+7)/8 + 2
	if size > len(data) || flacFrameSum(0, data[:size]) != 0 {
		return nil, 0
	}
	if h.layout >= flacLeftSide {
		restoreStereo(d.levels[:h.count], d.levels[h.count:], h.layout)
	}
	d.samples = resize(d.samples, len(d.levels))
	scale, stride := float32(math.Ldexp(1, 1-d.bits)), d.channels
	for c := range d.channels {
		samples := d.samples[c:]
		for i, level := range d.levels[c*h.count:][:h.count] {
			samples[i*stride] = float32(int32(level)) * scale
		}
	}
	return d.samples, size
}

func restoreStereo(a, b []int64, layout int) {
	for i := range a {
		switch layout {
		case flacLeftSide:
			b[i] = a[i] - b[i]
		case flacSideRight:
			a[i] += b[i]
		default:
			sum := a[i]<<1 | b[i]&1
			a[i], b[i] = (sum+b[i])>>1, (sum-b[i])>>1
		}
	}
}

// fixedPredictors are polynomials of order 0 to 4, oldest sample first.
var fixedPredictors = [5][4]int64{{}, {1}, {-1, 2}, {1, -3, 3}, {-1, 4, -6, 4}}

// subframe decodes one channel.
func (r *bitReader) subframe(levels []int64, depth int) bool {
	kind, wasted := int(r.read(7)), 0
	if r.read(1) == 1 {
		wasted = int(r.unary()) + 1
	}
	if depth -= wasted; depth < 1 {
		return false
	}
	switch {
	case kind == 0:
		level := r.signed(depth)
		for i := range levels {
			levels[i] = level
		}
	case kind == 1:
		r.fill(levels, depth)
	case kind >= 8 && kind <= 12:
		if !r.predicted(levels, depth, fixedPredictors[kind-8][:kind-8], false) {
			return false
		}
	case kind >= 32 && kind < 64:
		var weights [32]int64
		if !r.predicted(levels, depth, weights[:kind-31], true) {
			return false
		}
	default:
		return false
	}
	if wasted > 0 {
		for i := range levels {
			levels[i] <<= wasted
		}
	}
	return true
}

// predicted decodes a subframe that has a predictor, whose weights it first
// reads if they are coded.
func (r *bitReader) predicted(levels []int64, depth int, weights []int64, coded bool) bool {
	order, shift := len(weights), int64(0)
	if order > len(levels) {
		return false
	}
	r.fill(levels[:order], depth)
	if coded {
		precision := int(r.read(4)) + 1
		shift = r.signed(5)
		for i := range weights {
			weights[order-1-i] = r.signed(precision)
		}
	}
	if shift < 0 || !r.residuals(levels, order) {
		return false
	}
	predict(levels, weights, uint(shift))
	return true
}

// predict adds to each residual what the levels before it predict.
func predict(levels, weights []int64, shift uint) {
	// Once there is history enough, the usual orders run as 8 or 12 without an inner loop.
	var w [12]int64
	order, general := len(weights), len(levels)
	if order <= len(w) {
		copy(w[len(w)-order:], weights)
		general = min(len(w), general)
	}
	for i := order; i < general; i++ {
		var sum int64
		for j, past := range levels[i-order:][:order] {
			sum += weights[j] * past
		}
		levels[i] += sum >> (shift & 63)
	}
	for i := general; i < len(levels); i++ {
		x := (*[13]int64)(levels[i-12:])
		var sum int64
		if order > 8 {
			sum = w[0]*x[0] + w[1]*x[1] + w[2]*x[2] + w[3]*x[3]
		}
		sum += w[4]*x[4] + w[5]*x[5] + w[6]*x[6] + w[7]*x[7] + w[8]*x[8] + w[9]*x[9] + w[10]*x[10]
		x[12] += (sum + w[11]*x[11]) >> (shift & 63)
	}
}

// residuals reads the prediction errors into levels[order:].
func (r *bitReader) residuals(levels []int64, order int) bool {
	method, partitions := int(r.read(2)), 1<<r.read(4)
	size := len(levels) / partitions
	if method > 1 || size*partitions != len(levels) || size < order {
		return false
	}
	for p := range partitions {
		part := levels[max(p*size, order) : (p+1)*size]
		if k := int(r.read(4 + method)); k == 1<<(4+method)-1 {
			r.fill(part, int(r.read(5)))
		} else {
			r.rice(part, k)
		}
		if r.position > 8*len(r.data) {
			return false
		}
	}
	return true
}

// A bitReader reads from the top bit down. Past the end it reads zeros.
type bitReader struct {
	data     []byte
	position int
}

// windowBits of a window are always valid.
const windowBits = 57

func (r *bitReader) window() uint64 {
	var word [8]byte
	copy(word[:], r.data[min(r.position>>3, len(r.data)):])
	return binary.BigEndian.Uint64(word[:]) << (r.position & 7)
}

func (r *bitReader) peekOnes() int { return bits.LeadingZeros64(^r.window()) }

func (r *bitReader) read(n int) uint64 {
	value := r.window() >> (64 - n)
	r.position += n
	return value
}

func (r *bitReader) signed(n int) int64 { return int64(r.read(n)<<(64-n)) >> (64 - n) }

func (r *bitReader) fill(levels []int64, depth int) {
	for i := range levels {
		levels[i] = r.signed(depth)
	}
}

// unary counts the zeros before the next one.
func (r *bitReader) unary() uint64 {
	start := r.position
	for r.window() == 0 && r.position < 8*len(r.data) {
		r.position += windowBits
	}
	r.position += bits.LeadingZeros64(r.window()) + 1
	return uint64(r.position - start - 1)
}

func (r *bitReader) rice(levels []int64, k int) {
	data, position := r.data, r.position
	var window uint64
	valid := 0
	for i := range levels {
		zeros := bits.LeadingZeros64(window | 1)
		if zeros+1+k > valid && position>>3+8 <= len(data) {
			window, valid = binary.BigEndian.Uint64(data[position>>3:])<<(position&7), windowBits
			zeros = bits.LeadingZeros64(window | 1)
		}
		var folded uint64
		if length := zeros + 1 + k; length <= valid {
			// The bits read include the one that ends the zeros, which is worth 1<<k.
			folded = uint64(zeros-1)<<(k&63) + window>>((64-length)&63)
			window <<= length & 63
			valid -= length
			position += length
		} else {
			r.position = position
			folded = r.unary() << k
			folded |= r.read(k)
			position, valid = r.position, 0
		}
		levels[i] = int64(folded>>1) ^ -int64(folded&1)
	}
	r.position = position
}
