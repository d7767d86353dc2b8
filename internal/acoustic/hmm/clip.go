package hmm

// The front end: samples to cepstra, normalised over about a minute of one
// speaker. Linear in the audio.

import (
	"fmt"
	"math"
	"slices"

	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/kernel"
)

// A frame holds cepstra of the long window, cepstra of the short window, and
// cepstra of the long window's bands that hold the first three formants.
const (
	wideCepstra    = 13
	shortCepstra   = 7
	formantCepstra = 12
	shortAt        = wideCepstra
	formantAt      = shortAt + shortCepstra
	frameSize      = formantAt + formantCepstra // a multiple of 16, for kernel.Gemm

	dims        = 3 * wideCepstra
	stepFrames  = 2
	groupPhones = 700 // about a minute
)

// clip is an utterance in memory.
type clip struct {
	index   int // among the utterances
	words   [][][]int
	samples int
	cepstra []float32 // frameSize a frame
	loud    []bool    // for each frame, whether it is well above the background
	steps   []float32 // the model's input, dims a step
	path    []visit   // nil when not aligned
}

func (c *clip) frames() int    { return len(c.cepstra) / frameSize }
func (c *clip) stepCount() int { return features.Count(c.frames(), stepFrames) }

func (c *clip) frame(t int) []float32 {
	t = max(0, min(t, c.frames()-1))
	return c.cepstra[t*frameSize : (t+1)*frameSize]
}

// inputs returns what the model sees at every stride-th frame: the long
// window's cepstra, and their differences over the narrowest span that steps
// allow, since wider ones smear boundaries. Each has a variance near one.
func (c *clip) inputs(stride int) []float32 {
	inputs := make([]float32, features.Count(c.frames(), stride)*dims)
	for t := 0; t < c.frames(); t += stride {
		row, now := inputs[t/stride*dims:], c.frame(t)
		earlier, before := c.frame(t-2*stepFrames), c.frame(t-stepFrames)
		after, later := c.frame(t+stepFrames), c.frame(t+2*stepFrames)
		for q := range wideCepstra {
			row[q] = now[q]
			row[wideCepstra+q] = after[q] - before[q]
			row[2*wideCepstra+q] = (earlier[q]+later[q])/2 - now[q]
		}
	}
	return inputs
}

// phoneCount counts the phones of the first pronunciations. It is 0 if a word has none.
func phoneCount(words [][][]int) int {
	count := 0
	for _, word := range words {
		if len(word) == 0 || slices.ContainsFunc(word, func(units []int) bool { return len(units) == 0 }) {
			return 0
		}
		count += len(word[0])
	}
	return count
}

// groupBySpeaker deals the usable utterances into groups of one speaker and
// about groupPhones phones. A group is normalised, sampled and streamed as one.
func groupBySpeaker(utterances []Utterance) [][]int {
	left := map[string]int{}
	for _, u := range utterances {
		left[u.Speaker] += phoneCount(u.Words)
	}
	var groups [][]int
	var sizes []int
	open := map[string]int{}
	for i, u := range utterances {
		phones := phoneCount(u.Words)
		if phones == 0 {
			continue
		}
		g, ok := open[u.Speaker]
		if !ok || sizes[g] >= groupPhones && left[u.Speaker] >= groupPhones/2 {
			g = len(groups)
			groups, sizes, open[u.Speaker] = append(groups, nil), append(sizes, 0), g
		}
		groups[g] = append(groups[g], i)
		sizes[g] += phones
		left[u.Speaker] -= phones
	}
	return groups
}

type frontEnd struct {
	bank    *features.Bank
	cosines []float32 // features.Bands rows of frameSize
}

