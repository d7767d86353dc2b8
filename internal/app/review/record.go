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

// recordVersion is that of records. Version 1 had no unsaved
// edits, and 2 no links between levels or to the text.
const recordVersion = 3

// ledgerVersion is that of model.json.
const ledgerVersion = 2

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
	SourceDigest string   `json:"source_digest"`
	Saved        *version `json:"sheet"`
	// Draft is Saved with the user's edits; nil if there are none.
	Draft *version `json:"draft,omitempty"`
	// Pending is text that was typed, and not aligned yet.
	Pending *passage `json:"pending,omitempty"`
	// Transcript is the digest of the transcript that the user knows of.
	Transcript string `json:"transcript,omitempty"`
	// Language was chosen for the transcript, while review ran with the language Ordered.
	Language string `json:"language,omitempty"`
	Ordered  string `json:"ordered,omitempty"`
	// Displaced stays until the next edit or save.
	Displaced *displaced `json:"displaced,omitempty"`
}

// displaced is a version of the user's that gave way to the one on disk.
type displaced struct {
	Saved  *version `json:"sheet"`
	Backup string   `json:"backup"`
	// GridDigest is that of the TextGrid that held it, if one did.
	GridDigest string `json:"grid_digest"`
}

// current returns the version that the user sees.
func (r record) current() *version { return cmp.Or(r.Draft, r.Saved) }

// withDraft returns the record after an edit.
func (r record) withDraft(v *version) record {
	r.Draft, r.Displaced = v, nil
	if v == r.Saved {
		r.Draft = nil
	}
	return r
}

// savedAs returns the record after a version was written to a TextGrid.
func (r record) savedAs(v *version, gridDigest string) record {
	r.Ours = r.Ours || gridDigest != r.GridDigest
	r.GridDigest, r.SourceDigest, r.Saved, r.Draft, r.Displaced = gridDigest, "", v, nil, nil
	return r
}

// followsTranscript reports whether the alignment is only the model's, and is made again when its transcript changes.
func (r record) followsTranscript() bool { return r.SourceDigest != "" && r.Draft == nil }

// history returns the versions that Undo can reach when the record has just been read.
func (r record) history() (versions []*version) {
	if r.Displaced != nil {
		versions = append(versions, r.Displaced.Saved)
	}
	if r.Draft != nil {
		versions = append(versions, r.Saved)
	}
	return versions
}

func parseRecord(content []byte) (record, error) {
	var stored struct {
		record
		// Version 1 has these beside the version.
		Rated, Checked, Foreign bool
	}
	err := json.Unmarshal(content, &stored)
	r := stored.record
	if r.Version > recordVersion {
		return r, errors.New("a newer taualign wrote it; use that one")
	}
	if err != nil || r.Saved == nil || slices.ContainsFunc(append(r.history(), r.current()), (*version).isBroken) {
		return r, errors.New("it is damaged; delete it, which loses this file's pins, unsaved edits and checked mark")
	}
	if r.Version < 2 {
		r.Saved.Unrated = !stored.Rated
		r.Saved.Checked, r.Saved.Foreign = stored.Checked, stored.Foreign
	}
	return r, nil
}

// upgraded gives the versions of an older record their links, and its pending text a base.
func (r record) upgraded() record {
	for _, v := range append(r.history(), r.current()) {
		was := *v
		*v = *untyped(&was.Annotation, was.Text)
		v.standing, v.Unrated = was.standing, was.Unrated && v.aligned()
	}
	if r.Pending != nil {
		r.Pending.Base = r.current().textOf(*r.Pending)
	}
	return r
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
	if r.Transcript == "" || r.followsTranscript() {
		r.Transcript = f.transcriptDigest
	}
	if a, ok := f.whole.amendmentTo(r); ok {
		err = f.server.home.writeJSON(f.amendmentName(), a)
	} else {
		r.Version, r.Edition = recordVersion, rand.Text()
		err = f.server.home.writeJSON(f.recordName(), r)
		if err == nil {
			f.whole = r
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
