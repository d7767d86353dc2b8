package lexicon

// The word table is sorted and front-coded: an entry stores only what its key
// does not share with the one before. Every blockWords-th key is stored whole,
// so a look-up is a binary search over blocks and a scan of one, in place.
//
// An entry is uvarint(shared bytes), the rest of the key and a body, the last
// two each after a uvarint length. A body is a run of pronunciations, each a
// uvarint count and that many uvarint phone numbers. A table is not checked on
// opening, so reading it stays within bounds whatever it holds.

import (
	"encoding/binary"
	"iter"
	"maps"
	"slices"
	"sort"

	"github.com/taualign/taualign/internal/pronounce/packed"
)

const (
	blockWords = 16

	maxKeyBytes      = 400
	maxWordPhones    = 250
	maxPhoneSymbols  = 4000
	maxPhoneBytes    = 64
	blockOffsetBytes = 4
)

type table struct {
	words   int
	phones  []string // sorted
	offsets string   // where each block starts in entries, as little-endian uint32
	entries string
}

func newTable(words map[string][][]string) table {
	used := map[string]bool{}
	for _, pronunciations := range words {
		for _, phone := range slices.Concat(pronunciations...) {
			used[phone] = true
		}
	}
	symbols := slices.Sorted(maps.Keys(used))
	var offsets, entries, body []byte
	previous := ""
	for i, key := range slices.Sorted(maps.Keys(words)) {
		if i%blockWords == 0 {
			offsets = binary.LittleEndian.AppendUint32(offsets, uint32(len(entries)))
			previous = ""
		}
		shared := 0
		for shared < min(len(key), len(previous)) && key[shared] == previous[shared] {
			shared++
		}
		body = body[:0]
		for _, phones := range words[key] {
			body = packed.AppendNumber(body, len(phones))
			for _, phone := range phones {
				body = packed.AppendNumber(body, sort.SearchStrings(symbols, phone))
			}
		}
		entries = packed.AppendText(packed.AppendText(packed.AppendNumber(entries, shared), key[shared:]), string(body))
		previous = key
	}
	return table{words: len(words), phones: symbols, offsets: string(offsets), entries: string(entries)}
}

func (t *table) block(n int) packed.Cursor {
	start := binary.LittleEndian.Uint32([]byte(t.offsets[n*blockOffsetBytes:][:blockOffsetBytes]))
	return packed.Cursor{Rest: t.entries[min(start, uint32(len(t.entries))):]}
}

// find returns the pronunciations of a folded spelling, or nil.
func (t *table) find(key string) [][]string {
	after := sort.Search(len(t.offsets)/blockOffsetBytes, func(block int) bool {
		c := t.block(block)
		c.Number()
		return c.Text() > key
	})
	c, current := t.block(max(0, after-1)), make([]byte, 0, 64)
	for i := 0; i < blockWords && c.Rest != ""; i++ {
		current = append(current[:c.AtMost(len(current))], c.Text()...)
		if body := c.Text(); string(current) == key {
			return t.decode(body)
		}
	}
	return nil
}

func (t *table) decode(body string) (pronunciations [][]string) {
	for c := (packed.Cursor{Rest: body}); c.Rest != ""; {
		phones := make([]string, c.AtMost(maxWordPhones))
		for i := range phones {
			phones[i] = t.phones[c.AtMost(len(t.phones)-1)]
		}
		if len(phones) > 0 {
			pronunciations = append(pronunciations, phones)
		}
	}
	return pronunciations
}

// all yields every key, in order, with its pronunciations.
func (t *table) all() iter.Seq2[string, [][]string] {
	return func(yield func(string, [][]string) bool) {
		key := ""
		for c := (packed.Cursor{Rest: t.entries}); c.Rest != ""; {
			key = key[:c.AtMost(len(key))] + c.Text()
			if found := t.decode(c.Text()); key != "" && found != nil && !yield(key, found) {
				return
			}
		}
	}
}
