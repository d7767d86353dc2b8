package features

import (
	"math"

	"github.com/taualign/taualign/internal/kernel"
)

// Triangular filters of height 1, evenly spaced in mels and straight in Hz.

const (
	lowestHz  = 50
	highestHz = 7800
	nyquistHz = Rate / 2

	// groupBands neighbouring filters are stored as one dense matrix over the
	// bins that they cover, which skips most zeros and is one matrix product.
	groupBands = 4
)

// BandHz returns the centre frequency of one of the Bands, without any warp.
func BandHz(band int) float64 {
	if band < WideBands {
		return cornerHz(band+1, WideBands)
	}
	return cornerHz(band-WideBands+1, ShortBands)
}

// cornerHz returns one of the bands+2 corners of a set of filters. Filter b
// rises from corner b, peaks at b+1 and ends at b+2.
func cornerHz(corner, bands int) float64 {
	const melKneeHz = 700
	const ratio = float64(melKneeHz+highestHz) / (melKneeHz + lowestHz)
	return (melKneeHz+lowestHz)*math.Pow(ratio, float64(corner)/float64(bands+1)) - melKneeHz
}

// sourceHz returns the frequency that a warp shows at hz. Above a knee the map
// bends to keep the Nyquist frequency in place, so no band leaves the spectrum.
func sourceHz(hz, warp float64) float64 {
	knee := 0.8 * nyquistHz * min(warp, 1)
	if hz <= knee {
		return hz / warp
	}
	return knee/warp + (hz-knee)*(nyquistHz-knee/warp)/(nyquistHz-knee)
}

type filterGroup struct {
	firstBin, bins int
	weights        []float32 // groupBands rows of bins
}

type melFilters []filterGroup

func newMelFilters(bands, fftSize int, warp float64) melFilters {
	corners := make([]float64, bands+2) // in bins
	for i := range corners {
		corners[i] = sourceHz(cornerHz(i, bands), warp) * float64(fftSize) / Rate
	}
	filters := make(melFilters, bands/groupBands)
	for i := range filters {
		filters[i] = newFilterGroup(corners[i*groupBands:][:groupBands+2])
	}
	return filters
}

func newFilterGroup(corners []float64) filterGroup {
	first, last := int(corners[0])+1, int(corners[groupBands+1])
	g := filterGroup{firstBin: first, bins: last - first + 1}
	g.weights = make([]float32, 0, groupBands*g.bins)
	for band := range groupBands {
		low, peak, high := corners[band], corners[band+1], corners[band+2]
		for bin := float64(first); bin <= float64(last); bin++ {
			g.weights = append(g.weights, float32(max(0, min((bin-low)/(peak-low), (high-bin)/(high-peak)))))
		}
	}
	return g
}

// apply sums rows of kernel.Lanes powers, one a bin, into rows of dst, one a band.
func (filters melFilters) apply(dst, power []float32) {
	p := kernel.Product{M: groupBands, N: kernel.Lanes, ACol: 1, BRow: kernel.Lanes, CRow: kernel.Lanes}
	for i, g := range filters {
		p.A, p.K, p.ARow = g.weights, g.bins, g.bins
		p.B = power[g.firstBin*kernel.Lanes:]
		p.C = dst[i*groupBands*kernel.Lanes:]
		kernel.Gemm(&p)
	}
}
