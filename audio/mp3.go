// An MP3 file: finding its frames, removing the encoder's delay, seeking and
// outliving damage.

package audio

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
)

const (
	// mp3DecoderDelay is what the filter banks add to the delay that a tag states.
	mp3DecoderDelay = 529
	// A frame's data may start this many bytes back, in earlier frames.
	mp3ReservoirBytes = 511
	// mp3WarmUpFrames are decoded before a seek's target, to fill the filter banks.
	mp3WarmUpFrames  = 3
	maxMP3FrameBytes = 1441
)

// An mp3Header is the four bytes that open a frame.
type mp3Header uint32

func mp3HeaderAt(b []byte, offset int) mp3Header {
	if len(b) < offset+4 {
		return 0
	}
	return mp3Header(binary.BigEndian.Uint32(b[offset:]))
}

func (h mp3Header) version() int { return int(h >> 19 & 3) } // 3 is MPEG-1, 2 MPEG-2, 0 MPEG-2.5
func (h mp3Header) mpeg1() bool  { return h.version() == 3 }
func (h mp3Header) mono() bool   { return h>>6&3 == 3 }

// valid reports whether h is of layer III, with a stated bit rate.
func (h mp3Header) valid() bool {
	return h>>21 == 0x7ff && h.version() != 1 && h>>17&3 == 1 && h>>12&15 != 0 && h>>12&15 != 15 && h>>10&3 != 3
}

func (h mp3Header) matches(other mp3Header) bool { return other.valid() && other.rate() == h.rate() }

func (h mp3Header) rate() int {
	return [4]int{44100, 48000, 32000}[h>>10&3] >> [4]int{2, 0, 1, 0}[h.version()]
}

func (h mp3Header) samples() int {
	if h.mpeg1() {
		return 1152
	}
	return 576
}

func (h mp3Header) size() int {
	kilobits := [16]int{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160}
	if h.mpeg1() {
		kilobits = [16]int{0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}
	}
	return h.samples()*125*kilobits[h>>12&15]/h.rate() + int(h>>9&1)
}

// sideBytes is the size of the header and the side information, without the optional checksum.
func (h mp3Header) sideBytes() int {
	switch {
	case h.mpeg1() && !h.mono():
		return 4 + 32
	case h.mpeg1() || !h.mono():
		return 4 + 17
	}
	return 4 + 9
}

type mp3Decoder struct {
	packetReader
	source *source
	format mp3Header // of the first frame
	frame  int64     // where the next MP3 frame starts; negative within the delay
	// end is where the padding starts, and tagged where the tag says the MP3 frames stop.
	end, tagged int64
	reservoir   []byte // only appended to, since packets share it
}

func openMP3(s *source) (*track, error) {
	// There is no signature: three frames in a row, near the start, stand for one.
	const searchBytes = 4096
	head := s.peek(searchBytes + 3*maxMP3FrameBytes)
	at := 0
	for ; !startsMP3Run(head[at:], 3); at++ {
		if at == min(searchBytes, len(head)) {
			return nil, formatUnknown
		}
	}
	if at > 0 && (hasAt(head, 0, "G") && hasAt(head, 188, "G") || hasAt(head, 4, "G") && hasAt(head, 196, "G")) {
		return nil, foreign("MPEG video") // a transport stream, whose packets may hold whole frames
	}
	h := mp3HeaderAt(head, at)
	if !h.mpeg1() && h.rate() != 16000 {
		return nil, foreign(fmt.Sprintf("MP3 at %d Hz", h.rate())) // the library garbles these
	}
	channels := 2
	if h.mono() {
		channels = 1
	}
	t, err := newTrack("MP3", h.rate(), channels)
	if err != nil {
		return nil, err
	}
	s.skip(int64(at))
	d := &mp3Decoder{source: s, format: h, end: unknown, tagged: math.MaxInt64}
	d.start(t, d.nextPacket, func() codec { return &mp3Codec{format: h, channels: channels} })
	d.readTag()
	t.decoder, t.measure = d, d.countFrames
	return t, nil
}

// startsMP3Run reports whether b opens with count frames, or with fewer that fill it.
func startsMP3Run(b []byte, count int) bool {
	first := mp3HeaderAt(b, 0)
	for at := 0; count > 0 && (at == 0 || at != len(b)); count-- {
		h := mp3HeaderAt(b, at)
		if !first.valid() || !first.matches(h) {
			return false
		}
		at += h.size()
	}
	return true
}

