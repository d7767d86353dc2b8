package engine

// Audio to frames, on several cores. Every worker does the same: it cuts a
// chunk, scores it, and hands on the frames whose turn has come. So no worker
// waits while there is work, and frames are mostly used in the cache that made them.

import (
	"context"
	"sync"

	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/system/parallel"
)

var chunkPool = sync.Pool{New: func() any { return new(chunk) }}

// scored is what became of a chunk.
type scored struct {
	frames *Frames
	err    error
}

type pipeline struct {
	ctx   context.Context
	model *Model
	use   func(*Frames) error

	cutting sync.Mutex
	cutter  cutter

	mutex sync.Mutex
	room  sync.Cond // signals a change in what follows
	// vacancies is how many more chunks may be begun before one is used.
	vacancies int
	waiting   map[int]scored
	turn      int
	spare     []*Frames
	err       error
}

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
	p := &pipeline{
		ctx: ctx, model: m, use: use, vacancies: jobs + slackChunks, waiting: map[int]scored{},
		cutter: cutter{model: m, reader: audio.Resample(r, features.Rate)},
	}
	p.room.L = &p.mutex
	var others sync.WaitGroup
	p.work(sync.OnceFunc(func() {
		for range jobs - 1 {
			others.Go(func() { p.work(func() {}) })
		}
	}))
	others.Wait()
	for _, f := range p.spare {
		framesPool.Put(f)
	}
	return p.cutter.total, p.err
}

// work takes chunks until none is left. It calls recruit on finding that more follow its own.
func (p *pipeline) work(recruit func()) {
	c := chunkPool.Get().(*chunk)
	defer chunkPool.Put(c)
	for f := p.reserve(); f != nil; f = p.reserve() {
		index, last, err := p.cut(c)
		if index < 0 {
			p.release(f)
			return
		}
		if !last {
			recruit()
		}
		if err == nil {
			err = parallel.Contain(func() error { return p.model.scoreChunk(f, c) })
		}
		p.deliver(index, scored{f, err})
	}
}

// reserve waits for a vacancy, and returns storage for its frames; nil after a failure.
func (p *pipeline) reserve() (f *Frames) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for p.vacancies == 0 && p.err == nil {
		p.room.Wait()
	}
	if p.err != nil {
		return nil
	}
	p.vacancies--
	if last := len(p.spare) - 1; last >= 0 {
		f, p.spare = p.spare[last], p.spare[:last]
		return f
	}
	return framesPool.Get().(*Frames)
}

func (p *pipeline) release(f *Frames) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.vacate(f)
}

// vacate undoes reserve. The caller holds the mutex.
func (p *pipeline) vacate(f *Frames) {
	p.vacancies, p.spare = p.vacancies+1, append(p.spare, f)
	p.room.Broadcast()
}

// cut returns the index of the chunk that it reads, or -1 past the end.
func (p *pipeline) cut(c *chunk) (index int, last bool, err error) {
	p.cutting.Lock()
	defer p.cutting.Unlock()
	if p.cutter.ended {
		return -1, true, nil
	}
	index = p.cutter.count
	if err = p.ctx.Err(); err == nil {
		err = parallel.Contain(func() error { return p.cutter.cut(c) })
	}
	p.cutter.ended = p.cutter.ended || err != nil
	return index, p.cutter.ended, err
}

// deliver leaves a chunk to wait, and uses all whose turn it is, unless another
// worker is doing so. Errors too take their turn, so the first one in the audio is reported.
func (p *pipeline) deliver(index int, result scored) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.waiting[index] = result
	for next, ok := p.waiting[p.turn]; ok && p.err == nil; next, ok = p.waiting[p.turn] {
		delete(p.waiting, p.turn)
		p.mutex.Unlock()
		if next.err == nil && next.frames.Len() > 0 {
			next.err = parallel.Contain(func() error { return p.use(next.frames) })
		}
		p.mutex.Lock()
		p.turn, p.err = p.turn+1, next.err
		p.vacate(next.frames)
	}
}

func (m *Model) scoreChunk(dst *Frames, c *chunk) error {
	if len(c.samples) == 0 {
		*dst = dst.Slice(0, 0)
		return nil
	}
	return m.score(dst, m.Frozen(), c.samples, c.from, c.to)
}
