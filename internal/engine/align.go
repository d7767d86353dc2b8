package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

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
		a, err = m.align(ctx, r, sync.OnceValues(func() (*script, error) { return m.compile(t.Text, t.Input, o) }), o)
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

// align first calls compiled when there are frames to decode, so that other
// cores score while a long text is compiled.
func (m *Model) align(ctx context.Context, r audio.Reader, compiled func() (*script, error), o Options) (*annotation.Annotation, error) {
	pending := framesPool.Get().(*frames)
	d := &decoder{model: m, bursts: o.Bursts, pending: pending.slice(0, 0)}
	defer func() {
		*pending = d.pending
		framesPool.Put(pending)
	}()
	counted := &countingReader{Reader: r}
	samples, err := m.stream(ctx, counted, o.Jobs, func(f *frames) (err error) {
		if d.script, err = compiled(); err != nil {
			return err
		}
		return d.push(ctx, f)
	})
	if _, textErr := compiled(); textErr != nil || err != nil {
		return nil, cmp.Or(textErr, err)
	}
	if samples < features.Rate/50 {
		return nil, errors.New("the audio is empty, or shorter than 20 ms; check the recording")
	}
	if samples%m.FrontEnd.Hop() != 0 {
		d.pending = d.pending.slice(0, d.pending.len()-1) // no boundary may fall in a frame that is partly past the end
	}
	if err := d.finish(); err != nil {
		return nil, err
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

func wholeText(t corpus.Transcript) string {
	if len(t.Turns) == 0 {
		return t.Text
	}
	texts := make([]string, len(t.Turns))
	for i, turn := range t.Turns {
		texts[i] = turn.Text
	}
	return strings.Join(texts, "\n")
}

// Review compiles a transcript, and returns the error that aligning it would.
func (m *Model) Review(t corpus.Transcript, o Options) (Review, error) {
	s, err := m.compile(wholeText(t), t.Input, o)
	if err != nil {
		return Review{}, err
	}
	review := Review{Input: s.input(), Phones: s.fewestPhones(span{0, len(s.entries)})}
	for _, e := range s.entries {
		if e.guessed {
			review.Guessed = append(review.Guessed, e.text)
		}
	}
	return review, nil
}
