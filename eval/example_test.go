package eval_test

import (
	"log"
	"os"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/eval"
)

func ExampleScore() {
	phones := func(intervals ...annotation.Interval) *annotation.Annotation {
		return &annotation.Annotation{Duration: 0.6, Tiers: []annotation.Tier{{Name: "phones", Intervals: intervals}}}
	}
	// The two sides may spell their phones and their pauses differently.
	reference := phones(
		annotation.Interval{Label: "h#", End: 0.1},
		annotation.Interval{Label: "sh", Start: 0.1, End: 0.25},
		annotation.Interval{Label: "iy", Start: 0.25, End: 0.4},
	)
	hypothesis := phones(
		annotation.Interval{Label: "ʃ", Start: 0.104, End: 0.235},
		annotation.Interval{Label: "iː", Start: 0.235, End: 0.435},
	)
	report, err := eval.Score([]eval.Case{{ID: "she", Reference: reference, Hypothesis: hypothesis}}, eval.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if err := report.Summary().Write(os.Stdout, eval.Text); err != nil {
		log.Fatal(err)
	}
	// Output:
	// Per cent of boundaries within τ (phones, exact protocol)
	// 1 file, 3 boundaries
	//        ≤ 10 ms  ≤ 20 ms  ≤ 30 ms  ≤ 40 ms  mean ms  median ms
	//   all     33.3     66.7     66.7    100.0     18.0       15.0
	// No confidence intervals: they resample speakers, and need at least 4, not 1.
}
