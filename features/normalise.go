package features

// Normalise takes the recording's level and channel out of the band energies.
// Both are estimated from the speech within three seconds, weighted by
// loudness, so silence of any length leaves them alone. It is linear in the
// frames.

import (
	"math"
	"slices"
	"sync"

	"github.com/taualign/taualign/internal/kernel"
)

const (
	blockFrames = 10
	reachBlocks = 60
	blockWidth  = 64 // Bands, rounded up for the matrix kernel

	// NormaliseReach is how many frames to each side bear on a normalised
	// frame. Cut a recording at multiples of it, and add as much context, and
	// the pieces equal the whole.
	NormaliseReach = blockFrames * (reachBlocks + 2)

	activeShare  = 0.01  // a block this far under the level counts half as speech
	leastAbove   = 30    // speech is at least 15 dB above the quietest block, so steady noise stays low
	emptyBand    = 3e-6  // a band whose mean is this far under the level carries nothing
	floorUnder   = 1e-4  // energies are floored 40 dB under their band's mean
	digitalFloor = 1e-20 // keeps logarithms of digital silence finite
	logScale     = 0.35  // with logShift, brings speech near zero mean and unit variance
	logShift     = 0.5
)

// Normalise turns rows of Bands energies, in place, into floored logarithms
// relative to their local mean: the network's input.
func Normalise(rows []float32) {
	blocks := summaryPool.Get().(*blockSummary)
	defer summaryPool.Put(blocks)
	blocks.summarise(rows)
	var gain [blockWidth]float32
	for b := range blocks.energy {
		blocks.inverseMean(gain[:], b)
		block := rows[b*blockFrames*Bands : min((b+1)*blockFrames*Bands, len(rows))]
		for row := range slices.Chunk(block, Bands) {
			kernel.Mul(row, row, gain[:Bands])
		}
		kernel.Affine(block, block, 1, floorUnder)
		kernel.Log(block, block)
		kernel.Affine(block, block, logScale, logShift)
	}
}

// VoiceLevel is the mean of a normalised row's lowest bands, where voicing lies, in decibels.
func VoiceLevel(row []float32) float32 {
	const voiceBands = 6
	return kernel.Sum(row[:voiceBands]) * (10 / math.Ln10 / logScale / voiceBands)
}

// blockSummary describes a recording every blockFrames frames.
type blockSummary struct {
	energy, negated, amplitude, logEnergy []float32
	shape                                 []float32 // log of each band's share of energy, blockWidth a block
	weights, divisors                     [len(nearness)]float32
}

var summaryPool = sync.Pool{New: func() any { return new(blockSummary) }}

func (s *blockSummary) summarise(rows []float32) {
	count := (len(rows)/Bands + blockFrames - 1) / blockFrames
	for _, series := range []*[]float32{&s.energy, &s.negated, &s.amplitude, &s.logEnergy} {
		*series = slices.Grow((*series)[:0], count)[:count]
	}
	s.shape = append(s.shape[:0], make([]float32, count*blockWidth)...)
	for b := range count {
		block := rows[b*blockFrames*Bands : min((b+1)*blockFrames*Bands, len(rows))]
		shape := s.shape[b*blockWidth:][:blockWidth]
		for row := range slices.Chunk(block, Bands) {
			kernel.Add(shape[:Bands], shape[:Bands], row)
		}
		total := kernel.Sum(shape[:WideBands]) + digitalFloor
		kernel.Affine(shape, shape, 1/total, emptyBand/100)
		s.energy[b] = total / float32(len(block)/Bands)
		s.amplitude[b] = float32(math.Sqrt(float64(s.energy[b])))
	}
	kernel.Log(s.shape, s.shape)
	kernel.Log(s.logEnergy, s.energy)
	kernel.Affine(s.negated, s.energy, -1, 0)
}

// inverseMean sets gain to one over each band's typical energy around block b.
func (s *blockSummary) inverseMean(gain []float32, b int) {
	from, to := max(b-reachBlocks, 0), min(b+reachBlocks+1, len(s.energy))
	weights, divisors, near := s.weights[:to-from], s.divisors[:to-from], nearness[from-b+reachBlocks:]
	kernel.Mul(weights, near, s.amplitude[from:])
	logLevel := kernel.Dot(weights, s.logEnergy[from:]) / kernel.Sum(weights)
	quietest := -kernel.Max(s.negated[from:to])
	level := max(float32(math.Exp(float64(logLevel))), leastAbove*quietest)
	kernel.Mul(weights, near, s.energy[from:])
	kernel.Affine(divisors, s.energy[from:], 1, activeShare*level)
	kernel.Div(weights, weights, divisors)
	kernel.Gemm(&kernel.Product{
		M: 1, N: blockWidth, K: len(weights),
		A: weights, ARow: len(weights), ACol: 1, B: s.shape[from*blockWidth:], BRow: blockWidth, C: gain, CRow: blockWidth,
	})
	kernel.Affine(gain, gain, 1/kernel.Sum(weights), 0)
	kernel.Exp(gain, gain)
	kernel.Affine(gain, gain, 1, emptyBand)
	kernel.Affine(gain, gain, level, 0)
	kernel.Div(gain, ones, gain)
}

var ones = slices.Repeat([]float32{1}, blockWidth)

// nearness is a window that falls smoothly to zero past reachBlocks from its middle.
var nearness = func() (window [2*reachBlocks + 1]float32) {
	for i := range window {
		window[i] = float32((reachBlocks+1)*(reachBlocks+1) - (i-reachBlocks)*(i-reachBlocks))
	}
	return window
}()
