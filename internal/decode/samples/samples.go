// Package samples reads audio for aligning: checked, counted, and open to cancelling.
package samples

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/kernel"
)

// lowestRateHz is the least that can carry speech.
const lowestRateHz = 4000

// CheckRate refuses audio that cannot carry speech.
func CheckRate(r audio.Reader) error {
	if r.Rate() < lowestRateHz {
		return fmt.Errorf("audio at %d Hz cannot carry speech; it needs %d Hz or more", r.Rate(), lowestRateHz)
	}
	return nil
}

// Fill reads until the buffer has want samples, or r ends.
func Fill(buffer *[]float32, r audio.Reader, want int) error {
	// mostEnergy admits samples scaled as 32-bit integers, and keeps spectra finite.
	const piece, mostEmptyReads, mostEnergy = 1 << 16, 100, 1e26
	for empty := 0; len(*buffer) < want; {
		have, more := len(*buffer), min(piece, want-len(*buffer))
		*buffer = slices.Grow(*buffer, more)
		n, err := r.Read((*buffer)[have : have+more])
		*buffer = (*buffer)[:have+n]
		empty++
		if n > 0 {
			empty = 0
		}
		switch read := (*buffer)[have:]; {
		case !(kernel.Dot(read, read) < mostEnergy):
			return errors.New("the audio has samples that are not numbers, or are far past full scale; scale them to between -1 and 1")
		case err == io.EOF:
			return nil
		case err != nil:
			return err
		case empty == mostEmptyReads:
			return io.ErrNoProgress
		}
	}
	return nil
}

// A Watcher is a reader that fails once its context is done, and gives the
// duration at the audio's own rate, as other tools see it.
type Watcher struct {
	audio.Reader
	ctx   context.Context
	count int
}

// Watch returns r under a context.
func Watch(ctx context.Context, r audio.Reader) *Watcher { return &Watcher{Reader: r, ctx: ctx} }

func (w *Watcher) Read(dst []float32) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := w.Reader.Read(dst)
	w.count += n
	return n, err
}

// Seconds is the length of what has been read.
func (w *Watcher) Seconds() float64 { return float64(w.count) / float64(w.Rate()) }
