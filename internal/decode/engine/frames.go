package engine

import (
	"context"
	"errors"
	"sync"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/internal/kernel"
)

// Frames is all that decoding needs of some audio.
type Frames struct {
	// scores are log likelihoods less the best in their frame, so 0 is a perfect fit. The network's
	// columns are followed by the filler's, by that of speech that is known to be there, and by the level.
	scores alignment.Scores
	// details holds, for each frame, the network's hidden row and then the
	// spectral distances across the frame's start.
	details alignment.Scores
	// treble is as of countTreble, for frames that have just been scored.
	treble int
}

// Len is the number of frames.
func (f Frames) Len() int { return f.scores.Len() }

func (f Frames) Slice(from, to int) Frames {
	f.scores.Rows = f.scores.Rows[from*f.scores.Width : to*f.scores.Width]
	f.details.Rows = f.details.Rows[from*f.details.Width : to*f.details.Width]
	return f
}

func (f *Frames) Append(more Frames) {
	f.scores, f.details = extended(f.scores, more.scores), extended(f.details, more.details)
}

func extended(s, more alignment.Scores) alignment.Scores {
	return alignment.Scores{Width: more.Width, Rows: append(withRoom(s.Rows, len(s.Rows)+len(more.Rows)), more.Rows...)}
}

// Remove deletes a range of frames, and keeps the storage.
func (f *Frames) Remove(from, to int) {
	for _, s := range [...]*alignment.Scores{&f.scores, &f.details} {
		s.Rows = append(s.Rows[:from*s.Width], s.Rows[to*s.Width:]...)
	}
}

// Sum adds up a column's scores over a range of frames.
func (f Frames) Sum(column, from, to int) (total float32) {
	for t := from; t < to; t++ {
		total += f.scores.Rows[t*f.scores.Width+column]
	}
	return total
}

// detail returns the row for the boundary at the start of a frame.
func (f Frames) detail(frame int) []float32 {
	return f.details.Rows[min(frame, f.Len()-1)*f.details.Width:][:f.details.Width]
}

type scoringSpace struct {
	acoustic.Workspace
	input, change []float32
	window        window
}

var scoringPool = sync.Pool{New: func() any { return new(scoringSpace) }}

// network is an acoustic.Network, frozen or not.
type network interface {
	Score(w *acoustic.Workspace, input, encoded []float32) (scores, hidden []float32)
}

// score sets a chunk's frames.
func (m *Model) score(c *chunk, n network) error {
	dst, samples, from, to := &c.frames, c.samples, c.from, c.to
	encoder, err := m.Encoder(context.Background())
	if err != nil {
		return err
	}
	space := scoringPool.Get().(*scoringSpace)
	defer scoringPool.Put(space)
	space.input = m.FrontEnd.Extract(space.input, samples)
	width, hiddenWidth := m.Phones.FillerColumn()+3, m.Network.Shape.Fine
	resize(&dst.scores, to-from, width)
	resize(&dst.details, to-from, hiddenWidth+modelfile.NumSpans)

	inputs, outputs, reach := m.Network.Shape.Inputs, m.Network.Shape.Outputs(), m.Network.Shape.Reach()
	dst.treble = m.countTreble(space.input[from*inputs : to*inputs])
	tile := tileFrames
	if encoder != nil {
		tile, reach, space.window.last = windowFrames-2*windowContextFrames, min(reach, windowContextFrames), 0
	}
	for start := from; start < to; start += tile {
		end := min(start+tile, to)
		first, last := max(start-reach, 0), min(end+reach, len(space.input)/inputs)
		var encoded []float32
		if encoder != nil {
			space.window.move(encoder, samples, start)
			encoded = space.window.from(first)
		}
		logits, hidden := n.Score(&space.Workspace, space.input[first*inputs:last*inputs], encoded)
		part := dst.Slice(start-from, end-from)
		m.setScores(part.scores, logits[(start-first)*outputs:(end-first)*outputs])
		for t := range end - start {
			copy(part.detail(t), hidden[(start-first+t)*hiddenWidth:][:hiddenWidth])
			part.scores.Rows[(t+1)*width-1] = features.VoiceLevel(space.input[(start+t)*inputs:])
		}
		for span := range modelfile.NumSpans {
			space.change = features.Change(space.change[:0], space.input, inputs, start, end, span+1)
			for t, change := range space.change {
				part.details.Rows[t*part.details.Width+hiddenWidth+span] = change
			}
		}
		if !(kernel.Dot(part.details.Rows, part.details.Rows) < 1e15) {
			return errors.New("the network's output is out of range; the model may be damaged, so train or copy it again")
		}
	}
	return nil
}

func resize(s *alignment.Scores, rows, width int) {
	s.Width, s.Rows = width, withRoom(s.Rows[:0], rows*width)[:rows*width]
}

// withRoom returns values with a capacity of at least size. Unlike slices.Grow
// it does not touch megabytes of fresh pages in a step that cannot be preempted,
// for which a garbage collection on another core would wait.
func withRoom(values []float32, size int) []float32 {
	if size <= cap(values) {
		return values
	}
	return append(make([]float32, 0, max(size, cap(values)*2)), values...)
}

// ScoreAll returns the frames of a whole, short recording, by a network that may still be in training.
func (m *Model) ScoreAll(samples []float32) Frames {
	c := chunk{samples: samples, to: features.Count(len(samples), m.FrontEnd.Hop())}
	m.score(&c, m.Network)
	return c.frames
}
