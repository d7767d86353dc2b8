package report

import (
	"errors"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/eval"
)

func see(boundary float64) *annotation.Annotation {
	return &annotation.Annotation{Duration: 1, Tiers: []annotation.Tier{{Name: annotation.PhoneTier, Intervals: []annotation.Interval{
		{Label: "s", End: boundary, Confidence: 1}, {Label: "iy", Start: boundary, End: 1, Confidence: 0.6},
	}}}}
}

func TestPage(t *testing.T) {
	const markup = "<script>alert(1)</script>"
	r, err := eval.Score([]eval.Case{
		{ID: markup, Speaker: markup, Reference: see(0.5), Hypothesis: see(0.485)},
		{ID: "lost", Speaker: "ben", Reference: see(0.5), Err: errors.New(markup)},
	}, eval.Options{})
	if err != nil {
		t.Fatal(err)
	}
	r.Data = markup
	var out strings.Builder
	if err := Write(&out, r, r.Summary()); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"exact protocol", "<td>50.0</td>", "<svg", "fricative → vowel", "<td>-15.0</td>", "left: 25%; width: 25%",
		"Errors by speaker", "Worst files", "Accuracy by confidence", "Failed files", "&lt;script&gt;", "prefers-color-scheme: dark",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	for _, unwanted := range []string{"<script", "src=", "href=", "url(", "<?xml", "ZgotmplZ"} {
		if strings.Contains(out.String(), unwanted) {
			t.Errorf("the page has %q", unwanted)
		}
	}
}
