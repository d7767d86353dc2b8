package review

// The one long job that may run at a time: learning, or realigning after it.

import (
	"context"
	"fmt"
	"net/http"
	"sync"

	"github.com/taualign/taualign/model"
)

// The states of learning, besides failed.
const (
	idle       = "idle"
	training   = "training"
	trained    = "trained"
	realigning = "realigning"
	finished   = "realigned"
)

type jobStatus struct {
	State  string   `json:"state"`
	Stage  string   `json:"stage"`
	Done   int      `json:"done"`
	Total  int      `json:"total"`
	Error  string   `json:"error,omitempty"`
	Notes  []string `json:"notes,omitempty"`
	Result *outcome `json:"result"`
}

type learning struct {
	mutex  sync.Mutex
	status jobStatus
	model  *model.Model       // that of status.Result
	stop   context.CancelFunc // nil unless a job runs
}

func (l *learning) update(change func(*jobStatus)) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	change(&l.status)
}

func (l *learning) progress(stage string, done, total int) {
	l.update(func(s *jobStatus) { s.Stage, s.Done, s.Total = stage, done, total })
}

func (l *learning) note(format string, args ...any) {
	const mostNotes = 50
	l.update(func(s *jobStatus) {
		if len(s.Notes) < mostNotes {
			s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
		} else if len(s.Notes) == mostNotes {
			s.Notes = append(s.Notes, "…and more.")
		}
	})
}

func (s *Server) serveLearn(w http.ResponseWriter, r *http.Request) error {
	if r.Method == http.MethodPost {
		var request struct {
			Action  string `json:"action"`
			Foreign bool   `json:"foreign"`
		}
		if err := readJSON(w, r, &request); err != nil {
			return err
		}
		if err := s.steer(request.Action, request.Foreign); err != nil {
			return err
		}
	}
	var status jobStatus
	s.learning.update(func(current *jobStatus) { status = *current })
	return writeJSON(w, http.StatusOK, status)
}

func (s *Server) steer(action string, foreign bool) error {
	l := &s.learning
	l.mutex.Lock()
	defer l.mutex.Unlock()
	switch {
	case action == "stop":
		if l.stop != nil {
			l.stop()
		}
	case action != "train" && action != "realign":
		return refusal{http.StatusBadRequest, fmt.Sprintf("there is no action %.40q; choose train, realign or stop", action)}
	case l.stop != nil:
		return refusal{http.StatusServiceUnavailable, "busy: it is " + l.status.State + " already"}
	case action == "train":
		checked := s.checkedFiles()
		if len(checked) < 2 {
			return refusal{http.StatusConflict, "mark at least two files as checked: one to learn from, and one to test on"}
		}
		l.status, l.model = jobStatus{}, nil
		s.begin(training, trained, idle, func(ctx context.Context) error { return s.learn(ctx, checked) })
	case l.model == nil:
		return refusal{http.StatusConflict, "there is no learnt model to realign with; train one first"}
	default:
		if err := s.takeUp(l.model, l.status.Result.Model); err != nil {
			return err
		}
		l.status = jobStatus{Result: l.status.Result}
		s.begin(realigning, finished, trained, func(ctx context.Context) error { return s.realignUnchecked(ctx, foreign) })
	}
	return nil
}

// begin starts a job, with the states that it has while it runs, when it is
// done and when it was stopped. The caller holds the learning's mutex.
func (s *Server) begin(running, done, stopped string, job func(context.Context) error) {
	l := &s.learning
	ctx, stop := context.WithCancel(s.ctx)
	l.status.State, l.stop = running, stop
	s.workers.Go(func() {
		defer stop()
		err := job(ctx)
		l.update(func(status *jobStatus) {
			switch l.stop = nil; {
			case err == nil:
				status.State = done
			case ctx.Err() != nil:
				status.State = stopped
			default:
				status.State, status.Error = failed, s.explain(err)
			}
		})
	})
}
