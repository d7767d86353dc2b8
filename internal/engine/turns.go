package engine

// Transcripts that are TextGrids of utterances: each is aligned within its own
// times, while the audio goes by once.

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/features"
)

// FailedTurn is the kind of warning for an utterance that could not be aligned.
const FailedTurn = "failed-utterance"

// tape holds the samples from position start on.
type tape struct {
	reader  audio.Reader
	start   int
	samples []float32
}

// cut returns a range of samples, and forgets all before it.
func (t *tape) cut(ctx context.Context, from, to int) ([]float32, error) {
	const piece = 1 << 18
	for t.start < from {
		if err := cmp.Or(ctx.Err(), fill(&t.samples, t.reader, min(from-t.start, piece))); err != nil {
			return nil, err
		}
		if len(t.samples) == 0 {
			return nil, nil
		}
		count := min(from-t.start, len(t.samples))
		t.samples, t.start = slices.Delete(t.samples, 0, count), t.start+count
	}
	err := fill(&t.samples, t.reader, to-from)
	return t.samples[:min(max(to-from, 0), len(t.samples))], err
}

func (m *Model) alignTurns(ctx context.Context, r audio.Reader, t corpus.Transcript, o Options) (*annotation.Annotation, error) {
	review, err := m.Review(t, o)
	if err != nil {
		return nil, err
	}
	a, tiers := new(annotation.Annotation), speakerTiers(t, review.Input, o.Bursts)
	counted := &countingReader{Reader: r}
	recording := tape{reader: audio.Resample(counted, features.Rate)}
	turns := slices.SortedStableFunc(slices.Values(t.Turns), func(a, b corpus.Turn) int { return cmp.Compare(a.Start, b.Start) })
	var aligned, seconds float64
	for _, turn := range turns {
		from := int(math.Ceil(max(turn.Start, 0) * features.Rate))
		samples, err := recording.cut(ctx, from, int(min(turn.End, 1e6)*features.Rate))
		if err != nil {
			return nil, err
		}
		clip := audio.Clip{Samples: samples, Rate: features.Rate}
		part, err := m.alignText(ctx, clip.Reader(), turn.Text, review.Input, o)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			a.Warnings = append(a.Warnings, annotation.Warning{Kind: FailedTurn, Message: err.Error(), Start: turn.Start, End: turn.End})
			seconds += turn.End - turn.Start
			continue
		}
		offset := float64(from) / features.Rate
		for i, tier := range part.Tiers {
			tiers[turn.Speaker][i].Intervals = appendShifted(tiers[turn.Speaker][i].Intervals, tier.Intervals, offset, turn)
		}
		for _, w := range part.Warnings {
			w.Start, w.End = w.Start+offset, w.End+offset
			a.Warnings = append(a.Warnings, w)
		}
		aligned, seconds, a.Confidence = aligned+1, seconds+part.Duration, a.Confidence+part.Confidence*part.Duration
	}
	if aligned == 0 {
		return nil, fmt.Errorf("none of the %d utterances could be aligned; in the first, %s", len(turns), a.Warnings[0].Message)
	}
	if _, err := recording.cut(ctx, math.MaxInt, math.MaxInt); err != nil {
		return nil, err
	}
	a.Duration, a.Confidence = counted.seconds(), a.Confidence/seconds
	if t.Source != nil {
		a.Tiers, a.Duration = slices.Clone(t.Source.Tiers), max(a.Duration, t.Source.Duration)
	}
	for _, turn := range t.Turns {
		a.Tiers = append(a.Tiers, tiers[turn.Speaker]...)
		delete(tiers, turn.Speaker)
	}
	return a, nil
}

// speakerTiers returns each speaker's empty tiers, in the order of a result's.
func speakerTiers(t corpus.Transcript, input corpus.Input, bursts bool) map[string][]annotation.Tier {
	names := []string{annotation.PhoneTier}
	if input == corpus.Words {
		names = slices.Insert(names, 0, annotation.WordTier)
	}
	if bursts {
		names = append(names, annotation.BurstTier)
	}
	several := slices.ContainsFunc(t.Turns, func(turn corpus.Turn) bool { return turn.Speaker != t.Turns[0].Speaker })
	tiers := map[string][]annotation.Tier{}
	for _, turn := range t.Turns {
		for _, name := range names[len(tiers[turn.Speaker]):] {
			tier := annotation.Tier{Name: name, Points: name == annotation.BurstTier}
			if several {
				tier.Name = turn.Speaker + " - " + name
			}
			tiers[turn.Speaker] = append(tiers[turn.Speaker], tier)
		}
	}
	return tiers
}

func appendShifted(dst, intervals []annotation.Interval, offset float64, turn corpus.Turn) []annotation.Interval {
	shift := func(time float64) float64 { return min(max(math.Round((time+offset)*1e6)/1e6, turn.Start), turn.End) }
	for _, interval := range intervals {
		interval.Start, interval.End, interval.Speaker = shift(interval.Start), shift(interval.End), turn.Speaker
		dst = append(dst, interval)
	}
	return dst
}
