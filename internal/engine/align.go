package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/lexicon"
)

// Options are those of model.Options, with the dictionaries read.
type Options struct {
	Input        corpus.Input
	Dictionaries []*lexicon.Dictionary
	Strict       bool
	IPA          bool
	Bursts       bool
	Jobs         int
}

// lowestRate is the lowest sample rate that carries speech.
const lowestRate = 4000

// Align finds when each phone of the transcript starts.
func (m *Model) Align(ctx context.Context, r audio.Reader, t corpus.Transcript, o Options) (a *annotation.Annotation, err error) {
	if r.Rate() < lowestRate {
		return nil, fmt.Errorf("audio at %d Hz cannot carry speech; it needs %d Hz or more", r.Rate(), lowestRate)
	}
	if len(t.Turns) > 0 {
		a, err = m.alignTurns(ctx, r, t, o)
	} else {
		a, err = m.alignText(ctx, r, t.Text, t.Input, o)
	}
	if err != nil {
		return nil, err
	}
	if source, ok := r.(interface{ Warnings() []string }); ok {
		for _, message := range source.Warnings() {
			a.Warnings = append(a.Warnings, annotation.Warning{Kind: AudioFault, Message: message, End: a.Duration})
		}
	}
	return a, nil
}

func (m *Model) alignText(ctx context.Context, r audio.Reader, text string, input corpus.Input, o Options) (*annotation.Annotation, error) {
	s, err := m.compile(text, input, o)
	if err != nil {
		return nil, err
	}
	pending := framesPool.Get().(*frames)
	d := &decoder{model: m, script: s, bursts: o.Bursts, pending: pending.slice(0, 0)}
	defer func() {
		*pending = d.pending
		framesPool.Put(pending)
	}()
	counted := &countingReader{Reader: r}
	samples, err := m.stream(ctx, counted, o.Jobs, d.push)
	if err != nil {
		return nil, err
	}
	if samples < features.Rate/100 {
		return nil, errors.New("the audio is empty, or shorter than 10 ms; check the recording")
	}
	if err := d.finish(); err != nil {
		return nil, err
	}
	if len(d.placed) > 0 {
		// The last frame is partly past the end, so a boundary inside it might be too.
		last := &d.placed[len(d.placed)-1]
		last.start = min(last.start, last.end-1)
		if len(d.placed) > 1 {
			d.placed[len(d.placed)-2].end = last.start
		}
		last.end++
	}
	return d.annotate(counted.seconds())
}

// countingReader gives the duration at the audio's own rate, as other tools see it.
type countingReader struct {
	audio.Reader
	samples int
}

func (c *countingReader) Read(dst []float32) (int, error) {
	n, err := c.Reader.Read(dst)
	c.samples += n
	return n, err
}

func (c *countingReader) seconds() float64 { return float64(c.samples) / float64(c.Rate()) }

// Review is what a transcript holds, found without its audio.
type Review struct {
	Input   corpus.Input
	Phones  int      // the fewest that it can be said with
	Guessed []string // words that no dictionary has
}

// Review compiles a transcript, and returns the error that aligning it would.
func (m *Model) Review(t corpus.Transcript, o Options) (Review, error) {
	text := t.Text
	for _, turn := range t.Turns {
		text += "\n" + turn.Text
	}
	s, err := m.compile(text, t.Input, o)
	if err != nil {
		return Review{}, err
	}
	review := Review{Input: corpus.Phones, Phones: s.fewestPhones(span{0, len(s.entries)})}
	if s.fromWords {
		review.Input = corpus.Words
	}
	for _, e := range s.entries {
		if e.guessed {
			review.Guessed = append(review.Guessed, e.text)
		}
	}
	return review, nil
}
