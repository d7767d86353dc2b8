// Package window gives stretches of a recording as it streams by.
package window

import (
	"io"

	"github.com/taualign/taualign/audio"
)

// A Window holds only the samples that are still wanted.
type Window struct {
	Source  audio.Reader
	first   int // the number of the first of samples
	samples []float32
}

// Between returns samples that last until the next call, with zeros outside the recording. from never falls.
func (w *Window) Between(from, to int) ([]float32, error) {
	const block = 4096
	if from < w.first {
		w.first, w.samples = from, make([]float32, -from)
	}
	for {
		past := min(from-w.first, len(w.samples))
		w.first, w.samples = w.first+past, w.samples[past:]
		held := len(w.samples)
		if w.first+held >= max(from, to) {
			return w.samples[:max(to-from, 0)], nil
		}
		w.samples = append(w.samples, make([]float32, block)...)
		if n, err := w.Source.Read(w.samples[held:]); err == nil {
			w.samples = w.samples[:held+n]
		} else if err != io.EOF {
			return nil, err
		}
	}
}
