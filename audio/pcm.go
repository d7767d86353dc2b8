// Uncompressed samples, as WAV, AIFF and SPHERE hold them.

package audio

import (
	"encoding/binary"
	"io"
	"math"

	"github.com/taualign/taualign/internal/kernel"
)

type sampleKind uint8

const (
	signed sampleKind = iota
	unsigned
	floating
	muLaw
	aLaw
)

// An encoding is how one sample is stored. Integers fill their bytes from the top.
type encoding struct {
	kind      sampleKind
	bytes     int
	bigEndian bool
}

func (e encoding) valid() bool {
	switch e.kind {
	case signed:
		return e.bytes >= 1 && e.bytes <= 8
	case floating:
		return e.bytes == 4 || e.bytes == 8
	}
	return e.bytes == 1
}

// A payload is the stretch of a source that holds equal blocks of audio.
type payload struct {
	source     *source
	track      *track
	blockBytes int
	left       int64 // bytes that the header promises; unknown means to the end
}

// available is how many bytes are really there, as far as can be told.
func (p *payload) available() int64 {
	there := p.source.remaining()
	if there == unknown || p.left != unknown && p.left < there {
		return p.left
	}
	return there
}

// take returns up to count blocks. The last block of all may be cut.
func (p *payload) take(count int) []byte {
	want := max(min(count, bufferBytes/p.blockBytes), 1) * p.blockBytes
	if p.left == unknown {
		return p.source.take(want)
	}
	want = int(min(int64(want), p.left))
	raw := p.source.take(want)
	p.left -= int64(len(raw))
	if len(raw) < want {
		p.track.truncated = true
	}
	return raw
}

// skip passes up to count blocks, and returns how many.
func (p *payload) skip(count int64) int64 {
	size, from := count*int64(p.blockBytes), p.source.offset
	if p.left != unknown {
		size = min(size, p.left)
	}
	p.source.skip(size)
	size = p.source.offset - from
	if p.left != unknown {
		p.left -= size
	}
	return size / int64(p.blockBytes)
}

type pcmDecoder struct {
	payload
	encoding encoding
	gain     float32 // of floats
}

// startPCM sets t to decode the size bytes at which s stands.
func startPCM(t *track, s *source, e encoding, size int64) {
	d := &pcmDecoder{payload: payload{s, t, e.bytes * t.channels, size}, encoding: e}
	if size = d.available(); size != unknown {
		t.frames = size / int64(d.blockBytes)
	}
	t.decoder = d
}

func (d *pcmDecoder) seek(frame int64) (int64, error) {
	d.findGain()
	return d.skip(frame), nil
}

func (d *pcmDecoder) read(dst []float32) (int, error) {
	d.findGain()
	raw := d.take(len(dst) / d.track.channels)
	dst = dst[:len(raw)/d.blockBytes*d.track.channels]
	if len(dst) == 0 {
		return 0, io.EOF
	}
	d.encoding.decode(dst, raw[:len(dst)*d.encoding.bytes])
	if d.encoding.kind == floating {
		for i, x := range dst {
			if x *= d.gain; !(x >= -floatHeadroom && x <= floatHeadroom) {
				x = 0
				d.track.wrongSamples++
			}
			dst[i] = x
		}
	}
	return len(dst), nil
}

// floatHeadroom is how far past full scale a float is still taken for audio.
const floatHeadroom = 32

// findGain looks at a few places for floats that hold 16- or 32-bit integer
// values, as a program writes them that converts an array without dividing.
func (d *pcmDecoder) findGain() {
	if d.encoding.kind != floating || d.gain != 0 {
		return
	}
	const places, perPlace = 16, 1024
	s, start, size := d.source, d.source.offset, d.available()
	step := int64(perPlace * d.encoding.bytes)
	if size == unknown {
		size = places * step
	}
	var head []byte
	if s.seeker == nil {
		head = s.peek(int(min(size, places*step)))
	} else {
		step *= max(size/step/places, 1)
	}
	var block [perPlace]float32
	seen, over, over16 := 0, 0, 0
	for at := int64(0); at < min(size, places*step); at += step {
		raw := head[min(at, int64(len(head))):]
		if s.seeker != nil {
			s.seek(start + at)
			raw = s.peek(int(min(size-at, perPlace*8)))
		}
		samples := block[:min(perPlace, len(raw)/d.encoding.bytes)]
		d.encoding.decode(samples, raw[:len(samples)*d.encoding.bytes])
		for _, x := range samples {
			if x = max(x, -x); x > floatHeadroom<<15 && x <= 1<<31 {
				over16++
			} else if x > floatHeadroom && x <= 1<<31 {
				over++
			}
		}
		seen += len(samples)
	}
	s.seek(start)
	switch {
	case over16*100 > seen:
		d.gain = 1.0 / (1 << 31)
	case over*100 > seen:
		d.gain = 1.0 / (1 << 15)
	default:
		d.gain = 1
	}
}

// decode converts the len(dst) samples in raw.
func (e encoding) decode(dst []float32, raw []byte) {
	switch e {
	case encoding{signed, 2, false}:
		kernel.Widen(dst, raw)
	case encoding{signed, 2, true}:
		for i := range dst {
			dst[i] = float32(int16(binary.BigEndian.Uint16(raw[2*i:]))) / (1 << 15)
		}
	case encoding{signed, 3, false}:
		for i := range dst {
			b := raw[3*i : 3*i+3]
			dst[i] = float32(int32(b[0])<<8|int32(b[1])<<16|int32(b[2])<<24) / (1 << 31)
		}
	case encoding{floating, 4, false}:
		for i := range dst {
			dst[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:]))
		}
	default:
		for i := range dst {
			dst[i] = e.sample(raw[i*e.bytes:][:e.bytes])
		}
	}
}

// sample converts one sample of any encoding.
func (e encoding) sample(raw []byte) float32 {
	var word uint64
	for i, b := range raw {
		if e.bigEndian {
			i = len(raw) - 1 - i
		}
		word |= uint64(b) << (8 * i)
	}
	switch {
	case e.kind == signed:
		return float32(int64(word<<(64-8*len(raw)))) / (1 << 63)
	case e.kind == unsigned:
		return (float32(word) - 128) / 128
	case e.kind == muLaw:
		return expandMuLaw(raw[0])
	case e.kind == aLaw:
		return expandALaw(raw[0])
	case len(raw) == 4:
		return math.Float32frombits(uint32(word))
	}
	return float32(math.Float64frombits(word))
}

// expandMuLaw and expandALaw undo the two compandings of ITU-T G.711.
func expandMuLaw(b byte) float32 {
	b = ^b
	level := (int(b&15)<<3+132)<<(b>>4&7) - 132
	if b&0x80 != 0 {
		level = -level
	}
	return float32(level) / (1 << 15)
}

func expandALaw(b byte) float32 {
	b ^= 0x55
	level := int(b&15)<<4 + 8
	if segment := b >> 4 & 7; segment > 0 {
		level = (level + 256) << (segment - 1)
	}
	if b&0x80 == 0 {
		level = -level
	}
	return float32(level) / (1 << 15)
}
