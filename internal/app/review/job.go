package review

// The one long job that may run at a time: learning, or realigning after it.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
)

// The states of learning, besides failed.
const (
	idle       = "idle"
	training   = "training"
	trained    = "trained"
	realigning = "realigning"
	finished   = "realigned"
)

// job is the one that runs, or else the last.
type job struct {
	State string `json:"state"`
	// Stopped is the state that it was in, if it was stopped.
	Stopped string `json:"stopped,omitempty"`
	Stage   string `json:"stage"`
	Done    int    `json:"done"`
	Total   int    `json:"total"`
	// Written counts the TextGrids that realigning has saved.
	Written int `json:"written"`
	// Skipped counts the files that realigning has left as they are, by the reason.
	Skipped skipped  `json:"skipped,omitzero"`
	Error   string   `json:"error,omitempty"`
	Notes   []string `json:"notes,omitempty"`
}

type skipped struct {
	Checked int `json:"checked,omitempty"`
	Foreign int `json:"foreign,omitempty"`
	Unsaved int `json:"unsaved,omitempty"`
	Failed  int `json:"failed,omitempty"`
}

var errInterrupted = errors.New("it was stopped")

func (j *job) running() bool { return j.State == training || j.State == realigning }

// end closes a job. hasLearnt says whether any round has given a model.
func (j *job) end(err error, hasLearnt bool) {
	was := j.State
	j.Stage = ""
	if was == realigning {
		j.Done = j.Written
	}
	switch {
	case err == nil && was == training:
		j.State = trained
	case err == nil:
		j.State = finished
	case err != errInterrupted:
		j.State, j.Error = failed, err.Error()
	case hasLearnt || was == realigning:
		j.State, j.Stopped = trained, was
	default:
		j.State, j.Stopped = idle, was
	}
}

type learning struct {
	home *folder
	name string // of the ledger
	// unreadable is why the ledger could not be read, and so must not be replaced.
	unreadable error

	mutex sync.Mutex
	// ledger is as on disk, but for the progress and notes of a job that runs.
	ledger
	stop     context.CancelFunc // nil unless a job runs
	stopping bool
}

func (l *learning) progress(stage string, done, total int) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.Job.Stage, l.Job.Done, l.Job.Total = stage, done, total
}

func (l *learning) note(format string, args ...any) {
	const mostNotes = 50
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if len(l.Job.Notes) < mostNotes {
		l.Job.Notes = append(l.Job.Notes, fmt.Sprintf(format, args...))
	} else if len(l.Job.Notes) == mostNotes {
		l.Job.Notes = append(l.Job.Notes, "…and more.")
	}
}

// jobStatus is the state of learning, as the API gives it.
type jobStatus struct {
	job
	// Result is that of the last round that ended, while its model is in the folder.
	Result *outcome     `json:"result"`
	Model  string       `json:"model"`
	Models []modelEntry `json:"models"`
	// RealignWith is the model that realigning would use; "" while none is learnt.
	RealignWith string `json:"realign_with"`
}

// status is called with the learning's mutex held.
func (s *Server) status() jobStatus {
	l := &s.learning
	s.dropMovedModel()
	status := jobStatus{job: l.Job, Model: s.aligner.Load().name, Models: s.models(l.Rounds)}
	status.State = cmp.Or(status.State, idle)
	if l.stopping {
		status.Stage = "stopping"
	}
	isHere := func(name string) bool {
		return slices.ContainsFunc(status.Models, func(m modelEntry) bool { return m.Name == name })
	}
	if last := len(l.Rounds) - 1; last >= 0 && isHere(l.Rounds[last].Model) {
		status.Result = l.Rounds[last]
	}
	if isHere(l.Offered) {
		status.RealignWith = l.Offered
	} else if len(status.Models) > 1 || status.Result != nil {
		status.RealignWith = status.Model
	}
	return status
}

type order struct {
	Action  string `json:"action"`
	Foreign bool   `json:"foreign"`
	Model   string `json:"model"`
}

func (s *Server) serveLearn(w http.ResponseWriter, r *http.Request) error {
	if r.Method == http.MethodPost {
		var o order
		if err := readJSON(w, r, &o); err != nil {
			return err
		}
		if err := s.steer(o); err != nil {
			return err
		}
	}
	s.learning.mutex.Lock()
	status := s.status()
	s.learning.mutex.Unlock()
	return writeJSON(w, http.StatusOK, status)
}

func (s *Server) steer(o order) error {
	l := &s.learning
	l.mutex.Lock()
	defer l.mutex.Unlock()
	switch {
	case o.Action == "stop":
		if l.stop != nil {
			l.stop()
			l.stopping = true
		}
		return nil
	case !slices.Contains([]string{"train", "realign", "use"}, o.Action):
		return refusal{http.StatusBadRequest, fmt.Sprintf("there is no action %.40q; choose train, realign, use or stop", o.Action)}
	case l.stop != nil:
		return refusal{http.StatusServiceUnavailable, "busy: it is " + l.Job.State + " already"}
	case o.Action == "use":
		return s.use(o.Model)
	case o.Action == "train":
		checked := s.checkedFiles()
		if len(checked) < 2 {
			return refusal{http.StatusConflict, "mark at least two files as checked: one to learn from, and one to test on"}
		}
		return s.begin(job{State: training}, func(ctx context.Context) error { return s.learn(ctx, checked) })
	}
	name := cmp.Or(o.Model, s.status().RealignWith)
	if name == "" {
		return refusal{http.StatusConflict, "there is no learnt model to realign with; train one first"}
	}
	files := s.uncheckedFiles()
	if err := s.use(name); err != nil {
		return err
	}
	j := job{State: realigning, Total: len(files), Skipped: skipped{Checked: len(s.checkedFiles())}}
	return s.begin(j, func(ctx context.Context) error { return s.realignFiles(ctx, files, o.Foreign) })
}

// begin starts a job. The caller holds the learning's mutex.
func (s *Server) begin(j job, work func(context.Context) error) error {
	l := &s.learning
	next := l.ledger
	next.Job = j
	if err := l.store(next); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(s.ctx)
	l.stop = stop
	s.workers.Go(func() {
		defer stop()
		err := work(ctx)
		if err != nil && ctx.Err() != nil {
			err = errInterrupted
		} else if err != nil {
			err = errors.New(s.explain(err))
		}
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.stop = nil
		l.stopping = false
		l.Job.end(err, len(l.Rounds) > 0)
		if err := l.store(l.ledger); err != nil {
			l.Job.Error = s.explain(err)
		}
	})
	return nil
}
