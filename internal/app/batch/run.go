package batch

// Aligning into a folder.

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/system/atomicfile"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/internal/system/parallel"
	"github.com/taualign/taualign/internal/system/walk"
)

// savingEach is how many outputs of each core may wait for the disk while aligning goes on.
const savingEach = 8

// Outputs say what [Job.Run] writes.
type Outputs struct {
	Dir, Extension string
	// Encode writes the content of the file at path.
	Encode func(w io.Writer, path string, u corpus.Utterance, a *annotation.Annotation) error
	// Protect lists the inputs that the corpus does not, such as dictionaries.
	Protect   []string
	Overwrite bool
	Order     Order // of the report
}

type run struct {
	Job
	Outputs
	base     string // the folder that the report's inputs count from
	fileJobs int
	journal  *journal
	// inputs holds the real path of every file that the corpus reads.
	inputs  func() map[string]bool
	saving  errgroup.Group
	resumed atomic.Int64
}

// Run aligns the shard's utterances and writes its report. Inputs that fail are
// rows of the report; an error means that the run did not finish.
func (j Job) Run(ctx context.Context, o Outputs) (*Report, error) {
	unlock, err := lockFolder(o.Dir, j.Shard)
	if err != nil {
		return nil, err
	}
	defer unlock()
	utterances, problems := j.own()
	r := &run{Job: j, Outputs: o, base: folderOf(j.Root), fileJobs: parallel.Share(j.Jobs, len(utterances))}
	r.inputs = sync.OnceValue(r.findInputs)
	r.saving.SetLimit(savingEach * parallel.Jobs(j.Jobs))
	if r.journal, err = openJournal(o.Dir, j.Shard); err != nil {
		return nil, err
	}
	defer r.journal.file.Close()
	report := &Report{Path: reportPath(o.Dir, j.Shard), Rows: make([]Row, len(utterances))}
	// Were this run killed, an older report would pass for its own.
	if err := os.Remove(report.Path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}

	err = parallel.Each(ctx, len(utterances), j.Jobs, j.Progress, func(i int) error {
		u, row := utterances[i], &report.Rows[i]
		r.check(u, row, parallel.Contain(func() error { return r.process(ctx, u, row) }))
		return nil
	})
	if r.saving.Wait(); err != nil {
		return nil, err
	}
	report.Resumed = int(r.resumed.Load())
	for _, p := range problems {
		report.Rows = append(report.Rows, Row{Status: statusOf(p), Input: relative(r.base, p.Path), Details: explain(p.Err)})
	}
	if j.Book != nil {
		report.Rows = j.Book.completeRows(report.Rows)
	}
	if err := report.save(o.Order); err != nil {
		return nil, err
	}
	return report, r.journal.settle()
}

func (r *run) findInputs() map[string]bool {
	paths := slices.Concat(r.Protect, []string{r.Root})
	for _, u := range r.Utterances {
		paths = append(paths, u.Audio, u.TranscriptFile)
	}
	inputs := map[string]bool{}
	for _, path := range paths {
		inputs[walk.RealPath(path)] = true
	}
	return inputs
}

// process gives an utterance its row, and starts to save its output if it needs one.
func (r *run) process(ctx context.Context, u corpus.Utterance, row *Row) error {
	output := u.ID + r.Extension
	path := filepath.Join(r.Dir, filepath.FromSlash(output))
	// What is not set adds nothing, so that a journal outlives the coming of a new field.
	source := digest(append(fmt.Appendln(nil, r.Fingerprint, atomicfile.Stamp(u.Audio), atomicfile.Stamp(u.TranscriptFile), u.Start, u.End, u.Channel, u.Text), u.Language+u.SpeechTiers...))
	var err error
	*row, err = r.inspect(path, output, source, u)
	if row.Input, row.Output = audioName(r.base, u), output; err != nil {
		return err
	}
	stays := row.Status != ""
	if stays && (r.Unfinished == nil || !r.Unfinished(u)) {
		return nil
	}
	a, err := r.Align(ctx, u, r.fileJobs)
	if err != nil || stays {
		return err
	}
	var content bytes.Buffer
	if err := r.Encode(&content, path, u, a); err != nil {
		return err
	}
	row.describe(a)
	if err := r.journal.add(&entry{Row: *row, Checksum: digest(content.Bytes()), Source: source}); err != nil {
		return err
	}
	r.saving.Go(func() error {
		err := os.MkdirAll(filepath.Dir(path), 0o777)
		if err == nil {
			err = atomicfile.WriteRepeatable(path, content.Bytes())
		}
		r.check(u, row, err)
		return nil
	})
	return nil
}

// inspect returns the row of a file at path that is to stay, or else one without a status.
func (r *run) inspect(path, output, source string, u corpus.Utterance) (Row, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Row{}, nil
	} else if err == nil && !info.Mode().IsRegular() {
		return Row{}, fmt.Errorf("its output %s is there already and is not a file; move that away", output)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return Row{}, err
	}
	earlier, listed := r.journal.find(output, digest(content))
	// An output beside its audio may be what the next scan takes for the transcript.
	transcript, err := os.Stat(u.TranscriptFile)
	isTranscript := err == nil && os.SameFile(info, transcript)
	current := earlier != nil && (earlier.Source == source || isTranscript)
	switch {
	// Overwriting carries on after a kill, and starts afresh after a run that finished.
	case current && !(r.Overwrite && earlier.settled):
		r.resumed.Add(1)
		return earlier.Row, nil
	case isTranscript || r.Overwrite && r.inputs()[walk.RealPath(path)]:
		return Row{}, fault.Remedy(fmt.Errorf("its output %s would replace an input", output), "choose another folder for the outputs", "-o")
	case r.Overwrite || listed && len(bytes.Trim(content, "\x00")) == 0: // as a power cut may leave it
		return Row{}, nil
	case earlier != nil:
		return Row{Status: Kept, Details: "its audio, transcript or settings have changed since the output was made"}, nil
	case listed:
		return Row{Status: Kept, Details: "the output has been edited since it was made"}, nil
	}
	return Row{Status: Kept, Details: "the output was there before"}, nil
}

// check makes a failure the row's. Its reason leaves out the name that the row has
// already, and counts the transcript's from the corpus, so as not to depend on where that lies.
func (r *run) check(u corpus.Utterance, row *Row, err error) {
	if err == nil {
		return
	}
	err = fault.Bare(err, u.Audio)
	if cause := fault.Bare(err, u.TranscriptFile); cause != err {
		err = fault.In(relative(r.base, u.TranscriptFile), cause)
	}
	*row = Row{Status: Failed, Input: audioName(r.base, u), Details: explain(err)}
}

// audioName counts from base, and tells apart the segments of one recording.
func audioName(base string, u corpus.Utterance) string {
	name := relative(base, u.Audio)
	if u.Start != 0 || u.End != 0 {
		name += fmt.Sprintf(" (%s)", u.ID)
	}
	return name
}
