package features

import (
	"math"
	"slices"
	"sync"

	"github.com/mjibson/go-dsp/window"

	"github.com/taualign/taualign/internal/kernel"
)

// Mel-band powers, in time linear in the frames and with constant scratch.
// Frames are taken kernel.Lanes at a time and turned on their side, so that
// every later step works on one frame in each SIMD lane.

const (
	// WideBands is the number of bands over a 25 ms window. They open a row.
	WideBands = 40
	// ShortBands is the number of bands over an 8 ms window, which follow.
	ShortBands = 16
	// Bands is the length of a row of Energies.
	Bands = WideBands + ShortBands
	// Reach is how many samples a frame reads on each side of its centre.
	Reach = wideSamples / 2

	wideSamples  = 400
	wideFFTSize  = 512
	shortSamples = 128
	shortFFTSize = 128
	paddedBands  = 64 // Bands, rounded up for kernel.Transpose
)

// An analysis is a window and the transform that follows it.
type analysis struct {
	window  []float32 // for the differences between the samples, so one fewer
	fftSize int
	fft     *kernel.FFT
}

var (
	wideAnalysis  = sync.OnceValue(func() *analysis { return newAnalysis(wideSamples, wideFFTSize) })
	shortAnalysis = sync.OnceValue(func() *analysis { return newAnalysis(shortSamples, shortFFTSize) })
)

// newAnalysis scales a Hann window so that the bins up to the Nyquist frequency
// sum to the mean square of its input, whatever the window's length.
func newAnalysis(samples, fftSize int) *analysis {
	hann := window.Hann(samples + 1)[1:samples]
	var energy float64
	for _, w := range hann {
		energy += w * w
	}
	scale := math.Sqrt(2 / (energy * float64(fftSize)))
	a := &analysis{window: make([]float32, len(hann)), fftSize: fftSize, fft: kernel.NewFFT(fftSize)}
	for i, w := range hann {
		a.window[i] = float32(w * scale)
	}
	return a
}

// power sets dst to the power spectra of frames. It destroys work, which may be frames.
func (a *analysis) power(dst, work, frames []float32) {
	kernel.Taper(work, frames, a.window)
	clear(work[len(a.window)*kernel.Lanes : a.fftSize*kernel.Lanes])
	a.fft.Power(dst, work)
}

// scratch is too large for a size class, so the allocator starts it on a page
// and every row of lanes is one cache line.
type scratch struct {
	wide   [wideFFTSize * kernel.Lanes]float32
	short  [shortFFTSize * kernel.Lanes]float32
	power  [(wideFFTSize/2 + 1) * kernel.Lanes]float32
	bands  [paddedBands * kernel.Lanes]float32
	rows   [kernel.Lanes * paddedBands]float32
	padded [kernel.Lanes * wideSamples]float32
}

var scratchPool = sync.Pool{New: func() any { return new(scratch) }}

// load sets row i of s.wide to sample i of each frame from first on.
func (s *scratch) load(samples []float32, hop, first int) {
	start := centre(first, hop) - Reach
	if start >= 0 && start+(kernel.Lanes-1)*hop+wideSamples <= len(samples) {
		kernel.Transpose(s.wide[:], kernel.Lanes, samples[start:], hop, kernel.Lanes, wideSamples)
		return
	}
	clear(s.padded[:])
	for lane := range kernel.Lanes {
		at := start + lane*hop
		if from, to := max(at, 0), min(at+wideSamples, len(samples)); from < to {
			copy(s.padded[lane*wideSamples+from-at:], samples[from:to])
		}
	}
	kernel.Transpose(s.wide[:], kernel.Lanes, s.padded[:], wideSamples, kernel.Lanes, wideSamples)
}

// Bank is a set of mel filters from 50 Hz to 7.8 kHz. It is safe for concurrent use.
type Bank struct {
	wide, short melFilters
}

// NewBank returns filters that show speech as if its frequencies were
// multiplied by warp, as a shorter or longer vocal tract would; 1 is plain.
// The warp is held between 0.5 and 2, and one that is not positive means 1.
func NewBank(warp float64) *Bank {
	if !(warp > 0) {
		warp = 1
	}
	warp = min(max(warp, 0.5), 2)
	return &Bank{
		wide:  newMelFilters(WideBands, wideFFTSize, warp),
		short: newMelFilters(ShortBands, shortFFTSize, warp),
	}
}

// Energies appends to dst a row of Bands powers for each of count frames from
// first on, at any positive hop. Samples outside the slice are zero. A row
// depends only on the samples within Reach of its frame's centre.
//
// The signal is pre-emphasised by taking its first difference, which also
// removes any constant offset. Each set of bands sums to about the mean square
// of that difference, and digital silence gives exactly 0.
func (b *Bank) Energies(dst, samples []float32, hop, first, count int) []float32 {
	return b.appendRows(dst, samples, hop, first, count, Bands)
}

// appendRows is Energies for a width of Bands, or of WideBands alone.
func (b *Bank) appendRows(dst, samples []float32, hop, first, count, width int) []float32 {
	s := scratchPool.Get().(*scratch)
	defer scratchPool.Put(s)
	dst = slices.Grow(dst, max(count, 0)*width)
	for done := 0; done < count; done += kernel.Lanes {
		s.load(samples, hop, first+done)
		if width > WideBands { // first, because the wide transform works in place
			shortAnalysis().power(s.power[:], s.short[:], s.wide[(Reach-shortSamples/2)*kernel.Lanes:])
			b.short.apply(s.bands[WideBands*kernel.Lanes:], s.power[:])
		}
		wideAnalysis().power(s.power[:], s.wide[:], s.wide[:])
		b.wide.apply(s.bands[:], s.power[:])
		kernel.Transpose(s.rows[:], paddedBands, s.bands[:], kernel.Lanes, paddedBands, kernel.Lanes)
		for lane := range min(kernel.Lanes, count-done) {
			dst = append(dst, s.rows[lane*paddedBands:][:width]...)
		}
	}
	return dst
}
