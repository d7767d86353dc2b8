package batch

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
	"strings"
	"sync"
	"sync/atomic"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/system/atomicfile"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/internal/system/parallel"
	"github.com/taualign/taualign/internal/system/walk"
)

// Aligner aligns u on at most jobs cores, and writes its output's content to w.
type Aligner func(ctx context.Context, u corpus.Utterance, jobs int, w io.Writer) (*annotation.Annotation, error)

// Settings steer [Run].
type Settings struct {
	// Root is the folder or manifest that was scanned.
	Root, OutDir string
	// Extension ends the name of each output.
	Extension string
	// Fingerprint differs whenever the aligner might write something else for the same inputs.
	Fingerprint string
	// Protect lists the inputs that the corpus does not, such as dictionaries.
	Protect   []string
	Shard     Shard
	Jobs      int // 0 means all cores
	Overwrite bool
	Order     Order // of the report
	Book      *Book // if the utterances are its tracks
	// Progress, if not nil, is called after each utterance, one call at a time.
	Progress func(done, total int)
}

type run struct {
	Settings
	align    Aligner
	base     string // the folder that the report's inputs count from
	fileJobs int
	journal  *journal
	// inputs holds the real path of every file that the corpus reads.
	inputs func() map[string]bool
}

// Run aligns the shard's utterances and writes its report. Inputs that fail are
// rows of the report; an error means that the run did not finish.
func Run(ctx context.Context, c *corpus.Corpus, align Aligner, s Settings) (*Report, error) {
	unlock, err := lockFolder(s.OutDir, s.Shard)
	if err != nil {
		return nil, err
	}
	defer unlock()
	j, err := openJournal(s.OutDir, s.Shard)
	if err != nil {
		return nil, err
	}
	defer j.file.Close()
	report := &Report{Path: reportPath(s.OutDir, s.Shard)}
	// Were this run killed, an older report would pass for its own.
	if err := os.Remove(report.Path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	mine := s.Shard.utterances(c)
	r := &run{Settings: s, align: align, base: folderOf(s.Root), journal: j}
	r.fileJobs = jobsForEach(s.Jobs, len(mine))
	r.inputs = sync.OnceValue(func() map[string]bool { return inputsOf(c, s) })

	report.Rows = make([]Row, len(mine), len(mine)+len(c.Problems))
	var resumed atomic.Int64
	err = parallel.Each(ctx, len(mine), s.Jobs, s.Progress, func(i int) error {
		var earlier bool
		if report.Rows[i], earlier = r.process(ctx, *mine[i]); earlier {
			resumed.Add(1)
		}
		return nil
	})
	report.Resumed = int(resumed.Load())
	if err != nil {
		return nil, err
	}
	for _, p := range c.Problems {
		if input := relative(r.base, p.Path); s.Shard.holds(input) {
			report.Rows = append(report.Rows, Row{Status: StatusOf(p), Input: input, Details: oneLine(fault.Explain(p.Err))})
		}
	}
	if s.Book != nil {
		report.Rows = s.Book.completeRows(report.Rows)
	}
	if err := report.save(s.Order); err != nil {
		return nil, err
	}
	return report, j.settle()
}

// jobsForEach gives each utterance several cores if there are fewer utterances than cores.
func jobsForEach(jobs, utterances int) int { return 1 + (parallel.Jobs(jobs)-1)/max(1, utterances) }

func inputsOf(c *corpus.Corpus, s Settings) map[string]bool {
	paths := slices.Concat(s.Protect, []string{s.Root})
	for _, u := range c.Utterances {
		paths = append(paths, u.Audio, u.TranscriptFile)
	}
	inputs := make(map[string]bool, len(paths))
	for _, path := range paths {
		if path != "" {
			inputs[walk.RealPath(path)] = true
		}
	}
	return inputs
}

// process gives an utterance its output, if it needs one, and its row.
func (r *run) process(ctx context.Context, u corpus.Utterance) (row Row, resumed bool) {
	e := &entry{Row: Row{Input: audioName(r.base, u), Output: u.ID + r.Extension}, Source: r.sourceOf(u)}
	path := filepath.Join(r.OutDir, filepath.FromSlash(e.Output))
	leave, err := r.inspect(path, u, e)
	if err == nil && !leave {
		err = parallel.Contain(func() error { return r.produce(ctx, path, u, e) })
	}
	if err != nil {
		return Row{Status: Failed, Input: e.Input, Details: r.reason(u, err)}, false
	}
	return e.Row, leave && e.Status != Kept
}

// inspect reports whether there is a file at path that is to stay, and if so completes e's row.
func (r *run) inspect(path string, u corpus.Utterance, e *entry) (leave bool, err error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	} else if !info.Mode().IsRegular() {
		return false, fmt.Errorf("its output %s is there already and is not a file; move that away", e.Output)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return false, err
	}
	earlier, listed := r.journal.find(e.Output, digest(content))
	// An output beside its audio may be what the next scan takes for the transcript.
	isTranscript := isFile(info, u.TranscriptFile)
	current := earlier != nil && (earlier.Source == e.Source || isTranscript)
	switch {
	// Overwriting carries on after a kill, and starts afresh after a run that finished.
	case current && !(r.Overwrite && earlier.settled):
		input, output := e.Input, e.Output
		e.Row = earlier.Row
		e.Input, e.Output = input, output
		return true, nil
	case isTranscript || r.Overwrite && r.inputs()[walk.RealPath(path)]:
		return false, fault.Remedy(fmt.Errorf("its output %s would replace an input", e.Output), "choose another folder for the outputs", "-o")
	case r.Overwrite || listed && len(content) == 0: // as a power cut may leave it, where the disk ignores a sync
		return false, nil
	case earlier != nil:
		e.Details = "its audio, transcript or settings have changed since the output was made"
	case listed:
		e.Details = "the output has been edited since it was made"
	default:
		e.Details = "the output was there before"
	}
	e.Status = Kept
	return true, nil
}

