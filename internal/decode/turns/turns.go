package turns

// Transcripts of timed utterances: each is aligned within its own times, on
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
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/decode/result"
	"github.com/taualign/taualign/internal/decode/script"
	"github.com/taualign/taualign/internal/system/parallel"
)

// FailedTurn is the kind of warning for an utterance that could not be aligned.
const FailedTurn = "failed-utterance"

// mostTurns are aligned at once: as many as one reading of the audio keeps busy, at about 12 MB each.
const mostTurns = 8

// A turn is an utterance, and what became of it.
type turn struct {
	corpus.Turn
	order   int // in the transcript
	channel int // 0 for the mix
	// result is in the recording's time. It is nil if there was nothing in the text.
	result   *annotation.Annotation
	failure  error
	energies []float32 // only while channels are chosen
}

// A conversation is what the turns of one transcript share.
type conversation struct {
	model    *engine.Model
	compiler script.Compiler
	input    corpus.Input
	options  Options
}

// alignTimed takes a transcript of timed utterances.
func (c *conversation) alignTimed(ctx context.Context, r audio.Reader, t corpus.Transcript) (*annotation.Annotation, error) {
	const latestSeconds = 1e7
	turns := make([]turn, len(t.Turns))
	for i, given := range t.Turns {
		if !(-latestSeconds < given.Start && given.Start <= given.End && given.End < latestSeconds) {
			return nil, fmt.Errorf("utterance %d cannot run from %g to %g s; correct its times", i+1, given.Start, given.End)
		}
		turns[i] = turn{Turn: given, order: i}
	}
	slices.SortStableFunc(turns, func(a, b turn) int { return cmp.Compare(a.Start, b.Start) })
	whole, err := c.compiler.Compile(WholeText(t), t.Input)
	if err != nil {
		return nil, err
	}
	c.input = whole.Input
	doubts := slices.DeleteFunc(whole.Warnings, func(w annotation.Warning) bool { return w.Kind == script.UnknownWords }) // each turn has its own
	if !takeGivenChannels(r, turns) && severalSpeakers(turns) {
		if stream := separateChannels(ctx, r, timedLikeness); stream != nil {
			if err := c.chooseChannels(ctx, stream, turns); err != nil {
				return nil, err
			}
		}
	}
	a, err := c.alignTurns(ctx, r, turns, doubts)
	if err == nil {
		a.Tiers = append(usersTiers(&t), a.Tiers...)
		a.Duration = max(a.Duration, t.Duration)
	}
	return a, err
}

func severalSpeakers(turns []turn) bool {
	return slices.ContainsFunc(turns, func(t turn) bool { return t.Speaker != turns[0].Speaker })
}

// alignTurns takes turns in the order of their starts, and warnings about the whole text.
func (c *conversation) alignTurns(ctx context.Context, r audio.Reader, turns []turn, warnings []annotation.Warning) (*annotation.Annotation, error) {
	mix := newTape(ctx, r)
	stream, _ := r.(*audio.Stream)
	if err := c.alignAll(ctx, turns, stream, mix); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(turns, func(t turn) bool { return t.failure == nil && t.result != nil && len(t.result.Tiers) > 0 }) {
		failure := script.ErrNothingSaid
		if at := slices.IndexFunc(turns, func(t turn) bool { return t.failure != nil }); at >= 0 {
			failure = turns[at].failure
		}
		return nil, fmt.Errorf("none of the %d utterances could be aligned; in the first, %w", len(turns), failure)
	}
	duration, err := mix.finish()
	if err != nil {
		return nil, err
	}
	for i := range warnings {
		warnings[i].End = duration
	}
	overlaps := reconcile(turns)
	a := c.join(turns)
	a.Duration = duration
	a.Warnings = slices.Concat(warnings, a.Warnings, overlaps)
	slices.SortStableFunc(a.Warnings, func(a, b annotation.Warning) int { return cmp.Compare(a.Start, b.Start) })
	a.Warnings = slices.Compact(a.Warnings) // speech that two turns both lack
	return a, nil
}

// alignAll sets the result of each turn. It opens the stream again for each
// channel in use, and for the mix too if that is nil, as it is in a trial.
func (c *conversation) alignAll(ctx context.Context, turns []turn, stream *audio.Stream, mix *tape) error {
	tapes := [1 + mostChannels]*tape{mix}
	excerpts := make([]*excerpt, len(turns))
	for i, t := range turns {
		if tapes[t.channel] == nil {
			one, err := stream.OpenChannel(t.channel)
			if err != nil {
				return err
			}
			defer one.Close()
			one.LimitBand(features.Rate)
			tapes[t.channel] = newTape(ctx, one)
		}
		excerpts[i] = tapes[t.channel].excerpt(t.firstSample(), int(t.End*features.Rate+1e-6))
	}
	parallel.Do(len(turns), min(parallel.Jobs(c.options.Engine.Jobs), mostTurns), func(i int) {
		defer excerpts[i].close()
		if ctx.Err() != nil {
			return
		}
		if mix != nil {
			c.alignTurn(ctx, &turns[i], excerpts[i], c.jobsFor(turns, i))
			return
		}
		metered := &meteredReader{Reader: excerpts[i]}
		c.alignTurn(ctx, &turns[i], metered, c.jobsFor(turns, i))
		turns[i].energies = metered.energies
	})
	for _, t := range tapes {
		if t != nil && t.err != nil {
			return cmp.Or(ctx.Err(), t.err)
		}
	}
	return ctx.Err()
}

