package model

// Reading audio ahead: to refuse a text that cannot fit it before the memory to compile
// that is spent, and to hear it again in another language.

import (
	"context"
	"fmt"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/decode/samples"
	"github.com/taualign/taualign/internal/text/transcript"
)

const (
	// freeTextBytes take little memory, and get the search's more exact errors.
	freeTextBytes = 64 << 10
	// mostBytesPerSecond is ten times the fastest speech in any script, or as phones.
	mostBytesPerSecond = 600
	// lookAheadSamples are read to find the end of audio whose length is not known.
	lookAheadSamples = 4 << 20
)

// checkLength returns a reader of all r's samples, unless they are far too few for the text.
func checkLength(ctx context.Context, r audio.Reader, t annotation.Annotation) (audio.Reader, error) {
	size := len(t.WholeText())
	if size > transcript.MaxBytes {
		return nil, transcript.ErrTooLong
	}
	if size <= freeTextBytes {
		return r, nil
	}
	needed := float64(size-freeTextBytes) / mostBytesPerSecond
	seconds, known := samples.Duration(r)
	if !known {
		ahead := &replayingReader{Reader: r}
		want := int(min(needed*float64(r.Rate())+1, lookAheadSamples))
		if err := samples.Fill(&ahead.read, samples.Watched(ctx, r), want); err != nil {
			return nil, err
		}
		seconds = float64(len(ahead.read)) / float64(r.Rate())
		known = len(ahead.read) < want
		r = ahead
	}
	if known && seconds < needed {
		return nil, fmt.Errorf("%d kB of text cannot be said in %.1f s of audio; check that the two belong together", size/1000, seconds)
	}
	return r, nil
}

// repeatable returns a reader of all r's samples and, unless r is long and can
// be read only once, a way to open another, which done closes.
func repeatable(ctx context.Context, r audio.Reader) (first audio.Reader, again func() (r audio.Reader, done func() error, err error), err error) {
	if stream, ok := r.(*audio.Stream); ok && stream.Repeatable() {
		return r, func() (audio.Reader, func() error, error) {
			another, err := stream.Again()
			return another, another.Close, err
		}, nil
	}
	ahead := &replayingReader{Reader: r}
	if err := samples.Fill(&ahead.read, samples.Watched(ctx, r), lookAheadSamples); err != nil || len(ahead.read) == lookAheadSamples {
		return ahead, nil, err
	}
	clip := audio.Clip{Samples: ahead.read, Rate: r.Rate()}
	return clip.Reader(), func() (audio.Reader, func() error, error) { return clip.Reader(), func() error { return nil }, nil }, nil
}

// replayingReader first yields what was read ahead.
type replayingReader struct {
	audio.Reader
	read []float32
}

func (r *replayingReader) Read(dst []float32) (int, error) {
	if len(r.read) == 0 {
		r.read = nil
		return r.Reader.Read(dst)
	}
	n := copy(dst, r.read)
	r.read = r.read[n:]
	return n, nil
}
