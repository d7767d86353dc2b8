package review

// One recording: its TextGrid and record on disk, and its draft in memory.

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
)

const recordVersion = 1

// record is what the state folder knows of a file.
type record struct {
	Version int `json:"version"`
	// GridDigest is the SHA-256 of the TextGrid that the rest goes with; "" for none.
	GridDigest string `json:"grid_digest"`
	// SourceDigest is set while the alignment is in no TextGrid, and so may be
	// made again. It stands for the transcript and the model.
	SourceDigest string `json:"source_digest"`
	Rated        bool   `json:"rated"`
	Checked      bool   `json:"checked"`
	// Foreign marks boundaries that a person or another aligner placed.
	Foreign bool   `json:"foreign"`
	Saved   *sheet `json:"sheet"`
}

type file struct {
	corpus.Utterance
	server   *Server
	gridName string // in server.grids

	summary           atomic.Pointer[summary]
	recent, preparing atomic.Bool

	// mutex guards the rest. It is taken by open and given back by release.
	mutex  sync.Mutex
	record record
	// draft is record.Saved with the user's edits; nil while not in memory.
	draft      *sheet
	undo, redo []*sheet
	// resident marks a file that is too long to read anew whenever it is opened.
	resident bool
	// diskStamp is what stamp gave when the TextGrid was last read or written.
	diskStamp string
	// unrecorded stands in for a record that could not be written.
	unrecorded *record
	// failure is why it could not be aligned or rated.
	failure error
}

// open locks the file and brings it into memory. Unless it has unsaved edits,
// it takes in what has changed on disk. Without an error, the caller releases it.
func (f *file) open() error {
	f.mutex.Lock()
	if f.draft != nil && (f.unsaved() || f.diskStamp == f.stamp()) {
		return nil
	}
	err := f.load()
	if err != nil {
		f.draft = nil
		f.summary.Store(&summary{ID: f.ID, State: failed, Error: f.server.explain(err)})
		f.mutex.Unlock()
	}
	return err
}

func (f *file) release() {
	defer f.mutex.Unlock()
	if f.draft == nil {
		return
	}
	f.summary.Store(f.summarise())
	if f.recent.Load() || f.unsaved() {
		return
	}
	f.undo, f.redo = nil, nil
	if f.resident = f.resident || f.server.library.makeRoom(f.draft.size()); !f.resident {
		f.draft, f.record = nil, record{}
	}
}

func (f *file) unsaved() bool { return f.draft != f.record.Saved }

func (f *file) aligned() bool { return len(f.draft.lanes()) > 0 }

func (f *file) summarise() *summary {
	s := &summary{ID: f.ID, State: waiting, Duration: f.draft.Duration, Checked: f.record.Checked, Unsaved: f.unsaved(), Foreign: f.record.Foreign}
	s.Confidence, s.Doubtful = f.draft.confidence()
	if f.record.Rated || len(f.record.Saved.lanes()) == 0 && f.aligned() {
		s.State = ready
	} else if f.failure != nil {
		s.State, s.Error = failed, f.server.explain(f.failure)
	}
	return s
}

// stamp changes when the TextGrid or the transcript does.
func (f *file) stamp() string {
	return f.server.grids.stamp(f.server.grids.join(f.gridName)) + "/" + f.server.home.stamp(f.TranscriptFile)
}

func digest(content []byte) string {
	if content == nil {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(content))
}

func (f *file) stateName(kind, extension string) string {
	return filepath.Join(f.server.stateDir, kind, filepath.FromSlash(f.ID)+extension)
}

// load reads the file from disk, and drops the draft.
func (f *file) load() error {
	if _, err := f.server.home.nameOf(f.Audio); err != nil {
		return err
	}
	stamp := f.stamp()
	content, err := f.server.grids.read(f.gridName)
	if err != nil {
		return err
	}
	r, err := f.readRecord()
	if err != nil {
		return err
	}
	if r.Saved == nil || r.GridDigest != digest(content) || r.SourceDigest != "" && r.SourceDigest != f.sourceDigest() {
		if r, err = f.recordOf(content, r); err != nil {
			return err
		}
	}
	if stamp != f.diskStamp {
		f.failure = nil
	}
	f.record, f.draft, f.undo, f.redo, f.diskStamp = r, r.Saved, nil, nil, stamp
	return nil
}

