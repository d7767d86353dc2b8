// Package model is taualign's front door: it loads an aligner, and aligns
// recordings with what was said in them, as words or as phones.
//
// A [Model] is safe for concurrent use. Its results do not depend on the number
// of cores, and it holds about a minute of a recording at a time.
package model

import (
	_ "embed" // for the built-in model
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/internal/acoustic/whisper"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/system/atomicfile"
)

// Model is a trained aligner. Get one from [English], [Load], [Read] or package recipe.
type Model struct{ engine *engine.Model }

// BuiltIn is the name under which [Load] gives the [English] model.
const BuiltIn = "english"

var (
	//go:embed english.tau
	englishFile []byte
	//go:embed large.tau
	largeFile []byte

	english, large = builtIn(englishFile, Large), builtIn(largeFile, "")
)

// builtIn reads a model when it is first asked for. better names the one to suggest for hard audio.
func builtIn(file []byte, better string) func() (*Model, error) {
	return sync.OnceValues(func() (*Model, error) {
		contents, err := modelfile.Unmarshal(file)
		if err != nil {
			return nil, err
		}
		m := &Model{engine.New(*contents)}
		m.engine.Better = better
		return m, nil
	})
}

// English returns the built-in model. Given IPA, it also makes a first
// alignment of other languages.
func English() (*Model, error) { return english() }

// Load reads the model file at a path, or returns a built-in model for [BuiltIn] or [Large].
func Load(name string) (*Model, error) {
	switch name {
	case BuiltIn:
		return English()
	case Large:
		return large()
	}
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s: %w; name a file that `taualign train` made, or %s or %s", name, fs.ErrNotExist, BuiltIn, Large)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > modelfile.MaxBytes:
		return nil, fmt.Errorf("%s: a model is a file of at most %d MB; `taualign train` makes one", name, modelfile.MaxBytes>>20)
	}
	file, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	m, err := parse(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return m, nil
}

// Read reads a model's file from r.
func Read(r io.Reader) (*Model, error) {
	file, err := io.ReadAll(io.LimitReader(r, modelfile.MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(file) > modelfile.MaxBytes {
		return nil, fmt.Errorf("a model is at most %d MB; `taualign train` makes one", modelfile.MaxBytes>>20)
	}
	return parse(file)
}

func parse(file []byte) (*Model, error) {
	contents, err := modelfile.Unmarshal(file)
	if err != nil {
		return nil, err
	}
	if contents.Judge == nil {
		builtIn, err := english()
		if err != nil {
			return nil, err
		}
		contents.Judge = builtIn.engine.Judge
	}
	return &Model{engine.New(*contents)}, nil
}

// MarshalBinary returns the model's file, in the newest format.
func (m *Model) MarshalBinary() ([]byte, error) { return m.engine.Marshal() }

// Save writes the model's file, atomically.
func (m *Model) Save(path string) error {
	file, err := m.MarshalBinary()
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(path, file)
}

// Info describes a model and its training.
type Info struct {
	// FormatVersion is that of the file that the model was read from.
	FormatVersion int    `json:"format_version"`
	FrontEnd      string `json:"front_end"`
	// Phones may repeat a symbol that is two phones, as y is in ARPAbet and in IPA.
	Phones     []string `json:"phones"`
	Parameters int      `json:"parameters"`
	// MFLOP is the network's work for each second of audio.
	MFLOP float64 `json:"mflop"`
	// Encoder names the pretrained encoder that the network also reads, if any. MFLOP includes its work.
	Encoder string `json:"encoder,omitempty"`
	// Weights are those of the features Φ, in the order of package alignment.
	Weights []float64 `json:"weights"`
	// Language is the code of the one that it reads text in, if it states any.
	Language string `json:"language,omitempty"`
	// DictionaryWords is the size of the model's own dictionary; with 0 it uses the English one.
	DictionaryWords int `json:"dictionary_words"`

	Recipe string  `json:"recipe"`
	Method string  `json:"method"`
	Loss   string  `json:"loss"`
	TauMs  float64 `json:"tau_ms"`
	Seed   uint64  `json:"seed"`
	Steps  int     `json:"steps"`
	// Adapted says that training started from another model.
	Adapted bool `json:"adapted"`
	// Speakers are all that it has heard, in that other model too.
	Speakers   []string `json:"speakers"`
	Utterances int      `json:"utterances"`
	// Seconds is the length of the training audio, and LabelledSeconds of the part that came with boundaries.
	Seconds         float64 `json:"seconds"`
	LabelledSeconds float64 `json:"labelled_seconds"`
}

// Info describes the model.
func (m *Model) Info() Info {
	e := m.engine
	t := e.Training
	info := Info{
		FormatVersion: e.Version, FrontEnd: string(e.FrontEnd), Phones: slices.Clone(e.Phones.Symbols),
		Parameters: len(e.Network.Params), MFLOP: float64(e.Network.FLOPs()) * e.FrontEnd.Frames(1) / 1e6, Weights: slices.Clone(e.Weights),
		Recipe: string(e.Recipe), Method: t.Method, Loss: t.Loss, TauMs: t.TauMS, Seed: t.Seed, Steps: t.Steps, Adapted: t.Adapted,
		Speakers: slices.Clone(t.Speakers), Utterances: t.Utterances, Seconds: t.Seconds, LabelledSeconds: t.LabelledSeconds,
	}
	info.Language = e.Language
	if e.Network.Shape.Encoded > 0 {
		info.Encoder, info.MFLOP = whisper.Name, info.MFLOP+whisper.MFLOP
	}
	if e.Dictionary != nil {
		info.DictionaryWords = e.Dictionary.Len()
	}
	return info
}
