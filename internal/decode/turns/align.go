// Package turns aligns a whole transcript, and gives each speaker their own: timed
// utterances are aligned about their times, and speakers on the channels that fit them.
package turns

import (
	"cmp"
	"context"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/decode/result"
	"github.com/taualign/taualign/internal/decode/script"
	"github.com/taualign/taualign/internal/text/transcript"
)

// Options are those of model.Options, with the dictionaries read.
type Options struct {
	Script script.Options
	Engine engine.Options
}

// Align finds when each phone of a document starts, and returns the document with those tiers after its own.
func Align(ctx context.Context, m *engine.Model, r audio.Reader, t annotation.Annotation, o Options) (*annotation.Annotation, error) {
	c := &conversation{model: m, compiler: m.Compiler(o.Script), input: annotation.Words, options: o, stream: severalChannels(r)}
	align := c.alignRunning
	if t.Timed() {
		align = c.alignTimed
	}
	a, err := align(ctx, r, t)
	if err != nil {
		return nil, err
	}
	a.Text, a.Turns = t.WholeText(), t.Turns
	a.Tiers = bySpeaker(a.Tiers, t.Turns)
	for interval := range intervals(a) {
		interval.Turn = min(interval.Turn, len(t.Turns)) // running text has none
	}
	a.Link()
	if t.Timed() {
		a.Tiers = append(usersTiers(&t), a.Tiers...)
		a.Duration = max(a.Duration, t.Duration)
	}
	return a, nil
}

// Of returns a document's turns, or its running text as one.
func Of(t annotation.Annotation) []annotation.Turn {
	switch {
	case len(t.Turns) == 0:
		return []annotation.Turn{{Text: t.Text}}
	case t.Timed():
		return transcript.WithOverlaps(t.Turns)
	}
	return t.Turns
}

// alignRunning uses the mix, unless the speakers do better on channels of their own.
func (c *conversation) alignRunning(ctx context.Context, r audio.Reader, t annotation.Annotation) (*annotation.Annotation, error) {
	compile := func() (*script.Script, error) { return c.compiler.Offer(Of(t), t.Input) }
	a, err := alignScript(ctx, c.model, r, compile, c.options.Engine)
	if apart := c.alignByChannel(ctx, t); apart != nil && (err != nil || apart.Confidence > a.Confidence) {
		return apart, nil
	}
	return a, cmp.Or(ctx.Err(), err)
}

func alignScript(ctx context.Context, m *engine.Model, r audio.Reader, compile func() (*script.Script, error), o engine.Options) (*annotation.Annotation, error) {
	decoded, err := m.Decode(ctx, r, compile, o)
	if err != nil {
		return nil, err
	}
	return result.Annotate(decoded)
}
