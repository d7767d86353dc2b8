package lexicon

import (
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/english"
	"github.com/taualign/taualign/internal/pronounce/g2p"
	"github.com/taualign/taualign/internal/pronounce/packed"
)

// A Dictionary maps spellings to pronunciations, in any language and phone set.
// It is safe for concurrent use, TrainG2P aside.
type Dictionary struct {
	table    table
	language pronounce.Language // that it is built in for, or a stored copy of one that is; else nil
	g2p      func() *g2p.Model  // nil if it has none
}

// Phones returns the symbols that the pronunciations use, sorted.
func (d *Dictionary) Phones() []string { return slices.Clone(d.table.phones) }

// Len returns the number of words, not counting variants.
func (d *Dictionary) Len() int { return d.table.words }

// TrainG2P fits a model that guesses the words the dictionary lacks, and is
// stored with it. It takes some seconds for 100,000 words, and does nothing if
// there is a G2P already. Call it before the dictionary is shared.
func (d *Dictionary) TrainG2P() {
	if d.g2p != nil {
		return
	}
	if model := g2p.Train(d.Examples()); model != nil {
		d.g2p = func() *g2p.Model { return model }
	}
}

// Examples returns the entries that a G2P learns from: all but marks and
// words with a full stop or a hyphen, which are guessed piece by piece.
func (d *Dictionary) Examples() map[string][][]string {
	entries := maps.Collect(d.table.all())
	maps.DeleteFunc(entries, func(word string, _ [][]string) bool { return strings.ContainsAny(word, ".-") || isBracketed(word) })
	return entries
}

// Find returns the pronunciations of exactly this folded spelling, or nil.
func (d *Dictionary) Find(key string) [][]string { return d.table.find(key) }

// tools/fit-languages makes the embedded files.

//go:embed data/english.words
var englishWords string

//go:embed data/english.g2p
var englishG2P string

// English returns the CMU Pronouncing Dictionary, in ARPAbet with stress, and
// a G2P trained on it. Both are read in place, as they are needed.
var English = sync.OnceValue(func() *Dictionary {
	d := pronounce.Must(Embedded(englishWords))
	d.language = english.Language{}
	d.g2p = sync.OnceValue(func() *g2p.Model { return pronounce.Must(g2p.Load(englishG2P)) })
	return d
})

// OverEnglish puts the built-in dictionary behind a user's, which a [Lexicon] handed to its language.
func OverEnglish(users pronounce.Dictionaries) pronounce.Dictionaries {
	return append(slices.Clip(users.(stack)), English())
}

// The stored form of a dictionary is the magic; uvarints for the version, the
// flags, the number of words and the number of phones; the phones, the block
// offsets, the entries and the G2P, each after a uvarint length; and a
// little-endian CRC-32 of all that.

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
	encodedG2P := ""
	if d.g2p != nil {
		encodedG2P = d.g2p().Encode()
	}
	for _, text := range append(d.Phones(), d.table.offsets, d.table.entries, encodedG2P) {
		data = packed.AppendText(data, text)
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
	if c.Failed || len(c.Rest) != crc32.Size || len(d.table.offsets) < blockOffsetBytes || len(d.table.phones) == 0 || slices.Contains(d.table.phones, "") {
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