func newFrontEnd() *frontEnd {
	f := &frontEnd{features.NewBank(1), make([]float32, features.Bands*frameSize)}
	transform := func(firstBand, bands, at, cepstra int) {
		for b := range bands {
			for q := range cepstra {
				f.cosines[(firstBand+b)*frameSize+at+q] = float32(math.Cos(math.Pi*float64(q)*(float64(b)+0.5)/float64(bands)) / float64(bands))
			}
		}
	}
	formantBands := 0
	for features.BandHz(formantBands) < 3500 {
		formantBands++
	}
	transform(0, features.WideBands, 0, wideCepstra)
	transform(features.WideBands, features.ShortBands, shortAt, shortCepstra)
	transform(0, formantBands, formantAt, formantCepstra)
	return f
}

// load reads a group, leaving out utterances that are silent or not finite.
func (f *frontEnd) load(utterances []Utterance, group []int) ([]*clip, error) {
	var clips []*clip
	for _, i := range group {
		samples, err := utterances[i].Samples()
		if err != nil {
			return nil, fmt.Errorf("reading utterance %d: %w", i, err)
		}
		c := &clip{index: i, words: utterances[i].Words, samples: len(samples)}
		if f.analyse(c, samples) {
			clips = append(clips, c)
		}
	}
	normalise(clips)
	for _, c := range clips {
		c.steps = c.inputs(stepFrames)
	}
	return clips, nil
}

func (f *frontEnd) analyse(c *clip, samples []float32) bool {
	frames := features.Count(len(samples), features.Hop)
	if features.Count(frames, stepFrames) < statesPerUnit {
		return false
	}
	bands := f.bank.Energies(make([]float32, 0, frames*features.Bands), samples, features.Hop, 0, frames)
	floor := make([]float32, features.Bands)
	for row := range slices.Chunk(bands, features.Bands) {
		kernel.Axpy(floor, 1/float32(frames), row)
	}
	level := kernel.Sum(floor) / features.Bands
	if !(level > 1e-20 && level < 1e30) {
		return false
	}
	// A floor makes digital silence and a quiet room look alike.
	const depth = 1e-4 // 40 dB below a band's mean
	kernel.Affine(floor, floor, depth/level, depth*0.01)
	kernel.Affine(bands, bands, 1/level, 0)
	for row := range slices.Chunk(bands, features.Bands) {
		kernel.Add(row, row, floor)
	}
	kernel.Log(bands, bands)
	c.cepstra = make([]float32, frames*frameSize)
	kernel.Gemm(&kernel.Product{
		M: frames, N: frameSize, K: features.Bands,
		A: bands, ARow: features.Bands, ACol: 1, B: f.cosines, BRow: frameSize, C: c.cepstra, CRow: frameSize,
	})
	c.markLoud()
	return true
}

// markLoud draws the line a third of the way from the quietest frames to the loudest.
func (c *clip) markLoud() {
	var levels []float32
	for t := 0; t < c.frames(); t += 2 * stepFrames {
		levels = append(levels, c.frame(t)[0])
	}
	slices.Sort(levels)
	tail := len(levels) / 50
	low, high := levels[tail], levels[len(levels)-1-tail]
	c.loud = make([]bool, c.frames())
	for t := range c.loud {
		c.loud[t] = c.frame(t)[0] >= low+(high-low)/3
	}
}

// normalise gives both windows' cepstra of the clips' loud frames zero mean and
// unit variance. The formant cepstra keep their scale, so that distances
// between them remain distances between log spectra.
func normalise(clips []*clip) {
	var all moments
	for _, c := range clips {
		for t := 0; t < c.frames(); t += stepFrames {
			if c.loud[t] {
				all.addFrame(c.frame(t)[:formantAt])
			}
		}
	}
	var shift, scale [formantAt]float32
	for i := range shift {
		shift[i], scale[i] = float32(-all.mean(i)), float32(1/math.Sqrt(all.variance(i)+1e-4))
	}
	for _, c := range clips {
		for row := range slices.Chunk(c.cepstra, frameSize) {
			kernel.Add(row[:formantAt], row[:formantAt], shift[:])
			kernel.Mul(row[:formantAt], row[:formantAt], scale[:])
		}
	}
}
