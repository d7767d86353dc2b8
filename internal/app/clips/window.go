package clips

import (
	"io"
	"math"
	"slices"

	"github.com/taualign/taualign/audio"
)

// sampleWindow gives stretches of a recording whose starts never go back.
type sampleWindow struct {
	source  audio.Reader
	first   int // the number of the first of samples
	samples []float32
}

// between returns samples that last until the next call.
func (w *sampleWindow) between(start, end float64) ([]float32, error) {
	const block = 4096
	rate := float64(w.source.Rate())
	from, to := int(math.Round(start*rate)), int(math.Round(end*rate))
	for ended := false; to > from; {
		past := min(max(0, from-w.first), len(w.samples))
		w.first, w.samples = w.first+past, slices.Delete(w.samples, 0, past)
		held := len(w.samples)
		if ended || w.first+held >= to {
			return w.samples[:min(held, max(0, to-w.first))], nil
		}
		w.samples = slices.Grow(w.samples, block)
		n, err := w.source.Read(w.samples[held : held+block])
		w.samples, ended = w.samples[:held+n], err == io.EOF
		if err != nil && !ended {
			return nil, err
		}
	}
	return nil, nil
}
