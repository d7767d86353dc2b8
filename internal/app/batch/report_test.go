package batch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/taualign/taualign/annotation"
)

func TestOnlyShardsShareAFolder(t *testing.T) {
	for _, c := range []struct {
		first, second Shard
		allowed       bool
	}{
		{Shard{}, Shard{}, false}, {Shard{}, Shard{1, 2}, false}, {Shard{1, 2}, Shard{}, false},
		{Shard{1, 2}, Shard{1, 2}, false}, {Shard{1, 2}, Shard{2, 2}, true},
	} {
		f := newFixture(t, "a")
		f.run()
		unlock, err := lockFolder(f.Dir, c.first)
		if err != nil {
			t.Fatal(err)
		}
		f.Shard = c.second
		if _, err := f.Job.Run(t.Context(), f.Outputs); (err == nil) != c.allowed {
			t.Errorf("%v during %v: got %v", c.second, c.first, err)
		}
		if _, err := os.Stat(filepath.Join(f.Dir, reportName)); errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%v during %v removed the report", c.second, c.first)
		}
		unlock()
		f.run()
	}
}

func TestAReportSortedByFitSurvivesAMerge(t *testing.T) {
	row := func(name string, confidence float64, words ...annotation.Interval) Row {
		r := Row{Input: name}
		r.describe(&annotation.Annotation{Confidence: confidence, Tiers: []annotation.Tier{{Name: annotation.WordTier, Intervals: words}}})
		return r
	}
	dir := t.TempDir()
	shard := &Report{Path: reportPath(dir, Shard{1, 1}), Rows: []Row{
		row("unmeasured", 0.1, annotation.Interval{Label: "a"}),
		row("fair", 0.5, annotation.Interval{Label: "a", Fit: 0.8}),
		row("caf\xe9", 0.9, annotation.Interval{Label: "a", Fit: 0.9}, annotation.Interval{Label: "=b", Fit: 0.12345, Start: 1.5, End: 2}),
		{Status: Failed, Input: "failed"},
	}}
	if err := shard.save(ByConfidence); err != nil {
		t.Fatal(err)
	}
	merged, err := Merge(dir, 1, ByFit)
	if err != nil {
		t.Fatal(err)
	}
	var order []string
	for _, r := range merged.Rows {
		order = append(order, r.Input)
	}
	text, _ := os.ReadFile(merged.Path)
	if !slices.Equal(order, []string{"failed", `caf\xe9`, "fair", "unmeasured"}) || !utf8.Valid(text) || !strings.Contains(string(text), "\t'=b\t0.123\t1.50\n") {
		t.Errorf("got %q in\n%s", order, text)
	}
}

func TestWhatTheFirstReleaseWroteStillOpens(t *testing.T) {
	output, err := os.ReadFile("testdata/first-output.ctm")
	if err != nil {
		t.Fatal(err)
	}
	e, _ := (&journal{own: loadEntries("testdata/first-journal"), others: nil}).find("a.ctm", digest(output))
	report, _ := os.ReadFile("testdata/first-report.tsv")
	rows, err := readRows(report)
	if e == nil || err != nil || len(rows) != 1 || rows[0].Confidence != e.Confidence || e.Worst != nil || !e.settled {
		t.Errorf("got %+v and %+v, %v", e, rows, err)
	}
}

func TestAnOutputDoesNotTakeThePlaceOfItsTranscript(t *testing.T) {
	f := newFixture(t)
	f.Dir, f.Overwrite = f.Root, true
	f.write(filepath.Join(f.Root, "a.wav"), "")
	f.write(filepath.Join(f.Root, "a.eaf"), "")
	f.run()
	if report := f.run(); len(report.Rows) != 1 || report.Rows[0].Status != Done {
		t.Errorf("got %+v", report.Rows)
	}
	f.wantCalls(1)
}
