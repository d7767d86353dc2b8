package batch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/system/fault"
)

// fixture is a corpus whose recordings are empty files, with an aligner that goes by their names.
type fixture struct {
	*testing.T
	Job
	Outputs
	calls, jobs atomic.Int64
	// stopAfter, if not 0, ends the run after so many calls.
	stopAfter int64
}

func newFixture(t *testing.T, names ...string) *fixture {
	f := &fixture{T: t, Job: Job{Root: t.TempDir(), Jobs: 1}, Outputs: Outputs{Dir: t.TempDir(), Extension: ".lab"}}
	for _, name := range names {
		f.write(filepath.Join(f.Root, name+".wav"), "")
		f.write(filepath.Join(f.Root, name+".txt"), name)
	}
	return f
}

func (f *fixture) write(path, content string) {
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) read(name string) string {
	content, err := os.ReadFile(filepath.Join(f.Dir, name))
	if err != nil {
		f.Fatal(err)
	}
	return string(content)
}

// run returns nil if stopAfter ended it.
func (f *fixture) run() *Report {
	c, err := Scan(f.Root, f.Dir, corpus.Options{})
	if err != nil {
		f.Fatal(err)
	}
	ctx, cancel := context.WithCancel(f.Context())
	defer cancel()
	f.calls.Store(0)
	f.Corpus, f.Align = c, func(_ context.Context, u corpus.Utterance, jobs int) (*annotation.Annotation, error) {
		if f.jobs.Store(int64(jobs)); f.calls.Add(1) == f.stopAfter {
			cancel()
		}
		a := &annotation.Annotation{Duration: 2, Confidence: 1 / float64(len(u.ID))}
		switch u.ID {
		case "panics":
			panic("out of range")
		case "fails":
			return nil, fault.In(u.Audio, errors.New("no\nspeech"))
		case "unreadable":
			return nil, fault.In(u.TranscriptFile, errors.New("no words"))
		case "m":
			a.Warnings = []annotation.Warning{{Kind: annotation.Mismatch, Message: "another text", End: 2}}
		case "unspoken":
			a.Warnings = []annotation.Warning{{Kind: annotation.Unspoken, Message: "not said", Start: 1, End: 1.5}}
		}
		return a, nil
	}
	f.Encode = func(w io.Writer, _ string, u corpus.Utterance, _ *annotation.Annotation) error {
		_, err := io.WriteString(w, u.ID+f.Fingerprint)
		return err
	}
	report, err := f.Job.Run(ctx, f.Outputs)
	if err != nil && !errors.Is(err, context.Canceled) {
		f.Fatal(err)
	}
	return report
}

func (f *fixture) wantCalls(want int64) {
	f.Helper()
	if got := f.calls.Load(); got != want {
		f.Errorf("%d files were aligned, want %d", got, want)
	}
}

const reportName = "taualign-report.tsv"