// jobsFor shares the cores among the long turns that run together. A short one has one core.
func (c *conversation) jobsFor(turns []turn, i int) int {
	isLong := func(t *turn) bool { return t.End-t.Start > leadSamples/features.Rate/2 }
	if !isLong(&turns[i]) {
		return 1
	}
	together := 0
	for j := range turns {
		if other := &turns[j]; isLong(other) && other.Start < turns[i].End && turns[i].Start < other.End {
			together++
		}
	}
	return max(1, parallel.Jobs(c.options.Engine.Jobs)/together)
}

func (t *turn) firstSample() int { return int(math.Ceil(max(t.Start, 0)*features.Rate - 1e-6)) }

func (c *conversation) alignTurn(ctx context.Context, t *turn, r audio.Reader, jobs int) {
	o := c.options.Engine
	o.Jobs = jobs
	var s *script.Script
	err := parallel.Contain(func() (err error) {
		s, err = c.compiler.Compile(t.Text, c.input)
		if err == nil {
			t.result, err = alignScript(ctx, c.model, r, func() (*script.Script, error) { return s, nil }, o)
		}
		return err
	})
	switch {
	case errors.Is(err, script.ErrNothingSaid) && c.input == corpus.Words:
		text, _ := c.compiler.Pronounce(t.Text, c.input) // its error is that nothing is said
		t.result = result.MarksAlone(text.Transcript, t.End-t.Start)
	case errors.Is(err, script.ErrNothingSaid):
		return
	case err != nil:
		t.failure = err
		t.result = c.failedTurn(s, t.Turn, err)
	}
	offset := float64(t.firstSample()) / features.Rate
	shift := func(time float64) float64 { return min(max(math.Round((time+offset)*1e6)/1e6, t.Start), t.End) }
	for _, tier := range slices.Concat(t.result.Tiers, t.result.TextTiers) {
		for i := range tier.Intervals {
			interval := &tier.Intervals[i]
			interval.Start, interval.End = shift(interval.Start), shift(interval.End)
			interval.Speaker = cmp.Or(t.Speaker, interval.Speaker)
		}
	}
	for i, w := range t.result.Warnings {
		t.result.Warnings[i].Start, t.result.Warnings[i].End = shift(w.Start), shift(w.End)
	}
}

// join gives each speaker tiers of their own, in the order in which the transcript names them.
func (c *conversation) join(turns []turn) *annotation.Annotation {
	a := new(annotation.Annotation)
	several := severalSpeakers(turns)
	firstTier := map[string]int{}
	for _, t := range slices.SortedStableFunc(slices.Values(turns), func(a, b turn) int { return a.order - b.order }) {
		if _, seen := firstTier[t.Speaker]; !seen {
			firstTier[t.Speaker] = len(a.Tiers)
			a.Tiers = append(a.Tiers, c.emptyTiers(t.Speaker, several)...)
		}
	}
	seconds := 0.0
	for _, t := range turns {
		if t.result == nil {
			continue
		}
		for i, tier := range t.result.Tiers {
			own := &a.Tiers[firstTier[t.Speaker]+i]
			own.Intervals = append(own.Intervals, tier.Intervals...)
		}
		for i, tier := range t.result.TextTiers {
			if i == len(a.TextTiers) {
				a.TextTiers = append(a.TextTiers, annotation.Tier{Name: tier.Name})
			}
			a.TextTiers[i].Intervals = append(a.TextTiers[i].Intervals, tier.Intervals...)
		}
		a.Warnings = append(a.Warnings, t.result.Warnings...)
		seconds += t.result.Duration
		a.Confidence += t.result.Confidence * t.result.Duration
	}
	a.Confidence /= seconds
	return a
}

// failedTurn returns an utterance with all its text skipped, so that no word is lost.
func (c *conversation) failedTurn(s *script.Script, turn corpus.Turn, cause error) *annotation.Annotation {
	a := &annotation.Annotation{Duration: turn.End - turn.Start}
	if s != nil {
		a = result.Bare(&engine.Decoding{Aligner: engine.Aligner{Script: s, Model: c.model}, Duration: a.Duration})
	}
	a.Warnings = []annotation.Warning{{Kind: FailedTurn, Message: cause.Error(), End: a.Duration}}
	return a
}

// usersTiers returns a transcript's own tiers. Those named as words or phones
// are renamed, or they would be taken for the alignment that follows them.
func usersTiers(source *annotation.Annotation) []annotation.Tier {
	tiers := slices.Clone(source.Tiers)
	for i, tier := range tiers {
		if tier.Kind() != "" {
			tiers[i].Level, tiers[i].Speaker = "", ""
			tiers[i].Name += " (given)"
			if tiers[i].Kind() != "" {
				tiers[i].Name = "(given) " + tier.Name // ELAN's words@Anna
			}
		}
	}
	return tiers
}

// emptyTiers returns a speaker's tiers, in the order of a result's.
func (c *conversation) emptyTiers(speaker string, named bool) (tiers []annotation.Tier) {
	prefix := ""
	if named {
		prefix = speaker + " - "
	}
	if c.input == corpus.Words {
		tiers = append(tiers, annotation.Tier{Name: prefix + annotation.WordTier})
	}
	tiers = append(tiers, annotation.Tier{Name: prefix + annotation.PhoneTier})
	if c.options.Engine.Bursts {
		tiers = append(tiers, annotation.Tier{Name: prefix + annotation.BurstTier, Points: true})
	}
	if c.options.Script.Rules != nil && c.input == corpus.Words {
		tiers = append(tiers, annotation.Tier{Name: prefix + result.RuleTier})
	}
	return tiers
}
