package passage

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/decode/samples"
)

const (
	windowSeconds = 30
	// mostPhonesPerSecond of the book go by, even for a reader who leaves much out.
	mostPhonesPerSecond = 30
	// attempts are made to get past an opening that is from elsewhere in the book, such as its dedication.
	attempts = 3
)

// ErrNotFound is for a recording that reads no part of the book.
var ErrNotFound = errors.New("the recording is nowhere in the text, which is too long to be all its own; check that the two belong together")

// A listener recognises each window of a recording when it is first needed.
type listener struct {
	samples.Recording
	*Book
	ctx     context.Context
	jobs    int
	windows int
	heard   map[int][]int32
	err     error
}

func (l *listener) hear(window int) []int32 {
	if _, done := l.heard[window]; !done && l.err == nil && 0 <= window && window < l.windows {
		length := l.Seconds / float64(l.windows)
		l.err = l.Part(float64(window)*length, float64(window+1)*length, func(r audio.Reader) error {
			phones, err := l.model.Recognise(l.ctx, r, l.units, l.jobs)
			l.heard[window] = make([]int32, len(phones))
			for i, p := range phones {
				l.heard[window][i] = int32(p.Unit)
			}
			return err
		})
	}
	return l.heard[window]
}

// edge goes through the windows from one on, in a direction, to the first that
// is in a range of the book. It matches the window before that too, since the
// passage may reach into it.
func (l *listener) edge(window, stop, step, from, to int) (at int, edge likeness, found bool) {
	for ; window != stop && l.err == nil; window += step {
		if edge, found = l.search(l.hear(window), from, to); !found {
			continue
		}
		both, offset := slices.Concat(l.hear(window), l.hear(window+1)), edge.last+1+edge.after-len(l.hear(window))
		if step > 0 {
			both, offset = slices.Concat(l.hear(window-1), l.hear(window)), edge.first-edge.before-len(l.hear(window-1))
		}
		return window, l.compare(both, offset), true
	}
	return window, edge, false
}

// Find returns the passage that a recording reads, or [ErrNotFound].
func (b *Book) Find(ctx context.Context, r samples.Recording, jobs int) (Span, error) {
	l := &listener{Recording: r, Book: b, ctx: ctx, jobs: jobs, windows: max(1, int(math.Round(r.Seconds/windowSeconds))), heard: map[int][]int32{}}
	var best Span
	longest := 0
	for next, attempt := 0, 0; attempt < attempts && longest < l.windows-next; attempt++ {
		first, head, found := l.edge(next, l.windows, 1, 0, len(b.phones))
		if !found {
			break
		}
		last, tail, found := l.edge(l.windows-1, first-1, -1, head.first, min(head.first+int(mostPhonesPerSecond*r.Seconds), len(b.phones)))
		if !found || tail.last < head.last {
			last, tail = first, head
		}
		if next = last + 1; next-first > longest {
			best, longest = b.spanOf(head, tail), next-first
		}
	}
	if l.err == nil && best.From >= best.To {
		return best, ErrNotFound
	}
	return best, l.err
}
