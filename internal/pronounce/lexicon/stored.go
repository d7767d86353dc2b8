package lexicon

// The stored form of a dictionary is the magic; uvarints for the version, the
// flags, the number of words and the number of phones; the phones, the block
// offsets, the entries and the G2P, each after a uvarint length; and a
// little-endian CRC-32 of all that.

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/pronounce/english"
	"github.com/taualign/taualign/internal/pronounce/g2p"
	"github.com/taualign/taualign/internal/pronounce/packed"
)

const (
	magic         = "taudict\n"
	formatVersion = 1
	flagEnglish   = 1
)

// MarshalBinary returns the dictionary, with its G2P, in the versioned form
// that [UnmarshalDictionary] reads.
func (d *Dictionary) MarshalBinary() ([]byte, error) {
	flags := 0
	if d.language == (english.Language{}) {
		flags = flagEnglish
	}
	data := []byte(magic)
	for _, n := range []int{formatVersion, flags, d.table.words, len(d.table.phones)} {
		data = packed.AppendNumber(data, n)
	}
	for _, phone := range d.table.phones {
		data = packed.AppendText(data, phone)
	}
	encodedG2P := ""
	if d.g2p != nil {
		encodedG2P = d.g2p().Encode()
	}
	for _, section := range []string{d.table.offsets, d.table.entries, encodedG2P} {
		data = packed.AppendText(data, section)
	}
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), nil
}

// UnmarshalDictionary checks and loads what [Dictionary.MarshalBinary] wrote.
// It keeps no reference to data.
func UnmarshalDictionary(data []byte) (*Dictionary, error) {
	d, err := Embedded(string(data))
	if end := len(data) - crc32.Size; err == nil && crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, damaged(errors.New("its checksum is wrong"))
	}
	return d, err
}

func damaged(cause error) error {
	return fmt.Errorf("the stored dictionary is damaged (%w); copy the model again, or train it anew", cause)
}

// Embedded opens a stored dictionary in place, without reading its words or its checksum.
func Embedded(data string) (*Dictionary, error) {
	rest, ok := strings.CutPrefix(data, magic)
	if !ok {
		return nil, damaged(errors.New("it does not start like one"))
	}
	c := packed.Cursor{Rest: rest}
	if version := c.Number(); version > formatVersion {
		return nil, fmt.Errorf("the stored dictionary has format %d, and this taualign reads %d; upgrade taualign", version, formatVersion)
	}
	d := &Dictionary{}
	if c.Number()&flagEnglish != 0 {
		d.language = english.Language{}
	}
	d.table.words = c.Number()
	for range c.AtMost(maxPhoneSymbols) {
		d.table.phones = append(d.table.phones, c.Text())
	}
	d.table.offsets, d.table.entries = c.Text(), c.Text()
	encodedG2P := c.Text()
	if c.Failed || len(c.Rest) != crc32.Size || len(d.table.phones) == 0 || slices.Contains(d.table.phones, "") {
		return nil, damaged(errors.New("it has the wrong length"))
	}
	if encodedG2P != "" {
		model, err := g2p.Load(encodedG2P)
		if err != nil {
			return nil, damaged(err)
		}
		d.g2p = func() *g2p.Model { return model }
	}
	return d, nil
}
