package tokens

import (
	"io"
	"math"
	"math/cmplx"
	"slices"

	"github.com/mjibson/go-dsp/window"
	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
)

// bandwidth returns the frequency at which a recording's spectrum falls off a
// cliff and stays down, as behind a telephone line, or else half its rate. It
// reads half a minute.
func bandwidth(r audio.Reader) (hertz int, err error) {
	const (
		binHz, frames = 100, 3000
		lowestHz      = 2000
		// Speech loses less than cliffDB from the ledge below any frequency to all that lies a slope above it.
		ledgeBins, slopeBins, cliffDB, edgeDB = 6, 4, 24, 10
	)
	size := r.Rate() / binHz
	transform, taper := fourier.NewFFT(size), window.Blackman(size)
	samples, frame, power := make([]float32, size), make([]float64, size), make([]float64, size/2+1)
	var spectrum []complex128
	for range frames {
		for filled, n := 0, 0; filled < size && err == nil; filled += n {
			n, err = r.Read(samples[filled:])
		}
		if err != nil {
			break
		}
		for i, sample := range samples {
			frame[i] = taper[i] * float64(sample)
		}
		spectrum = transform.Coefficients(spectrum, frame)
		for bin, value := range spectrum {
			power[bin] += real(value * cmplx.Conj(value))
		}
	}
	if err != nil && err != io.EOF {
		return 0, err
	}
	for bin := lowestHz / binHz; bin+slopeBins < len(power); bin++ {
		ledge := floats.Sum(power[bin-ledgeBins:bin]) / ledgeBins
		if ledge > slices.Max(power[bin+slopeBins:])*math.Pow(10, cliffDB/10.0) {
			for power[bin+1] > ledge/math.Pow(10, edgeDB/10.0) {
				bin++
			}
			return bin * binHz, nil
		}
	}
	return r.Rate() / 2, nil
}

// BandwidthOf listens from an utterance's first phone on.
func BandwidthOf(u corpus.Utterance, a *annotation.Annotation) (int, error) {
	if phones := a.Level(annotation.PhoneTier); len(phones) > 0 {
		u.Start += max(0, phones[0].Start)
	}
	stream, err := audio.Open(u.Audio, audio.Options{Channel: u.Channel, Start: u.Start, End: u.End, Jobs: 1})
	if err != nil {
		return 0, err
	}
	defer stream.Close()
	return bandwidth(stream)
}
