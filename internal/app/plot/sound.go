package plot

// A waveform's outline and a wide-band spectrogram, in one pass over the audio.
// The cost is the decoding, and at most windowsPerColumn FFTs for each column.

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/taualign/taualign/audio"
)

const (
	maxColumns       = 16000
	windowsPerColumn = 4
	windowSeconds    = 0.010 // of a Gaussian whose effective length is half that, as in Praat
	binHz            = 45    // the FFT is padded until its bins are at most this wide
	defaultTopHz     = 8000
	rangeDB          = 55
	shortestSeconds  = 0.001
)

// View is a part of a recording.
type View struct {
	Start, End float64 // seconds; an End of 0 is the recording's end
	Channel    int     // from 1; 0 mixes them all
	TopHz      float64 // of the spectrogram; 0 is 8 kHz; never above half the sample rate
}

// Sound is a part of a recording, reduced to columns.
type Sound struct {
	Start, End, TopHz float64
	// Lows and Highs are the extreme samples of each column. If there are fewer
	// samples than columns they hold each sample.
	Lows, Highs []float32
	// BlackDB is the level that Spectrogram draws black. It starts near the
	// loudest here; set it alike in the parts of one recording to match them.
	BlackDB float64

	levelsDB [][]float32 // by column and bin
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
	case !(v.TopHz == 0 || v.TopHz >= 100):
		return v, fmt.Errorf("cannot plot a spectrogram up to %g Hz; give at least 100", v.TopHz)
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
	if columns < 1 || columns > maxColumns {
		return nil, fmt.Errorf("cannot plot %d columns; give from 1 to %d", columns, maxColumns)
	}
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
	s := &Sound{Start: v.Start, End: v.End, TopHz: v.TopHz, levelsDB: make([][]float32, columns)}
	first, samples := (v.Start-from)*rate, (v.End-v.Start)*rate
	t := newTape(stream, int(math.Round(first)), max(1, int(samples)), columns)
	a := newAnalyser(rate, v.TopHz)
	perColumn := samples / float64(columns)
	windows := min(windowsPerColumn, 1+int(4*perColumn)/len(a.window))
	for column := range s.levelsDB {
		for k := range windows {
			centre := first + perColumn*(float64(column)+(float64(k)+0.5)/float64(windows))
			a.add(t.span(int(math.Round(centre))-len(a.window)/2, len(a.window)))
		}
		s.levelsDB[column] = a.levelsDB(windows)
	}
	t.span(t.first+t.count, 0)
	if t.err != nil && !errors.Is(t.err, io.EOF) {
		return nil, t.err
	}
	s.Lows, s.Highs, s.BlackDB = t.lows, t.highs, loudDB(s.levelsDB)
	return s, nil
}

// tape reads forwards, keeping only the samples that are still wanted, and notes
// the extremes of count samples from first as they pass.
type tape struct {
	source       audio.Reader
	err          error
	block, held  []float32
	read         int // samples so far; held ends there
	first, count int
	lows, highs  []float32
	column       int // the last that has a sample
}

func newTape(source audio.Reader, first, count, columns int) *tape {
	columns = min(columns, count)
	return &tape{
		source: source, block: make([]float32, 1<<14), first: first, count: count, column: -1,
		lows: make([]float32, columns), highs: make([]float32, columns),
	}
}

// span returns n samples from start, with zeros outside the audio. start never falls.
func (t *tape) span(start, n int) []float32 {
	for t.read < start+n && t.err == nil {
		t.held = t.held[len(t.held)-min(len(t.held), max(0, t.read-start)):]
		var got int
		got, t.err = t.source.Read(t.block)
		t.note(t.block[:got])
		t.held, t.read = append(t.held, t.block[:got]...), t.read+got
	}
	samples := make([]float32, n)
	if offset := start - (t.read - len(t.held)); offset >= 0 {
		copy(samples, t.held[min(offset, len(t.held)):])
	} else {
		copy(samples[min(-offset, n):], t.held)
	}
	return samples
}

func (t *tape) note(block []float32) {
	at, end := max(t.read, t.first), min(t.read+len(block), t.first+t.count)
	for columns := len(t.lows); at < end; {
		column := (at - t.first) * columns / t.count
		next := min(end, t.first+((column+1)*t.count+columns-1)/columns)
		part := block[at-t.read : next-t.read]
		low, high := slices.Min(part), slices.Max(part)
		if column == t.column {
			low, high = min(low, t.lows[column]), max(high, t.highs[column])
		}
		t.lows[column], t.highs[column], t.column, at = low, high, column, next
	}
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
	rows := len(s.levelsDB[0])
	picture := image.NewGray(image.Rect(0, 0, len(s.levelsDB), rows))
	for x, levels := range s.levelsDB {
		for bin, level := range levels {
			darkness := min(1, max(0, 1+(float64(level)-s.BlackDB)/rangeDB))
			// The power keeps background noise pale.
			picture.Pix[picture.PixOffset(x, rows-1-bin)] = uint8(255 * (1 - darkness*math.Sqrt(darkness)))
		}
	}
	return picture
}
