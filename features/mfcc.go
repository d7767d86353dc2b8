package features

import (
	"math"
	"sync"

	"github.com/taualign/taualign/internal/kernel"
)

// Mel cepstra and their differences, in time and memory linear in the samples.

const (
	// MFCCHop is the step between rows of MFCC in samples: 10 ms.
	MFCCHop = 160
	// MFCCSize is the length of a row of MFCC.
	MFCCSize = 3 * cepstra

	cepstra       = 13
	paddedCepstra = 16   // the narrowest matrix product
	relativeFloor = 1e-6 // 60 dB below the mean power of a band
)

var plainBank = sync.OnceValue(func() *Bank { return NewBank(1) })

// cosines is the orthonormal DCT-II, a row of paddedCepstra for each band.
var cosines = sync.OnceValue(func() []float32 {
	table := make([]float32, WideBands*paddedCepstra)
	for band := range WideBands {
		table[band*paddedCepstra] = float32(math.Sqrt(1.0 / WideBands))
		for c := 1; c < cepstra; c++ {
			angle := math.Pi * float64(c) * (float64(band) + 0.5) / WideBands
			table[band*paddedCepstra+c] = float32(math.Sqrt(2.0/WideBands) * math.Cos(angle))
		}
	}
	return table
})

// MFCC returns a row for every MFCCHop samples: cepstra 0 to 12 of the wide
// bands less their mean, then their first and second differences, each a slope
// fitted over five frames.
//
// The powers are floored 60 dB below their mean, so the level makes no
// difference. Frames of digital silence count towards neither mean.
func MFCC(samples []float32) []float32 {
	frames := Count(len(samples), MFCCHop)
	bands := plainBank().appendRows(nil, samples, MFCCHop, 0, frames, WideBands)
	sounding, meanPower := soundingFrames(bands)
	out := make([]float32, frames*MFCCSize)
	if len(sounding) == 0 {
		return out
	}
	kernel.Affine(bands, bands, float32(min(1/meanPower, math.MaxFloat32)), relativeFloor)
	kernel.Log(bands, bands)

	static := make([]float32, frames*paddedCepstra)
	kernel.Gemm(&kernel.Product{
		M: frames, N: paddedCepstra, K: WideBands,
		A: bands, ARow: WideBands, ACol: 1,
		B: cosines(), BRow: paddedCepstra,
		C: static, CRow: paddedCepstra,
	})
	var mean [cepstra]float64
	for _, t := range sounding {
		for c := range mean {
			mean[c] += float64(static[t*paddedCepstra+c])
		}
	}
	for c := range mean {
		mean[c] /= float64(len(sounding))
	}
	for t := range frames {
		for c := range mean {
			out[t*MFCCSize+c] = static[t*paddedCepstra+c] - float32(mean[c])
		}
	}
	fillSlopes(out, 0)
	fillSlopes(out, cepstra)
	return out
}

// soundingFrames lists the frames that are not digital silence, and gives their
// mean power in a band.
func soundingFrames(bands []float32) (frames []int, meanPower float64) {
	frames = make([]int, 0, len(bands)/WideBands)
	var total float64
	for t := range cap(frames) {
		if power := kernel.Sum(bands[t*WideBands:][:WideBands]); power > 0 {
			frames = append(frames, t)
			total += float64(power)
		}
	}
	return frames, total / float64(max(len(frames), 1)*WideBands)
}

// fillSlopes writes the slopes of the cepstra columns from the given one into
// the columns after them. The first and last rows repeat beyond the ends.
func fillSlopes(rows []float32, column int) {
	last := len(rows)/MFCCSize - 1
	at := func(t int) *[cepstra]float32 {
		return (*[cepstra]float32)(rows[min(max(t, 0), last)*MFCCSize+column:])
	}
	for t := 0; t <= last; t++ {
		farBefore, before, after, farAfter := at(t-2), at(t-1), at(t+1), at(t+2)
		slopes := rows[t*MFCCSize+column+cepstra:][:cepstra]
		for c := range slopes {
			slopes[c] = (after[c] - before[c] + 2*(farAfter[c]-farBefore[c])) * 0.1
		}
	}
}
