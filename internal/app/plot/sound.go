package plot

// A waveform's outline and a wide-band spectrogram, in one pass over the audio.
// The cost is the decoding, and at most windowsPerColumn FFTs for each column.

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/app/window"
)

const (
	windowsPerColumn = 4
	windowSeconds    = 0.010 // of a Gaussian whose effective length is half that, as in Praat
	binHz            = 45    // the FFT is padded until its bins are at most this wide
	defaultTopHz     = 8000
	rangeDB          = 55
	shortestSeconds  = 0.001 // holds a sample at any rate
)

// View is a part of a recording.
type View struct {
	Start, End float64 // seconds; an End of 0 is the recording's end
	Channel    int     // from 1; 0 mixes them all
	TopHz      float64 // of the spectrogram, from 100; 0 is 8 kHz; never above half the sample rate
}

// Sound is a part of a recording, reduced to columns.
type Sound struct {
	lows, highs []float32   // the extremes of each column that has a sample
	levelsDB    [][]float32 // by column and bin
}

// resolve fills in the defaults of a view, and cuts it to the recording.
func (v View) resolve(path string) (View, error) {
	info, err := audio.Probe(path)
	if err != nil {
		return v, err
	}
	switch {
	case !(v.Start >= 0) || !(v.End == 0 || v.End-v.Start >= shortestSeconds):
		return v, fmt.Errorf("cannot plot from %g to %g s; the start must be 0 or more, and the end at least 1 ms later", v.Start, v.End)
	case info.Duration-v.Start < shortestSeconds:
		return v, fmt.Errorf("%s lasts %.3f s, so there is nothing to plot from %g s", path, info.Duration, v.Start)
	}
	if v.End == 0 || v.End > info.Duration {
		v.End = info.Duration
	}
	v.TopHz = min(cmp.Or(v.TopHz, defaultTopHz), float64(info.Rate)/2)
	return v, nil
}

// ReadSound analyses a part of the recording in a file, for a picture so many
// columns wide.
func ReadSound(path string, v View, columns int) (*Sound, error) {
	v, err := v.resolve(path)
	if err != nil {
		return nil, err
	}
	return readSound(path, v, columns)
}

func readSound(path string, v View, columns int) (*Sound, error) {
	// The windows at the edges reach outside the view.
	from := max(0, v.Start-windowSeconds)
	stream, err := audio.Open(path, audio.Options{Channel: v.Channel, Start: from, End: v.End + windowSeconds})
	if err != nil {
		return nil, err
	}
	defer stream.Close()

	rate := float64(stream.Rate())
	s, a, sound := new(Sound), newAnalyser(rate, v.TopHz), window.Window{Source: stream}
	perColumn, half := (v.End-v.Start)*rate/float64(columns), len(a.window)/2
	edge := func(column int) int { return int(math.Round((v.Start-from)*rate + perColumn*float64(column))) }
	windows := min(windowsPerColumn, 1+int(4*perColumn)/len(a.window))
	for column := range columns {
		count := edge(column+1) - edge(column)
		around, err := sound.Between(edge(column)-half, edge(column+1)+half+1)
		if err != nil {
			return nil, err
		}
		if own := around[half:][:count]; count > 0 {
			s.lows, s.highs = append(s.lows, slices.Min(own)), append(s.highs, slices.Max(own))
		}
		for k := range windows {
			a.add(around[count*(2*k+1)/(2*windows):][:len(a.window)])
		}
		s.levelsDB = append(s.levelsDB, a.levelsDB(windows))
	}
	return s, nil
}

// analyser sums the power spectra of windows.
type analyser struct {
	fft            *fourier.FFT
	window, padded []float64
	spectrum       []complex128
	gains, powers  []float64 // for each bin that is shown
}

func newAnalyser(rate, topHz float64) *analyser {
	size := 1 << bits.Len(uint(rate/binHz))
	a := &analyser{
		fft: fourier.NewFFT(size), window: make([]float64, int(windowSeconds*rate)|1),
		padded: make([]float64, size), spectrum: make([]complex128, size/2+1),
	}
	length := float64(len(a.window))
	for i := range a.window {
		x := (float64(i)+0.5)/length - 0.5
		a.window[i] = (math.Exp(-48*x*x) - math.Exp(-12)) / length
	}
	// Lifting by 6 dB an octave shows the higher formants. It starts at 250 Hz,
	// so as not to fade the voice bar.
	a.gains = make([]float64, int(math.Round(topHz/rate*float64(size))))
	for bin := range a.gains {
		kHz := (float64(bin) + 0.5) * rate / float64(size) / 1000
		a.gains[bin] = kHz*kHz + 0.25*0.25
	}
	a.powers = make([]float64, len(a.gains))
	return a
}

func (a *analyser) add(samples []float32) {
	mean := 0.0
	for _, sample := range samples {
		mean += float64(sample) / float64(len(samples))
	}
	for i, sample := range samples {
		a.padded[i] = (float64(sample) - mean) * a.window[i]
	}
	a.fft.Coefficients(a.spectrum, a.padded)
	power := func(z complex128) float64 { return real(z)*real(z) + imag(z)*imag(z) }
	for bin := range a.powers {
		// A row of the image lies between two frequencies of the FFT.
		a.powers[bin] += (power(a.spectrum[bin]) + power(a.spectrum[bin+1])) / 2
	}
}

// levelsDB returns the mean of the windows that were added, and starts afresh.
func (a *analyser) levelsDB(windows int) []float32 {
	levels := make([]float32, len(a.powers))
	for bin, power := range a.powers {
		levels[bin] = float32(10 * math.Log10(a.gains[bin]*power/float64(windows)+1e-30))
	}
	clear(a.powers)
	return levels
}

// loudDB is a level that few columns pass, so that one click does not pale the rest.
func loudDB(columns [][]float32) float64 {
	const quietestDB = -130 // keeps digital silence white
	peaks := make([]float32, len(columns))
	for i, levels := range columns {
		peaks[i] = slices.Max(levels)
	}
	slices.Sort(peaks)
	return max(quietestDB, float64(peaks[len(peaks)*98/100]))
}

// Spectrogram returns an image with a pixel for each column, from TopHz at the
// top to 0 Hz. It is dark where the sound is loud, over a range of 55 dB.
func (s *Sound) Spectrogram() *image.Gray {
	rows, blackDB := len(s.levelsDB[0]), loudDB(s.levelsDB)
	picture := image.NewGray(image.Rect(0, 0, len(s.levelsDB), rows))
	for x, levels := range s.levelsDB {
		for bin, level := range levels {
			darkness := min(1, max(0, 1+(float64(level)-blackDB)/rangeDB))
			// The power keeps background noise pale.
			picture.Pix[picture.PixOffset(x, rows-1-bin)] = uint8(255 * (1 - darkness*math.Sqrt(darkness)))
		}
	}
	return picture
}
