package recipe

// Labelled speech, scored once, for learning the weights and the calibration.

import (
	"math"
	"slices"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/decode/script"
	"github.com/taualign/taualign/learn"
)

const (
	// paperBandSeconds is the paper's band for learning, which decodes thousands of times.
	paperBandSeconds = 0.1
	// lostSeconds is the error at which the first pass, or the label, is simply wrong.
	// No weights could mend that, and it would drown the other boundaries.
	lostSeconds, paperLostSeconds = 0.07, 0.25
)

// example is an utterance whose true boundaries are known.
type example struct {
	speaker string
	inIPA   bool // and its boundaries were given
	// chain has a band that covers the truth, as learning needs, and blind the one that aligning would use.
	chain, blind *alignment.Chain
	// truth is in frames, and NaN where it is unknown. learnable also lacks the boundaries that are not to be learnt from.
	truth, learnable []float64

	model  *engine.Model
	path   []alignment.Segment
	roles  []script.Role
	shares []float64 // as of UsualShares
	levels []float32
	// readings are the likely pronunciations, if only the words' times are known.
	readings []reading
}

func labelAligner(m *engine.Model, labels []label) *engine.Aligner {
	units := make([]int, len(labels))
	for i, l := range labels {
		units[i] = l.Unit
	}
	return &engine.Aligner{Script: script.OfUnits(m.Phones, units), Model: m}
}

// labelledExample scores an utterance.
func labelledExample(m *engine.Model, samples []float32, labels []label) (*example, error) {
	starts := make([]float64, len(labels))
	for i, l := range labels {
		starts[i] = m.FrontEnd.Frames(l.Start)
	}
	return phoneExample(labelAligner(m, labels), starts, m.ScoreAll(samples))
}

// phoneExample pairs a script of phones with their true starts, in frames.
func phoneExample(a *engine.Aligner, starts []float64, f engine.Frames) (*example, error) {
	path := a.Force(f)
	if path == nil {
		return nil, alignment.ErrNoRoom
	}
	truth := slices.Concat([]float64{math.NaN()}, starts[1:], []float64{math.NaN()})
	covering, learnable, lost := learningBand(a.Model, path), slices.Clone(truth), lostSeconds
	if a.Model.Recipe == modelfile.Paper {
		lost = paperLostSeconds
	}
	for i := 1; i < len(path); i++ {
		if math.Abs(truth[i]-float64(path[i].Start)) > a.Model.FrontEnd.Frames(lost) {
			learnable[i] = math.NaN()
			continue
		}
		covering[i].First = min(covering[i].First, max(int(truth[i])-2, 1))
		covering[i].Last = max(covering[i].Last, min(int(truth[i])+3, f.Len()-1))
	}
	e, err := newExample(a, covering, path, truth, f)
	if err == nil {
		e.learnable = learnable
	}
	return e, err
}

func newExample(a *engine.Aligner, band []alignment.Boundary, path []alignment.Segment, truth []float64, f engine.Frames) (*example, error) {
	chain, err := a.Chain(path, band, f)
	if err != nil {
		return nil, err
	}
	blind, err := a.Chain(path, a.Model.Band(path), f)
	if err != nil {
		return nil, err
	}
	return &example{
		chain: chain, blind: blind, truth: truth, learnable: truth,
		model: a.Model, path: path, roles: a.Roles, shares: a.UsualShares(path), levels: f.Levels(),
	}, nil
}

func learningBand(m *engine.Model, path []alignment.Segment) []alignment.Boundary {
	if m.Recipe == modelfile.Paper {
		return m.Windows(path, paperBandSeconds)
	}
	return m.Band(path)
}

// sides returns the phones that meet at boundary i.
func (e *example) sides(i int) (left, right acoustic.Side) {
	return e.roles[e.path[i-1].Phone].Closes, e.roles[e.path[i].Phone].Opens
}

// withLoss offers the example to package learn.
func (e *example) withLoss(loss alignment.Loss) learn.Example[[]int] {
	if e.readings != nil {
		return newLatentExample(e.readings, loss)
	}
	return alignment.NewExample(e.chain, e.learnable, loss)
}

// outcome is what the aligner makes of one known boundary.
type outcome struct {
	*example
	time        float64 // frames
	late        float64 // seconds
	evidence    engine.Evidence
	left, right acoustic.Side
}

// outcomes aligns the examples with these weights, as Align would.
func outcomes(examples []*example, w []float64, c modelfile.Calibration) (all []outcome) {
	for _, e := range calibrating(examples) {
		times, evidence := e.model.Solve(e.blind, e.path, e.shares, w, c)
		for i, truth := range e.truth {
			if !math.IsNaN(truth) {
				left, right := e.sides(i)
				all = append(all, outcome{e, times[i], e.model.FrontEnd.Seconds(times[i] - truth), evidence[i], left, right})
			}
		}
	}
	return all
}

// calibrating returns the examples that have kept what aligning them needs.
func calibrating(examples []*example) []*example {
	return slices.DeleteFunc(slices.Clone(examples), func(e *example) bool { return e.blind == nil })
}

// glide is a known boundary between vowel-like sounds. Its posterior median is
// late, and an evenness of 1 would add pull to that; both are in seconds.
type glide struct{ late, pull float64 }

// medianErrors returns how many seconds late each known boundary's posterior
// median is, and the evidence on the evenness.
func (e *example) medianErrors(w []float64, temperature float64) (errors []float64, glides []glide) {
	times, seconds := engine.Medians(e.blind.Posteriors(w, temperature)), e.model.FrontEnd.Seconds
	for i, truth := range e.truth {
		if math.IsNaN(truth) {
			continue
		}
		late := seconds(times[i] - truth)
		errors = append(errors, late)
		if e.shares[i] > 0 {
			glides = append(glides, glide{late, seconds(engine.Pull(times, i, e.shares[i]))})
		}
	}
	return errors, glides
}

// frameWeights returns the weights that use the frame scores alone.
func frameWeights() []float64 {
	w := make([]float64, alignment.FirstCue+modelfile.NumCues)
	w[alignment.FrameFeature] = 1
	return w
}
