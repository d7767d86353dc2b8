package hmm

import (
	"context"
	"sync"

	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/system/parallel"
)

// Utterance is a recording and what is said in it.
type Utterance struct {
	Speaker string
	// Words is indexed by word, pronunciation and position, and holds units.
	// A pause may fall before, between and after words.
	Words [][][]int
	// Samples returns the audio at 16 kHz. It is called up to twice, from any goroutine.
	Samples func() ([]float32, error)
}

// Segment is one phone or pause.
type Segment struct {
	Unit, Word int     // Word is -1 for a pause that the transcript does not name
	Start, End float64 // seconds
}

// Settings describes the phone set and the run.
type Settings struct {
	// Units are the phones. Unit 0 is silence, and may also stand in Words.
	// A phone's class may be Unknown.
	Units    []phone.Phone
	Seed     uint64
	Jobs     int                   // 0: one for each core
	Progress func(done, total int) // optional; never called concurrently
}

const silence = 0

// Label trains a model on the utterances and returns the segments of each,
// which tile its audio. They are nil for an utterance that has a word without
// a pronunciation, is too short for its text, or fits that text very badly.
// Utterances may last many minutes, but the flat start needs a few minutes of
// speech in utterances of about a minute or less.
// The result does not depend on s.Jobs.
func Label(ctx context.Context, utterances []Utterance, s Settings) ([][]Segment, error) {
	groups := groupBySpeaker(utterances)
	r := newRun(ctx, s, len(groups))
	m, err := r.train(utterances, groups)
	if err != nil {
		return nil, err
	}
	if m == nil {
		return make([][]Segment, len(utterances)), nil
	}
	return r.label(m, utterances, groups)
}

// run is one call of Label.
type run struct {
	Settings
	ctx      context.Context
	front    *frontEnd
	decoders sync.Pool

	progressLock sync.Mutex
	done, total  int
}

// newRun counts progress so that training and labelling are half each.
func newRun(ctx context.Context, s Settings, groups int) *run {
	s.Jobs = parallel.Jobs(s.Jobs)
	return &run{
		Settings: s, ctx: ctx, front: newFrontEnd(),
		decoders: sync.Pool{New: func() any { return new(decoder) }}, total: 2 * groups * trainingRounds,
	}
}

func (r *run) advance(amount int) {
	r.progressLock.Lock()
	defer r.progressLock.Unlock()
	r.done += amount
	if r.Progress != nil {
		r.Progress(r.done, r.total)
	}
}

// each calls do for 0..n-1 on all jobs, until an error or cancellation.
func (r *run) each(n int, do func(d *decoder, i int) error) error {
	return parallel.Each(r.ctx, n, r.Jobs, nil, func(i int) error {
		d := r.decoders.Get().(*decoder)
		defer r.decoders.Put(d)
		return do(d, i)
	})
}

// label aligns every group, holding one in memory for each job.
func (r *run) label(m *model, utterances []Utterance, groups [][]int) ([][]Segment, error) {
	labels := make([][]Segment, len(utterances))
	err := r.each(len(groups), func(d *decoder, g int) error {
		clips, err := r.front.load(utterances, groups[g])
		if err != nil {
			return err
		}
		for _, c := range clips {
			if err := r.ctx.Err(); err != nil {
				return err
			}
			d.align(m, c)
			if c.path != nil && d.fit(m, c) >= m.leastFit {
				d.placeBoundaries(m, c)
				// The model has learnt the landmarks, and errs in other ways than they do.
				refine(c, r.Units, 0.5)
				shareClosures(c, r.Units)
				labels[c.index] = c.segments()
			}
		}
		r.advance(trainingRounds)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return labels, nil
}
