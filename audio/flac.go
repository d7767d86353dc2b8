// A FLAC stream (RFC 9639): its header, seeking by bisection, and finding the
// next good frame after damage.

package audio

import (
	"bytes"
	"encoding/binary"
	"io"
)

type flacDecoder struct {
	blockReader
	source *source
	track  *track
	frames flacFrameDecoder
	origin int64 // the first sample's number, which is not 0 in a piece cut from a stream
	next   int64 // the frame that should come next
	total  int64 // as the header says, or unknown
}

func openFLAC(s *source) (*track, error) {
	const infoBytes = 34
	head := s.peek(8 + infoBytes)
	if len(head) < 8+infoBytes {
		return nil, errCutHeader
	}
	if head[4]&0x7f != 0 {
		return nil, damaged("FLAC", "no STREAMINFO")
	}
	packed := binary.BigEndian.Uint64(head[18:])
	t, err := newTrack("FLAC", int(packed>>44), int(packed>>41&7)+1)
	if err != nil {
		return nil, err
	}
	if total := int64(packed & (1<<36 - 1)); total > 0 {
		t.frames = total
	}
	d := &flacDecoder{source: s, track: t, total: t.frames}
	d.frames = flacFrameDecoder{channels: t.channels, bits: int(packed>>36&31) + 1, blockSize: int(binary.BigEndian.Uint16(head[10:]))}
	s.skip(4)
	for last := false; !last; {
		block := s.take(4)
		if len(block) < 4 {
			return nil, errCutHeader
		}
		last = block[0]&0x80 != 0
		s.skip(int64(binary.BigEndian.Uint32(block) & (1<<24 - 1)))
	}
	if h, ok := d.frames.parseHeader(s.peek(maxFLACHeaderBytes)); ok {
		d.origin = h.first
	}
	d.decode, t.decoder = d.nextBlock, d
	return t, nil
}

// find decodes the next good frame, and returns where it starts in the recording.
func (d *flacDecoder) find() (first int64, samples []float32, broken bool) {
	s := d.source
	// Each false start may cost a whole frame's work, so only so many are tried.
	for attempts := 0; attempts < 4096; {
		ahead := s.peek(4096)
		if len(ahead) == 0 {
			break
		}
		at := bytes.IndexByte(ahead, 0xff)
		if at < 0 {
			s.skip(int64(len(ahead)))
			continue
		}
		s.skip(int64(at))
		if h, ok := d.frames.parseHeader(s.peek(maxFLACHeaderBytes)); ok {
			if samples, size := d.frames.decode(h, s.peek(d.frames.maxBytes(h))); samples != nil {
				s.skip(int64(size))
				return h.first - d.origin, samples, false
			}
			attempts++
		}
		broken = true
		s.skip(1)
	}
	return 0, nil, broken
}

func (d *flacDecoder) nextBlock() error {
	t := d.track
	if d.next == d.total {
		return io.EOF // whatever follows is a tag
	}
	first, samples, broken := d.find()
	if samples == nil {
		t.truncated = t.truncated || broken || d.next < d.total
		return io.EOF
	}
	if gap := first - d.next; gap > maxGapSeconds*int64(t.rate) {
		t.truncated = true
		d.total = d.next
		return io.EOF
	} else if gap > 0 {
		t.lose(d.next, gap)
		d.silence = gap * int64(t.channels)
		d.next = first
	}
	d.pending = samples
	d.next += int64(len(samples) / t.channels)
	return nil
}

func (d *flacDecoder) seek(frame int64) (int64, error) {
	s, start := d.source, d.source.offset
	if s.seeker == nil {
		return 0, nil
	}
	s.bisect(func() bool {
		first, samples, _ := d.find()
		return samples != nil && first >= 0 && first <= frame
	})
	if s.offset > start {
		d.next, d.pending, _ = d.find()
	}
	reached := d.next
	d.next += int64(len(d.pending) / d.track.channels)
	return reached, nil
}
