// The frames of an Opus packet (RFC 6716, section 3).

package celt

const (
	maxFrameBytes    = 1275
	maxPacketSamples = 5760
)

// Holds reports whether a packet is of the CELT layer alone.
func Holds(packet []byte) bool { return len(packet) > 0 && packet[0]>>7 != 0 }

// A toc is a packet's first byte.
type toc byte

func (t toc) bands() int    { return [...]int{13, 17, 19, 21}[t>>5&3] }
func (t toc) scale() int    { return int(t >> 3 & 3) }
func (t toc) channels() int { return int(t>>2&1) + 1 }

// splitPacket appends a packet's frames, or returns nil if it is malformed.
func splitPacket(frames [][]byte, packet []byte) [][]byte {
	code, rest := packet[0]&3, packet[1:]
	count, uneven := min(int(code)+1, 2), code == 2
	if code == 3 {
		if len(rest) == 0 {
			return nil
		}
		count = int(rest[0] & 0x3f)
		uneven = rest[0]&0x80 != 0
		rest = unpad(rest[1:], rest[0]&0x40 != 0)
	}
	if count == 0 || count*overlap<<toc(packet[0]).scale() > maxPacketSamples || !uneven && len(rest)%count != 0 {
		return nil
	}
	var sizes [maxPacketSamples / overlap]int
	for i := range count - 1 {
		switch {
		case !uneven:
			sizes[i] = len(rest) / count
		case len(rest) < 2:
			return nil
		case rest[0] < 252:
			sizes[i] = int(rest[0])
			rest = rest[1:]
		default:
			sizes[i] = int(rest[0]) + 4*int(rest[1])
			rest = rest[2:]
		}
	}
	for _, size := range sizes[:count-1] {
		if size > len(rest) {
			return nil
		}
		frames = append(frames, rest[:size])
		rest = rest[size:]
	}
	return append(frames, rest)
}

// unpad removes the padding whose length b starts with. It leaves nothing if there is too little.
func unpad(b []byte, padded bool) []byte {
	for padded && len(b) > 0 {
		end := len(b) - min(int(b[0]), 254)
		padded = b[0] == 255
		b = b[1:max(end, 1)]
	}
	return b
}
