package recipe

// Learning from word boundaries alone. The pronunciations and the boundaries
// inside words are latent variables: a prediction maximises over them, and the
// loss ignores them. It costs one dynamic program for each reading.

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/learn"
)

const (
	mostReadings = 4
	// rivalCost is how much worse than the best a reading may fit, in frame scores.
	rivalCost = 8
)

// reading is one choice of pronunciations, with NaN for the truth inside words.
type reading struct {
	chain *alignment.Chain
	truth []float64
}

// wordExample pairs a script of words with their true extents.
func wordExample(a *engine.Aligner, extents []wordTimes, f engine.Frames) (*example, error) {
	found := a.Force(f)
	if found == nil {
		return nil, alignment.ErrNoRoom
	}
	m, best := a.Model, a.Tidy(found, f)
	e, err := newExample(a, learningBand(m, best), best, wordTruth(m, best, extents), f)
	if err != nil {
		return nil, err
	}
	e.readings = []reading{{e.chain, e.truth}}
	for _, path := range rivals(a, found, f) {
		path = a.Tidy(path, f)
		chain, err := a.Chain(path, learningBand(m, path), f)
		if err != nil {
			return nil, err
		}
		e.readings = append(e.readings, reading{chain, wordTruth(m, path, extents)})
	}
	return e, nil
}

// rivals returns the best paths that say one word otherwise, and fit nearly as well.
func rivals(a *engine.Aligner, best []alignment.Segment, f engine.Frames) (paths [][]alignment.Segment) {
	total := func(path []alignment.Segment) (score float32) {
		for _, segment := range path {
			score += segment.Score
		}
		return score
	}
	least, trial := total(best)-rivalCost, *a.Script
	for _, segment := range best {
		if segment.Position != 0 {
			continue
		}
		for p, phones := range a.Graph.Words[segment.Word].Pronunciations {
			if p == segment.Pronunciation {
				continue
			}
			trial.Graph.Words = slices.Clone(a.Graph.Words)
			trial.Graph.Words[segment.Word].Pronunciations = [][]int{phones}
			trial.Graph.Words[segment.Word].Costs = nil
			path := (&engine.Aligner{Script: &trial, Model: a.Model}).Force(f)
			if path != nil && total(path) >= least {
				paths = append(paths, path)
			}
		}
	}
	slices.SortStableFunc(paths, func(a, b []alignment.Segment) int { return cmp.Compare(total(b), total(a)) })
	return paths[:min(len(paths), mostReadings-1)]
}

// wordTruth gives the true time of each of a path's boundaries that is a word's
// edge. Where two words touch in the path but not in the labels, it is unknown.
func wordTruth(m *engine.Model, path []alignment.Segment, extents []wordTimes) []float64 {
	truth := slices.Repeat([]float64{math.NaN()}, len(path)+1)
	for i := 1; i < len(path); i++ {
		before, after := path[i-1], path[i]
		switch {
		case !before.InWord() && after.InWord():
			truth[i] = extents[after.Word].start
		case before.InWord() && !after.InWord():
			truth[i] = extents[before.Word].end
		case before.InWord() && before.Word != after.Word:
			if end, start := extents[before.Word].end, extents[after.Word].start; math.Abs(end-start) <= m.FrontEnd.Frames(engine.ToleranceSeconds) {
				truth[i] = (end + start) / 2
			}
		}
	}
	return truth
}

// latentExample predicts a reading's boundaries followed by that reading's index.
type latentExample struct {
	readings []reading
	loss     alignment.Loss
}

type adjustableLatent struct{ latentExample }

func newLatentExample(readings []reading, loss alignment.Loss) learn.Example[[]int] {
	if loss.Kind == alignment.IoU {
		return latentExample{readings, loss}
	}
	return adjustableLatent{latentExample{readings, loss}}
}

func (e latentExample) Features(y []int) []float64 {
	return e.readings[y[len(y)-1]].chain.Features(y[:len(y)-1])
}

// Loss leaves the hidden boundaries out, so that IoU compares whole words.
func (e latentExample) Loss(y []int) float64 {
	var (
		edges []int
		truth []float64
	)
	for i, time := range e.readings[y[len(y)-1]].truth {
		if !math.IsNaN(time) {
			edges, truth = append(edges, y[i]), append(truth, time)
		}
	}
	return e.loss.Of(edges, truth)
}

func (e latentExample) Predict(w []float64) []int { return e.best(w, 0) }

func (e adjustableLatent) PredictAdjusted(w []float64, scale float64) []int { return e.best(w, scale) }

func (e latentExample) best(w []float64, scale float64) (best []int) {
	highest := math.Inf(-1)
	for i, r := range e.readings {
		var y []int
		if own := alignment.NewExample(r.chain, r.truth, e.loss); scale == 0 {
			y = append(own.Predict(w), i)
		} else {
			y = append(own.(learn.Adjustable[[]int]).PredictAdjusted(w, scale), i)
		}
		if score := floats.Dot(w, e.Features(y)) + scale*e.Loss(y); score > highest || best == nil {
			best, highest = y, score
		}
	}
	return best
}
