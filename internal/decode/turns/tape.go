package turns

// One reading of a recording, shared by excerpts that several cores read at
// once. It holds the samples from the slowest excerpt's place to the fastest's.

import (
	"cmp"
	"context"
	"io"
	"math"
	"slices"
	"sync"

	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/decode/samples"
	"github.com/taualign/taualign/internal/kernel"
	"github.com/taualign/taualign/internal/system/parallel"
)

const (
	pieceSamples = 4 * features.Rate
	levelSeconds = 0.05
	// leadSamples is how far an excerpt may run ahead of another that is being read.
	leadSamples = 180 * features.Rate
)

type tape struct {
	source  audio.Reader
	watched *samples.Watcher

	mutex    sync.Mutex
	moved    sync.Cond
	excerpts []*excerpt // by their starts, from the first that is not closed
	pieces   [][]float32
	first    int       // the number of pieces[0]
	spare    []float32 // a piece that was dropped
	energies []float32 // of each levelSeconds that was read
	ended    bool
	err      error // the source's, which is no fault of one excerpt
}

func newTape(ctx context.Context, r audio.Reader) *tape {
	t := &tape{watched: samples.Watch(ctx, r)}
	t.source = audio.Resample(t.watched, features.Rate)
	t.moved.L = &t.mutex
	return t
}

// An excerpt is an audio.Reader of the samples from at to end.
type excerpt struct {
	tape    *tape
	at, end int
	begun   bool
}

// excerpt must be called in the order of the starts, to within a piece, and before any is read.
func (t *tape) excerpt(start, end int) *excerpt {
	e := &excerpt{tape: t, at: start, end: end}
	t.excerpts = append(t.excerpts, e)
	return e
}

func (e *excerpt) Rate() int { return features.Rate }

func (e *excerpt) Read(dst []float32) (int, error) {
	t := e.tape
	t.mutex.Lock()
	defer t.mutex.Unlock()
	e.begun = true
	for e.at < e.end {
		piece, offset := e.at/pieceSamples-t.first, e.at%pieceSamples
		if piece < len(t.pieces) && offset < len(t.pieces[piece]) {
			n := copy(dst[:min(len(dst), e.end-e.at)], t.pieces[piece][offset:])
			e.at += n
			t.moved.Broadcast()
			return n, nil
		}
		if t.ended {
			return 0, cmp.Or(t.err, io.EOF)
		}
		if needed, slowest := t.places(); (t.first+len(t.pieces))*pieceSamples-slowest > leadSamples {
			t.moved.Wait()
		} else {
			t.advance(needed)
		}
	}
	return 0, io.EOF
}

// close lets the tape go on without the excerpt.
func (e *excerpt) close() {
	t := e.tape
	t.mutex.Lock()
	defer t.mutex.Unlock()
	e.at, e.begun = math.MaxInt, true
	for len(t.excerpts) > 0 && t.excerpts[0].at == math.MaxInt {
		t.excerpts = t.excerpts[1:]
	}
	t.moved.Broadcast()
}

// places returns the first sample that is still needed, and the first that an excerpt in use needs.
func (t *tape) places() (needed, slowest int) {
	needed, slowest = math.MaxInt, math.MaxInt
	for _, e := range t.excerpts {
		needed = min(needed, e.at)
		if e.begun {
			slowest = min(slowest, e.at)
		} else if e.at > slowest {
			break
		}
	}
	return needed, slowest
}

// advance reads a piece, and drops those well before a sample.
func (t *tape) advance(needed int) {
	for len(t.pieces) > 0 && t.first < needed/pieceSamples-1 {
		t.spare, t.pieces[0] = t.pieces[0], nil
		t.pieces = t.pieces[1:]
		t.first++
	}
	piece := t.spare[:0]
	t.spare = nil
	t.err = parallel.Contain(func() error { return samples.Fill(&piece, t.source, pieceSamples) })
	t.ended = t.err != nil || len(piece) < pieceSamples
	t.pieces = append(t.pieces, piece)
	for part := range slices.Chunk(piece, levelSeconds*features.Rate) {
		t.energies = append(t.energies, kernel.Dot(part, part))
	}
}

// readUpTo goes on with no excerpt open, and returns the seconds that have been read.
func (t *tape) readUpTo(seconds float64) (float64, error) {
	for !t.ended && t.watched.Seconds() < seconds {
		t.advance(math.MaxInt)
	}
	return t.watched.Seconds(), t.err
}
