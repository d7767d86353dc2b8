// An MP3 file: finding its frames, removing the encoder's delay, seeking and
// outliving damage.

package audio

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"

	"github.com/taualign/taualign/audio/internal/mp3"
	"github.com/taualign/taualign/internal/kernel"
)

const (
	// mp3DecoderDelay is what the filter banks add to the delay that a tag states.
	mp3DecoderDelay = 529
	// mp3EncoderDelay is taken for a file that states none. It is that of LAME, which wrote most of them.
	mp3EncoderDelay = 576
	// mp3WarmUpFrames are decoded before a seek's target, to fill the filter banks.
	mp3WarmUpFrames = 3
)

type mp3Decoder struct {
	packetReader
	source *source
	format mp3.Header // of the first frame
	frame  int64      // where the next MP3 frame starts; negative within the delay
	// end is where the padding starts, and tagged where the tag says the MP3 frames stop.
	end, tagged int64
	reservoir   []byte // only appended to, since packets share it

	// The frames so far tell how many a damaged stretch held.
	frames, bytes int
	variable      bool    // their bit rate
	lostSize      float64 // of a lost frame, by the tag's count; negative if it gives none
}

func openMP3(s *source) (*track, error) {
	// There is no signature: three frames in a row, near the start, stand for one.
	const searchBytes = 4096
	head := s.peek(searchBytes + 3*mp3.MaxFrameBytes)
	at := 0
	for ; !startsMP3Run(head[at:], 3); at++ {
		if at == min(searchBytes, len(head)) {
			return nil, formatUnknown
		}
	}
	if at > 0 && (hasAt(head, 0, "G") && hasAt(head, 188, "G") || hasAt(head, 4, "G") && hasAt(head, 196, "G")) {
		return nil, foreign("MPEG video") // a transport stream, whose packets may hold whole frames
	}
	h := mp3.HeaderOf(head[at:])
	t, err := newTrack("MP3", h.Rate(), h.Channels())
	if err != nil {
		return nil, err
	}
	s.skip(int64(at))
	d := &mp3Decoder{source: s, format: h, frame: -(mp3EncoderDelay + mp3DecoderDelay), end: unknown, tagged: math.MaxInt64}
	d.start(t, d.nextPacket, func() codec { return new(mp3Codec) })
	d.readTag()
	t.decoder, t.measure = d, d.countFrames
	return t, nil
}

// startsMP3Run reports whether b opens with count frames, or with fewer that fill it.
func startsMP3Run(b []byte, count int) bool {
	first := mp3.HeaderOf(b)
	for at := 0; count > 0 && (at == 0 || at != len(b)); count-- {
		h := mp3.HeaderOf(b[min(at, len(b)):])
		if !first.Valid() || !first.Matches(h) {
			return false
		}
		at += h.Size()
	}
	return true
}

// readTag takes the length, delay and padding from a first frame that holds them in place of sound.
func (d *mp3Decoder) readTag() {
	h := d.format
	frame := d.source.peek(h.Size())
	tag := frame[min(h.TagOffset(), len(frame)):]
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
		d.frame = -(both>>12&0xfff + mp3DecoderDelay)
		padding = max(both&0xfff-mp3DecoderDelay, 0)
	}
	if flags&1 != 0 && count > 0 {
		d.tagged = d.frame + count*int64(h.Samples())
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
		h := mp3.HeaderOf(s.peek(4))
		switch {
		case d.format.Matches(h) && (passed == 0 || startsMP3Run(s.peek(2*mp3.MaxFrameBytes), 2)):
			if frame = s.take(h.Size()); len(frame) == h.Size() {
				return frame, passed
			}
			d.truncated = true
		case h.Valid() && startsMP3Run(s.peek(3*mp3.MaxFrameBytes), 3):
			d.track.followed = true
			return nil, passed
		case skipID3(s), skipClosingTag(s):
			passed = 0 // what came before was the body of a tag, or a file's loose end
		case passed == 0 && s.hasPrefix("TAG"):
			s.skip(128)
		default:
			s.skip(1)
			passed++
		}
	}
	return nil, passed
}

// skipClosingTag passes an APE tag, or the end of one or of lyrics that have no header.
func skipClosingTag(s *source) bool {
	const apeBytes, isHeader = 32, 1 << 29
	switch b := s.peek(apeBytes); {
	case len(b) == apeBytes && hasAt(b, 0, "APETAGEX"):
		size := int64(apeBytes)
		if binary.LittleEndian.Uint32(b[20:])&isHeader != 0 {
			size += int64(binary.LittleEndian.Uint32(b[12:]))
		}
		s.skip(size)
	case hasAt(b, 0, "LYRICS200"), hasAt(b, 0, "LYRICSEND"):
		s.skip(int64(len("LYRICSEND")))
	default:
		return false
	}
	return true
}

