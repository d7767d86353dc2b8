package review

// A file's record: its format, and reading and writing it.

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
)

// recordVersion is that of records and of model.json. Version 1 had no unsaved edits.
const recordVersion = 2

// record is what the state folder knows of a file.
type record struct {
	Version int `json:"version"`
	// Edition is new whenever the record is written, and ties an amendment to it.
	Edition string `json:"edition,omitempty"`
	// GridDigest is the SHA-256 of the TextGrid that Saved goes with; "" for none.
	GridDigest string `json:"grid_digest"`
	// Ours says that this program saved that TextGrid, and has what it replaced.
	Ours bool `json:"ours,omitempty"`
	// SourceDigest is set while the alignment is in no TextGrid, and so may be
	// made again. It stands for the transcript and the model.
	SourceDigest string `json:"source_digest"`
	Saved        *sheet `json:"sheet"`
	// Draft is Saved with the user's edits; nil if there are none.
	Draft *sheet `json:"draft,omitempty"`
	// Pending is text that was typed, and not aligned yet.
	Pending *passage `json:"pending,omitempty"`
	// Displaced stays until the next edit or save.
	Displaced *displaced `json:"displaced,omitempty"`
}

// displaced is a version of the user's that gave way to the one on disk.
type displaced struct {
	Sheet  *sheet `json:"sheet"`
	Backup string `json:"backup"`
	// GridDigest is that of the TextGrid that held it, if one did.
	GridDigest string `json:"grid_digest"`
}

// current returns the sheet that the user sees.
func (r record) current() *sheet { return cmp.Or(r.Draft, r.Saved) }

// withDraft returns the record after an edit.
func (r record) withDraft(s *sheet) record {
	r.Draft, r.Displaced = s, nil
	if s == r.Saved {
		r.Draft = nil
	}
	return r
}

// savedAs returns the record after a sheet was written to a TextGrid.
func (r record) savedAs(s *sheet, gridDigest string) record {
	return record{GridDigest: gridDigest, Ours: r.Ours || gridDigest != r.GridDigest, Saved: s, Pending: r.Pending}
}

// history returns the versions that Undo can reach when the record has just been read.
func (r record) history() (sheets []*sheet) {
	if r.Displaced != nil {
		sheets = append(sheets, r.Displaced.Sheet)
	}
	if r.Draft != nil {
		sheets = append(sheets, r.Saved)
	}
	return sheets
}

func parseRecord(content []byte) (record, error) {
	var stored struct {
		record
		// Version 1 has these beside the sheet.
		Rated, Checked, Foreign bool
	}
	err := json.Unmarshal(content, &stored)
	r := stored.record
	if r.Version > recordVersion {
		return r, errors.New("a newer taualign wrote it; use that one")
	}
	if err != nil || r.Saved == nil || slices.ContainsFunc(append(r.history(), r.current()), (*sheet).isBroken) {
		return r, errors.New("it is damaged; delete it, which loses this file's pins, unsaved edits and checked mark")
	}
	if r.Version < 2 {
		r.Saved.Unrated = !stored.Rated && r.Saved.aligned()
		r.Saved.Checked, r.Saved.Foreign = stored.Checked, stored.Foreign
	}
	return r, nil
}

func (f *file) recordName() string { return f.stateName("records", ".json") }

// readRecord returns the zero record if there is none under a name.
func (s *Server) readRecord(name string) (record, error) {
	content, err := s.home.read(name)
	if content == nil || err != nil {
		return record{}, err
	}
	r, err := parseRecord(content)
	if err != nil {
		return r, fmt.Errorf("%s: %w", filepath.ToSlash(name), err)
	}
	return r, nil
}

// store writes a record, and only then makes it the file's.
func (f *file) store(r record) error {
	var err error
	if a, ok := f.written.amendmentTo(r); ok {
		err = f.server.home.writeJSON(f.amendmentName(), a)
	} else {
		r.Version, r.Edition = recordVersion, rand.Text()
		err = f.server.home.writeJSON(f.recordName(), r)
		if err == nil {
			f.written = r
		}
	}
	if err != nil {
		return err
	}
	f.record, f.seen.record = r, f.recordStamp()
	return nil
}

// cache stores a record that could be worked out again. If it cannot be written
// it stays in memory, so that a read-only folder can still be looked at.
func (f *file) cache(r record) {
	if f.store(r) != nil {
		f.record, f.resident = r, true
	}
}
