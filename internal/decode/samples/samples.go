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

// Duration returns r's length, if it is a file that states one.
func Duration(r audio.Reader) (seconds float64, known bool) {
	if stream, ok := r.(*audio.Stream); ok {
		return stream.Duration()
	}
	return 0, false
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

// Counter gives the duration at the audio's own rate, as other tools see it.
type Counter struct {
	audio.Reader
	count int
}

func (c *Counter) Read(dst []float32) (int, error) {
	n, err := c.Reader.Read(dst)
	c.count += n
	return n, err
}

// Seconds is the length of what has been read.
func (c *Counter) Seconds() float64 { return float64(c.count) / float64(c.Rate()) }

// Watched returns a reader that fails once ctx is done.
func Watched(ctx context.Context, r audio.Reader) audio.Reader { return watched{r, ctx} }

type watched struct {
	audio.Reader
	ctx context.Context
}

func (w watched) Read(dst []float32) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.Reader.Read(dst)
}
