// AIFF, and AIFF-C with uncompressed or G.711 samples.

package audio

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"
	"strings"
)

func openAIFF(s *source) (*track, error) {
	compressed := hasAt(s.take(12), 8, "AIFC")
	var common []byte
	dataAt, dataBytes := int64(unknown), int64(0)
	for count := 0; common == nil || dataAt == unknown; count++ {
		id, size, err := nextChunk(s, binary.BigEndian, count)
		if err != nil {
			return nil, err
		}
		switch body := s.peek(22); {
		case id == "COMM" && size < 18:
			return nil, damaged("AIFF", "a format of %d bytes", size)
		case id == "COMM" && len(body) >= 18:
			common = append(bytes.Clone(body), "NONE"...)
		case id == "SSND" && len(body) >= 8:
			padding := 8 + int64(binary.BigEndian.Uint32(body))
			dataAt, dataBytes = s.offset+padding, max(size-padding, 0)
			if isPlaceholder(size, s) {
				dataBytes = unknown
			}
			if common != nil {
				continue
			}
		}
		skipChunk(s, size)
	}
	if !s.seek(dataAt) {
		return nil, damaged("AIFF", "the format comes after the audio")
	}
	t, err := newTrack("AIFF", extendedToInt(common[8:18]), int(binary.BigEndian.Uint16(common)))
	if err != nil {
		return nil, err
	}
	coding := "NONE"
	if compressed {
		coding = string(common[18:22])
	}
	e, err := aiffEncoding(coding, int(binary.BigEndian.Uint16(common[6:])))
	if err != nil {
		return nil, err
	}
	// The chunk's size may include a padding byte; the count of frames does not.
	if counted := int64(binary.BigEndian.Uint32(common[2:])) * int64(e.bytes*t.channels); counted > 0 {
		dataBytes = min(dataBytes, counted)
	}
	startPCM(t, s, e, dataBytes)
	return t, nil
}

func aiffEncoding(coding string, bits int) (encoding, error) {
	e := encoding{signed, (bits + 7) / 8, true}
	switch strings.ToLower(coding) {
	case "none", "twos", "in24", "in32":
	case "sowt":
		e.bigEndian = false
	case "raw ":
		e.kind = unsigned
	case "fl32":
		e.kind, e.bytes = floating, 4
	case "fl64":
		e.kind, e.bytes = floating, 8
	case "ulaw":
		e.kind, e.bytes = muLaw, 1
	case "alaw":
		e.kind, e.bytes = aLaw, 1
	default:
		return e, foreign("AIFF with the coding " + strconv.Quote(coding))
	}
	if !e.valid() {
		return e, damaged("AIFF", "samples of %d bits", bits)
	}
	return e, nil
}

// extendedToInt rounds an 80-bit float. Negative and huge ones give the largest int32.
func extendedToInt(b []byte) int {
	exponent := int(binary.BigEndian.Uint16(b)) - 16383 - 63
	return int(min(math.Round(math.Ldexp(float64(binary.BigEndian.Uint64(b[2:])), exponent)), math.MaxInt32))
}
