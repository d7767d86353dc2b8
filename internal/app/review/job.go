package review

// The one long job that may run at a time, learning or realigning after it, and what is kept of it.

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"slices"
	"sync"

	"github.com/taualign/taualign/internal/system/atomicfile"
)

// The states of learning, besides failed.
const (
	idle       = "idle"
	training   = "training"
	trained    = "trained"
	realigning = "realigning"
	finished   = "realigned"
)

const (
	ledgerName    = "model.json"
	ledgerVersion = 2
)

// ledger is the content of model.json. Version 1 has only the model.
type ledger struct {
	Version int        `json:"version"`
	Model   string     `json:"model"`             // the learnt one that is in use; "" for the starting one
	Offered string     `json:"offered,omitempty"` // the one that was learnt since the user last chose
	Rounds  []*outcome `json:"rounds,omitempty"`
	Job     job        `json:"job"`
}

// job is the one that runs, or else the last.
type job struct {
	State   string         `json:"state"`
	Stopped string         `json:"stopped,omitempty"` // the state that it was in, if it was stopped
	Stage   string         `json:"stage"`
	Done    int            `json:"done"`
	Total   int            `json:"total"`
	Written int            `json:"written"`           // the TextGrids that realigning has saved
	Skipped map[string]int `json:"skipped,omitempty"` // the files that it has left as they are, by the reason
	Error   string         `json:"error,omitempty"`
	Notes   []string       `json:"notes,omitempty"`
}

// end closes the job, which was stopped, or failed, or neither.
func (l *ledger) end(isStopped bool, failure string) {
	j := &l.Job
	was := j.State
	j.State, j.Stage = trained, ""
	if was == realigning {
		j.Done = j.Written
	}
	switch {
	case isStopped && was == training && len(l.Rounds) == 0:
		j.State, j.Stopped = idle, was
	case isStopped:
		j.Stopped = was
	case failure != "":
		j.State, j.Error = failed, failure
	case was == realigning:
		j.State = finished
	}
}

