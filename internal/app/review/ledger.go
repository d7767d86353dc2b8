package review

// What is kept of learning: the rounds, the model in use and the last job.

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
)

const ledgerName = "model.json"

// ledger is the content of model.json. Version 1 has only the model.
type ledger struct {
	Version int `json:"version"`
	// Model is the learnt model that is in use; "" for the starting one.
	Model string `json:"model"`
	// Offered is the one that was learnt since the user last chose, if any.
	Offered string     `json:"offered,omitempty"`
	Rounds  []*outcome `json:"rounds,omitempty"`
	Job     job        `json:"job"`
}

// store writes a ledger, and only then takes it up. The caller holds the mutex.
func (l *learning) store(next ledger) error {
	if l.unreadable != nil {
		return l.unreadable
	}
	next.Version = ledgerVersion
	if err := l.home.writeJSON(l.name, next); err != nil {
		return err
	}
	l.ledger = next
	return nil
}

// keep changes the ledger on disk.
func (l *learning) keep(change func(*ledger)) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	next := l.ledger
	change(&next)
	return l.store(next)
}

func (s *Server) readLedger() (l ledger, err error) {
	name := s.learning.name
	content, err := s.home.read(name)
	if content == nil && err == nil && s.sharedDir != "" {
		name = filepath.Join(s.sharedDir, ledgerName)
		content, err = s.home.read(name)
	}
	if content == nil || err != nil {
		return l, err
	}
	if json.Unmarshal(content, &l) != nil || l.Version > ledgerVersion || slices.Contains(l.Rounds, nil) {
		return ledger{}, fmt.Errorf("%s is damaged, or a newer taualign wrote it; use that one, or delete the file", filepath.ToSlash(name))
	}
	return l, nil
}

// resumeLearning reads the ledger and puts its model to use. It returns what the user should be told.
func (s *Server) resumeLearning() (notes []string) {
	l := &s.learning
	l.home, l.name = s.home, filepath.Join(s.stateDir, ledgerName)
	l.ledger, l.unreadable = s.readLedger()
	if l.Job.running() {
		l.Job.end(errInterrupted, len(l.Rounds) > 0)
	}
	s.aligner.Store(named(s.settings.Model, s.startName()))
	learnt := l.Model
	switch {
	case l.unreadable != nil:
		return []string{fmt.Sprintf("nothing that was learnt here is used: %v", l.unreadable)}
	case learnt == "":
		return nil
	case s.settings.ModelName != "":
		l.Model = ""
		_ = l.store(l.ledger) // in a read-only folder the choice holds for this run
		return []string{fmt.Sprintf("aligning with %s; %s, which was learnt here, can be chosen on the page", s.startName(), learnt)}
	}
	m, err := s.loadModel(learnt)
	if err != nil {
		return []string{fmt.Sprintf("the model that was learnt here is not used: %v", err)}
	}
	s.aligner.Store(m)
	return []string{fmt.Sprintf("aligning with %s, which was learnt from the corrections here", learnt)}
}
