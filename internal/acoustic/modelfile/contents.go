// Package modelfile reads every version of the model file, and writes the
// newest. docs/reference/models.md gives the layouts.
package modelfile

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/acoustic/whisper"
	"github.com/taualign/taualign/internal/judge"
	"github.com/taualign/taualign/internal/pronounce/lexicon"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// Recipe says how a model was trained, and so how it aligns.
type Recipe string

// The recipes, which package recipe describes.
const (
	Neural Recipe = "neural"
	Paper  Recipe = "paper"
)

// FrontEnd returns the features that the recipe's network reads.
func (r Recipe) FrontEnd() acoustic.FrontEnd {
	if r == Paper {
		return acoustic.MFCC
	}
	return acoustic.Mel
}

const (
	// NumSpans is how many widths the spectral distance across a boundary is taken at.
	NumSpans = 4
	// NumCues counts those distances and the boundary detector's score.
	NumCues = 1 + NumSpans
)

// Margin is how far labellers who write IPA extend a phone into a pause, beyond where the
// network finds its edge: so many seconds, and on until the sound has fallen by so many decibels.
type Margin struct{ Seconds, FadingDB float64 }

// The kinds of edge between a pause and a phone.
const (
	StopOnset = iota
	OtherOnset
	Offset
	NumEdges
)

// Contents is a trained aligner. It may grow: what is stored is fixed by each format's header.
type Contents struct {
	// Version is that of the file that it was read from.
	Version int
	Recipe  Recipe
	// Language is the code of the language that it reads text in by default; empty means English.
	Language    string
	Units       []inventory.Unit
	Network     *acoustic.Network
	Weights     []float64
	Calibration Calibration
	// Judge is nil in a file from before there were any.
	Judge   *judge.Judge
	Margins [NumEdges]Margin
	// Bursts says that the network has learnt where stops are released.
	Bursts   bool
	Training Training
	// Dictionary is the one it was trained with, or nil.
	Dictionary *lexicon.Dictionary
	// Sections holds the file's other sections by name, whether this release knows them or not.
	Sections map[string][]byte
}

// Calibration is what is fitted on held-out speech after the weights.
type Calibration struct {
	Temperature float64
	// Evenness, from 0 to 1, is how far a boundary between vowel-like sounds goes by their usual lengths.
	Evenness float64
	// Confidence holds the coefficients of a logistic model over a boundary's evidence. They
	// put its posterior on a scale that means the same to any judge.
	Confidence [3]float64
}

// Training records where a model came from.
type Training struct {
	Method, Loss string
	TauMS        float64
	Seed         uint64
	Steps        int
	// Adapted says that training started from another model, whose Speakers are included.
	Adapted                  bool
	Speakers                 []string
	Utterances               int
	Seconds, LabelledSeconds float64
	// Unheard are those of Speakers who taught the weights, and never the network.
	Unheard []string
}

const huge = 1e6

func isWild(x float64) bool { return !(math.Abs(x) < huge) }

func isUnusable(u inventory.Unit) bool {
	flat := u.Deviation == 0
	return !((flat || u.Deviation > 1e-3 && u.Deviation < 1e4 && math.Abs(u.Mean) < 1e4) && math.Abs(u.LogPrior) < 1e3)
}

func (c *Contents) validate(front acoustic.FrontEnd) error {
	shape, fitted := c.Network.Shape, c.Calibration
	switch {
	case c.Recipe != Neural && c.Recipe != Paper, front != c.Recipe.FrontEnd(), shape.Inputs != front.Width():
		return fmt.Errorf("its recipe, %q, or its front end, %q, is unknown or does not fit the network", c.Recipe, front)
	case shape.Encoded != 0 && (shape.Encoded != whisper.Width || c.Recipe != Neural):
		return errors.New("its network does not fit the encoder")
	case len(c.Units) != shape.Units, len(c.Units) < 2, shape.Classes != phone.NumClasses, slices.ContainsFunc(c.Units, isUnusable):
		return errors.New("its phone set does not fit the network")
	case len(c.Weights) != alignment.FirstCue+NumCues, slices.ContainsFunc(c.Weights, isWild):
		return errors.New("its weights do not fit the features")
	case fitted.Temperature < 1/huge, fitted.Evenness < 0, fitted.Evenness > 1,
		slices.ContainsFunc(fitted.Confidence[:], isWild),
		slices.ContainsFunc(c.Margins[:], func(m Margin) bool { return isWild(m.Seconds) || isWild(m.FadingDB) }):
		return errors.New("its calibration is out of range")
	}
	for _, p := range c.Network.Params {
		if !(p > -huge && p < huge) {
			return errors.New("its network has a parameter out of range")
		}
	}
	return nil
}
