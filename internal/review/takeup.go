package review

// Putting a learnt model to use.

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/model"
)

// choice remembers the model that the user took up.
type choice struct {
	Version int    `json:"version"`
	Model   string `json:"model"`
	// From is the digest of the model that it was adapted from, and stands in for.
	From string `json:"from"`
}

func (s *Server) choiceName() string { return filepath.Join(s.stateDir, "model.json") }

func (s *Server) takeUp(m *model.Model, name string) error {
	content, err := json.Marshal(choice{recordVersion, name, modelDigest(s.settings.Model)})
	if err == nil {
		err = s.home.write(s.choiceName(), content)
	}
	if err == nil {
		s.aligner.Store(m)
	}
	return err
}

func (s *Server) resumeModel() error {
	content, err := s.home.read(s.choiceName())
	if content == nil || err != nil {
		return err
	}
	var c choice
	if json.Unmarshal(content, &c) != nil || c.Version != recordVersion {
		return fmt.Errorf("%s is damaged, or a newer taualign wrote it", s.choiceName())
	}
	if c.From != modelDigest(s.settings.Model) {
		return fmt.Errorf("%s was adapted from another model", c.Model)
	}
	if _, err := s.home.nameOf(s.home.join(c.Model)); err != nil {
		return err
	}
	m, err := model.Load(s.home.join(c.Model))
	if err == nil {
		s.aligner.Store(m)
		s.library.notes = append(s.library.notes, fmt.Sprintf("aligning with %s, which was learnt from the corrections here", c.Model))
	}
	return err
}

// realignUnchecked writes a new TextGrid for each unchecked file. Foreign ones
// may be someone's work by hand, and are left alone unless asked for.
func (s *Server) realignUnchecked(ctx context.Context, foreign bool) error {
	files := slices.DeleteFunc(s.library.all(), func(f *file) bool { return f.summary.Load().Checked })
	written := 0
	for i, f := range files {
		s.learning.progress("realigning the unchecked files", i, len(files))
		switch err := f.realign(ctx, foreign); {
		case ctx.Err() != nil:
			return ctx.Err()
		case err == nil:
			written++
		case err != errLeftAlone:
			s.learning.note("%s was left as it is: %s", f.ID, s.explain(err))
		}
	}
	s.learning.progress("", written, len(files))
	return nil
}

var (
	errLeftAlone = errors.New("it is checked or foreign")
	errUnsaved   = errors.New("it has edits that are not saved")
)

func (f *file) realign(ctx context.Context, foreign bool) error {
	// Opening drops an alignment of the old model's that is in no TextGrid.
	if f.open() == nil {
		f.release()
	}
	// Until a TextGrid is rated, it is not known whose it is.
	f.prepare(ctx)
	if err := f.open(); err != nil {
		return err
	}
	before, unsaved, failure := f.record, f.unsaved(), f.failure
	f.release()
	switch {
	case before.Checked || before.Foreign && !foreign:
		return errLeftAlone
	case unsaved:
		return errUnsaved
	case len(before.Saved.lanes()) == 0:
		return cmp.Or(failure, errors.New("it is still being aligned"))
	}
	next, err := f.improved(ctx, before)
	if err != nil {
		return err
	}

	if err := f.open(); err != nil {
		return err
	}
	defer f.release()
	switch {
	case f.record.Checked:
		return errLeftAlone
	case f.unsaved() || f.record.GridDigest != before.GridDigest || !slices.Equal(f.draft.sortedBoundaries(), before.Saved.sortedBoundaries()):
		return errors.New("it was edited meanwhile")
	}
	old := f.draft
	f.record.Foreign = false
	if err := f.save(next, false); err != nil {
		f.record.Foreign, f.draft = before.Foreign, old
		return err
	}
	if before.SourceDigest == "" {
		f.draft = old
		f.commit(next)
	} else {
		f.undo, f.redo = nil, nil
	}
	return nil
}

// improved returns a record's alignment as the model in use would have it.
func (f *file) improved(ctx context.Context, r record) (*sheet, error) {
	if r.SourceDigest == f.sourceDigest() {
		return r.Saved, nil
	}
	next, err := f.realignedWhole(ctx, r.Saved)
	if err == nil && slices.ContainsFunc(next.Warnings, func(w annotation.Warning) bool { return w.Kind == model.Mismatch }) {
		// Realigning does not ask whether the text fits, and must not move the file down the list.
		was, _ := r.Saved.confidence()
		next.Shortfall = 0
		now, _ := next.confidence()
		next.Shortfall = max(0, 1-was/max(now, 0.001))
	}
	return next, err
}
