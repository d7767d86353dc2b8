package review

// The models that can be used here, choosing one, and realigning the unchecked files with it.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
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
	Name   string   `json:"name"`
	Result *outcome `json:"result"` // nil for the starting model, and for one whose figures were not kept
}

func (s *Server) startName() string { return cmp.Or(s.settings.ModelName, model.BuiltIn) }

// models lists the starting model, and then the learnt ones that are in the folder.
func (s *Server) models() []modelEntry {
	names, _ := fs.Glob(os.DirFS(string(s.home)), "learnt-*.tau") // the pattern is sound
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	results := map[string]*outcome{}
	for _, round := range s.learning.Rounds {
		results[round.Model] = round
	}
	names = append([]string{s.startName()}, only(names, func(name string) bool { return name != s.startName() })...)
	return mapped(names, func(name string) modelEntry { return modelEntry{name, results[name]} })
}

func (s *Server) loadModel(name string) (*namedModel, error) {
	if name == s.startName() {
		return named(s.settings.Model, name), nil
	} else if !slices.ContainsFunc(s.models(), func(m modelEntry) bool { return m.Name == name }) || s.home.check(s.home.join(name)) != nil {
		return nil, refusal{http.StatusNotFound, fmt.Sprintf("there is no model %.80q in this folder", name)}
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
	if next.Model, next.Offered = name, ""; name == s.startName() {
		next.Model = ""
	}
	if err := s.writeLedger(next); err != nil {
		return err
	}
	s.aligner.Store(m)
	s.noticeChanges()
	return nil
}

// realignFiles writes a new TextGrid for each file that is unchecked. Foreign ones
// may be someone's work by hand, and are left alone unless asked for.
func (s *Server) realignFiles(ctx context.Context, files []*file, foreign bool) error {
	for i, f := range files {
		s.learning.progress("realigning the unchecked files", i, len(files))
		// Looking drops an old model's alignment that is in no TextGrid. Until a TextGrid is rated, it is not known whose it is.
		f.look()
		f.prepare(ctx)
		skipped := "failed"
		err := f.with(func() (err error) {
			skipped, err = f.realign(ctx, foreign)
			return err
		})
		if ctx.Err() != nil && skipped != "" {
			return ctx.Err()
		} else if err != nil {
			s.learning.note("%s was left as it is: %s", f.id, s.explain(err))
		}
		err = s.changeLedger(func(l *ledger) {
			if skipped == "" {
				l.Job.Written++
			} else {
				l.Job.Skipped[skipped]++
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// realign saves the file as the model in use has it, or says why it was skipped.
func (f *file) realign(ctx context.Context, foreign bool) (skipped string, err error) {
	r, next := f.record, f.record.Saved
	switch {
	case r.Draft != nil:
		return "unsaved", errors.New("it has edits that are not saved; save it, and realign again")
	case r.Saved.Checked:
		return "checked", nil
	case r.Saved.Foreign && !foreign:
		return "foreign", nil
	case r.SourceDigest == "":
		next, err = f.realignedWhole(ctx, next)
	}
	if err = cmp.Or(err, ctx.Err()); err == nil {
		_, err = f.save(next, false)
	}
	if err != nil {
		return "failed", err
	}
	return "", f.undoably(r.Saved, f.refresh())
}