func TestEveryInputIsReportedWorstFirst(t *testing.T) {
	f := newFixture(t, "a", "doubtful", "fails", "panics", "m", "unspoken", "kept")
	f.write(filepath.Join(f.Root, "mute.wav"), "")
	f.write(filepath.Join(f.Root, "orphan.txt"), "hello")
	f.write(filepath.Join(f.Dir, "kept.lab"), "corrected")
	var got []string
	report := f.run()
	for _, row := range report.Rows {
		got = append(got, fmt.Sprint(row.Input, " ", row.Status))
	}
	want := []string{
		"fails.wav failed", "panics.wav failed", "mute.wav no transcript", "orphan.txt no audio",
		"m.wav warned", "unspoken.wav warned", "doubtful.wav done", "a.wav done", "kept.wav kept",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
	for _, detail := range []string{"\tno speech\t", ": out of range\t", "\tmismatch\tanother text\t", "\t1.00 to 1.50 s: not said\t"} {
		if !strings.Contains(f.read(reportName), detail) {
			t.Errorf("the report lacks %q:\n%s", detail, f.read(reportName))
		}
	}
}

func TestResumingAfterDamage(t *testing.T) {
	f := newFixture(t, "a", "b", "m", "unspoken", "z")
	f.run()
	want := f.read(reportName)

	// A kill after an entry and before its output, a line cut short, and a power cut.
	journal := filepath.Join(journalDir, journalStem)
	f.write(filepath.Join(f.Dir, journal), strings.TrimSuffix(f.read(journal), endOfRun)+`{"status":"do`)
	os.Remove(filepath.Join(f.Dir, "a.lab"))
	f.write(filepath.Join(f.Dir, "b.lab"), "")
	f.write(filepath.Join(f.Dir, "z.lab"), "\x00")
	for _, calls := range []int64{3, 0} {
		f.run()
		f.wantCalls(calls)
		if got := f.read(reportName); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestOverwritingCarriesOnOnlyAfterAStop(t *testing.T) {
	f := newFixture(t, "a", "b", "c", "d", "e")
	f.run()
	f.Overwrite, f.stopAfter = true, 2
	if f.run() != nil {
		t.Fatal("the run did not stop")
	}
	if _, err := os.Stat(filepath.Join(f.Dir, reportName)); err == nil {
		t.Error("an unfinished run has a report")
	}
	f.stopAfter = 0
	f.run()
	f.wantCalls(3)
	f.run()
	f.wantCalls(5)
}

func TestAChangedTranscriptIsNoticed(t *testing.T) {
	f := newFixture(t, "a", "b")
	f.run()
	f.write(filepath.Join(f.Root, "a.txt"), "something else")
	if r := f.run(); r.Rows[1].Status != Kept || r.Resumed != 1 {
		t.Errorf("got %+v", r)
	}
}

func TestShardsMergeIntoTheWholeReport(t *testing.T) {
	names := []string{"fails", "m", "unspoken", "=sum", "'quote"}
	for i := range 20 {
		names = append(names, fmt.Sprint("u", i))
	}
	f := newFixture(t, names...)
	for i := range 6 {
		f.write(filepath.Join(f.Root, fmt.Sprint("mute", i, ".wav")), "")
	}
	f.run()
	want := f.read(reportName)

	f.Dir = t.TempDir()
	for _, count := range []int{4, 3} {
		var calls int64
		for index := range count {
			f.Shard = Shard{index + 1, count}
			if rows := len(f.run().Rows); rows == 0 || rows > len(names)*2/3 {
				t.Errorf("shard %v has %d rows", f.Shard, rows)
			}
			calls += f.calls.Load()
		}
		// Dividing the corpus anew repeats only the file that failed.
		if wanted := map[int]int{4: len(names), 3: 1}[count]; calls != int64(wanted) {
			t.Errorf("%d shards aligned %d files, want %d", count, calls, wanted)
		}
		if _, err := Merge(f.Dir, count, ByConfidence); err != nil || f.read(reportName) != want {
			t.Errorf("merging %d shards: %v\n%s\nwant\n%s", count, err, f.read(reportName), want)
		}
	}
	if _, err := Merge(f.Dir, 0, ByConfidence); err == nil || !strings.Contains(fault.Explain(err), "--shards") {
		t.Errorf("reports of two runs gave %v", err)
	}
}

func TestFewFilesShareTheCores(t *testing.T) {
	f := newFixture(t, "a", "b", "c", "d")
	f.Overwrite = true
	for cores, want := range map[int]int64{1: 1, 4: 1, 8: 2} {
		f.Jobs = cores
		if f.run(); f.jobs.Load() != want {
			t.Errorf("of %d cores each file has %d, want %d", cores, f.jobs.Load(), want)
		}
	}
}

func FuzzCellsStayText(f *testing.F) {
	for _, seed := range []string{"=1+1", "@x", "'tis", "-a\tb\n\"c\"", " =1", "é\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) {
		if cell := asText(name); cell != "" && strings.ContainsAny(cell[:1], "=+-@") {
			t.Errorf("%q would be a formula", cell)
		}
		var file bytes.Buffer
		writeRows(&file, []Row{{Status: Failed, Input: name}})
		rows, err := readRows(file.Bytes())
		if err != nil || len(rows) != 1 || rows[0].Input != strings.ReplaceAll(name, "\r\n", "\n") {
			t.Errorf("%q came back as %+v, %v", name, rows, err)
		}
	})
}

func FuzzReadReportsAndJournals(f *testing.F) {
	f.Add(strings.Join(columns[:], "\t") + "\ndone\t0.9\t2\ta.wav\ta.lab\t\t\t\n")
	f.Add(`{"status":"done","output":"a.lab"}` + "\nend\nnull\n{")
	f.Fuzz(func(t *testing.T, file string) {
		rows, _ := readRows([]byte(file))
		for _, row := range rows {
			if !slices.Contains(statuses[:], row.Status) {
				t.Errorf("read the status %q", row.Status)
			}
		}
		var again bytes.Buffer
		first := readEntries([]byte(file))
		if err := first.write(&again); err != nil || len(readEntries(again.Bytes())) != len(first) {
			t.Errorf("rewriting the journal lost entries: %v", err)
		}
	})
}

func TestAReasonDoesNotDependOnWhereTheCorpusLies(t *testing.T) {
	if rows := newFixture(t, "unreadable").run().Rows; rows[0].Details != "unreadable.txt: no words" {
		t.Errorf("got %+v", rows)
	}
}
