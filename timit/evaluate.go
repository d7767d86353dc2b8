package timit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/eval"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/system/parallel"
)

// Options are the settings of [Evaluate] and [Prepare].
type Options struct {
	// Protocol "" is eval.Exact. With eval.Paper the outer silence is cropped.
	Protocol eval.Protocol
	// Phones is the set that the aligner is given. "" is Set61, or Set39 under
	// eval.Paper, which folds any set to 39 before it scores.
	Phones PhoneSet
	// Words gives the aligner words instead, and scores their starts and ends.
	Words bool

	TolerancesMs []float64             // nil is 10, 20, 30 and 40
	Seed         uint64                // of the confidence intervals
	Jobs         int                   // utterances aligned at a time; 0 is one a core
	Progress     func(done, total int) // may be nil; calls do not overlap
}

// Task is an utterance made ready for a protocol.
type Task struct {
	// Utterance has the crop, if there is one, in Start and End.
	Utterance corpus.Utterance
	// Transcript is the reference's labels, without their times.
	Transcript annotation.Annotation
	// Reference has the true times, counted from Utterance.Start.
	Reference *annotation.Annotation
}

// Prepare reads an utterance's labels, and folds and crops them as o asks. It
// serves training as well as [Evaluate].
func Prepare(u corpus.Utterance, o Options) (Task, error) {
	if !slices.Contains([]PhoneSet{"", Set61, Set48, Set39, ARPAbet}, o.Phones) {
		return Task{}, fmt.Errorf("unknown phone set %q; use 61, 48, 39 or arpabet", o.Phones)
	} else if o.Protocol == eval.Paper {
		o.Phones = cmp.Or(o.Phones, Set39)
	}
	labels, err := u.Labels()
	if err != nil {
		return Task{}, err
	}
	labels = cmp.Or(labels, &annotation.Annotation{})
	tier := annotation.Tier{Name: annotation.PhoneTier, Intervals: o.Phones.Fold(labels.Phones())}
	input, extension := annotation.Phones, ".phn"
	if o.Words {
		tier = annotation.Tier{Name: annotation.WordTier, Intervals: labels.Words()}
		input, extension = annotation.Words, ".wrd"
	} else if o.Protocol == eval.Paper {
		tier.Intervals = withoutOuterSilence(tier.Intervals)
	}
	if len(tier.Intervals) == 0 {
		return Task{}, fmt.Errorf("%s has no labelled %s; it needs a %s file", u.Audio, tier.Name, extension)
	}

	start, end := 0.0, tier.Intervals[len(tier.Intervals)-1].End
	if o.Protocol == eval.Paper {
		start = tier.Intervals[0].Start
		u.Start, u.End = u.Start+start, u.Start+end
	}
	text := make([]string, len(tier.Intervals))
	for i := range tier.Intervals {
		interval := &tier.Intervals[i]
		interval.Start, interval.End, text[i] = interval.Start-start, interval.End-start, interval.Label
	}
	return Task{
		Utterance:  u,
		Transcript: annotation.Annotation{Text: strings.Join(text, " "), Input: input},
		Reference:  &annotation.Annotation{Duration: end - start, Tiers: []annotation.Tier{tier}},
	}, nil
}

// withoutOuterSilence drops what the paper's folding makes silence at either end.
func withoutOuterSilence(phones []annotation.Interval) []annotation.Interval {
	isSpeech := func(p annotation.Interval) bool { return phone.Fold39(p.Label) != "sil" }
	for len(phones) > 0 && !isSpeech(phones[len(phones)-1]) {
		phones = phones[:len(phones)-1]
	}
	return phones[max(0, slices.IndexFunc(phones, isSpeech)):]
}

// Aligner aligns the audio from u.Start to u.End (0: to its end), and returns
// times counted from u.Start. [Evaluate] calls it from several goroutines.
type Aligner func(ctx context.Context, u corpus.Utterance, t annotation.Annotation) (*annotation.Annotation, error)

// Evaluate aligns every utterance and scores the results. One that the aligner
// fails on counts as misses. The report does not depend on o.Jobs.
func Evaluate(ctx context.Context, utterances []corpus.Utterance, o Options, align Aligner) (*eval.Report, error) {
	cases := make([]eval.Case, len(utterances))
	err := parallel.Each(ctx, len(utterances), o.Jobs, o.Progress, func(i int) error {
		task, err := Prepare(utterances[i], o)
		cases[i] = eval.Case{ID: utterances[i].ID, Speaker: utterances[i].Speaker, Reference: task.Reference, Err: err}
		if err == nil {
			cases[i].Hypothesis, cases[i].Err = align(ctx, task.Utterance, task.Transcript)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	// A reference has phones or words alone, so that is what is scored.
	return eval.Score(cases, eval.Options{Protocol: o.Protocol, TolerancesMs: o.TolerancesMs, Seed: o.Seed, Cropped: o.Protocol == eval.Paper})
}
