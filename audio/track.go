package audio

import (
	"errors"
	"fmt"
	"io"
	"slices"
)

const (
	maxSeconds  = 24 * 60 * 60
	minRate     = 1000
	maxRate     = 384000
	maxChannels = 64
	// maxGapSeconds is the longest damaged stretch that is bridged with silence.
	maxGapSeconds = 60

	unknown = -1 // a size or a length
)

var (
	errTooLong   = errors.New("it is longer than the limit of 24 hours; split it")
	errCutHeader = errors.New("the file ends before its audio starts; copy or export it again")
)

// damaged describes a header that cannot be right.
func damaged(format, why string, args ...any) error {
	return fmt.Errorf("the %s header is damaged (%s); export the recording again", format, fmt.Sprintf(why, args...))
}

// A decoder yields frames: one sample of each channel in turn.
type decoder interface {
	// read fills some of dst with whole frames and counts the samples. It
	// returns samples or an error, never both; io.EOF at the end.
	read(dst []float32) (int, error)
}

// A seeker is a decoder that can get near a frame without decoding up to it.
type seeker interface {
	// seek is called at most once, before any read. It returns the frame that
	// read will yield first, which is not after the one asked for.
	seek(frame int64) (int64, error)
}

// A track is a recording whose header has been read.
type track struct {
	decoder
	format   string
	channels int
	rate     int   // the recording's own
	readRate int   // the decoder's, which differs only for Opus
	frames   int64 // at readRate, as far as the header tells; may be unknown
	// measure, if set, finds the frames more cheaply than decoding does, and
	// may use the decoder up.
	measure func() int64
	close   func()
	jobs    int // as in Options
	// bandwidth, if not 0, is the frequency in Hz above which a codec may leave sound out.
	bandwidth int
	// followed says that an MP3 at another rate was joined on, and origin when such a one starts, in seconds.
	followed bool
	origin   float64

	warnings     []string
	truncated    bool
	lostFrames   int64 // replaced by silence
	firstLostAt  int64
	lossGuessed  bool  // nothing tells just how many were lost
	wrongSamples int64 // not finite, or absurdly large
}

// newTrack checks a header's figures before anything is sized by them.
func newTrack(format string, rate, channels int) (*track, error) {
	switch {
	case channels < 1:
		return nil, damaged(format, "no channels")
	case channels > maxChannels:
		return nil, fmt.Errorf("it has %d channels, and the limit is %d; export the ones with speech", channels, maxChannels)
	}
	if err := checkRate(rate); err != nil {
		return nil, err
	}
	return &track{format: format, channels: channels, rate: rate, readRate: rate, frames: unknown}, nil
}

func checkRate(rate int) error {
	if rate < minRate || rate > maxRate {
		return fmt.Errorf("a sample rate of %d Hz is outside the limits of %d to %d Hz; use one such as 16000", rate, minRate, maxRate)
	}
	return nil
}

func (t *track) seconds(frames int64) float64 { return float64(frames) / float64(t.readRate) }

func (t *track) checkLength(frames int64) error {
	if frames > maxSeconds*int64(t.readRate) {
		return errTooLong
	}
	return nil
}

// lose records that count frames, from the given one on, could not be decoded.
func (t *track) lose(at, count int64) {
	if t.lostFrames == 0 {
		t.firstLostAt = max(at, 0)
	}
	t.lostFrames += count
}

// report words what was wrong, once decoding has reached the given second.
func (t *track) report(reached float64) []string {
	warnings := t.warnings[:len(t.warnings):len(t.warnings)]
	if t.lostFrames > 0 {
		damage := fmt.Sprintf("the audio is damaged: %.2f s of it, first at %.2f s, are read as silence", t.seconds(t.lostFrames), t.origin+t.seconds(t.firstLostAt))
		if t.lossGuessed {
			damage += "; at a variable bit rate that length is an estimate, so later times may be shifted"
		}
		warnings = append(warnings, damage)
	}
	if t.wrongSamples > 0 {
		warnings = append(warnings, fmt.Sprintf("%d samples are not numbers or lie far beyond full scale, and are read as silence", t.wrongSamples))
	}
	if t.truncated {
		warnings = append(warnings, fmt.Sprintf("the file is truncated: its audio breaks off at %.2f s", reached))
	}
	return warnings
}

// A blockReader adapts a codec that decodes a block at a time.
type blockReader struct {
	// decode sets silence, pending or both, or neither if it must be called again.
	decode  func() error
	silence int64 // samples to yield before pending
	pending []float32
}

func (b *blockReader) read(dst []float32) (int, error) {
	for b.silence == 0 && len(b.pending) == 0 {
		if err := b.decode(); err != nil {
			return 0, err
		}
	}
	if b.silence > 0 {
		n := int(min(b.silence, int64(len(dst))))
		clear(dst[:n])
		b.silence -= int64(n)
		return n, nil
	}
	n := copy(dst, b.pending)
	b.pending = b.pending[n:]
	return n, nil
}

// trim returns the frames of a block, which starts at frame first, that lie
// from 0 up to end. It is how a codec's delay and padding are dropped.
func trim(block []float32, channels int, first, end int64) []float32 {
	count := int64(len(block) / channels)
	to := count
	if end != unknown {
		to = min(max(end-first, 0), count)
	}
	from := min(max(-first, 0), to)
	return block[int(from)*channels : int(to)*channels]
}

// guard runs a decoder's step, and turns a panic on damaged input into an error.
func guard(step func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the audio is damaged (the decoder stopped: %v); export it again", cause)
		}
	}()
	return step()
}

// readFull reads until dst is full or there is an error, which it returns with
// the samples read before it.
func readFull(read func([]float32) (int, error), dst []float32) (int, error) {
	filled := 0
	for idle := 0; filled < len(dst); {
		n, err := read(dst[filled:])
		if filled += n; err != nil {
			return filled, err
		}
		if n > 0 {
			idle = 0
		} else if idle++; idle == 100 {
			return filled, io.ErrNoProgress
		}
	}
	return filled, nil
}

// resize returns a slice of length n, in the old one's memory if it fits.
func resize[T any](old []T, n int) []T { return slices.Grow(old[:0], n)[:n] }
