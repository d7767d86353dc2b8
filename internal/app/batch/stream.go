package batch

// A corpus aligned for another program to read as it goes, with no folder, journal or report.

import (
	"context"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/internal/system/parallel"
)

// resultsAhead, for each core, lets the others work on past a long recording.
const resultsAhead = 8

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

// Stream calls use with the result of each of the shard's utterances, in the corpus's
// order, and then with each of its problems. It keeps only a few results ahead of use.
// Of the settings it reads Root, Shard and Jobs.
func Stream(ctx context.Context, c *corpus.Corpus, align func(context.Context, corpus.Utterance, int) (*annotation.Annotation, error),
	s Settings, use func(Result) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	mine, jobs := s.Shard.utterances(c), parallel.Jobs(s.Jobs)
	resultOf := func(u corpus.Utterance) Result {
		r := Result{ID: u.ID, Input: u.Audio, Transcript: u.TranscriptFile, Speaker: u.Speaker, Offset: u.Start}
		err := parallel.Contain(func() (err error) {
			r.Alignment, err = align(ctx, u, jobsForEach(jobs, len(mine)))
			return err
		})
		if err != nil {
			r.Alignment = nil
			r.Error = oneLine(fault.Explain(err))
		}
		return r
	}
	queue, busy := make(chan chan Result, resultsAhead*jobs), make(chan struct{}, jobs)
	go func() {
		defer close(queue)
		for i := 0; i < len(mine) && ctx.Err() == nil; i++ {
			result := make(chan Result, 1)
			queue <- result
			busy <- struct{}{}
			go func() {
				result <- resultOf(*mine[i])
				<-busy
			}()
		}
	}()
	var err error
	for result := range queue { // to its end even after a failure, so that no work outlives the call
		r := <-result
		if ctx.Err() == nil {
			err = use(r)
		}
		if err != nil {
			cancel()
		}
	}
	for _, p := range c.Problems {
		if err == nil && ctx.Err() == nil && s.Shard.holds(relative(folderOf(s.Root), p.Path)) {
			err = use(Result{Input: p.Path, Error: p.Path + ": " + oneLine(fault.Explain(p.Err))})
		}
	}
	if err != nil {
		return err
	}
	return ctx.Err()
}
