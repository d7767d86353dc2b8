// Ogg pages (RFC 3533), found by their mark and checked by their sum, so that
// reading can start at any offset and carry on after damage.

package audio

import (
	"bytes"
	"encoding/binary"
)

const (
	oggHeaderBytes  = 27
	maxOggPageBytes = oggHeaderBytes + 255 + 255*255
)

type oggPage struct {
	continued, first, last bool
	granule                int64 // the time at the end of its last whole packet; negative if there is none
	serial, sequence       uint32
	lacing, body           []byte // valid until the source is next used
}

func openOgg(s *source, wantRate int) (*track, error) {
	page, ok := nextOggPage(s)
	switch {
	case !ok:
		return nil, errCutHeader
	case !page.first:
		return nil, damaged("Ogg", "its first page is unreadable")
	case hasAt(page.body, 0, "OpusHead"):
		return openOpus(s, page, wantRate)
	case hasAt(page.body, 0, "\x01vorbis"):
		return nil, foreign("Ogg Vorbis")
	case hasAt(page.body, 0, "\x7fFLAC"):
		return nil, foreign("Ogg FLAC")
	case hasAt(page.body, 0, "Speex"):
		return nil, foreign("Ogg Speex")
	}
	return nil, foreign("Ogg media")
}

// nextOggPage returns the next sound page, if there is one.
func nextOggPage(s *source) (oggPage, bool) {
	const mark = "OggS\x00"
	// Each false start may cost a whole page's sum, so only so many are tried.
	for attempts := 0; attempts < 4096; {
		ahead := s.peek(oggHeaderBytes + 255)
		if len(ahead) < oggHeaderBytes {
			break
		}
		if at := bytes.Index(ahead, []byte(mark)); at != 0 {
			if at < 0 {
				at = len(ahead) - len(mark)
			}
			s.skip(int64(at))
			continue
		}
		bodyAt := oggHeaderBytes + int(ahead[26])
		size := bodyAt
		for _, length := range ahead[oggHeaderBytes:min(bodyAt, len(ahead))] {
			size += int(length)
		}
		if raw := s.peek(size); len(raw) == size && oggChecksum(raw) == binary.LittleEndian.Uint32(raw[22:]) {
			s.skip(int64(size))
			return oggPage{
				continued: raw[5]&1 != 0, first: raw[5]&2 != 0, last: raw[5]&4 != 0,
				granule: min(int64(binary.LittleEndian.Uint64(raw[6:])), 1<<60),
				serial:  binary.LittleEndian.Uint32(raw[14:]), sequence: binary.LittleEndian.Uint32(raw[18:]),
				lacing: raw[oggHeaderBytes:bodyAt], body: raw[bodyAt:],
			}, true
		}
		attempts++
		s.skip(1)
	}
	return oggPage{}, false
}

// oggChecksum sums a page, taking the checksum's own field as zero.
func oggChecksum(page []byte) uint32 {
	return oggSum(oggSum(oggSum(0, page[:22]), []byte{0, 0, 0, 0}), page[26:])
}

// A packetJoiner turns one stream's pages into packets.
type packetJoiner struct {
	partial []byte // the start of a packet that the next page continues
	open    bool   // partial is usable
}

// maxPacketBytes is far above any audio packet. Longer ones hold cover art, and come out cut.
const maxPacketBytes = 1 << 16

// split appends the packets that end on a page. One whose start was lost is left out.
func (j *packetJoiner) split(packets [][]byte, page oggPage) [][]byte {
	from, to, continued := 0, 0, page.continued
	for i, length := range page.lacing {
		if to += int(length); length == 255 && i < len(page.lacing)-1 {
			continue
		}
		piece, whole := page.body[from:to], !continued || j.open
		if continued {
			piece = append(j.partial, piece[:min(len(piece), maxPacketBytes-len(j.partial))]...)
		}
		j.partial, j.open = nil, false
		if length == 255 {
			j.partial, j.open = bytes.Clone(piece), whole
		} else if whole {
			packets = append(packets, piece)
		}
		from, continued = to, false
	}
	return packets
}
