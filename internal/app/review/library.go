package review

// The list of files.

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
)

// The states of a file.
const (
	waiting = "waiting" // to be aligned, or to have its TextGrid rated
	ready   = "ready"
	failed  = "failed"
)

// summary is a file's line in the list.
type summary struct {
	ID         string  `json:"id"`
	State      string  `json:"state"`
	Error      string  `json:"error,omitempty"`
	Duration   float64 `json:"duration"`
	Confidence float64 `json:"confidence"`
	Doubtful   int     `json:"doubtful"`
	Checked    bool    `json:"checked"`
	Unsaved    bool    `json:"unsaved"`
	Foreign    bool    `json:"foreign"`
	// Conflict says that the TextGrid has changed on disk under unsaved edits.
	Conflict    bool `json:"conflict"`
	TextPending bool `json:"text_pending"`
	// TranscriptChanged says that the transcript on disk is not the one that was aligned.
	TranscriptChanged bool   `json:"transcript_changed,omitempty"`
	Language          string `json:"language,omitempty"`
	// WorstWord is the word with the lowest fit, and Fit is its fit.
	WorstWord string  `json:"worst_word,omitempty"`
	Fit       float64 `json:"fit,omitempty"`
	Revision  string  `json:"revision"`
}

type library struct {
	notes []string
	// scanning is held while the folder is listed or added to, and guards nextScan.
	scanning sync.Mutex
	nextScan time.Time

	mutex sync.Mutex
	files []*file
	byID  map[string]*file
	// recent are the files that were opened last, which stay in memory.
	recent []*file
}

const recentFiles = 8

func (l *library) add(f *file) {
	f.summary.Store(&summary{ID: f.id, State: waiting})
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.byID == nil {
		l.byID = map[string]*file{}
	}
	l.files = append(l.files, f)
	l.byID[f.id] = f
}

// keepOnly forgets the other files, unless they have unsaved edits. Their records stay on disk.
func (l *library) keepOnly(ids map[string]bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	isGone := func(id string, f *file) bool { return !ids[id] && !f.summary.Load().Unsaved }
	l.files = slices.DeleteFunc(l.files, func(f *file) bool { return isGone(f.id, f) })
	maps.DeleteFunc(l.byID, isGone)
}

func (l *library) all() []*file {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.Clone(l.files)
}

func (l *library) find(id string) *file {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.byID[id]
}

// touch notes that a file is in use, and frees the one that was used longest ago.
func (l *library) touch(f *file) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.recent = append(slices.DeleteFunc(l.recent, func(other *file) bool { return other == f }), f)
	f.recent.Store(true)
	if oldest := l.recent[0]; len(l.recent) > recentFiles {
		l.recent = l.recent[1:]
		oldest.recent.Store(false)
		if oldest.mutex.TryLock() {
			oldest.release()
		}
	}
}

// summaries lists the files worst first, then those that wait, then the checked.
func (l *library) summaries() []summary {
	list := []summary{}
	for _, f := range l.all() {
		list = append(list, *f.summary.Load())
	}
	rank := func(s summary) int {
		if s.Checked {
			return 3
		}
		return slices.Index([]string{failed, ready, waiting}, s.State)
	}
	slices.SortFunc(list, func(a, b summary) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Confidence, b.Confidence), strings.Compare(a.ID, b.ID))
	})
	return list
}
