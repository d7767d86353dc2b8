package review

// One recording, and the copy of its record that is in memory.

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/taualign/taualign/corpus"
)

type file struct {
	id       string
	server   *Server
	gridName string // in server.grids

	// listed is the file as the last scan of the folder found it.
	listed  atomic.Pointer[corpus.Utterance]
	summary atomic.Pointer[summary]
	recent  atomic.Bool
	// hasAlignedGrid says that its TextGrid is a result, and so not the transcript of choice.
	hasAlignedGrid atomic.Bool
	// preparing is held while the model works on the file in the background.
	preparing sync.Mutex

	// mutex guards the rest. It is taken by open and given back by release.
	mutex sync.Mutex
	// record is the zero value while the file is not in memory.
	record record
	// whole is the record as it was last written whole from here.
	whole      record
	undo, redo []*version
	// resident marks a file whose record could not be written, and so stays in memory.
	resident bool
	// seen and the digests tell of the disk as it was last read.
	seen                         stamps
	gridDigest, transcriptDigest string
	// failure is why it could not be aligned or rated.
	failure error
}

// stamps change when the record does, or anything that it was made from.
type stamps struct{ record, inputs, model string }

func (f *file) recordStamp() string {
	home := f.server.home
	return home.stamp(home.join(f.recordName())) + "/" + home.stamp(home.join(f.amendmentName()))
}

// forget frees the memory that the file takes.
func (f *file) forget() {
	f.record, f.whole = record{}, record{}
	f.undo, f.redo = nil, nil
}

func (f *file) stamps() stamps {
	s, u := f.server, f.utterance()
	inputs := []string{s.grids.stamp(s.grids.join(f.gridName)), s.home.stamp(u.Audio), s.home.stamp(u.TranscriptFile), u.Text}
	return stamps{f.recordStamp(), strings.Join(inputs, "/"), s.aligner.Load().digest}
}

// open locks the file and brings it up to date. Without an error, the caller releases it.
func (f *file) open() error {
	f.mutex.Lock()
	err := f.refresh()
	if err != nil {
		f.summary.Store(&summary{ID: f.id, State: failed, Error: f.server.explain(err)})
		f.mutex.Unlock()
	}
	return err
}

func (f *file) release() {
	defer f.mutex.Unlock()
	if f.record.Saved == nil {
		return
	}
	f.summary.Store(f.summarise())
	f.hasAlignedGrid.Store(f.record.Saved.aligned() && f.record.SourceDigest == "")
	if f.recent.Load() || f.unsaved() {
		return
	}
	f.undo, f.redo = f.record.history(), nil
	if !f.resident {
		f.forget()
	}
}

// refresh takes in what has changed on disk.
func (f *file) refresh() error {
	now := f.stamps()
	if f.record.Saved != nil && now == f.seen && (f.unsaved() || f.gridDigest == f.record.GridDigest) {
		return nil
	}
	if now.inputs != f.seen.inputs || now.model != f.seen.model {
		f.failure = nil
	}
	if now.record != f.seen.record {
		f.forget()
	}
	f.seen = now
	err := f.load()
	if err != nil {
		f.forget()
	}
	return err
}

// load reads the TextGrid, and the record unless it is in memory. Unsaved edits
// stay, whatever has become of the TextGrid.
func (f *file) load() error {
	if _, err := f.audioPath(); err != nil && err != errGone {
		return err
	}
	content, err := f.server.grids.read(f.gridName)
	if err != nil {
		return err
	}
	f.gridDigest, f.transcriptDigest = digest(content), f.digestTranscript()
	if f.record.Saved == nil {
		if err := f.loadRecord(content); err != nil {
			return err
		}
	}
	if r := f.record; r.Saved != nil && r.Transcript == "" && f.transcriptDigest != "" {
		f.cache(r)
	}
	r := f.record
	if r.Draft != nil {
		if r.GridDigest != f.gridDigest && r.Draft.isWrittenAs(content) {
			// A save was cut short between the TextGrid and the record.
			f.cache(r.savedAs(r.Draft, f.gridDigest))
		}
		return nil
	}
	if f.isUpToDate(r) {
		return nil
	}
	next, err := f.takeIn(content, r)
	if err != nil {
		return err
	}
	f.record, f.undo, f.redo = next, next.history(), nil
	if r.Saved != nil && r.Saved.aligned() {
		f.cache(next)
	}
	return nil
}

