package model_test

import (
	"context"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/system/testenv"
	"github.com/taualign/taualign/model"
	"github.com/taualign/taualign/timit"
)

// The floors are for the 12 speakers of the free sample, without SA, by the exact protocol.
func TestBuiltInAccuracy(t *testing.T) {
	sample := must(must(timit.Find(testenv.Data(t, "timit"))).Select("", false))
	align := func(ctx context.Context, u corpus.Utterance, text annotation.Annotation) (*annotation.Annotation, error) {
		u.TranscriptFile, u.Text = "", text.Text
		return english().AlignUtterance(ctx, u, model.Options{Input: text.Input, Jobs: 1})
	}
	for name, c := range map[string]struct {
		options timit.Options
		floors  []float64 // per cent within 10 and 20 ms
	}{
		"phones": {timit.Options{Phones: timit.ARPAbet, Seed: 1}, []float64{79, 92.4}},
		"words":  {timit.Options{Words: true, Seed: 1}, []float64{69, 84}},
	} {
		t.Run(name, func(t *testing.T) {
			report := must(timit.Evaluate(t.Context(), sample.Utterances, c.options, align))
			for i, floor := range c.floors {
				within := report.Within[i] * (1 - report.UnmatchedShare()/100)
				t.Logf("%.1f %% of %d boundaries are within %g ms", within, report.Boundaries+report.Unmatched, report.TolerancesMs[i])
				if within < floor {
					t.Errorf("that is under the floor of %g %%", floor)
				}
			}
		})
	}
}