func isFile(info fs.FileInfo, path string) bool {
	other, err := os.Stat(path)
	return err == nil && os.SameFile(info, other)
}

func (r *run) produce(ctx context.Context, path string, u corpus.Utterance, e *entry) error {
	var content bytes.Buffer
	a, err := r.align(ctx, u, r.fileJobs, &content)
	if err != nil {
		return err
	}
	e.describe(a)
	e.Checksum = digest(content.Bytes())
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if err := r.journal.add(e); err != nil {
		return err
	}
	return atomicfile.WriteBytes(path, content.Bytes())
}

// audioName counts from base, and tells apart the segments of one recording.
func audioName(base string, u corpus.Utterance) string {
	name := relative(base, u.Audio)
	if u.Start != 0 || u.End != 0 {
		name += fmt.Sprintf(" (%s)", u.ID)
	}
	return name
}

// sourceOf is a digest of all that u's output depends on.
func (r *run) sourceOf(u corpus.Utterance) string {
	source := fmt.Appendln(nil, r.Fingerprint, Stamp(u.Audio), Stamp(u.TranscriptFile), u.Start, u.End, u.Channel, u.Text)
	// What journals have not always covered adds nothing unless it is set.
	return digest(append(source, u.Language+u.SpeechTiers...))
}

// Stamp changes when the file at path does.
func Stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// reason is err without the names that its row has already, and with the
// transcript's counted from the corpus, so that it does not depend on where that lies.
func (r *run) reason(u corpus.Utterance, err error) string {
	message := fault.Explain(fault.Bare(err, u.Audio))
	if u.TranscriptFile != "" {
		message = strings.Replace(message, u.TranscriptFile, relative(r.base, u.TranscriptFile), 1)
	}
	return oneLine(message)
}
