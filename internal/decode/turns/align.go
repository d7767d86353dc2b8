// Package turns aligns a whole transcript, and gives each speaker their own: timed
// utterances are aligned within their times, and speakers on the channels that fit them.
package turns

import (
	"context"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/decode/result"
	"github.com/taualign/taualign/internal/decode/script"
)

// Options are those of model.Options, with the dictionaries read.
type Options struct {
	Script script.Options
	Engine engine.Options
}

// Align finds when each phone of the transcript starts.
func Align(ctx context.Context, m *engine.Model, r audio.Reader, t corpus.Transcript, o Options) (*annotation.Annotation, error) {
	c := &conversation{model: m, compiler: m.Compiler(o.Script), input: corpus.Words, options: o}
	if len(t.Turns) > 0 {
		return c.alignTimed(ctx, r, t)
	}
	// The mix serves, unless the speakers do better on channels of their own.
	compile := func() (*script.Script, error) { return c.compiler.Compile(t.Text, t.Input) }
	a, err := alignScript(ctx, m, r, compile, o.Engine)
	if apart := c.alignByChannel(ctx, r, t); apart != nil && (err != nil || apart.Confidence > a.Confidence) {
		return apart, nil
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return a, err
}

func alignScript(ctx context.Context, m *engine.Model, r audio.Reader, compile func() (*script.Script, error), o engine.Options) (*annotation.Annotation, error) {
	decoded, err := m.Decode(ctx, r, compile, o)
	if err != nil {
		return nil, err
	}
	return result.Annotate(decoded)
}

// WholeText joins a transcript's turns, if it has any.
func WholeText(t corpus.Transcript) string {
	if len(t.Turns) == 0 {
		return t.Text
	}
	texts := make([]string, len(t.Turns))
	for i, turn := range t.Turns {
		texts[i] = turn.Text
	}
	return strings.Join(texts, "\n")
}
