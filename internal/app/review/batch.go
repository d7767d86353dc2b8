package review

// Realigning the unchecked files with the model in use.

import (
	"cmp"
	"context"
	"errors"
	"slices"
)

func (s *Server) uncheckedFiles() []*file {
	return slices.DeleteFunc(s.library.all(), func(f *file) bool { return f.summary.Load().Checked })
}

// realignFiles writes a new TextGrid for each file that is unchecked. Foreign ones
// may be someone's work by hand, and are left alone unless asked for.
func (s *Server) realignFiles(ctx context.Context, files []*file, foreign bool) error {
	const stage = "realigning the unchecked files"
	for i, f := range files {
		s.learning.progress(stage, i, len(files))
		switch err := f.realign(ctx, foreign); {
		case err == nil:
			if err := s.learning.keep(func(l *ledger) { l.Job.Written++ }); err != nil {
				return err
			}
		case ctx.Err() != nil:
		case err != errLeftAlone:
			s.learning.note("%s was left as it is: %s", f.id, s.explain(err))
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

var (
	errLeftAlone = errors.New("it is checked or foreign")
	errUnsaved   = errors.New("it has edits that are not saved; save it, and realign again")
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
	before, failure := f.record, f.failure
	f.release()
	switch {
	case before.Draft != nil:
		return errUnsaved
	case before.Saved.Checked || before.Saved.Foreign && !foreign:
		return errLeftAlone
	case !before.Saved.rated():
		return cmp.Or(failure, errors.New("it is still being aligned"))
	}
	next := before.Saved
	if before.SourceDigest == "" {
		var err error
		next, err = f.realignedWhole(ctx, next)
		if err != nil {
			return err
		}
	}

	if err := f.open(); err != nil {
		return err
	}
	defer f.release()
	saved := f.record.Saved
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case saved.Checked:
		return errLeftAlone
	case f.unsaved() || saved.revision() != before.Saved.revision() || !slices.Equal(saved.sortedBoundaries(), before.Saved.sortedBoundaries()):
		return errors.New("it was edited meanwhile")
	case before.SourceDigest != "":
		next = saved
	}
	if err := f.save(next); err != nil {
		return err
	}
	if next != saved {
		f.remember(saved)
	}
	return f.refresh()
}
