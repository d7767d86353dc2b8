package engine

// Audio to frames, on several cores. Every worker does the same: it cuts a chunk, with enough context to
// give the frames of the whole, scores it, waits for its turn, and uses the frames, in the cache that made them.

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/internal/decode/samples"
	"github.com/taualign/taualign/internal/system/parallel"
)

// overlap is the context on each side of a chunk, in whole blocks of the normaliser and whole strides.
func (m *Model) overlap() int {
	return features.NormaliseReach + (m.Network.Shape.Reach()+19)/20*20
}

// chunk is frames from to to of some samples; the rest is their context. from is a multiple of acoustic.Stride.
type chunk struct {
	samples  []float32
	from, to int
	frames   Frames
}

var chunkPool = sync.Pool{New: func() any { return new(chunk) }}

type cutter struct {
	model  *Model
	reader audio.Reader // at 16 kHz
	// carried is what the last chunk shares with the next.
	carried []float32
	count   int // of chunks begun
	ended   bool
}

// cut sets c to the next chunk, in c's own storage. A frame that is partly past the end is left out.
func (k *cutter) cut(c *chunk) error {
	hop, overlap := k.model.FrontEnd.Hop(), k.model.overlap()
	c.from = min(k.count, 1) * overlap
	c.to = c.from + chunkFrames
	want := (c.to + overlap) * hop
	k.count++
	c.samples = append(withRoom(c.samples[:0], (chunkFrames+2*overlap)*hop), k.carried...)
	err := samples.Fill(&c.samples, k.reader, want)
	if k.ended = len(c.samples) < want; !k.ended {
		k.carried = append(k.carried[:0], c.samples[(c.to-overlap)*hop:]...)
		return err
	}
	c.to = len(c.samples) / hop
	if c.from == 0 && len(c.samples) < shortSeconds*features.Rate && k.model.Recipe != modelfile.Paper {
		padding := make([]float32, paddingFrames*hop)
		c.samples, c.from, c.to = slices.Concat(padding, c.samples, padding), paddingFrames, c.to+paddingFrames
	}
	return err
}

// Stream reads r to its end, calls use with each chunk's frames in order, and
// returns the audio's length in seconds. Neither is called after it returns.
func (m *Model) Stream(ctx context.Context, r audio.Reader, jobs int, use func(*Frames) error) (float64, error) {
	most := mostJobs
	if encoder, err := m.Encoder(ctx); err != nil {
		return 0, err
	} else if encoder != nil {
		most = mostEncodingJobs
	}
	jobs = min(parallel.Jobs(jobs), most)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var (
		watched = samples.Watch(ctx, r)
		cutting sync.Mutex // guards k and turn
		k       = cutter{model: m, reader: audio.Resample(watched, features.Rate)}
		// turn tells the next chunk that all before it were used, or the first error in the audio.
		turn   = make(chan error, 1)
		others sync.WaitGroup
		work   func()
	)
	turn <- nil
	work = func() {
		c := chunkPool.Get().(*chunk)
		defer chunkPool.Put(c)
		for cutting.Lock(); !k.ended; cutting.Lock() {
			err := parallel.Contain(func() error { return k.cut(c) })
			if k.ended = k.ended || err != nil; !k.ended && k.count < jobs {
				others.Go(work)
			}
			before, after := turn, make(chan error, 1)
			turn = after
			cutting.Unlock()

			if err == nil && c.from < c.to {
				err = parallel.Contain(func() error { return m.score(c, m.Frozen()) })
			}
			if err = cmp.Or(<-before, err); err == nil && c.from < c.to {
				err = parallel.Contain(func() error { return use(&c.frames) })
			}
			if after <- err; err != nil {
				cancel()
			}
		}
		cutting.Unlock()
	}
	work()
	others.Wait()
	return watched.Seconds(), <-turn
}

// Score returns all the frames of some audio, and its length in seconds.
func (m *Model) Score(ctx context.Context, r audio.Reader, jobs int) (f Frames, seconds float64, err error) {
	seconds, err = m.Stream(ctx, r, jobs, func(more *Frames) error { f.Append(*more); return nil })
	return f, seconds, err
}
