// The WAV container: RIFF, big-endian RIFX, and RF64 or BW64 past 4 GB.

package audio

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
)

// Format tags of the fmt chunk.
const (
	tagPCM        = 0x01
	tagMSADPCM    = 0x02
	tagFloat      = 0x03
	tagALaw       = 0x06
	tagMuLaw      = 0x07
	tagIMAADPCM   = 0x11
	tagGSM        = 0x31
	tagMP3        = 0x55
	tagExtensible = 0xfffe
)

type wavHeader struct {
	order binary.ByteOrder
	// From the fmt chunk.
	tag, channels, rate, byteRate, blockBytes, bits int
	extension                                       []byte

	riffEnd   int64 // offset
	dataBytes int64 // may be unknown
	factCount int64 // frames, for compressed data; 0 if not given
}

func openWAV(s *source) (*track, error) {
	h, err := readWAVHeader(s)
	if err != nil {
		return nil, err
	}
	t, err := newTrack("WAV", h.rate, h.channels)
	if err != nil {
		return nil, err
	}
	h.warnOfSurplus(s, t)
	e := encoding{bytes: h.blockBytes / h.channels, bigEndian: h.order == binary.BigEndian}
	switch h.tag {
	case tagPCM:
		if e.bytes == 1 {
			e.kind = unsigned
		}
	case tagFloat:
		e.kind = floating
	case tagALaw:
		e.kind = aLaw
	case tagMuLaw:
		e.kind = muLaw
	case tagIMAADPCM, tagMSADPCM:
		return t, startADPCM(t, s, h)
	case tagGSM:
		return nil, foreign("GSM in WAV")
	case tagMP3:
		return nil, foreign("MP3 in WAV")
	default:
		return nil, foreign(fmt.Sprintf("WAV with codec 0x%04X", h.tag))
	}
	// Samples may sit in wider slots than they need, but then the byte rate says so too.
	tight := e.bytes == (h.bits+7)/8
	padded := e.bytes*8 > h.bits && h.byteRate == h.rate*h.blockBytes
	if !e.valid() || h.blockBytes%h.channels != 0 || !tight && !padded {
		return nil, damaged("WAV", "%d channels of %d bits in frames of %d bytes", h.channels, h.bits, h.blockBytes)
	}
	startPCM(t, s, e, h.dataBytes)
	return t, nil
}

// readWAVHeader leaves s at the first sample.
func readWAVHeader(s *source) (*wavHeader, error) {
	h := &wavHeader{order: binary.LittleEndian}
	if s.hasPrefix("RIFX") {
		h.order = binary.BigEndian
	}
	riff := s.take(12)
	if len(riff) < 12 {
		return nil, errCutHeader
	}
	h.riffEnd = s.offset - 4 + int64(h.order.Uint32(riff[4:]))
	hasFormat, longSize, dataAt := false, int64(0), int64(unknown)
	for count := 0; !hasFormat || dataAt == unknown; count++ {
		id, size, err := nextChunk(s, h.order, count)
		if err != nil {
			return nil, err
		}
		switch body := s.peek(int(min(size, 2048))); {
		case id == "data":
			dataAt, h.dataBytes = s.offset, size
			if hasFormat {
				continue
			}
		case id == "fmt " && len(body) >= 16:
			h.parseFormat(body)
			hasFormat = true
		case id == "fmt " && size < 16:
			return nil, damaged("WAV", "a format of %d bytes", size)
		case id == "ds64" && len(body) >= 16:
			longSize = int64(min(h.order.Uint64(body[8:]), math.MaxInt64))
		case id == "fact" && len(body) >= 4:
			h.factCount = int64(h.order.Uint32(body))
		}
		skipChunk(s, size)
	}
	if !s.seek(dataAt) {
		return nil, damaged("WAV", "the format comes after the audio")
	}
	switch size := h.dataBytes; {
	case size == math.MaxUint32 && longSize > 0 && longSize < math.MaxInt64:
		h.dataBytes = longSize
	case size == 0 && h.riffEnd > dataAt && startsChunk(s.peek(4)):
		// Truly empty, with tags after it.
	case isPlaceholder(size, s), s.remaining()-size >= 1<<32: // the size has wrapped round
		h.dataBytes = unknown
	}
	return h, nil
}

func (h *wavHeader) parseFormat(body []byte) {
	h.tag, h.channels = int(h.order.Uint16(body)), int(h.order.Uint16(body[2:]))
	h.rate, h.byteRate = int(h.order.Uint32(body[4:])), int(h.order.Uint32(body[8:]))
	h.blockBytes, h.bits = int(h.order.Uint16(body[12:])), int(h.order.Uint16(body[14:]))
	h.extension = append([]byte(nil), body[min(18, len(body)):]...)
	if h.tag == tagExtensible && len(h.extension) >= 22 {
		// The true tag opens a GUID. Some big-endian writers swap only its first half.
		guid := h.extension[6:]
		h.tag = int(h.order.Uint16(guid) | h.order.Uint16(guid[2:]))
		h.extension = nil
	}
}

// warnOfSurplus notices a recorder that stopped before it brought the header up to date.
func (h *wavHeader) warnOfSurplus(s *source, t *track) {
	surplus, start := s.remaining()-h.dataBytes, s.offset
	if s.seeker == nil || h.dataBytes == unknown || surplus < 4096 || h.riffEnd > start+h.dataBytes+1 {
		return
	}
	s.skip(h.dataBytes)
	if after := s.peek(5); len(after) == 5 && !hasAt(after, 0, "ID3") && !startsChunk(after) && !startsChunk(after[1:]) {
		t.warnings = append(t.warnings, fmt.Sprintf("%d bytes after the length that the header gives are not read; if audio is missing, export the recording again", surplus))
	}
	s.seek(start)
}

// nextChunk reads the name and size of a chunk of a WAV or AIFF file, after count others.
func nextChunk(s *source, order binary.ByteOrder, count int) (id string, size int64, err error) {
	if count == 1<<16 { // a stretch of zeros reads as empty chunks
		return "", 0, damaged("file's", "no audio follows it")
	}
	header := s.take(8)
	if len(header) < 8 {
		return "", 0, errCutHeader
	}
	return string(header[:4]), int64(order.Uint32(header[4:])), nil
}

// skipChunk passes a body, and the byte that pads an odd one unless the writer forgot it.
func skipChunk(s *source, size int64) {
	s.skip(size)
	if size%2 == 1 && !s.hasPrefix("data") && !s.hasPrefix("fmt ") && !s.hasPrefix("SSND") {
		s.skip(1)
	}
}

func startsChunk(b []byte) bool {
	return len(b) >= 4 && !slices.ContainsFunc(b[:4], func(c byte) bool { return c < ' ' || c > '~' })
}

// isPlaceholder reports whether size is what programs write when they cannot
// go back to fill in the length: 0, or about the largest 31- or 32-bit number.
func isPlaceholder(size int64, s *source) bool {
	if left := s.remaining(); size > 0 && left >= size && left < size+1<<20 {
		return false // the file really is that long
	}
	return size == 0 || size >= 0x7eff0000 && size <= 0x80000000 || size >= 0xffff0000
}
