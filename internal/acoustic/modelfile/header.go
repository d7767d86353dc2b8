package modelfile

// The headers, as they are stored. They are frozen: users' files depend on each
// name and type. New data goes in an optional field, a new section, or a new version.

import (
	"fmt"
	"slices"

	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

type header1 struct {
	FrontEnd    string       `json:"front_end"`
	Shape       shape1       `json:"shape"`
	Units       []unit1      `json:"units"`
	Weights     []float64    `json:"weights"`
	Calibration calibration1 `json:"calibration"`
	Bursts      bool         `json:"bursts"`
	Training    training1    `json:"training"`
}

type header2 struct {
	Recipe   string `json:"recipe"`
	Language string `json:"language"`
	header1
	PauseMargins [3]float64 `json:"pause_margins"`
	FadingDB     [3]float64 `json:"fading_db,omitzero"`
}

type shape1 struct {
	Inputs          int   `json:"inputs"`
	InputTaps       int   `json:"input_taps"`
	Fine            int   `json:"fine"`
	Coarse          int   `json:"coarse"`
	CoarseDilations []int `json:"coarse_dilations"`
	FineDilations   []int `json:"fine_dilations"`
	Units           int   `json:"units"`
	States          int   `json:"states"`
	Classes         int   `json:"classes"`
	Encoded         int   `json:"encoded,omitempty"` // from format 3 on
}

type unit1 struct {
	Symbol    string  `json:"symbol"`
	Notation  string  `json:"notation"`
	Mean      float64 `json:"mean"`
	Deviation float64 `json:"deviation"`
	LogPrior  float64 `json:"log_prior"`
}

var notationNames = []string{phone.Other: "other", phone.ARPAbet: "arpabet", phone.IPA: "ipa"}

type calibration1 struct {
	Temperature float64    `json:"temperature"`
	Evenness    float64    `json:"evenness"`
	Confidence  [3]float64 `json:"confidence"`
}

type training1 struct {
	Method          string   `json:"method"`
	Loss            string   `json:"loss"`
	TauMS           float64  `json:"tau_ms"`
	Seed            uint64   `json:"seed"`
	Steps           int      `json:"steps"`
	Adapted         bool     `json:"adapted"`
	Speakers        []string `json:"speakers"`
	Utterances      int      `json:"utterances"`
	Seconds         float64  `json:"seconds"`
	LabelledSeconds float64  `json:"labelled_seconds"`
	Unheard         []string `json:"unheard,omitempty"`
}

// migrate states the recipe, which in format 1 went by the front end.
func (h header1) migrate() header2 {
	if acoustic.FrontEnd(h.FrontEnd) == acoustic.MFCC {
		return header2{Recipe: string(Paper), header1: h}
	}
	return header2{Recipe: string(Neural), header1: h}
}

func (h header2) contents(params []float32) (*Contents, error) {
	network, err := acoustic.Load(acoustic.Shape(h.Shape), params)
	if err != nil {
		return nil, err
	}
	c := &Contents{
		Recipe: Recipe(h.Recipe), Language: h.Language, Network: network, Weights: h.Weights,
		Calibration: Calibration(h.Calibration), Bursts: h.Bursts, Training: Training(h.Training),
	}
	for kind := range c.Margins {
		c.Margins[kind] = Margin{h.PauseMargins[kind], h.FadingDB[kind]}
	}
	for _, u := range h.Units {
		notation := slices.Index(notationNames, u.Notation)
		if notation < 0 {
			return nil, fmt.Errorf("there is no notation named %q", u.Notation)
		}
		spelling := inventory.Spelling{Symbol: u.Symbol, Notation: phone.Notation(notation)}
		c.Units = append(c.Units, inventory.Unit{Spelling: spelling, Mean: u.Mean, Deviation: u.Deviation, LogPrior: u.LogPrior})
	}
	return c, c.validate(acoustic.FrontEnd(h.FrontEnd))
}

func (c *Contents) header() header2 {
	h := header1{
		FrontEnd: string(c.Recipe.FrontEnd()), Shape: shape1(c.Network.Shape), Weights: c.Weights,
		Calibration: calibration1(c.Calibration), Bursts: c.Bursts, Training: training1(c.Training),
	}
	for _, u := range c.Units {
		h.Units = append(h.Units, unit1{u.Symbol, notationNames[u.Notation], u.Mean, u.Deviation, u.LogPrior})
	}
	whole := header2{Recipe: string(c.Recipe), Language: c.Language, header1: h}
	for kind, m := range c.Margins {
		whole.PauseMargins[kind], whole.FadingDB[kind] = m.Seconds, m.FadingDB
	}
	return whole
}
