package engine

// The model file; docs/models.md gives its layout.

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/lexicon"
	"github.com/taualign/taualign/internal/phone"
)

const (
	magic = "TAUALIGN"
	// FormatVersion is the version of the model files that this release writes.
	FormatVersion = 1
	// MaxFileBytes is the largest model file.
	MaxFileBytes = 1 << 30
)

// Marshal returns the model's file.
func (m *Model) Marshal() ([]byte, error) {
	header, err := json.Marshal(m)
	if err != nil {
		return nil, err
	}
	var dictionary []byte
	if m.Dictionary != nil {
		if dictionary, err = m.Dictionary.MarshalBinary(); err != nil {
			return nil, err
		}
	}
	file := binary.LittleEndian.AppendUint32([]byte(magic), FormatVersion)
	for _, section := range [][]byte{header, EncodeFloats(m.Network.Params), dictionary} {
		file = append(binary.LittleEndian.AppendUint32(file, uint32(len(section))), section...)
	}
	return binary.LittleEndian.AppendUint32(file, crc32.ChecksumIEEE(file)), nil
}

// Unmarshal reads a model's file, whose bytes it may keep.
func Unmarshal(file []byte) (*Model, error) {
	if !bytes.HasPrefix(file, []byte(magic)) {
		return nil, errors.New("this is not a taualign model; `taualign train` makes one")
	}
	if len(file) < len(magic)+8 {
		return nil, damaged(errors.New("it is cut short"))
	}
	body, sum := file[:len(file)-4], binary.LittleEndian.Uint32(file[len(file)-4:])
	if version := binary.LittleEndian.Uint32(body[len(magic):]); version > FormatVersion {
		return nil, fmt.Errorf("the model has format version %d, and this taualign reads up to %d; install a newer taualign", version, FormatVersion)
	}
	if crc32.ChecksumIEEE(body) != sum {
		return nil, damaged(errors.New("its checksum is wrong"))
	}
	m, err := parseSections(body[len(magic)+4:])
	if err != nil {
		return nil, damaged(err)
	}
	return m, nil
}

func damaged(cause error) error {
	return fmt.Errorf("the model is damaged: %w; copy it again, or train it again", cause)
}

func parseSections(rest []byte) (*Model, error) {
	var sections [3][]byte
	for i := range sections {
		if len(rest) < 4 || uint64(binary.LittleEndian.Uint32(rest)) > uint64(len(rest)-4) {
			return nil, errors.New("a section is cut short")
		}
		end := 4 + int(binary.LittleEndian.Uint32(rest))
		sections[i], rest = rest[4:end], rest[end:]
	}
	m := new(Model)
	err := json.Unmarshal(sections[0], m)
	if err != nil {
		return nil, err
	}
	if m.Network, err = acoustic.Load(m.Shape, DecodeFloats(sections[1])); err != nil {
		return nil, err
	}
	if len(sections[2]) > 0 {
		if m.Dictionary, err = lexicon.UnmarshalDictionary(sections[2]); err != nil {
			return nil, err
		}
	}
	return m, m.validate()
}

func (m *Model) validate() error {
	const huge = 1e6
	wild := func(x float64) bool { return !(math.Abs(x) < huge) }
	c := m.Calibration
	switch {
	case m.FrontEnd != Mel && m.FrontEnd != MFCC, m.Shape.Inputs != m.FrontEnd.Width():
		return fmt.Errorf("its front end, %q, is unknown or does not fit the network", m.FrontEnd)
	case len(m.Units) != m.Shape.Units, len(m.Units) < 2, m.Shape.Classes != phone.NumClasses,
		slices.ContainsFunc(m.Units, func(u Unit) bool { return !u.sane() }):
		return errors.New("its phone set does not fit the network")
	case len(m.Weights) != alignment.FirstCue+numCues, slices.ContainsFunc(m.Weights, wild):
		return errors.New("its weights do not fit the features")
	case c.Temperature < 1/huge, c.Evenness < 0, c.Evenness > 1, c.NoiseScore >= 0, c.MismatchScore >= 0, wild(c.NoiseScore), wild(c.MismatchScore),
		slices.ContainsFunc(c.Confidence[:], wild):
		return errors.New("its calibration is out of range")
	}
	for _, p := range m.Network.Params {
		if !(p > -huge && p < huge) {
			return errors.New("its network has a parameter out of range")
		}
	}
	return nil
}

// EncodeFloats returns the values as little-endian IEEE 754.
func EncodeFloats(values []float32) []byte {
	raw := make([]byte, 4*len(values))
	for i, value := range values {
		binary.LittleEndian.PutUint32(raw[4*i:], math.Float32bits(value))
	}
	return raw
}

// DecodeFloats undoes EncodeFloats.
func DecodeFloats(raw []byte) []float32 {
	values := make([]float32, len(raw)/4)
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:]))
	}
	return values
}
