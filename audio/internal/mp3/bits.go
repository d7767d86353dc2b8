package mp3

import "encoding/binary"

// bufferBytes holds a frame and the reservoir. It is a power of two, so that no position falls outside.
const bufferBytes = 2048

// A bitReader reads its own copy of some bytes, highest bit first.
type bitReader struct {
	data     [bufferBytes + 8]byte
	position uint // in bits
}

// load starts at the first of the parts, and returns how many bits they hold.
func (r *bitReader) load(first, second []byte) uint {
	size := copy(r.data[:bufferBytes], first)
	size += copy(r.data[size:bufferBytes], second)
	clear(r.data[size : size+8])
	r.position = 0
	return 8 * uint(size)
}

// window returns 57 bits or more from a position on, in the highest places.
func (r *bitReader) window(position uint) uint64 {
	at := position / 8 % bufferBytes
	return binary.BigEndian.Uint64(r.data[at:at+8]) << (position % 8)
}

// read takes up to 32 bits.
func (r *bitReader) read(count uint) int {
	value := r.window(r.position) >> 32 >> ((32 - count) % 64)
	r.position += count
	return int(value)
}

func (r *bitReader) flag() bool { return r.read(1) != 0 }
