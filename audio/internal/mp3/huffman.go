// The Huffman codes of a granule's lines: pairs of any size, then fours of -1,
// 0 and 1, then nothing but zeros. A pair costs one or two look-ups, and no
// branch on its signs.

package mp3

import (
	"math"
	"math/bits"
	"sync"
)

const (
	rootBits    = 9
	maxQuadBits = 6
	escapeValue = 15
	maxValue    = escapeValue + 1<<13 - 1
)

// A pairEntry tells what the next bits mean. If they are the start of longer
// codes, more is the number of bits to look up next, in the entries from next on.
type pairEntry struct {
	x, y   uint8
	length uint8 // of the code
	total  uint8 // with the signs
	more   uint16
	next   uint16
}

type quadEntry struct{ values, length uint8 }

type codebooks struct {
	pairs [32][]pairEntry // nil where all values are 0
	quads [2][1 << maxQuadBits]quadEntry
	// magnitudes are the bits of each value to the power 4/3.
	magnitudes [maxValue + 1]uint32
}

var sharedCodebooks = sync.OnceValue(func() *codebooks {
	books := new(codebooks)
	for table := range books.pairs {
		if table > 16 && table != 24 { // it differs from the last only in its escapeBits
			books.pairs[table] = books.pairs[table-1]
		} else if codes := pairCodes[table]; codes != nil {
			books.pairs[table] = pairEntries(codes)
		}
	}
	for values, code := range quadCodes {
		for table, marked := range [...]uint32{code, uint32(0x1f - values)} {
			prefix, length := splitCode(marked)
			fillPrefix(books.quads[table][:], prefix, maxQuadBits-length, quadEntry{uint8(values), uint8(length)})
		}
	}
	for value := range books.magnitudes {
		books.magnitudes[value] = math.Float32bits(float32(float64(value) * math.Cbrt(float64(value))))
	}
	return books
})

func splitCode(marked uint32) (code, length int) {
	length = bits.Len32(marked) - 1
	return int(marked) &^ (1 << length), length
}

// fillPrefix sets each entry whose index is the prefix and any spare bits after it.
func fillPrefix[T any](entries []T, prefix, spare int, entry T) {
	for i := range 1 << spare {
		entries[prefix<<spare|i] = entry
	}
}

func pairEntries(codes [][]uint32) []pairEntry {
	entries := make([]pairEntry, 1<<rootBits)
	for _, row := range codes {
		for _, marked := range row {
			if code, length := splitCode(marked); length > rootBits {
				root := &entries[code>>(length-rootBits)]
				root.more = max(root.more, uint16(length-rootBits))
			}
		}
	}
	for i := range 1 << rootBits {
		if more := entries[i].more; more > 0 {
			entries[i].next = uint16(len(entries))
			entries = append(entries, make([]pairEntry, 1<<more)...)
		}
	}
	for x, row := range codes {
		for y, marked := range row {
			code, length := splitCode(marked)
			entry := pairEntry{x: uint8(x), y: uint8(y), length: uint8(length), total: uint8(length + min(x, 1) + min(y, 1))}
			if rest := length - rootBits; rest > 0 {
				root := entries[code>>rest]
				fillPrefix(entries[root.next:], code&(1<<rest-1), int(root.more)-rest, entry)
			} else {
				fillPrefix(entries, code, -rest, entry)
			}
		}
	}
	return entries
}

// readLines decodes a granule's lines before their gains, as far as an even limit
// or the bit at end. It returns a count from which on they are all 0.
func (b *codebooks) readLines(lines *spectrum, limit int, r *bitReader, end uint, g *granule) int {
	clear(lines[:])
	count := 0
	for region, table := range g.pairTables {
		next := min(g.regionEnds[region], limit)
		if b.pairs[table] != nil {
			b.readPairs(lines[count:next], r, end, table)
		}
		count = next
	}
	return count + b.readQuads(lines[count:limit], r, end, g.quadTable)
}

func (b *codebooks) readPairs(lines []float32, r *bitReader, end uint, table int) {
	entries, escape := b.pairs[table], uint(escapeBits[table])
	roots := (*[1 << rootBits]pairEntry)(entries)
	position := r.position
	for i := 1; i < len(lines) && position < end; i += 2 {
		window := r.window(position)
		entry := &roots[window>>(64-rootBits)]
		if entry.more != 0 {
			entry = &entries[uint64(entry.next)+window<<rootBits>>((64-entry.more)%64)]
		}
		window <<= entry.length % 64
		position += uint(entry.total)

		x, y := uint64(entry.x), uint64(entry.y)
		if x == escapeValue && escape > 0 {
			x += window >> ((64 - escape) % 64)
			window <<= escape % 64
			position += escape
		}
		lines[i-1] = signed(b.magnitudes[x], window)
		window <<= -x >> 63 // only a value other than 0 has a sign
		if y == escapeValue && escape > 0 {
			y += window >> ((64 - escape) % 64)
			window <<= escape % 64
			position += escape
		}
		lines[i] = signed(b.magnitudes[y], window)
	}
	r.position = position
}

// signed takes the sign from a window's first bit.
func signed(magnitude uint32, window uint64) float32 {
	return math.Float32frombits(magnitude | uint32(window>>63)<<31)
}

// readQuads returns how many of the lines it reached.
func (b *codebooks) readQuads(lines []float32, r *bitReader, end uint, table int) int {
	entries, one := &b.quads[table], math.Float32bits(1)
	count := 0
	for position := r.position; count < len(lines) && position < end; {
		window := r.window(position)
		entry := entries[window>>(64-maxQuadBits)]
		position += uint(entry.length) + uint(bits.OnesCount8(entry.values))
		if position > end { // these bits were padding
			break
		}
		window <<= entry.length % 64
		for place := 3; place >= 0 && count < len(lines); place-- {
			value := uint32(entry.values) >> place & 1
			lines[count] = signed(one*value, window)
			window <<= value
			count++
		}
	}
	return count
}
