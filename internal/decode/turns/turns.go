package turns

// Transcripts of timed utterances: each is aligned about its own times, on
// any core, while the audio goes by once.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/decode/result"
	"github.com/taualign/taualign/internal/decode/script"
	"github.com/taualign/taualign/internal/judge"
	"github.com/taualign/taualign/internal/system/parallel"
)

// mostTurns are aligned at once: as many as one reading of the audio keeps busy, at about 12 MB each.
const mostTurns = 8

// A turn is an utterance, and what became of it.
type turn struct {
	annotation.Turn
	text    []annotation.Turn // itself or, for a speaker of running text, all of that
	only    *string           // the speaker, in the second case
	order   int               // in the transcript
	offset  int               // of its text in the whole
	channel int               // 0 for the mix
	heard   period            // its own times, and any margins
	// result is in the recording's time. It is nil if there was nothing in the text.
	result  *annotation.Annotation
	failure error
	tape    *tape // that it was read from
}

// A conversation is what the turns of one transcript share.
type conversation struct {
	model    *engine.Model
	compiler script.Compiler
	input    annotation.Input
	options  Options
	stream   *audio.Stream // nil unless there are channels to choose from
}

// alignTimed takes a transcript of timed utterances.
func (c *conversation) alignTimed(ctx context.Context, r audio.Reader, t annotation.Annotation) (*annotation.Annotation, error) {
	const latestSeconds = 1e7
	turns := make([]turn, len(t.Turns))
	texts, offset := Of(t), 0
	for i, given := range t.Turns {
		if !(-latestSeconds < given.Start && given.Start <= given.End && given.End < latestSeconds) {
			return nil, fmt.Errorf("utterance %d cannot run from %g to %g s; correct its times", i+1, given.Start, given.End)
		}
		turns[i] = turn{Turn: given, text: texts[i : i+1], order: i, offset: offset, heard: period{given.Start, given.End}}
		offset += len(given.Text) + 1
	}
	slices.SortStableFunc(turns, func(a, b turn) int { return cmp.Compare(a.Start, b.Start) })
	whole, err := c.compiler.Offer(texts, t.Input)
	if err != nil {
		return nil, err
	}
	c.input = whole.Input
	doubts := slices.DeleteFunc(whole.Warnings, func(w annotation.Warning) bool { return w.Kind == annotation.UnknownWords }) // each turn has its own
	if err := c.setChannels(ctx, turns); err != nil {
		return nil, err
	}
	if c.input == annotation.Words { // phones name their own silences
		addMargins(turns)
	}
	return c.alignTurns(ctx, r, turns, doubts)
}

// alignTurns takes turns in the order of their starts, and warnings about the whole text.
func (c *conversation) alignTurns(ctx context.Context, r audio.Reader, turns []turn, warnings []annotation.Warning) (*annotation.Annotation, error) {
	mix := newTape(ctx, r)
	if err := c.alignAll(ctx, turns, mix); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(turns, func(t turn) bool { return t.failure == nil && t.result != nil && len(t.result.Tiers) > 0 }) {
		failure := script.ErrNothingSaid
		if at := slices.IndexFunc(turns, func(t turn) bool { return t.failure != nil }); at >= 0 {
			failure = turns[at].failure
		}
		return nil, fmt.Errorf("none of the %d utterances could be aligned; in the first, %w", len(turns), failure)
	}
	duration, err := mix.readUpTo(math.Inf(1))
	if err != nil {
		return nil, err
	}
	for i := range warnings {
		warnings[i].End = duration
	}
	holdWords(turns)
	excuseOthers(turns)
	a := join(turns)
	a.Input, a.Duration = c.input, duration
	a.Warnings = slices.Concat(warnings, a.Warnings, overlaps(turns))
	slices.SortStableFunc(a.Warnings, func(a, b annotation.Warning) int { return cmp.Compare(a.Start, b.Start) })
	a.Warnings = slices.Compact(a.Warnings) // speech that two turns both lack
	a.Confidence = judge.Confidence(a)
	return a, nil
}

// alignAll sets the result of each turn. It opens the stream again for each
// channel in use, and for the mix too if that is nil, as it is in a trial.
func (c *conversation) alignAll(ctx context.Context, turns []turn, mix *tape) error {
	tapes := [1 + mostChannels]*tape{mix}
	excerpts := make([]*excerpt, len(turns))
	for i, t := range turns {
		if tapes[t.channel] == nil {
			one, err := c.stream.OpenChannel(t.channel)
			if err != nil {
				return err
			}
			defer one.Close()
			tapes[t.channel] = newTape(ctx, one)
		}
		turns[i].tape = tapes[t.channel]
		excerpts[i] = turns[i].tape.excerpt(t.firstSample(), int(t.heard.end*features.Rate+1e-6))
	}
	jobs := parallel.Jobs(c.options.Engine.Jobs)
	parallel.Do(len(turns), min(jobs, mostTurns), func(i int) {
		defer excerpts[i].close()
		t, own := &turns[i], 1
		if t.End-t.Start > leadSamples/features.Rate/2 { // others cannot run far beside it, so it has their cores
			own = jobs
		}
		if ctx.Err() == nil {
			c.alignTurn(ctx, t, excerpts[i], own)
		}
	})
	for _, t := range tapes {
		if t != nil && t.err != nil {
			return cmp.Or(ctx.Err(), t.err)
		}
	}
	return ctx.Err()
}

func (t *turn) firstSample() int { return int(math.Ceil(max(t.heard.start, 0)*features.Rate - 1e-6)) }

func (c *conversation) alignTurn(ctx context.Context, t *turn, r audio.Reader, jobs int) {
	offset := float64(t.firstSample()) / features.Rate
	o := c.options.Engine
	o.Jobs, o.MarkedFrom, o.MarkedTo = jobs, t.Start-offset, t.End-offset
	compiler := c.compiler
	compiler.Speaker = t.only
	var s *script.Script
	err := parallel.Contain(func() (err error) {
		s, err = compiler.Offer(t.text, c.input)
		if err == nil {
			t.result, err = alignScript(ctx, c.model, r, func() (*script.Script, error) { return s, nil }, o)
		}
		return err
	})
	switch {
	case errors.Is(err, script.ErrNothingSaid) && c.input == annotation.Words:
		t.result = result.MarksAlone(compiler.Read(t.text).Presumed(), t.End-t.Start)
		offset = t.Start
	case errors.Is(err, script.ErrNothingSaid):
		return
	case err != nil:
		t.failure, offset = err, t.Start
		t.result = c.failedTurn(s, t.Turn, err)
	}
	t.retime(func(time float64) float64 { return min(max(microseconds(time+offset), t.heard.start), t.heard.end) })
	for interval := range intervals(t.result) {
		interval.Speaker = cmp.Or(t.Speaker, interval.Speaker)
		interval.Turn = max(interval.Turn, 1) + t.order
		if interval.To > 0 {
			interval.From, interval.To = interval.From+t.offset, interval.To+t.offset
		}
	}
}

// failedTurn returns an utterance with all its text skipped, so that no word is lost.
func (c *conversation) failedTurn(s *script.Script, turn annotation.Turn, cause error) *annotation.Annotation {
	a := &annotation.Annotation{Duration: turn.End - turn.Start}
	if s != nil {
		a = result.Bare(&engine.Decoding{Aligner: engine.Aligner{Script: s, Model: c.model}, Duration: a.Duration})
	}
	a.Warnings = []annotation.Warning{{Kind: annotation.FailedUtterance, Message: cause.Error(), End: a.Duration}}
	return a
}