type learning struct {
	mutex sync.Mutex
	// ledger is as on disk, but for the progress and notes of a job that runs.
	ledger
	// unreadable is why the ledger could not be read, and so must not be replaced.
	unreadable error
	stop       context.CancelFunc // nil unless a job runs
	stopping   bool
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

// writeLedger takes a ledger up once it is on disk. The caller holds the learning's mutex.
func (s *Server) writeLedger(next ledger) error {
	err := s.learning.unreadable
	if next.Version = ledgerVersion; err == nil {
		err = s.home.writeJSON(path.Join(s.stateDir, ledgerName), next)
	}
	if err == nil {
		s.learning.ledger = next
	}
	return err
}

// changeLedger is for a job that runs.
func (s *Server) changeLedger(change func(*ledger)) error {
	s.learning.mutex.Lock()
	defer s.learning.mutex.Unlock()
	change(&s.learning.ledger)
	return s.writeLedger(s.learning.ledger)
}

// resumeLearning reads the ledger and puts its model to use. It returns what the user should be told.
func (s *Server) resumeLearning() (note string) {
	l, name := &s.learning, path.Join(s.stateDir, ledgerName)
	if s.sharedDir != "" && atomicfile.Stamp(s.home.join(name)) == "" {
		name = path.Join(s.sharedDir, ledgerName)
	}
	content, err := s.home.read(name)
	if content != nil && (json.Unmarshal(content, &l.ledger) != nil || l.Version > ledgerVersion || slices.Contains(l.Rounds, nil)) {
		l.ledger, err = ledger{}, fmt.Errorf("%s is damaged, or a newer taualign wrote it; use that one, or delete the file", name)
	}
	if l.Job.State == training || l.Job.State == realigning {
		l.end(true, "")
	}
	l.unreadable = err
	s.aligner.Store(named(s.settings.Model, s.startName()))
	switch learnt := l.Model; {
	case err == nil && learnt == "":
		return ""
	case err == nil && s.settings.ModelName != "":
		l.Model = ""
		_ = s.writeLedger(l.ledger) // in a read-only folder the choice holds for this run
		return fmt.Sprintf("aligning with %s; %s, which was learnt here, can be chosen on the page", s.startName(), learnt)
	}
	m, loadErr := s.loadModel(l.Model)
	if err := cmp.Or(err, loadErr); err != nil {
		return fmt.Sprintf("what was learnt here is not used: %v", err)
	}
	s.aligner.Store(m)
	return fmt.Sprintf("aligning with %s, which was learnt from the corrections here", l.Model)
}

// jobStatus is the state of learning, as the API gives it.
type jobStatus struct {
	job
	Result      *outcome     `json:"result"` // of the last round, while its model is in the folder
	Model       string       `json:"model"`
	Models      []modelEntry `json:"models"`
	RealignWith string       `json:"realign_with"` // "" while no model is learnt
}

// status is called with the learning's mutex held.
func (s *Server) status() jobStatus {
	l, models := &s.learning, s.models()
	isHere := func(name string) bool {
		return slices.ContainsFunc(models, func(m modelEntry) bool { return m.Name == name })
	}
	if name := s.aligner.Load().name; !isHere(name) && l.stop == nil {
		// The ledger still names it, so it is used again if it is back at the next start.
		s.aligner.Store(named(s.settings.Model, s.startName()))
		l.Job.Notes = append(l.Job.Notes, fmt.Sprintf("%s is no longer in the folder, so %s is in use.", name, s.startName()))
	}
	status := jobStatus{job: l.Job, Model: s.aligner.Load().name, Models: models}
	status.State = cmp.Or(status.State, idle)
	if l.stopping {
		status.Stage = "stopping"
	}
	if last := len(l.Rounds) - 1; last >= 0 && isHere(l.Rounds[last].Model) {
		status.Result = l.Rounds[last]
	}
	if isHere(l.Offered) {
		status.RealignWith = l.Offered
	} else if len(models) > 1 || status.Result != nil {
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
	var o order
	err := readPosted(w, r, &o)
	s.learning.mutex.Lock()
	defer s.learning.mutex.Unlock()
	if err == nil && r.Method == http.MethodPost {
		err = s.steer(o)
	}
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, s.status())
}

// steer is called with the learning's mutex held.
func (s *Server) steer(o order) error {
	l, name := &s.learning, cmp.Or(o.Model, s.status().RealignWith)
	checked := s.library.where(func(s summary) bool { return s.Checked })
	switch {
	case !slices.Contains([]string{"train", "realign", "use", "stop"}, o.Action):
		return refusal{http.StatusBadRequest, fmt.Sprintf("there is no action %.40q; choose train, realign, use or stop", o.Action)}
	case o.Action == "stop":
		if l.stopping = l.stop != nil; l.stopping {
			l.stop()
		}
		return nil
	case l.stop != nil:
		return refusal{http.StatusServiceUnavailable, "busy: it is " + l.Job.State + " already"}
	case o.Action == "train" && len(checked) < 2:
		return refusal{http.StatusConflict, "mark at least two files as checked: one to learn from, and one to test on"}
	case o.Action == "train":
		return s.begin(job{State: training}, func(ctx context.Context) error { return s.learn(ctx, checked) })
	case name == "":
		return refusal{http.StatusConflict, "there is no learnt model; train one first"}
	}
	files := s.library.where(func(s summary) bool { return !s.Checked })
	if err := s.use(name); err != nil || o.Action == "use" {
		return err
	}
	j := job{State: realigning, Total: len(files), Skipped: map[string]int{"checked": len(checked)}}
	return s.begin(j, func(ctx context.Context) error { return s.realignFiles(ctx, files, o.Foreign) })
}

// begin starts a job. The caller holds the learning's mutex.
func (s *Server) begin(j job, work func(context.Context) error) error {
	next := s.learning.ledger
	next.Job = j
	if err := s.writeLedger(next); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(s.ctx)
	s.learning.stop = stop
	s.workers.Go(func() {
		defer stop()
		failure := ""
		if err := work(ctx); err != nil {
			failure = s.explain(err)
		}
		err := s.changeLedger(func(l *ledger) {
			s.learning.stop, s.learning.stopping = nil, false
			l.end(failure != "" && ctx.Err() != nil, failure)
		})
		if err != nil {
			s.learning.note("%s", s.explain(err))
		}
	})
	return nil
}