// remember keeps the end of a frame's data, in which the next frames' may start.
func (d *mp3Decoder) remember(frame []byte) {
	d.reservoir = append(d.reservoir, mp3.MainData(frame)...)
	d.reservoir = d.reservoir[max(len(d.reservoir)-mp3.ReservoirBytes, 0):]
}

// bridge is called before each frame. It counts the samples that the passed
// bytes probably held, so that later times stay right.
func (d *mp3Decoder) bridge(passed, frameBytes int) int64 {
	d.frames, d.bytes = d.frames+1, d.bytes+frameBytes
	d.variable = d.variable || math.Abs(float64(d.bytes)/float64(d.frames)-float64(frameBytes)) > 1
	if d.frame == d.tagged { // another file was joined on, and follows where the padding started
		d.frame, d.end, d.tagged = d.end, unknown, math.MaxInt64
		return 0
	}
	if passed == 0 {
		return 0
	}
	lost := int64(math.Round(float64(passed)/d.lostFrameBytes(passed))) * int64(d.format.Samples())
	if lost > maxGapSeconds*int64(d.track.rate) {
		return 0 // more likely a picture
	}
	if lost > 0 {
		d.reservoir = nil
	}
	return max(min(lost, d.tagged-max(d.frame, 0)-int64(d.format.Samples())), 0)
}

// lostFrameBytes is the mean size of the frames that damage took. At a variable
// bit rate only the tag's count tells it, less the frames that are still to come.
func (d *mp3Decoder) lostFrameBytes(passed int) float64 {
	if d.variable && d.lostSize == 0 {
		d.lostSize = -1
		gaps, missing := 1, (d.tagged-d.frame)/int64(d.format.Samples())-1
		if s, here := d.source, d.source.offset; s.seeker != nil && d.track.frames != unknown {
			for frame, more := d.nextFrame(); frame != nil; frame, more = d.nextFrame() {
				passed, gaps, missing = passed+more, gaps+min(more, 1), missing-1
			}
			if s.seek(here); missing > 0 && !d.truncated {
				d.lostSize = float64(passed) / float64(missing)
			}
		}
		d.track.lossGuessed = d.lostSize < 0 || gaps > 1
	}
	if d.lostSize > 0 {
		return d.lostSize
	}
	return float64(d.bytes) / float64(d.frames)
}

func (d *mp3Decoder) nextPacket() (packet, error) {
	frame, passed := d.nextFrame()
	if frame == nil {
		d.truncated = d.truncated || d.frame < d.end && !d.track.lossGuessed
		return packet{}, io.EOF
	}
	lost := d.bridge(passed, len(frame))
	p := packet{
		data: bytes.Clone(frame), frames: d.format.Samples(), reservoir: d.reservoir,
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
		d.frame += lost + int64(d.format.Samples())
		d.remember(frame)
	}
}

func (d *mp3Decoder) seek(frame int64) (int64, error) {
	d.walk(frame - (mp3WarmUpFrames+1)*int64(d.format.Samples()))
	if d.reached() > frame { // the target lies in a lost stretch
		d.silence = (d.reached() - frame) * int64(d.track.channels)
	}
	d.yielded = d.reached()
	return min(d.reached(), frame), nil
}

func (d *mp3Decoder) countFrames() int64 {
	if d.walk(maxSeconds*int64(d.track.rate) + 1); d.track.followed {
		return unknown
	}
	return d.reached()
}

// reached is the number of frames of sound so far, without delay or padding.
func (d *mp3Decoder) reached() int64 {
	if d.end != unknown {
		return max(min(d.frame, d.end), 0)
	}
	return max(d.frame, 0)
}

// maxMP3Power is a mean square, 12 dB over full scale, that only a damaged frame reaches.
const maxMP3Power = 16

type mp3Codec struct{ decoder mp3.Decoder }

// decode gives the file's number of channels, whatever the frame's.
func (c *mp3Codec) decode(p *packet) bool {
	left, right, ok := c.decoder.Decode(p.data, p.reservoir, p.bandwidth)
	switch {
	case !ok || kernel.Dot(left, left)+kernel.Dot(right, right) > 2*maxMP3Power*float32(p.frames):
		c.decoder = mp3.Decoder{}
		clear(p.samples)
		return false
	case len(p.samples) == p.frames:
		kernel.Add(p.samples, left, right)
		kernel.Affine(p.samples, p.samples, 0.5, 0)
	default:
		kernel.Interleave(p.samples, left, right)
	}
	return true
}
