package languages

import (
	_ "embed"
	"sort"
	"strings"
)

// LatinRecord is the size of an entry of latin.table: a character in three
// bytes, high first, and then its Latin letters, padded with spaces.
const LatinRecord = 8

//go:embed data/latin.table
var latinTable string

// latinFor transliterates a letter of any script; it is empty if none is known.
func latinFor(letter rune) string {
	key := string([]byte{byte(letter >> 16), byte(letter >> 8), byte(letter)})
	i, found := sort.Find(len(latinTable)/LatinRecord, func(i int) int {
		return strings.Compare(key, latinTable[i*LatinRecord:][:len(key)])
	})
	if !found {
		return ""
	}
	return strings.TrimSpace(latinTable[i*LatinRecord+len(key) : (i+1)*LatinRecord])
}
