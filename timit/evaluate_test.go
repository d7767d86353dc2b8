package timit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/eval"
	"github.com/taualign/taualign/internal/system/testenv"
)

func smallSample(t *testing.T) []corpus.Utterance {
	root := t.TempDir()
	for speaker := range strings.FieldsSeq("dr1-faaa0 dr1-mbbb0 dr2-fccc0 dr2-mddd0") {
		writeSpeaker(t, root, speaker, strings.ToLower, "si1", "sx2")
	}
	return mustSelect(t, root, All, false).Utterances
}

// lateBy returns an aligner that gives the true times with a delay.
func lateBy(seconds float64, utterances []corpus.Utterance, o Options) Aligner {
	return func(_ context.Context, u corpus.Utterance, _ annotation.Annotation) (*annotation.Annotation, error) {
		whole := utterances[slices.IndexFunc(utterances, func(other corpus.Utterance) bool { return other.ID == u.ID })]
		task, err := Prepare(whole, o)
		if err != nil {
			return nil, err
		}
		for i := range task.Reference.Tiers[0].Intervals {
			task.Reference.Tiers[0].Intervals[i].Start += seconds
			task.Reference.Tiers[0].Intervals[i].End += seconds
		}
		return task.Reference, nil
	}
}

func TestPrepare(t *testing.T) {
	u := smallSample(t)[0]
	for _, c := range []struct {
		options Options
		want    string // the text, the crop and the second label's start
	}{
		{Options{}, "h# bcl b ao tcl t h# 0.00-0.00 0.10"},
		{Options{Phones: ARPAbet}, "sil b ao t sil 0.00-0.00 0.10"},
		{Options{Protocol: eval.Paper}, "b aa sil t 0.15-0.40 0.02"},
		{Options{Protocol: eval.Paper, Phones: Set61}, "b ao tcl t 0.15-0.40 0.02"},
	} {
		task, err := Prepare(u, c.options)
		if err != nil {
			t.Fatal(err)
		}
		got := fmt.Sprintf("%s %.2f-%.2f %.2f", task.Transcript.Text, task.Utterance.Start, task.Utterance.End, task.Reference.Phones()[1].Start)
		if got != c.want || task.Transcript.Input != annotation.Phones {
			t.Errorf("%+v: %s, want %s", c.options, got, c.want)
		}
	}
}

func TestDictionarySpelling(t *testing.T) {
	var phones []annotation.Interval
	for i, label := range strings.Fields("tcl ch epi q ix dcl jh kcl t tcl q t dx pau q") {
		phones = append(phones, annotation.Interval{Label: label, Start: float64(i), End: float64(i + 1)})
	}
	var got []string
	for _, p := range ARPAbet.Fold(phones) {
		got = append(got, fmt.Sprint(p.Label, p.Start))
	}
	if want := "ch0 ih2 jh5 k7 t8 t9 t10 d12 sil13"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestEvaluate(t *testing.T) {
	utterances := smallSample(t)
	for _, c := range []struct {
		options    Options
		boundaries int
		within10   float64
	}{
		{Options{}, 6, 0},
		{Options{Phones: Set48}, 6, 0},
		{Options{Words: true}, 2, 0},
		{Options{Protocol: eval.Paper}, 4, 100}, // 14 ms rounds to one frame
		{Options{Protocol: eval.Paper, Phones: Set61}, 4, 100},
	} {
		r, err := Evaluate(t.Context(), utterances, c.options, lateBy(0.014, utterances, c.options))
		if err != nil {
			t.Fatal(err)
		}
		if r.Boundaries != 8*c.boundaries || r.Within[0] != c.within10 || r.Within[1] != 100 || r.Cropped != (r.Protocol == eval.Paper) {
			t.Errorf("%+v: %+v", c.options, r.Stats)
		}
	}
}

func TestEvaluateCountsFailuresWhateverTheJobs(t *testing.T) {
	utterances := smallSample(t)
	align := func(ctx context.Context, u corpus.Utterance, text annotation.Annotation) (*annotation.Annotation, error) {
		if u.Speaker == "dr1-mbbb0" {
			return nil, errors.New("no speech")
		}
		return lateBy(0, utterances, Options{})(ctx, u, text)
	}
	calls := 0
	one, _ := Evaluate(t.Context(), utterances, Options{Jobs: 1}, align)
	many, err := Evaluate(t.Context(), utterances, Options{Jobs: 5, Progress: func(int, int) { calls++ }}, align)
	if err != nil || many.Within[0] != 75 || !reflect.DeepEqual(one, many) || calls != len(utterances) {
		t.Errorf("report %+v after %d calls, %v", many, calls, err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err = Evaluate(ctx, utterances[:1], Options{}, func(context.Context, corpus.Utterance, annotation.Annotation) (*annotation.Annotation, error) {
		cancel()
		return nil, ctx.Err()
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupted run gave %v", err)
	}
}

// The counts come from an independent scorer.
func TestBoundariesOfTheSample(t *testing.T) {
	utterances := mustSelect(t, testenv.Data(t, "timit"), All, false).Utterances
	if len(utterances) != 96 {
		t.Skipf("the counts are for the 96 utterances of 12 speakers, not %d", len(utterances))
	}
	for want, o := range map[int]Options{3626: {}, 3155: {Phones: ARPAbet}, 1590: {Words: true}} {
		r, err := Evaluate(t.Context(), utterances, o, lateBy(0.01, utterances, o))
		if err != nil {
			t.Fatal(err)
		}
		if r.Boundaries != want || r.Within[0] != 100 || math.Abs(r.MeanMs-10) > 1e-6 {
			t.Errorf("%+v: %+v, want %d boundaries", o, r.Stats, want)
		}
	}
}
