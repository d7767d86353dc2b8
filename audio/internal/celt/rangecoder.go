// The range decoder of RFC 6716, section 4.1. Symbols come from the front of a
// frame, and raw bits from its back. Past either end it reads zeros.

package celt

import "math/bits"

// wholeBit is a bit in the unit that budgets are kept in.
const wholeBit = 8

type rangeDecoder struct {
	data        []byte
	front, back int // bytes taken from each end
	span, value uint32
	lastByte    uint32
	unit        uint32 // of the symbol being read
	raw         uint64
	rawCount    uint
	taken       int // bits, with those that span still holds
}

func (r *rangeDecoder) start(data []byte) {
	*r = rangeDecoder{data: data, front: 1, span: 128, lastByte: uint32(data[0]), taken: 9}
	r.value = 127 - r.lastByte>>1
	r.refill()
}

func (r *rangeDecoder) refill() {
	for r.span <= 1<<23 {
		pair := r.lastByte << 8
		if r.front < len(r.data) {
			pair |= uint32(r.data[r.front])
		}
		r.front++
		r.lastByte = pair & 0xff
		r.value = (r.value<<8 + ^(pair>>1)&0xff) & (1<<31 - 1)
		r.span <<= 8
		r.taken += 8
	}
}

// locate returns where the next symbol lies among total frequencies. It must be followed by take.
func (r *rangeDecoder) locate(total int) int {
	r.unit = r.span / uint32(total)
	return total - min(int(r.value/r.unit)+1, total)
}

// take passes the symbol that has the frequencies from low up to high.
func (r *rangeDecoder) take(low, high, total int) {
	above := r.unit * uint32(total-high)
	r.value -= above
	if low > 0 {
		r.span = r.unit * uint32(high-low)
	} else {
		r.span -= above
	}
	r.refill()
}

// flag reads a bit that is set once in 2 to the power rarity.
func (r *rangeDecoder) flag(rarity int) bool {
	share := r.span >> rarity
	set := r.value < share
	if set {
		r.span = share
	} else {
		r.value -= share
		r.span -= share
	}
	r.refill()
	return set
}

func (r *rangeDecoder) symbol(cumulative []uint32) int {
	total := int(cumulative[len(cumulative)-1])
	place, symbol, low := r.locate(total), 0, 0
	for int(cumulative[symbol]) <= place {
		low = int(cumulative[symbol])
		symbol++
	}
	r.take(low, int(cumulative[symbol]), total)
	return symbol
}

// uniform reads one of count equally likely numbers.
func (r *rangeDecoder) uniform(count uint32) uint32 {
	last := count - 1
	rawBits := max(bits.Len32(last)-8, 0)
	total := int(last>>rawBits) + 1
	high := r.locate(total)
	r.take(high, high+1, total)
	return min(uint32(high)<<rawBits|uint32(r.rawBits(rawBits)), last)
}

func (r *rangeDecoder) rawBits(count int) int {
	for r.rawCount < uint(count) {
		r.back++
		if r.back <= len(r.data) {
			r.raw |= uint64(r.data[len(r.data)-r.back]) << (r.rawCount % 64)
		}
		r.rawCount += 8
	}
	shift := uint(count) % 64
	value := r.raw & (1<<shift - 1)
	r.raw >>= shift
	r.rawCount -= shift
	r.taken += count
	return int(value)
}

// laplace reads a signed number, given the frequency of 0 out of 32,768 and the decay out of 16,384.
func (r *rangeDecoder) laplace(zero, decay int) int {
	const total, reserved = 1 << 15, 32 // so that the tail has a frequency of 1
	place := r.locate(total)
	if place < zero {
		r.take(0, zero, total)
		return 0
	}
	size, low := 1, zero
	frequency := (total-reserved-zero)*(1<<14-decay)>>15 + 1
	for frequency > 1 && place >= low+2*frequency {
		low += 2 * frequency
		frequency = (2*frequency-2)*decay>>15 + 1
		size++
	}
	if frequency == 1 {
		steps := (place - low) / 2
		size += steps
		low += 2 * steps
	}
	if place < low+frequency {
		size = -size
	} else {
		low += frequency
	}
	r.take(low, min(low+frequency, total), total)
	return size
}

// bitsLeft is the whole bits of the frame that are still unread.
func (r *rangeDecoder) bitsLeft() int { return 8*len(r.data) - r.taken + bits.Len32(r.span) }

// eighthSteps are the highest 16 bits of a span whose logarithm has each number of eighths.
var eighthSteps = [8]uint32{35733, 38967, 42495, 46340, 50535, 55109, 60097, 65535}

// eighthsLeft is bitsLeft to an eighth of a bit.
func (r *rangeDecoder) eighthsLeft() int {
	length := bits.Len32(r.span)
	top := r.span >> (uint(length-16) % 32)
	eighths := top >> 12 & 7
	eighths += (eighthSteps[eighths] - top) >> 31
	return wholeBit*(8*len(r.data)-r.taken+length) + int(eighths)
}
