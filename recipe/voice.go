package recipe

// Other voices, simulated in the front end. A change of hop and a warped filter
// bank stand in for resampling.

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/kernel"
)

const bands = features.Bands

// Bank i of warpedBanks multiplies frequencies by 1.2 to the power of (i - usualWarps) / usualWarps.
// The usual ones stand for vocal tracts from a sixth shorter to a fifth longer, and the rest for small children's.
const usualWarps, farWarps = 10, 16

var warpedBanks = sync.OnceValue(func() (banks []*features.Bank) {
	for step := -usualWarps; step <= usualWarps+farWarps; step++ {
		banks = append(banks, features.NewBank(math.Pow(1.2, float64(step)/usualWarps)))
	}
	return banks
})

// voice returns a filter bank, and a hop that changes the speaking rate.
func (c conditions) voice(rng *rand.Rand) (*features.Bank, int) {
	const tempoRange, sung, hurried = 0.25, -0.9, 0.55 // changes in the logarithm of the rate
	tempo, warp := uniform(rng, -tempoRange, tempoRange), rng.IntN(2*usualWarps+1)
	if rng.Float64() < c.farVoice {
		warp = usualWarps + rng.IntN(usualWarps+farWarps+1)
		tempo = uniform(rng, 0, hurried)
		if rng.IntN(3) == 0 {
			tempo = uniform(rng, sung, 0)
		}
	}
	return warpedBanks()[warp], int(math.Round(features.Hop * math.Exp(tempo)))
}

// maskBands blanks two ranges of frequencies in normalised rows.
func maskBands(rows []float32, rng *rand.Rand) {
	const widest = 7
	var keep [bands]float32
	kernel.Affine(keep[:], keep[:], 0, 1)
	for range 2 {
		width := rng.IntN(widest + 1)
		from := rng.IntN(features.WideBands - width)
		for band := range keep {
			if hz := features.BandHz(band); features.BandHz(from) <= hz && hz < features.BandHz(from+width) {
				keep[band] = 0
			}
		}
	}
	for row := range slices.Chunk(rows, bands) {
		kernel.Mul(row, row, keep[:])
	}
}

// colour adds a smooth random curve over frequency to normalised rows, as
// another voice would leave after its mean is taken out.
func colour(rows []float32, rng *rand.Rand) {
	const spread, melRange = 0.06, 2.5
	var curve [bands]float32
	for order := range 6 {
		size := spread * rng.NormFloat64()
		for band := range curve {
			curve[band] += float32(size * math.Cos(math.Pi*float64(order)*math.Log1p(features.BandHz(band)/700)/melRange))
		}
	}
	for row := range slices.Chunk(rows, bands) {
		kernel.Add(row, row, curve[:])
	}
}
