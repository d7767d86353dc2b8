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
		err := f.realign(ctx, foreign)
		if err != nil && ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil && err != errChecked && err != errForeign {
			s.learning.note("%s was left as it is: %s", f.id, s.explain(err))
		}
		if err := s.learning.keep(func(l *ledger) { l.Job.count(err) }); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

var (
	errChecked = errors.New("it is checked")
	errForeign = errors.New("it was made elsewhere")
	errUnsaved = errors.New("it has edits that are not saved; save it, and realign again")
)

// count notes how realigning a file ended.
func (j *job) count(err error) {
	switch err {
	case nil:
		j.Written++
	case errChecked:
		j.Skipped.Checked++
	case errForeign:
		j.Skipped.Foreign++
	case errUnsaved:
		j.Skipped.Unsaved++
	default:
		j.Skipped.Failed++
	}
}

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
	case before.Saved.Checked:
		return errChecked
	case before.Saved.Foreign && !foreign:
		return errForeign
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
		return errChecked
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
