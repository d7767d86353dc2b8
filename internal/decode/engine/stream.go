package engine

// Audio to frames, on several cores. Every worker does the same: it cuts a chunk, scores
// it, waits for its turn, and uses the frames, in the cache that made them.

import (
	"cmp"
	"context"
	"sync"

	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/system/parallel"
)

var chunkPool = sync.Pool{New: func() any { return new(chunk) }}

// Stream reads r to its end, calls use with each chunk's frames in order, and
// returns the number of samples at 16 kHz. Neither is called after it returns.
func (m *Model) Stream(ctx context.Context, r audio.Reader, jobs int, use func(*Frames) error) (int, error) {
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
		cutting sync.Mutex // guards k and turn
		k       = cutter{model: m, reader: audio.Resample(r, features.Rate)}
		// turn tells the next chunk that all before it were used, or the first error in the audio.
		turn   = make(chan error, 1)
		others sync.WaitGroup
		work   func()
	)
	turn <- nil
	work = func() {
		c, f := chunkPool.Get().(*chunk), framesPool.Get().(*Frames)
		defer chunkPool.Put(c)
		defer framesPool.Put(f)
		for cutting.Lock(); !k.ended; cutting.Lock() {
			err := ctx.Err()
			if err == nil {
				err = parallel.Contain(func() error { return k.cut(c) })
			}
			if k.ended = k.ended || err != nil; !k.ended && k.count < jobs {
				others.Go(work)
			}
			before, after := turn, make(chan error, 1)
			turn = after
			cutting.Unlock()

			if err == nil {
				err = parallel.Contain(func() error { return m.scoreChunk(f, c) })
			}
			if err = cmp.Or(<-before, err); err == nil && f.Len() > 0 {
				err = parallel.Contain(func() error { return use(f) })
			}
			if after <- err; err != nil {
				cancel()
			}
		}
		cutting.Unlock()
	}
	work()
	others.Wait()
	return k.total, <-turn
}

func (m *Model) scoreChunk(dst *Frames, c *chunk) error {
	if len(c.samples) == 0 {
		*dst = dst.Slice(0, 0)
		return nil
	}
	return m.score(dst, m.Frozen(), c.samples, c.from, c.to)
}
