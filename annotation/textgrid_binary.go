package annotation

import (
	"encoding/binary"
	"fmt"
	"math"
	"unicode/utf16"
)

const binaryMagic = "ooBinaryFile"

// binaryValues reads Praat's binary form, which is big-endian.
type binaryValues struct {
	raw     string
	offset  int
	failure error
}

func (v *binaryValues) err() error { return v.failure }

func (v *binaryValues) fail(cause error) {
	if v.failure == nil {
		v.failure = fmt.Errorf("byte %d: %w", v.offset, cause)
	}
}

func (v *binaryValues) atEnd() bool { return v.offset == len(v.raw) }

// unsigned reads an integer of size bytes.
func (v *binaryValues) unsigned(size int, what string) uint64 {
	if len(v.raw)-v.offset < size {
		v.fail(fmt.Errorf("the file ends where %s should be; it is cut off, so copy or save it again", what))
	}
	if v.failure != nil {
		return 0
	}
	var padded [8]byte
	v.offset += copy(padded[8-size:], v.raw[v.offset:])
	return binary.BigEndian.Uint64(padded[:])
}

func (v *binaryValues) number(what string) float64 {
	if value := math.Float64frombits(v.unsigned(8, what)); value != 0 {
		return value
	}
	return 0 // never −0
}

func (v *binaryValues) count(what string) int {
	return int(min(v.unsigned(4, what), math.MaxInt32))
}

func (v *binaryValues) exists() bool { return v.unsigned(1, "the tiers") != 0 }

func (v *binaryValues) class() string {
	return v.characters(v.unsigned(1, "a class name"), 1, "a class name")
}

func (v *binaryValues) text(what string) string {
	const wideMark = 0xffff
	length := v.unsigned(2, what)
	if length == wideMark {
		return v.characters(v.unsigned(2, what), 2, what)
	}
	return v.characters(length, 1, what)
}

// characters reads Latin-1 or UTF-16, in which a surrogate pair counts as one.
func (v *binaryValues) characters(length uint64, size int, what string) string {
	var text []rune
	for ; length > 0 && v.failure == nil; length-- {
		r := rune(v.unsigned(size, what))
		if utf16.IsSurrogate(r) {
			r = utf16.DecodeRune(r, rune(v.unsigned(size, what)))
		}
		text = append(text, r)
	}
	return string(text)
}
