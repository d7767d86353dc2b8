package audio

import (
	"encoding/binary"
	"sync"
)

// FLAC's and Ogg's checksums all take the highest bit first, which hash/crc32 does not.
// With its polynomial in the highest places, a narrower one is a sum of 32 bits.
var flacHeaderSum, flacFrameSum, oggSum = newCRC(0x07 << 24), newCRC(0x8005 << 16), newCRC(0x04c11db7)

// newCRC returns a function that carries a sum on over some data.
func newCRC(polynomial uint32) func(crc uint32, data []byte) uint32 {
	// tables[k][b] is the sum of the byte b with k zeros after it.
	tables := sync.OnceValue(func() *[8][256]uint32 {
		var t [8][256]uint32
		for b := range 256 {
			crc := uint32(b) << 24
			for k := range t {
				for range 8 {
					crc = crc<<1 ^ crc>>31*polynomial
				}
				t[k][b] = crc
			}
		}
		return &t
	})
	return func(crc uint32, data []byte) uint32 {
		t := tables()
		for ; len(data) >= 8; data = data[8:] {
			crc ^= binary.BigEndian.Uint32(data)
			crc = t[7][crc>>24] ^ t[6][byte(crc>>16)] ^ t[5][byte(crc>>8)] ^ t[4][byte(crc)] ^
				t[3][data[4]] ^ t[2][data[5]] ^ t[1][data[6]] ^ t[0][data[7]]
		}
		for _, b := range data {
			crc = crc<<8 ^ t[0][b^byte(crc>>24)]
		}
		return crc
	}
}
