package review

// One recording, and the copy of its record that is in memory.

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/system/atomicfile"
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

	// mutex guards the rest. It is held within with.
	mutex sync.Mutex
	memory
	// resident marks a file whose record could not be written, and so stays in memory.
	resident bool
	// seen and the digests tell of the disk as it was last read.
	seen                         stamps
	gridDigest, transcriptDigest string
	// failure is why it could not be aligned or rated.
	failure error
}

// memory is the zero value while a file is only on disk.
type memory struct {
	// whole is the record as it was last written whole from here.
	record, whole record
	undo, redo    []*version
}

// stamps change when the record does, or anything that it was made from.
type stamps struct{ record, inputs, model string }

func (f *file) stamps() stamps {
	s, u := f.server, f.utterance()
	return stamps{
		record: fmt.Sprint(atomicfile.Stamp(s.home.join(f.recordName())), "/", atomicfile.Stamp(s.home.join(f.amendmentName()))),
		inputs: fmt.Sprint(atomicfile.Stamp(s.grids.join(f.gridName)), "/", atomicfile.Stamp(u.Audio), "/", atomicfile.Stamp(u.TranscriptFile), "/", u.Text),
		model:  s.aligner.Load().digest,
	}
}

// with locks the file, brings it up to date, and does some work.
func (f *file) with(work func() error) error {
	f.mutex.Lock()
	defer f.release()
	if err := f.refresh(); err != nil {
		return err
	}
	return work()
}

// look returns the file as it is now. Its failure is the error while it has no alignment.
func (f *file) look() (r record, err error) {
	err = f.with(func() error {
		if r = f.record; !r.current().aligned() {
			return f.failure
		}
		return nil
	})
	return r, err
}

func (f *file) release() {
	defer f.mutex.Unlock()
	if f.record.Saved == nil {
		return
	}
	f.summary.Store(f.summarise())
	f.hasAlignedGrid.Store(f.record.hasGrid())
	if !f.recent.Load() && !f.resident && f.record.Draft == nil {
		f.memory = memory{}
	}
}

// refresh takes in what has changed on disk.
func (f *file) refresh() error {
	now := f.stamps()
	if f.record.Saved != nil && now == f.seen && (f.record.Draft != nil || f.gridDigest == f.record.GridDigest) {
		return nil
	}
	if now.inputs != f.seen.inputs || now.model != f.seen.model {
		f.failure = nil
	}
	if now.record != f.seen.record {
		f.memory = memory{}
	}
	f.seen = now
	err := f.load()
	if err != nil {
		f.memory = memory{}
		f.summary.Store(&summary{ID: f.id, State: failed, Error: f.server.explain(err)})
	}
	return err
}

// load reads the TextGrid, and the record unless it is in memory. Unsaved edits
// stay, whatever has become of the TextGrid.
func (f *file) load() error {
	grid, err := f.server.grids.read(f.gridName)
	if err != nil {
		return err
	}
	f.gridDigest, f.transcriptDigest = digest(grid), f.digestTranscript()
	if f.record.Saved == nil {
		if f.record, err = f.readRecord(grid); err != nil {
			return err
		}
		f.undo = f.record.history()
	}
	switch r := f.record; {
	case r.Draft != nil && r.GridDigest != f.gridDigest && r.Draft.isWrittenAs(grid):
		// A save was cut short between the TextGrid and the record.
		f.cache(r.savedAs(r.Draft, f.gridDigest))
	case r.Draft == nil && !f.isUpToDate(r):
		if f.record, err = f.takeIn(grid, r); err != nil {
			return err
		}
		f.undo, f.redo = f.record.history(), nil
		if r.Saved != nil && r.Saved.aligned() {
			f.cache(f.record)
		}
	case r.Transcript == "" && f.transcriptDigest != "":
		f.cache(r)
	}
	return nil
}

// isUpToDate reports whether a record's saved alignment is still that of the TextGrid or the transcript.
func (f *file) isUpToDate(r record) bool {
	return r.Saved != nil && r.Saved.aligned() && r.GridDigest == f.gridDigest && (r.SourceDigest == "" || r.SourceDigest == f.sourceDigest(r))
}

// commit makes a version the draft.
func (f *file) commit(r record, next *version) error {
	if next.isBroken() {
		return errNoRoom
	}
	next.Edited = true
	return f.undoably(f.record.current(), f.store(r.withDraft(next)))
}

// undoably adds a step to the history, unless it failed. The history is bounded in steps and in memory.
func (f *file) undoably(before *version, failure error) error {
	const mostSteps, mostIntervals = 500, 1_500_000
	if failure == nil {
		f.undo, f.redo = append(f.undo, before), nil
		f.undo = slices.Delete(f.undo, 0, max(0, len(f.undo)-min(mostSteps, 2+mostIntervals/(1+before.size()))))
	}
	return failure
}

// travel takes a step from one history, and leaves the present in the other. It returns where the two differ.
func (f *file) travel(from, to *[]*version) (*place, error) {
	present, last := f.record.current(), len(*from)-1
	if last < 0 {
		return nil, nil
	} else if err := f.store(f.record.withDraft((*from)[last])); err != nil {
		return nil, err
	}
	*from, *to = (*from)[:last], append(*to, present)
	return f.record.current().firstDifference(present), nil
}

// rewritten applies a change to every version of the file. It changes the undo
// history, and returns the record for the caller to keep.
func (f *file) rewritten(change func(*version) *version) record {
	r := f.record
	changed := map[*version]*version{nil: nil}
	once := func(v *version) *version {
		if _, isDone := changed[v]; !isDone {
			changed[v] = change(v)
		}
		return changed[v]
	}
	r.Saved, r.Draft = once(r.Saved), once(r.Draft)
	f.undo, f.redo = mapped(f.undo, once), mapped(f.redo, once)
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
