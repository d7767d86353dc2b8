package whisper

// Whisper's front end: 80 bands of log power, over windows of 25 ms. Their length
// is no power of two, and the transform is a matrix product.

import (
	"math"

	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/kernel"
)

const (
	bands        = 80
	frameSamples = 400
	bins         = 208 // up to the Nyquist frequency, rounded up for the kernel

	// In powers of ten. Whisper takes sound as loud as it comes; here every window
	// is turned up or down until its peak is that of ordinary speech.
	usualPeak, dynamicRange, faintestPeak = 1, 8, -12
)

// newTransform gives each bin's real part, and then each one's imaginary part, under a Hann window.
func newTransform() *kernel.Layer {
	var cosines [frameSamples]float32
	for i := range cosines {
		cosines[i] = float32(math.Cos(2 * math.Pi * float64(i) / frameSamples))
	}
	return kernel.NewLayer(kernel.Floats, frameSamples, make([]float32, 2*bins), func(dst []float32, j int) {
		for i := range dst {
			dst[i] = (1 - cosines[i]) / 2 * cosines[(i*(j%bins)+j/bins*frameSamples/4)%frameSamples]
		}
	})
}

// newFilters gives triangles of equal area on Slaney's scale, which is linear up to 1 kHz.
func newFilters() *kernel.Layer {
	const kneeHz, kneeMel = 1000, 15
	logStep := math.Log(6.4) / 27
	cornerHz := func(corner int) float64 {
		mel := (kneeMel + math.Log(features.Rate/2/kneeHz)/logStep) * float64(corner) / (bands + 1)
		return kneeHz * min(mel/kneeMel, 1) * math.Exp(logStep*max(mel-kneeMel, 0))
	}
	return kernel.NewLayer(kernel.Floats, bins, make([]float32, bands), func(dst []float32, band int) {
		low, peak, high := cornerHz(band), cornerHz(band+1), cornerHz(band+2)
		for bin := range dst {
			hz := float64(bin) * features.Rate / frameSamples
			dst[bin] = float32(max(0, min((hz-low)/(peak-low), (high-hz)/(high-peak))) * 2 / (high - low))
		}
	})
}

// logMel sets each row of dst to the bands around a multiple of hop. The samples are mirrored at their ends.
func (e *Encoder) logMel(dst []float32, w *workspace, samples []float32, hop int) {
	const reach = frameSamples / 2
	frames, last := len(dst)/bands, len(samples)-1
	padded := sized(&w.attended, len(samples)+frameSamples)
	copy(padded[reach:], samples)
	for i := 1; i <= reach; i++ {
		padded[reach-i], padded[reach+last+i] = samples[min(i, last)], samples[max(last-i, 0)]
	}
	power := sized(&w.wide, frames*2*bins)
	e.transform.Apply(&w.Scratch, kernel.Pass{Y: power, X: padded, XRow: hop})
	kernel.Mul(power, power, power)
	kernel.Add(power[:len(power)-bins], power, power[bins:])
	e.filters.Apply(&w.Scratch, kernel.Pass{Y: dst, X: power, XRow: 2 * bins})
	kernel.Log(dst, dst)
	peak := max(kernel.Max(dst)/math.Ln10, faintestPeak)
	kernel.Affine(dst, dst, 1/math.Ln10, dynamicRange-peak)
	kernel.ReLU(dst, dst)
	kernel.Affine(dst, dst, 1.0/4, 1+(usualPeak-dynamicRange)/4.0)
}
