package audio

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"testing"
)

func tone(hz float64, rate, n int) []float32 {
	samples := make([]float32, n)
	for i := range samples {
		samples[i] = float32(math.Sin(2 * math.Pi * hz * float64(i) / float64(rate)))
	}
	return samples
}

func resampled(samples []float32, from, to int) []float32 {
	return must(readAll(Resample((&Clip{Samples: samples, Rate: from}).Reader(), to)))
}

func TestResamplingKeepsTonesInPlaceAndStopsAliases(t *testing.T) {
	const passError, stopLevel = 1e-3, 3.2e-4 // 0.01 dB and -70 dB
	for _, from := range []int{1234, 8000, 11025, 15999, 22050, 44100, 44101, 48000, 96000, 383999, 384000} {
		t.Run(fmt.Sprint(from), func(t *testing.T) {
			const to, edge = 16000, 1000
			nyquist := float64(min(from, to)) / 2
			for _, share := range []float64{0.02, 0.4, 0.85} {
				got := resampled(tone(share*nyquist, from, from), from, to)
				wantClose(t, got[edge:len(got)-edge], tone(share*nyquist, to, to)[edge:to-edge], passError)
			}
			for _, hz := range []float64{8320, 8400, 10000, 21000} {
				if hz < float64(from)/2 {
					got := resampled(tone(hz, from, from), from, to)
					wantClose(t, got[edge:to-edge], make([]float32, to-2*edge), stopLevel)
				}
			}
		})
	}
}

func TestResamplingKeepsLengthAndOffsetAtAnyRates(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	rates := []int{minRate, 1234, 8000, 16000, 16001, 22050, 44100, 383999, maxRate}
	for range 60 {
		from, to := rates[random.IntN(len(rates))], rates[random.IntN(len(rates))]
		n := min(random.IntN(1<<random.IntN(17)), from/4)
		got := resampled(scaled(make([]float32, n), 0, 0.5), from, to)
		wantClose(t, got, scaled(make([]float32, (n*to+from-1)/from), 0, 0.5), 1e-5)
		if f := filterFor(from, to); len(f.groups)+len(f.grid) > maxTableSize {
			t.Errorf("%d to %d Hz has a table of %d weights", from, to, len(f.groups)+len(f.grid))
		}
	}
}

// A clickReader is silent but for one sample.
type clickReader struct {
	rate, at, length, position int
	end                        error
}

func (r *clickReader) Rate() int { return r.rate }

func (r *clickReader) Read(dst []float32) (int, error) {
	n := min(len(dst), r.length-r.position)
	clear(dst[:n])
	if i := r.at - r.position; i >= 0 && i < n {
		dst[i] = 1
	}
	if r.position += n; r.position == r.length {
		return n, r.end
	}
	return n, nil
}

func TestNoDriftInAnHourAt22050Hz(t *testing.T) {
	r := Resample(&clickReader{rate: 22050, at: 3599 * 22050, length: 3600 * 22050, end: io.EOF}, 16000)
	second := make([]float32, 16000)
	for range 3598 {
		must(readFull(r.Read, second))
	}
	last := must(readAll(r))
	if len(last) != 32000 || last[16000] < 0.6 || math.Abs(float64(last[15999]-last[16001])) > 1e-6 {
		t.Errorf("%d samples in the last two seconds, and %v around the click", len(last), last[15999:16002])
	}
}

func TestResamplePassesErrorsOn(t *testing.T) {
	broken := errors.New("broken")
	if got, err := readAll(Resample(&clickReader{rate: 8000, length: 100, end: broken}, 16000)); len(got) != 200 || err != broken {
		t.Errorf("%d samples and %v", len(got), err)
	}
	source := &clickReader{rate: 8000}
	_, err := readAll(Resample(source, 0))
	wantError(t, err, "0 Hz")
	if Resample(source, 8000) != Reader(source) {
		t.Error("the right rate is resampled all the same")
	}
}
