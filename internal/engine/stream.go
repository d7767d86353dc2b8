package engine

// Audio to frames, in chunks that are scored side by side and delivered in
// order. Each chunk has enough context to give the frames of the whole.

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/kernel"
	"github.com/taualign/taualign/internal/parallel"
)

const (
	chunkFrames = 6 * tile
	// mostJobs is as many scorers as one decoder can keep up with.
	mostJobs = 4
	// Audio under shortSamples may be one word with no quiet part, which the front
	// end would take for steady noise. So it is scored with silence on both sides.
	shortSamples  = features.Rate
	paddingFrames = 40
)

var samplePool = sync.Pool{New: func() any { return new([]float32) }}

// overlap is the context on each side of a chunk, in whole blocks of the normaliser and whole strides.
func (m *Model) overlap() int { return features.NormaliseReach + (m.Shape.Reach()+19)/20*20 }

// stream reads r to its end, calls use with each chunk's frames, and returns
// the number of samples at 16 kHz.
func (m *Model) stream(ctx context.Context, r audio.Reader, jobs int, use func(*frames) error) (int, error) {
	r = audio.Resample(r, features.Rate)
	hop := m.FrontEnd.Hop()
	overlap := m.overlap()
	var pending []chan scored
	deliver := func(leave int) error {
		for ; len(pending) > leave; pending = pending[1:] {
			chunk := <-pending[0]
			if chunk.err != nil {
				return chunk.err
			}
			if err := use(chunk.frames); err != nil {
				return err
			}
			framesPool.Put(chunk.frames)
		}
		return nil
	}
	jobs = min(parallel.Jobs(jobs), mostJobs)
	ahead, scorers := jobs+2, make(chan struct{}, jobs) // the slack keeps scorers busy while a block is decoded
	if jobs == 1 {
		ahead = 0
	}

	buffer, bufferStart := samplePool.Get().(*[]float32), 0
	*buffer = (*buffer)[:0]
	for start := 0; ; start += chunkFrames {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		want := (start + chunkFrames + overlap - bufferStart) * hop
		if err := fill(buffer, r, want); err != nil {
			return 0, err
		}
		samples, ended := buffer, len(*buffer) < want
		from, to, total := start-bufferStart, start+chunkFrames-bufferStart, bufferStart*hop+len(*buffer)
		if ended {
			to = features.Count(len(*buffer), hop)
		} else {
			buffer, bufferStart = samplePool.Get().(*[]float32), start+chunkFrames-overlap
			*buffer = append((*buffer)[:0], (*samples)[(to-overlap)*hop:]...)
		}
		if total == 0 {
			return 0, nil
		}
		if ended && total < shortSamples && !m.IsPaper() {
			padding := make([]float32, paddingFrames*hop)
			*samples, from, to = slices.Concat(padding, *samples, padding), from+paddingFrames, to+paddingFrames
		}
		done := make(chan scored, 1)
		pending = append(pending, done)
		score := func() {
			scorers <- struct{}{}
			defer func() { <-scorers }()
			done <- m.scoreChunk(*samples, from, to)
			samplePool.Put(samples)
		}
		if jobs == 1 || ended && start == 0 {
			score() // with nothing to overlap, the frames stay in this core's cache
		} else {
			go score()
		}
		if ended {
			return total, deliver(0)
		}
		if err := deliver(ahead); err != nil {
			return 0, err
		}
	}
}

// scored is what became of a chunk.
type scored struct {
	frames *frames
	err    error
}

// scoreChunk may run on a goroutine of its own, where a panic would be beyond the
// caller's reach and end a whole batch.
func (m *Model) scoreChunk(samples []float32, from, to int) (chunk scored) {
	defer func() {
		if cause := recover(); cause != nil {
			chunk.err = fmt.Errorf("a fault in taualign stopped the scoring; please report it: %v", cause)
		}
	}()
	chunk.frames = framesPool.Get().(*frames)
	if m.score(chunk.frames, samples, from, to); !chunk.frames.finite() {
		chunk.err = errors.New("the network's output is out of range; the model may be damaged, so train or copy it again")
	}
	return chunk
}

// fill reads until the buffer has want samples, or r ends.
func fill(buffer *[]float32, r audio.Reader, want int) error {
	// mostEnergy admits samples scaled as 32-bit integers, and keeps spectra finite.
	const piece, mostEmptyReads, mostEnergy = 1 << 16, 100, 1e26
	for empty := 0; len(*buffer) < want; {
		have, more := len(*buffer), min(piece, want-len(*buffer))
		*buffer = slices.Grow(*buffer, more)
		n, err := r.Read((*buffer)[have : have+more])
		*buffer = (*buffer)[:have+n]
		if empty++; n > 0 {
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
