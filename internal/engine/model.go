package engine

import (
	"sync"

	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/lexicon"
)

// Model is a trained aligner. The JSON names are the model file's header.
// Its phone set and its network must not change once it has aligned something.
type Model struct {
	FrontEnd    FrontEnd       `json:"front_end"`
	Shape       acoustic.Shape `json:"shape"`
	Units       []Unit         `json:"units"`
	Weights     []float64      `json:"weights"`
	Calibration Calibration    `json:"calibration"`
	// Bursts says that the network has learnt where stops are released.
	Bursts   bool     `json:"bursts"`
	Training Training `json:"training"`

	Network *acoustic.Network `json:"-"`
	// Dictionary is the one it was trained with; nil means English.
	Dictionary *lexicon.Dictionary `json:"-"`

	indexOnce  sync.Once
	index      *inventory
	freezeOnce sync.Once
	frozen     *acoustic.Frozen
}

// Frozen returns the network as aligning runs it.
func (m *Model) Frozen() *acoustic.Frozen {
	m.freezeOnce.Do(func() { m.frozen = m.Network.Freeze() })
	return m.frozen
}

// Calibration is what is fitted on held-out speech after the weights.
type Calibration struct {
	Temperature float64 `json:"temperature"`
	// Evenness, from 0 to 1, is how far a boundary between vowel-like sounds goes by their usual lengths.
	Evenness float64 `json:"evenness"`
	// Confidence holds the coefficients of a logistic model over Evidence.
	Confidence Evidence `json:"confidence"`
	// MismatchScore is the mean frame score that parts a right transcript from a wrong one.
	MismatchScore float64 `json:"mismatch_score"`
	// NoiseScore is the score of a frame of speech that the text lacks.
	NoiseScore float64 `json:"noise_score"`
}

// Training records where a model came from.
type Training struct {
	Recipe string  `json:"recipe"`
	Method string  `json:"method"`
	Loss   string  `json:"loss"`
	TauMS  float64 `json:"tau_ms"`
	Seed   uint64  `json:"seed"`
	Steps  int     `json:"steps"`
	// Adapted says that training started from another model, whose Speakers are included.
	Adapted         bool     `json:"adapted"`
	Speakers        []string `json:"speakers"`
	Utterances      int      `json:"utterances"`
	Seconds         float64  `json:"seconds"`
	LabelledSeconds float64  `json:"labelled_seconds"`
	// Unheard are those of Speakers who taught the weights, and never the network.
	Unheard []string `json:"unheard,omitempty"`
}

// WithWeights returns a model that shares this one's network, phones and dictionary.
func (m *Model) WithWeights(w []float64, c Calibration) *Model {
	return &Model{
		FrontEnd: m.FrontEnd, Shape: m.Shape, Units: m.Units, Weights: w, Calibration: c,
		Bursts: m.Bursts, Training: m.Training, Network: m.Network, Dictionary: m.Dictionary,
	}
}

// FrontEnd names the features that a network reads.
type FrontEnd string

const (
	// Mel is features.Bands normalised log energies every 5 ms.
	Mel FrontEnd = "mel-56-5ms"
	// MFCC is the papers' 39 cepstra and differences every 10 ms.
	MFCC FrontEnd = "mfcc-39-10ms"
)

// Hop is the number of samples from one frame to the next.
func (f FrontEnd) Hop() int {
	if f == MFCC {
		return features.MFCCHop
	}
	return features.Hop
}

// Width is the number of values in a frame.
func (f FrontEnd) Width() int {
	if f == MFCC {
		return features.MFCCSize
	}
	return features.Bands
}

// Seconds converts a time in frames.
func (f FrontEnd) Seconds(frames float64) float64 { return features.Seconds(frames, f.Hop()) }

// Frames converts a time in seconds.
func (f FrontEnd) Frames(seconds float64) float64 { return features.Frame(seconds, f.Hop()) }

// wholeFrames is the nearest whole number of frames.
func (f FrontEnd) wholeFrames(seconds float64) int { return int(f.Frames(seconds) + 0.5) }

var plainBank = sync.OnceValue(func() *features.Bank { return features.NewBank(1) })

// Extract returns the frames of 16 kHz samples, in buffer's storage if it can.
func (f FrontEnd) Extract(buffer, samples []float32) []float32 {
	if f == MFCC {
		return features.MFCC(samples)
	}
	rows := plainBank().Energies(buffer[:0], samples, features.Hop, 0, features.Count(len(samples), features.Hop))
	features.Normalise(rows)
	return rows
}

// Handle is the underlying type of model.Model. It lets package recipe make
// and open one without package model exporting a way to.
type Handle struct{ model *Model }

// Wrap returns a handle on m.
func Wrap(m *Model) *Handle { return &Handle{m} }

// Unwrap returns the model behind a handle.
func Unwrap(h *Handle) *Model { return h.model }
