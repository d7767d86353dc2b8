package review

// The models that can be used here, and the choice among them.

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"slices"

	"github.com/taualign/taualign/internal/pronounce/languages"
	"github.com/taualign/taualign/model"
)

type namedModel struct {
	*model.Model
	name, digest, language string
}

func named(m *model.Model, name string) *namedModel {
	info := m.Info()
	if info.DictionaryWords > 0 {
		info.Language = cmp.Or(info.Language, languages.English)
	}
	return &namedModel{m, name, digest(fmt.Append(nil, info)), info.Language}
}

// modelEntry is a model's line in the choice.
type modelEntry struct {
	Name string `json:"name"`
	// Result is nil for the starting model, and for one whose figures were not kept.
	Result *outcome `json:"result"`
}

func (s *Server) startName() string { return cmp.Or(s.settings.ModelName, model.BuiltIn) }

// models lists the starting model, and then the learnt ones that are in the folder.
func (s *Server) models(rounds []*outcome) []modelEntry {
	names, _ := fs.Glob(s.home.root.FS(), "learnt-*.tau") // the pattern is sound
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	names = slices.DeleteFunc(names, func(name string) bool { return name == s.startName() })
	var entries []modelEntry
	for _, name := range append([]string{s.startName()}, names...) {
		entry := modelEntry{Name: name}
		for _, round := range rounds {
			if round.Model == name {
				entry.Result = round
			}
		}
		entries = append(entries, entry)
	}
	return entries
}

func (s *Server) loadModel(name string) (*namedModel, error) {
	if name == s.startName() {
		return named(s.settings.Model, name), nil
	}
	if !slices.ContainsFunc(s.models(nil), func(entry modelEntry) bool { return entry.Name == name }) {
		return nil, refusal{http.StatusNotFound, fmt.Sprintf("there is no model %.80q in this folder", name)}
	}
	if _, err := s.home.nameOf(s.home.join(name)); err != nil {
		return nil, err
	}
	m, err := model.Load(s.home.join(name))
	if err != nil {
		return nil, err
	}
	return named(m, name), nil
}

// use puts a model to use, also after a restart. The caller holds the learning's mutex.
func (s *Server) use(name string) error {
	m, err := s.loadModel(name)
	if err != nil {
		return err
	}
	next := s.learning.ledger
	next.Model, next.Offered = name, ""
	if name == s.startName() {
		next.Model = ""
	}
	if err := s.learning.store(next); err != nil {
		return err
	}
	s.aligner.Store(m)
	s.noticeChanges()
	return nil
}

// dropMovedModel goes back to the starting model if the one in use has left the folder. The caller holds the learning's mutex.
func (s *Server) dropMovedModel() {
	name := s.aligner.Load().name
	if name != s.startName() && s.learning.stop == nil && s.home.stamp(s.home.join(name)) == "" {
		// The ledger still names it, so it is used again if it is back at the next start.
		s.aligner.Store(named(s.settings.Model, s.startName()))
		s.learning.Job.Notes = append(s.learning.Job.Notes, fmt.Sprintf("%s is no longer in the folder, so %s is in use.", name, s.startName()))
	}
}

// saveModel writes a model under the first free name, so that none is replaced.
func (s *Server) saveModel(m *model.Model) (string, error) {
	for n := 1; ; n++ {
		name := fmt.Sprintf("learnt-%d.tau", n)
		if _, err := s.home.root.Lstat(name); errors.Is(err, fs.ErrNotExist) {
			return name, m.Save(s.home.join(name))
		} else if err != nil {
			return "", err
		}
	}
}