// readTag takes the length, delay and padding from a first frame that holds them in place of sound.
func (d *mp3Decoder) readTag() {
	h := d.format
	frame := d.source.peek(h.size())
	tag := frame[min(h.sideBytes(), len(frame)):]
	if hasAt(frame, 36, "VBRI") {
		d.source.skip(int64(len(frame)))
	}
	if len(tag) < 12 || !hasAt(tag, 0, "Xing") && !hasAt(tag, 0, "Info") {
		return
	}
	flags, count, at := tag[7], int64(binary.BigEndian.Uint32(tag[8:])), 8
	for bit, size := range [4]int{4, 4, 100, 4} { // frames, bytes, seek table, quality
		at += size * int(flags>>bit&1)
	}
	padding := int64(0)
	if len(tag) >= at+24 && (hasAt(tag, at, "LAME") || hasAt(tag, at, "Lav")) {
		both := int64(binary.BigEndian.Uint32(tag[at+20:]))
		d.frame, padding = -(both>>12&0xfff + mp3DecoderDelay), max(both&0xfff-mp3DecoderDelay, 0)
	}
	if flags&1 != 0 && count > 0 {
		d.tagged = d.frame + count*int64(h.samples())
		d.end = max(d.tagged-padding, 0)
		// Files joined end to end keep the first one's tag.
		if stated := tag[12:]; flags&2 != 0 && len(stated) >= 4 {
			if size := int64(binary.BigEndian.Uint32(stated)); max(d.source.remaining()-size, size-d.source.remaining()) <= size/16 {
				d.track.frames = d.end
			}
		}
	}
	d.source.skip(int64(len(frame)))
}

// nextFrame returns the next whole frame, or nil at the end, and how many bytes
// that are no tag it had to pass.
func (d *mp3Decoder) nextFrame() (frame []byte, passed int) {
	s := d.source
	for len(s.peek(4)) == 4 {
		h := mp3HeaderAt(s.peek(4), 0)
		switch {
		case d.format.matches(h) && (passed == 0 || startsMP3Run(s.peek(2*maxMP3FrameBytes), 2)):
			if frame = s.take(h.size()); len(frame) == h.size() {
				return frame, passed
			}
			d.truncated = true
		case skipID3(s):
		case passed == 0 && s.hasPrefix("TAG"):
			s.skip(128)
		default:
			s.skip(1)
			passed++
		}
	}
	return nil, passed
}

// remember keeps the end of a frame's data, for a codec that starts after it.
func (d *mp3Decoder) remember(frame []byte) {
	h := mp3HeaderAt(frame, 0)
	d.reservoir = append(d.reservoir, frame[min(h.sideBytes()+2*int(^h>>16&1), len(frame)):]...)
	d.reservoir = d.reservoir[max(len(d.reservoir)-mp3ReservoirBytes, 0):]
}

// bridge is called before each frame. It counts the samples that the passed
// bytes probably held, so that later times stay right.
func (d *mp3Decoder) bridge(passed, frameBytes int) int64 {
	if d.frame == d.tagged { // another file was joined on, and follows where the padding started
		d.frame, d.end, d.tagged = d.end, unknown, math.MaxInt64
		return 0
	}
	lost := int64((passed+frameBytes/2)/frameBytes) * int64(d.format.samples())
	if lost > maxGapSeconds*int64(d.track.rate) {
		return 0 // more likely a picture
	}
	return max(min(lost, d.tagged-max(d.frame, 0)-int64(d.format.samples())), 0)
}

func (d *mp3Decoder) nextPacket() (packet, error) {
	frame, passed := d.nextFrame()
	if frame == nil {
		d.truncated = d.truncated || d.frame < d.end
		return packet{}, io.EOF
	}
	lost := d.bridge(passed, len(frame))
	p := packet{
		data: bytes.Clone(frame), frames: d.format.samples(), reservoir: d.reservoir,
		first: d.frame + lost, end: d.end, gap: max(d.frame+lost, 0) - max(d.frame, 0),
	}
	d.remember(frame)
	d.frame = p.first + int64(p.frames)
	return p, nil
}

// walk passes frames without decoding them, until it reaches the given sample or the end.
func (d *mp3Decoder) walk(until int64) {
	for d.frame < until {
		frame, passed := d.nextFrame()
		if frame == nil {
			return
		}
		lost := d.bridge(passed, len(frame))
		d.frame += lost + int64(d.format.samples())
		d.remember(frame)
	}
}

func (d *mp3Decoder) seek(frame int64) (int64, error) {
	d.walk(frame - (mp3WarmUpFrames+1)*int64(d.format.samples()))
	if d.reached() > frame { // the target lies in a lost stretch
		d.silence = (d.reached() - frame) * int64(d.track.channels)
	}
	d.yielded = d.reached()
	return min(d.reached(), frame), nil
}

func (d *mp3Decoder) countFrames() int64 {
	d.walk(maxSeconds*int64(d.track.rate) + 1)
	return d.reached()
}

// reached is the number of frames of sound so far, without delay or padding.
func (d *mp3Decoder) reached() int64 {
	if d.end != unknown {
		return max(min(d.frame, d.end), 0)
	}
	return max(d.frame, 0)
}