// recordOf starts a record for a TextGrid that is new, has changed or is not there.
func (f *file) recordOf(content []byte, old record) (record, error) {
	r := record{Version: recordVersion, GridDigest: digest(content), Saved: &sheet{}}
	if content != nil {
		a, err := annotation.Read(bytes.NewReader(content), annotation.TextGrid, annotation.Options{})
		if err != nil {
			return r, fmt.Errorf("%s: %w", filepath.ToSlash(f.gridName), err)
		}
		r.Saved = newSheet(a)
	}
	if len(r.Saved.lanes()) == 0 {
		seconds, err := f.seconds()
		r.Saved.Duration = max(r.Saved.Duration, seconds)
		if t, err := f.transcript(); err == nil {
			r.Saved.Text = t.Text
		}
		return r, err
	}
	r.Foreign = true
	if old.Saved != nil && old.SourceDigest == "" {
		if revised, ok := r.Saved.asRevisionOf(old.Saved, 0.5); ok {
			r.Saved, r.Rated, r.Checked, r.Foreign = revised, old.Rated, old.Checked, old.Foreign
		}
	}
	return r, nil
}

func (f *file) readRecord() (r record, err error) {
	if f.unrecorded != nil {
		return *f.unrecorded, nil
	}
	name := f.stateName("records", ".json")
	content, err := f.server.home.read(name)
	if content == nil || err != nil {
		return r, err
	}
	if r, err = parseRecord(content); err != nil {
		return r, fmt.Errorf("%s: %w", filepath.ToSlash(name), err)
	}
	return r, nil
}

func parseRecord(content []byte) (r record, err error) {
	err = json.Unmarshal(content, &r)
	if r.Version > recordVersion {
		return r, errors.New("a newer taualign wrote it; use that one")
	}
	if err != nil || r.Saved == nil || slices.ContainsFunc(r.Saved.Tiers, isBroken) {
		return r, errors.New("it is damaged; delete it, which loses this file's pins and checked mark")
	}
	return r, nil
}

// isBroken reports whether a tier that is edited fails to tile its time.
func isBroken(t tier) bool {
	if t.Kind != annotation.PhoneTier && t.Kind != annotation.WordTier {
		return false
	}
	for i, p := range t.Spans {
		if p.End <= p.Start || i > 0 && p.Start != t.Spans[i-1].End {
			return true
		}
	}
	return false
}

func (f *file) writeRecord(r record) error {
	content, err := json.Marshal(r)
	if err == nil {
		err = f.server.home.write(f.stateName("records", ".json"), content)
	}
	if err == nil {
		f.record, f.unrecorded = r, nil
	}
	return err
}

// save writes a sheet to the TextGrid, makes it the draft and sets the checked mark.
func (f *file) save(s *sheet, checked bool) error {
	if len(s.lanes()) == 0 {
		return refusal{http.StatusUnprocessableEntity, "there is no alignment to save yet"}
	}
	r := f.record
	r.Rated = r.Rated || len(r.Saved.lanes()) == 0
	var content bytes.Buffer
	changed := s != r.Saved || r.SourceDigest != ""
	if changed {
		if err := annotation.Write(&content, s.annotation(), annotation.TextGrid, annotation.Options{}); err != nil {
			return err
		}
	}
	old, err := f.server.grids.read(f.gridName)
	if err != nil {
		return err
	}
	if digest(old) != r.GridDigest {
		return refusal{http.StatusConflict, filepath.ToSlash(f.gridName) +
			" changed on disk after it was opened here, so it was not saved. Revert to take the version on disk."}
	}
	if changed && !bytes.Equal(old, content.Bytes()) {
		if err := f.keep(old); err != nil {
			return err
		}
		if err := f.server.grids.write(f.gridName, content.Bytes()); err != nil {
			return err
		}
		// Whatever becomes of the record, the next save must know this version.
		f.record.GridDigest, f.diskStamp = digest(content.Bytes()), f.stamp()
	}
	r.GridDigest, r.Saved, r.SourceDigest, r.Checked = f.record.GridDigest, s, "", checked
	f.draft = s
	return f.writeRecord(r)
}

// keep stores a TextGrid that is about to be replaced. The first is kept for good.
func (f *file) keep(content []byte) error {
	if content == nil {
		return nil
	}
	original := f.stateName("original", gridExtension)
	if _, err := f.server.home.root.Lstat(original); err != nil {
		if err := f.server.home.write(original, content); err != nil {
			return err
		}
	}
	return f.server.home.write(f.stateName("previous", gridExtension), content)
}

// commit makes a sheet the draft. The history is bounded in steps and in memory.
func (f *file) commit(next *sheet) {
	const mostSteps, mostSpans = 500, 2_000_000
	f.undo, f.redo, f.draft = append(f.undo, f.draft), nil, next
	f.undo = slices.Delete(f.undo, 0, max(0, len(f.undo)-min(mostSteps, 2+mostSpans/(1+next.size()))))
}

// explain words an error with names relative to the user's folders.
func (s *Server) explain(err error) string {
	const separator = string(filepath.Separator)
	message := err.Error()
	for _, f := range []*folder{s.grids, s.home} {
		if !strings.HasSuffix(f.path, separator) {
			message = strings.ReplaceAll(message, f.path+separator, "")
		}
	}
	return message
}
