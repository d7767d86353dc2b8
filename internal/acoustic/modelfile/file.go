package modelfile

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"slices"

	"github.com/taualign/taualign/internal/judge"
	"github.com/taualign/taualign/internal/pronounce/lexicon"
)

const (
	magic = "TAUALIGN"
	// Version is the newest. It adds only the encoder, so a model without one is written as plainVersion, which older releases read.
	Version, plainVersion = 3, 2
	// MaxBytes is the largest model file.
	MaxBytes = 1 << 30
)

// The sections that every version has. Format 1 has them unnamed, in this order.
const headerSection, networkSection, dictionarySection = "header", "network", "dictionary"

const judgeSection = "judge"

// RulesSection holds the user's own rules for letters, with which the model was trained.
const RulesSection = "rules"

// ReservedSection names the training utterances that the network never heard: on each line a speaker, a tab and an ID.
const ReservedSection = "reserved"

// SetSection adds a section, or replaces it. Copies of c are left as they were.
func (c *Contents) SetSection(name string, content []byte) {
	sections := map[string][]byte{}
	maps.Copy(sections, c.Sections)
	sections[name] = content
	c.Sections = sections
}

// retiredSection held a second network, which nothing reads now.
const retiredSection = "second opinion"

// Marshal returns the model's file.
func (c *Contents) Marshal() ([]byte, error) {
	header, err := json.Marshal(c.header())
	if err != nil {
		return nil, err
	}
	network, err := binary.Append(nil, binary.LittleEndian, c.Network.Params)
	if err != nil {
		return nil, err
	}
	sections := map[string][]byte{headerSection: header, networkSection: network}
	maps.Copy(sections, c.Sections)
	if c.Judge != nil {
		sections[judgeSection] = c.Judge.Marshal()
	}
	if c.Dictionary != nil {
		sections[dictionarySection], err = c.Dictionary.MarshalBinary()
		if err != nil {
			return nil, err
		}
	}
	version := uint32(plainVersion)
	if c.Network.Shape.Encoded > 0 {
		version = Version
	}
	file := binary.LittleEndian.AppendUint32([]byte(magic), version)
	for _, name := range slices.Sorted(maps.Keys(sections)) {
		for _, field := range [][]byte{[]byte(name), sections[name]} {
			file = binary.LittleEndian.AppendUint32(file, uint32(len(field)))
			file = append(file, field...)
		}
	}
	return binary.LittleEndian.AppendUint32(file, crc32.ChecksumIEEE(file)), nil
}

// Unmarshal reads a model's file, whose bytes it may keep.
func Unmarshal(file []byte) (*Contents, error) {
	if !bytes.HasPrefix(file, []byte(magic)) {
		return nil, errors.New("this is not a taualign model; `taualign train` makes one")
	}
	if len(file) < len(magic)+8 {
		return nil, damaged(errors.New("it is cut short"))
	}
	body := file[:len(file)-4]
	version := binary.LittleEndian.Uint32(body[len(magic):])
	if version > Version {
		return nil, fmt.Errorf("the model has format version %d, and this taualign reads up to %d; install a newer taualign", version, Version)
	}
	if crc32.ChecksumIEEE(body) != binary.LittleEndian.Uint32(file[len(body):]) {
		return nil, damaged(errors.New("its checksum is wrong"))
	}
	c, err := parse(body[len(magic)+4:], int(version))
	if err != nil {
		return nil, damaged(err)
	}
	return c, nil
}

func damaged(cause error) error {
	return fmt.Errorf("the model is damaged: %w; copy it again, or train it again", cause)
}

func parse(body []byte, version int) (*Contents, error) {
	sections, err := splitSections(body, version)
	if err != nil {
		return nil, err
	}
	var h header2
	if err := json.Unmarshal(sections[headerSection], &h); err != nil {
		return nil, err
	}
	if version == 1 {
		h = h.migrate()
	}
	c, err := h.contents(decodeFloats(sections[networkSection]))
	if err != nil {
		return nil, err
	}
	if stored, has := sections[judgeSection]; has {
		if c.Judge, err = judge.Unmarshal(stored); err != nil {
			return nil, err
		}
	}
	if stored := sections[dictionarySection]; len(stored) > 0 {
		c.Dictionary, err = lexicon.UnmarshalDictionary(stored)
	}
	for _, name := range []string{headerSection, networkSection, dictionarySection, judgeSection, retiredSection} {
		delete(sections, name)
	}
	c.Version, c.Sections = version, sections
	return c, err
}

func splitSections(body []byte, version int) (map[string][]byte, error) {
	var fields [][]byte
	for len(body) >= 4 && uint64(binary.LittleEndian.Uint32(body)) <= uint64(len(body)-4) {
		end := 4 + int(binary.LittleEndian.Uint32(body))
		fields = append(fields, body[4:end])
		body = body[end:]
	}
	switch {
	case len(body) == 0 && version == 1 && len(fields) == 3:
		return map[string][]byte{headerSection: fields[0], networkSection: fields[1], dictionarySection: fields[2]}, nil
	case len(body) > 0, version < 2, len(fields)%2 != 0:
		return nil, errors.New("a section is cut short")
	}
	sections := map[string][]byte{}
	for pair := range slices.Chunk(fields, 2) {
		sections[string(pair[0])] = pair[1]
	}
	return sections, nil
}

func decodeFloats(raw []byte) []float32 {
	values := make([]float32, len(raw)/4)
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:]))
	}
	return values
}
