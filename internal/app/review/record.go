package review

// A file's record: what it holds, where it lies, and reading and writing it.

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/system/atomicfile"
	"github.com/taualign/taualign/internal/system/fault"
)

// recordVersion is that of records. Version 1 had no unsaved edits, and 2 no links between levels or to the text.
const recordVersion = 3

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
	Draft        *version `json:"draft,omitempty"` // Saved with the user's edits, if there are any
	Pending      *passage `json:"pending,omitempty"`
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
	Saved      *version `json:"sheet"`
	Backup     string   `json:"backup"`
	GridDigest string   `json:"grid_digest"` // of the TextGrid that held it, if one did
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

// hasGrid reports whether the saved alignment is that of a TextGrid.
func (r record) hasGrid() bool { return r.Saved != nil && r.Saved.aligned() && r.SourceDigest == "" }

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

// findStateDir gives each folder of alignments a state folder of its own.
func (s *Server) findStateDir() {
	s.stateDir = path.Join(stateFolder, "review")
	if s.grids == s.home {
		return
	}
	// Either path identifies the folder of alignments, so that the recordings may move with it or without it.
	type owner struct{ Absolute, Relative string }
	const ownerName = "alignments.json"
	relative, _ := filepath.Rel(string(s.home), string(s.grids))
	me := owner{string(s.grids), cmp.Or(filepath.ToSlash(relative), string(s.grids))}
	s.sharedDir = s.stateDir + "-" + filepath.Base(me.Absolute)
	s.stateDir = s.sharedDir + "-" + digest([]byte(me.Absolute))[:8]
	entries, _ := os.ReadDir(s.home.join(stateFolder)) // there is none at first
	for _, entry := range entries {
		dir, other := path.Join(stateFolder, entry.Name()), owner{}
		content, _ := s.home.read(path.Join(dir, ownerName))
		if strings.HasPrefix(dir, s.sharedDir+"-") && json.Unmarshal(content, &other) == nil && (other.Relative == me.Relative || other.Absolute == me.Absolute) {
			if s.stateDir = dir; other.Relative == me.Relative {
				break
			}
		}
	}
	// Where this cannot be written, neither can a record, and the first edit says so.
	_ = s.home.writeJSON(path.Join(s.stateDir, ownerName), me)
}

func (f *file) stateName(kind, extension string) string {
	return path.Join(f.server.stateDir, kind, f.id+extension)
}

func (f *file) recordName() string { return f.stateName("records", ".json") }

// parseRecord returns the zero record for no content.
func parseRecord(content []byte) (record, error) {
	var stored struct {
		record
		// Version 1 has these beside the version.
		Rated, Checked, Foreign bool
	}
	err := json.Unmarshal(content, &stored)
	r := stored.record
	switch {
	case content == nil:
	case r.Version > recordVersion:
		return r, errors.New("a newer taualign wrote it; use that one")
	case err != nil || r.Saved == nil || slices.ContainsFunc(append(r.history(), r.current()), (*version).isBroken):
		return r, errors.New("it is damaged; delete it, which loses this file's pins, unsaved edits and checked mark")
	case r.Version < 2:
		r.Saved.standing = standing{Unrated: !stored.Rated, Checked: stored.Checked, Foreign: stored.Foreign}
	}
	return r, nil
}

// upgraded gives the versions of an older record their links, and its pending text a base.
func (r record) upgraded() record {
	for _, v := range append(r.history(), r.current()) {
		v.Annotation = untyped(&v.Annotation, v.Text).Annotation
		v.Unrated = v.Unrated && v.aligned()
	}
	if r.Pending != nil {
		r.Pending.Base = r.current().textOf(*r.Pending)
	}
	return r
}

// readRecord returns the file's record with its latest edits, or the zero record.
func (f *file) readRecord(grid []byte) (record, error) {
	s, name := f.server, f.recordName()
	isInherited := s.sharedDir != "" && atomicfile.Stamp(s.home.join(name)) == ""
	if isInherited {
		name = path.Join(s.sharedDir, "records", f.id+".json")
	}
	content, err := s.home.read(name)
	r, parseErr := parseRecord(content)
	if err := cmp.Or(err, fault.In(name, parseErr)); err != nil || r.Saved == nil || isInherited && !f.owns(grid, r) {
		return record{}, err
	}
	if r, err = f.amended(r); err == nil && r.Version < recordVersion {
		r = r.upgraded()
	}
	if r.Version == 1 && !r.Saved.Unrated && slices.ContainsFunc(r.Saved.boundaries(), s.lacksSound) {
		own, _ := f.ownAlignment(s.ctx, r.Saved, r)
		r.Saved = s.withSounds(r.Saved, own)
	}
	return r, cmp.Or(err, s.ctx.Err())
}

// owns reports whether a record is plainly that of a TextGrid: the same, or one that still has all its
// pins. Version 1 shared its records among all folders of alignments with one name.
func (f *file) owns(grid []byte, r record) bool {
	v, err := f.parseGrid(grid)
	if err != nil || grid == nil {
		return false
	}
	kept, all := v.pinsKeptOf(r.Saved)
	return r.GridDigest == digest(grid) || all > 0 && len(kept) == all
}

// store writes a record, and only then makes it the file's.
func (f *file) store(r record) error {
	if r.Transcript == "" || r.followsTranscript() {
		r.Transcript = f.transcriptDigest
	}
	if a, isSmall := f.whole.amendmentTo(r); isSmall {
		if err := f.server.home.writeJSON(f.amendmentName(), a); err != nil {
			return err
		}
	} else {
		r.Version, r.Edition = recordVersion, rand.Text()
		if err := f.server.home.writeJSON(f.recordName(), r); err != nil {
			return err
		}
		f.whole = r
	}
	f.record, f.seen.record = r, f.stamps().record
	return nil
}

// cache stores a record that could be worked out again. If it cannot be written
// it stays in memory, so that a read-only folder can still be looked at.
func (f *file) cache(r record) {
	if f.store(r) != nil {
		f.record, f.resident = r, true
	}
}
