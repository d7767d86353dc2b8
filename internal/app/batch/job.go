// Package batch aligns a whole corpus, and accounts for every input.
//
// A run into a folder keeps a journal of what it writes. From that a later run can
// tell its own untouched outputs, which it reports just as it did before, from files
// that someone else made or changed, which it keeps. So a run may be killed at any
// moment and started again, and shards may share one folder.
package batch

import (
	"context"
	"slices"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/internal/system/parallel"
)

// Aligner aligns u on at most jobs cores.
type Aligner func(ctx context.Context, u corpus.Utterance, jobs int) (*annotation.Annotation, error)

// A Job is a corpus, and the way to align it.
type Job struct {
	*corpus.Corpus
	Root  string // the folder or manifest that was scanned
	Book  *Book  // if the utterances are its tracks
	Shard Shard
	Align Aligner
	// Unfinished, if not nil, tells an utterance that Align has more to do for, though its output stays.
	Unfinished func(corpus.Utterance) bool
	// Fingerprint differs whenever the same inputs might give another output.
	Fingerprint string
	Jobs        int // 0 means all cores
	// Progress, if not nil, is called after each utterance, one call at a time.
	Progress func(done, total int)
}

// own returns the shard's part of the corpus.
func (j Job) own() ([]corpus.Utterance, []corpus.Problem) {
	base := folderOf(j.Root)
	return slices.DeleteFunc(slices.Clone(j.Utterances), func(u corpus.Utterance) bool { return !j.Shard.holds(u.ID) }),
		slices.DeleteFunc(slices.Clone(j.Problems), func(p corpus.Problem) bool { return !j.Shard.holds(relative(base, p.Path)) })
}

// A Result is what became of one input: it has an alignment or an error.
type Result struct {
	ID         string                 `json:"id,omitempty"`
	Input      string                 `json:"input"`
	Transcript string                 `json:"transcript,omitempty"`
	Speaker    string                 `json:"speaker,omitempty"`
	Offset     float64                `json:"offset,omitempty"` // where in the input its times count from
	Alignment  *annotation.Annotation `json:"alignment,omitempty"`
	Error      string                 `json:"error,omitempty"`
}

// Stream calls use with the result of each utterance, in the corpus's order, and
// then with each problem. It has no folder, journal or report.
func (j Job) Stream(ctx context.Context, use func(Result) error) error {
	utterances, problems := j.own()
	align := func(ctx context.Context, i int) (*annotation.Annotation, error) {
		return j.Align(ctx, utterances[i], parallel.Share(j.Jobs, len(utterances)))
	}
	err := parallel.InOrder(ctx, len(utterances), j.Jobs, align, func(i int, a *annotation.Annotation, err error) error {
		u := utterances[i]
		r := Result{ID: u.ID, Input: u.Audio, Transcript: u.TranscriptFile, Speaker: u.Speaker, Offset: u.Start, Alignment: a}
		if err != nil {
			r.Alignment, r.Error = nil, explain(err)
		}
		if j.Progress != nil {
			j.Progress(i+1, len(utterances))
		}
		return use(r)
	})
	for _, p := range problems {
		if err == nil {
			err = use(Result{Input: p.Path, Error: explain(fault.In(p.Path, p.Err))})
		}
	}
	return err
}
