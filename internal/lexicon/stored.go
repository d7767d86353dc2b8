package lexicon

// The stored form of a dictionary is the magic; uvarints for the version, the
// flags, the number of words and the number of phones; the phones, the block
// offsets, the entries and the guesser, each after a uvarint length; and a
// little-endian CRC-32 of all that.

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/g2p"
)

const (
	magic         = "taudict\n"
	formatVersion = 1
	flagEnglish   = 1
)

// MarshalBinary returns the dictionary, with its guesser, in the versioned form
// that [UnmarshalDictionary] reads.
func (d *Dictionary) MarshalBinary() ([]byte, error) {
	flags := 0
	if d.english {
		flags = flagEnglish
	}
	data := []byte(magic)
	for _, n := range []int{formatVersion, flags, d.table.words, len(d.table.phones)} {
		data = appendNumber(data, n)
	}
	for _, phone := range d.table.phones {
		data = appendText(data, phone)
	}
	guesser := ""
	if d.guesser != nil {
		guesser = d.guesser().Encode()
	}
	for _, section := range []string{d.table.offsets, d.table.entries, guesser} {
		data = appendText(data, section)
	}
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), nil
}

// UnmarshalDictionary checks and loads what [Dictionary.MarshalBinary] wrote.
// It keeps no reference to data.
func UnmarshalDictionary(data []byte) (*Dictionary, error) {
	d, guesser, err := open(string(data))
	if err != nil {
		return nil, err
	}
	content, sum := data[:len(data)-crc32.Size], data[len(data)-crc32.Size:]
	if crc32.ChecksumIEEE(content) != binary.LittleEndian.Uint32(sum) {
		return nil, damaged(errors.New("its checksum is wrong"))
	}
	if err := d.table.validate(); err != nil {
		return nil, damaged(err)
	}
	if guesser == "" {
		return d, nil
	}
	model, err := g2p.Load(guesser)
	if err != nil {
		return nil, damaged(err)
	}
	for _, phone := range model.Phones() {
		if _, found := slices.BinarySearch(d.table.phones, phone); !found {
			return nil, damaged(errors.New("its guesser has other phones"))
		}
	}
	d.guesser = func() *g2p.Model { return model }
	return d, nil
}

func damaged(cause error) error {
	return fmt.Errorf("the stored dictionary is damaged (%w); copy the model again, or train it anew", cause)
}

// open finds the sections of a stored dictionary without reading them.
func open(data string) (d *Dictionary, guesser string, err error) {
	rest, ok := strings.CutPrefix(data, magic)
	if !ok {
		return nil, "", damaged(errors.New("it does not start like one"))
	}
	c := cursor{rest: rest}
	if version := c.number(); version > formatVersion {
		return nil, "", fmt.Errorf("the stored dictionary has format %d, and this taualign reads %d; upgrade taualign", version, formatVersion)
	}
	d = &Dictionary{english: c.number()&flagEnglish != 0}
	d.table.words = c.number()
	symbols := c.number()
	if symbols > maxPhoneSymbols {
		return nil, "", damaged(errors.New("it claims too many phones"))
	}
	for range symbols {
		d.table.phones = append(d.table.phones, c.text())
	}
	d.table.offsets, d.table.entries = c.text(), c.text()
	guesser = c.text()
	if c.failed || len(c.rest) != crc32.Size {
		return nil, "", damaged(errors.New("it has the wrong length"))
	}
	return d, guesser, nil
}