func (f *file) loadRecord(grid []byte) error {
	r, err := f.server.readRecord(f.recordName())
	if err == nil && r.Saved == nil {
		r, err = f.inheritedRecord(grid)
	} else if err == nil {
		r, err = f.amended(r)
	}
	if err != nil {
		return err
	}
	if r.Saved != nil && r.Version < recordVersion {
		r = r.upgraded()
	}
	if r.Version == 1 && !r.Saved.Unrated && slices.ContainsFunc(r.Saved.sortedBoundaries(), f.server.soundless()) {
		own, _ := f.ownAlignment(f.server.ctx, r.Saved, r)
		r.Saved = f.server.withSounds(r.Saved, own)
	}
	f.record, f.undo, f.redo = r, r.history(), nil
	return f.server.ctx.Err()
}

// isUpToDate reports whether a record's saved alignment is still that of the TextGrid or the transcript.
func (f *file) isUpToDate(r record) bool {
	return r.Saved != nil && r.Saved.aligned() && r.GridDigest == f.gridDigest && (r.SourceDigest == "" || r.SourceDigest == f.sourceDigest(r))
}

func (f *file) unsaved() bool { return f.record.Draft != nil }

// inConflict reports whether saving would replace a TextGrid that the edits were not made on.
func (f *file) inConflict() bool {
	return f.unsaved() && f.gridDigest != "" && f.gridDigest != f.record.GridDigest
}

func (f *file) summarise() *summary {
	saved, current := f.record.Saved, f.record.current()
	s := &summary{
		ID: f.id, State: waiting, Duration: current.Duration, Revision: current.revision(), Foreign: current.Foreign,
		Checked: current.Checked && saved.Checked && f.gridDigest == f.record.GridDigest,
		Unsaved: f.unsaved(), Conflict: f.inConflict(), TextPending: f.record.Pending != nil, Language: cmp.Or(current.Language, f.record.Language),
		TranscriptChanged: current.aligned() && !f.record.followsTranscript() && !slices.Contains([]string{"", noTranscript, f.record.Transcript}, f.transcriptDigest),
	}
	s.Confidence, s.Doubtful = current.confidence()
	worst := current.worstWord()
	s.WorstWord, s.Fit = worst.Label, worst.Fit
	if _, err := f.audioPath(); err != nil {
		s.State, s.Error = failed, f.server.explain(err)
	} else if (saved.rated() || !saved.aligned() && current.aligned()) && f.orderedLanguage() == "" {
		s.State = ready
	} else if f.failure != nil {
		s.State, s.Error = failed, f.server.explain(f.failure)
	}
	return s
}

func (f *file) window(start, end float64) *window {
	w := f.record.window(start, end)
	w.summary, w.CanUndo, w.CanRedo = *f.summarise(), len(f.undo) > 0, len(f.redo) > 0
	w.Path, w.EAF = f.server.grids.join(f.gridName), filepath.ToSlash(f.eafName())
	return w
}

// commit makes a version the draft.
func (f *file) commit(r record, next *version) error {
	before := f.record.current()
	if next.isBroken() {
		return errNoRoom
	}
	next.Edited = true
	if err := f.store(r.withDraft(next)); err != nil {
		return err
	}
	f.remember(before)
	return nil
}

// remember adds a step to the undo history, which is bounded in steps and in memory.
func (f *file) remember(v *version) {
	const mostSteps, mostIntervals = 500, 1_500_000
	f.undo, f.redo = append(f.undo, v), nil
	f.undo = slices.Delete(f.undo, 0, max(0, len(f.undo)-min(mostSteps, 2+mostIntervals/(1+v.size()))))
}

// travel takes a step from one history, and leaves the present in the other.
func (f *file) travel(from, to *[]*version) error {
	last := len(*from) - 1
	if last < 0 {
		return nil
	}
	present := f.record.current()
	if err := f.store(f.record.withDraft((*from)[last])); err != nil {
		return err
	}
	*from = (*from)[:last]
	*to = append(*to, present)
	return nil
}

// rewritten applies a change to every version of the file. It changes the undo
// history, and returns the record for the caller to keep.
func (f *file) rewritten(change func(*version) *version) record {
	r := f.record
	r.Saved = change(r.Saved)
	if r.Draft != nil {
		r.Draft = change(r.Draft)
	}
	for _, history := range [][]*version{f.undo, f.redo} {
		for i, s := range history {
			if s == f.record.Saved {
				history[i] = r.Saved
			} else {
				history[i] = change(s)
			}
		}
	}
	return r
}

func (v *version) isWrittenAs(content []byte) bool {
	own, err := v.textGrid()
	return err == nil && bytes.Equal(own, content)
}

func digest(content []byte) string {
	if content == nil {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(content))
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
