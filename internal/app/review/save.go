package review

// Saving, and the three ways out of a conflict with the TextGrid on disk.

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"path/filepath"
)

var errUnaligned = refusal{http.StatusUnprocessableEntity, "there is no alignment to save yet"}

// save writes a version to the TextGrid, unless that has changed since the version was made from it.
func (f *file) save(v *version) error {
	onDisk, err := f.server.grids.read(f.gridName)
	if err != nil {
		return err
	}
	if onDisk != nil && digest(onDisk) != f.record.GridDigest {
		f.seen.inputs = "" // so that it is read again, whatever its time says
		return refusal{http.StatusConflict, filepath.ToSlash(f.gridName) +
			" changed on disk after it was opened here, so it was not saved. Your edits are kept: keep yours, take theirs, or save a copy."}
	}
	return f.replace(onDisk, v)
}

// replace writes a version over the TextGrid that is on disk.
func (f *file) replace(onDisk []byte, v *version) error {
	if !v.aligned() {
		return errUnaligned
	}
	r, content := f.record, onDisk
	// A TextGrid that says the same stays in the form that its maker gave it.
	if digest(onDisk) != r.GridDigest || r.SourceDigest != "" || v.revision() != r.Saved.revision() || v.Language != r.Saved.Language {
		var err error
		content, err = v.textGrid()
		if err != nil {
			return err
		}
	}
	if !bytes.Equal(content, onDisk) {
		if err := f.keep(onDisk, v); err != nil {
			return err
		}
		if err := f.server.grids.write(f.gridName, content); err != nil {
			return err
		}
	}
	return f.store(r.savedAs(v, digest(content)))
}

// keep stores a TextGrid that is about to give way to a version. It is kept for
// good if it is the first, or holds work that the version may lack.
func (f *file) keep(content []byte, next *version) error {
	if content == nil {
		return nil
	}
	home, r := f.server.home, f.record
	original := f.stateName("original", gridExtension)
	_, err := home.root.Lstat(original)
	switch {
	case err != nil:
		err = home.write(original, content)
	case digest(content) != r.GridDigest: // keepMine has seen to it
	case !r.Ours:
		_, err = f.backUp("theirs", gridExtension, content)
	case r.Saved.Checked && !next.Checked || r.Saved.Foreign && !next.Foreign:
		_, err = f.backUp("mine", gridExtension, content)
	}
	if err != nil {
		return err
	}
	return home.write(f.stateName("previous", gridExtension), content)
}

// check saves the file, and marks it as checked.
func (f *file) check() error {
	if f.record.Pending != nil {
		return refusal{http.StatusConflict, "the text that you typed is not aligned yet; align it or discard it before you mark the file as checked"}
	}
	s := f.record.current().copyOf()
	s.Checked = true
	return f.save(s)
}

func (f *file) uncheck() error {
	return f.store(f.rewritten(func(s *version) *version {
		s = s.copyOf()
		s.Checked = false
		return s
	}))
}

// keepMine saves over whatever is on disk, which is backed up.
func (f *file) keepMine() (backup string, err error) {
	onDisk, err := f.server.grids.read(f.gridName)
	if err != nil {
		return "", err
	}
	if onDisk != nil && digest(onDisk) != f.record.GridDigest {
		backup, err = f.backUp("theirs", gridExtension, onDisk)
		if err != nil {
			return "", err
		}
	}
	return backup, f.replace(onDisk, f.record.current())
}

// revert takes the version on disk. The unsaved edits are backed up, and Undo brings them back.
func (f *file) revert() (backup string, err error) {
	r, mine := f.record, f.record.Draft
	if mine == nil {
		return "", nil
	}
	r.Draft = nil
	if !f.isUpToDate(r) {
		content, err := f.server.grids.read(f.gridName)
		if err != nil {
			return "", err
		}
		r, err = f.takeIn(content, r)
		if err != nil {
			return "", err
		}
	}
	r.Displaced, err = f.displace(mine, "")
	if err != nil {
		return "", err
	}
	if err := f.store(r); err != nil {
		return "", err
	}
	f.remember(mine)
	return r.Displaced.Backup, nil
}

// saveCopy writes the file as the user sees it, with their pending text, beside its
// TextGrid: under the first free name, unless a copy says the same already.
func (f *file) saveCopy(ctx context.Context) (string, error) {
	if p := f.record.Pending; p != nil {
		if _, err := f.alignText(ctx, edit{Tier: p.Tier, At: p.At, To: p.To, Base: new(""), Mine: true}); err != nil {
			return "", fmt.Errorf("the text that you typed cannot be aligned, so no copy was saved: %w", err)
		}
	}
	s, grids := f.record.current(), f.server.grids
	if !s.aligned() {
		return "", errUnaligned
	}
	content, err := s.textGrid()
	if err != nil {
		return "", err
	}
	for n := 1; ; n++ {
		id := fmt.Sprintf("%s-copy-%d", f.id, n)
		name := filepath.FromSlash(id) + gridExtension
		if old, _ := grids.read(name); bytes.Equal(old, content) {
			return filepath.ToSlash(name), nil
		}
		_, err := grids.root.Lstat(name)
		if errors.Is(err, fs.ErrNotExist) && f.server.library.find(id) == nil {
			return filepath.ToSlash(name), grids.write(name, content)
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
}
