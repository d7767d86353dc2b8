package review

// Saving, the backups, and the three ways out of a conflict with the TextGrid on disk.

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"time"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/system/atomicfile"
)

// save writes a version to the TextGrid. If that has changed since the version was made from it, it
// is replaced only by force.
func (f *file) save(v *version, force bool) (backup string, err error) {
	r := f.record
	onDisk, readErr := f.server.grids.read(f.gridName)
	content, err := v.textGrid()
	if err := cmp.Or(readErr, err); err != nil {
		return "", err
	}
	if digest(onDisk) == r.GridDigest && r.hasGrid() && v.revision() == r.Saved.revision() && v.Language == r.Saved.Language {
		content = onDisk // it says the same, and stays in the form that its maker gave it
	} else if digest(onDisk) != r.GridDigest && onDisk != nil && !force {
		f.seen.inputs = "" // so that it is read again, whatever its time says
		return "", refusal{http.StatusConflict, f.gridName + " changed on disk after it was opened here, so it was not saved. " +
			"Your edits are kept: keep yours, take theirs, or save a copy."}
	}
	if !bytes.Equal(content, onDisk) {
		if backup, err = f.keep(onDisk, v); err != nil {
			return "", err
		} else if err := f.server.grids.write(f.gridName, content); err != nil {
			return "", err
		}
	}
	return backup, f.store(r.savedAs(v, digest(content)))
}

// keep stores a TextGrid that is about to give way to a version. It is kept for
// good if it is the first, or holds work that the version may lack.
func (f *file) keep(grid []byte, next *version) (backup string, err error) {
	home, r, original := f.server.home, f.record, f.stateName("original", gridExtension)
	isFirst := atomicfile.Stamp(home.join(original)) == ""
	switch {
	case grid == nil:
		return "", nil
	case digest(grid) != r.GridDigest || !r.Ours && !isFirst:
		backup, err = f.backUp("theirs", gridExtension, grid)
	case !isFirst && (r.Saved.Checked && !next.Checked || r.Saved.Foreign && !next.Foreign):
		backup, err = f.backUp("mine", gridExtension, grid)
	}
	if isFirst && err == nil {
		err = home.write(original, grid)
	}
	return backup, cmp.Or(err, home.write(f.stateName("previous", gridExtension), grid))
}

// backUp keeps a file for good, and returns its name in the folder.
func (f *file) backUp(whose, extension string, content []byte) (string, error) {
	name := path.Join(f.stateName("backups", ""), time.Now().Format("2006-01-02-150405")+"-"+whose+"-"+digest(content)[:8]+extension)
	return name, f.server.home.write(name, content)
}

// displace backs up a version of the user's that is about to give way.
func (f *file) displace(v *version, gridDigest string) (*displaced, error) {
	content, err := v.textGrid()
	if err != nil {
		return nil, err
	}
	name, err := f.backUp("mine", gridExtension, content)
	return &displaced{v, name, gridDigest}, err
}

func (v *version) withChecked(isChecked bool) *version {
	next := *v
	next.Checked = isChecked
	return &next
}

// revert takes the version on disk. The unsaved edits are backed up, and Undo brings them back.
func (f *file) revert() (backup string, err error) {
	r, mine := f.record, f.record.Draft
	grid, err := f.server.grids.read(f.gridName)
	if mine == nil || err != nil {
		return "", err
	}
	if r.Draft = nil; !f.isUpToDate(r) {
		if r, err = f.takeIn(grid, r); err != nil {
			return "", err
		}
	}
	if r.Displaced, err = f.displace(mine, ""); err != nil {
		return "", err
	}
	return r.Displaced.Backup, f.undoably(mine, f.store(r))
}

// saveCopy writes the file as the user sees it, with their pending text, beside its
// TextGrid: under the first free name, unless a copy says the same already.
func (f *file) saveCopy(ctx context.Context) (string, error) {
	if p := f.record.Pending; p != nil {
		if _, err := f.alignText(ctx, edit{Tier: p.Tier, At: p.At, To: p.To, Base: new(""), Mine: true}); err != nil {
			return "", fmt.Errorf("the text that you typed cannot be aligned, so no copy was saved: %w", err)
		}
	}
	content, err := f.record.current().textGrid()
	for n := 1; err == nil; n++ {
		id := fmt.Sprintf("%s-copy-%d", f.id, n)
		old, readErr := f.server.grids.read(id + gridExtension)
		if err = readErr; err == nil && (bytes.Equal(old, content) || old == nil && f.server.library.find(id) == nil) {
			return id + gridExtension, f.server.grids.write(id+gridExtension, content)
		}
	}
	return "", err
}

// saveEAF saves, and writes the alignment into the ELAN file too, which is backed up.
func (f *file) saveEAF() (backup string, err error) {
	name := f.eafName()
	old, _ := f.server.home.read(name)
	if old == nil {
		return "", errors.New("there is no ELAN file beside this recording; download one instead")
	} else if _, err := f.save(f.record.current(), false); err != nil {
		return "", err
	}
	content, writeErr := f.written(f.record.Saved, annotation.EAF, annotation.Options{})
	backup, err = f.backUp("theirs", ".eaf", old)
	if err := cmp.Or(writeErr, err); err != nil {
		return "", err
	} else if err := f.server.home.write(name, content); err != nil {
		return "", err
	}
	r := f.record
	r.Transcript = f.digestTranscript()
	return backup, f.store(r)
}
