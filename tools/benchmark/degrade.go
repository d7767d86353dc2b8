package main

// Pink noise and the telephone band, both made by shaping a whole spectrum, so
// that neither moves a boundary.

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/taualign/taualign/audio"
)

// shape multiplies the spectrum of samples by a gain for each frequency in Hz.
func shape(samples []float64, rate int, gain func(hz float64) float64) []float64 {
	padded := make([]float64, 1<<bits.Len(uint(len(samples)+rate/10)))
	copy(padded, samples)
	fft := fourier.NewFFT(len(padded))
	spectrum := fft.Coefficients(nil, padded)
	for i := range spectrum {
		spectrum[i] *= complex(gain(fft.Freq(i)*float64(rate))/float64(len(padded)), 0)
	}
	return fft.Sequence(padded, spectrum)[:len(samples)]
}

// withPinkNoise adds noise from 20 Hz up, at a ratio of powers over the whole clip.
func withPinkNoise(clip *audio.Clip, snrDB float64, random *rand.Rand) *audio.Clip {
	noise := make([]float64, len(clip.Samples))
	for i := range noise {
		noise[i] = random.NormFloat64()
	}
	noise = shape(noise, clip.Rate, func(hz float64) float64 {
		if hz < 20 {
			return 0
		}
		return 1 / math.Sqrt(hz)
	})
	var speechEnergy, noiseEnergy float64
	for i, sample := range clip.Samples {
		speechEnergy, noiseEnergy = speechEnergy+float64(sample*sample), noiseEnergy+noise[i]*noise[i]
	}
	scale := math.Sqrt(speechEnergy/noiseEnergy) * math.Pow(10, -snrDB/20)
	noisy := &audio.Clip{Samples: make([]float32, len(noise)), Rate: clip.Rate}
	for i, sample := range clip.Samples {
		noisy.Samples[i] = sample + float32(scale*noise[i])
	}
	return noisy
}

// overTelephone keeps 300 to 3,400 Hz of a 16 kHz clip, as 16-bit samples at 8 kHz.
func overTelephone(clip *audio.Clip) *audio.Clip {
	samples := make([]float64, len(clip.Samples))
	for i, sample := range clip.Samples {
		samples[i] = float64(sample)
	}
	rise := func(x float64) float64 { return (1 - math.Cos(math.Pi*min(max(x, 0), 1))) / 2 }
	samples = shape(samples, clip.Rate, func(hz float64) float64 { return rise((hz-200)/100) * rise((3600-hz)/200) })
	narrow := &audio.Clip{Rate: clip.Rate / 2}
	for i := 0; i < len(samples); i += 2 {
		narrow.Samples = append(narrow.Samples, float32(math.Round(samples[i]*32768)/32768))
	}
	return narrow
}
