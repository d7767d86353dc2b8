package review

// The list of files.

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/model"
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
}

type library struct {
	notes []string
	// naming is held while a new recording gets its name.
	naming sync.Mutex

	mutex sync.Mutex
	files []*file
	byID  map[string]*file
	// recent are the files that were opened last, which stay in memory.
	recent []*file
	// residentSpans is the size of the long files, which stay too.
	residentSpans atomic.Int64
}

const recentFiles = 8

func (l *library) add(f *file) {
	f.summary.Store(&summary{ID: f.ID, State: waiting})
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.byID == nil {
		l.byID = map[string]*file{}
	}
	l.files, l.byID[f.ID] = append(l.files, f), f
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
		if oldest.recent.Store(false); oldest.mutex.TryLock() {
			oldest.release()
		}
	}
}

// makeRoom reports whether a file of some size may stay in memory: one of over
// two minutes or so may, up to some forty hours in all.
func (l *library) makeRoom(spans int) bool {
	const longSpans, mostSpans = 2000, 2_000_000
	if spans < longSpans || l.residentSpans.Load()+int64(spans) > mostSpans {
		return false
	}
	l.residentSpans.Add(int64(spans))
	return true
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

func (s *Server) scan() error {
	options := corpus.Options{Input: s.settings.Options.Input}
	if s.grids.path != s.home.path {
		options.Exclude = append(options.Exclude, s.grids.path)
	}
	for _, link := range s.home.linksOut() {
		err := fmt.Errorf("%s: %w", s.home.shorten(link), errOutside)
		if info, statErr := os.Stat(link); statErr == nil && info.IsDir() {
			options.Exclude, s.library.notes = append(options.Exclude, link), append(s.library.notes, err.Error())
		} else if isReadByScan(link, options.Input) {
			return err
		}
	}
	found, err := corpus.Scan(s.home.path, options)
	if err != nil {
		return err
	}
	if found.Dictionary != "" {
		if _, err := s.home.nameOf(found.Dictionary); err != nil {
			return err
		}
		dictionary, err := model.ReadDictionary(found.Dictionary)
		if err != nil {
			return err
		}
		s.settings.Options.Dictionaries = append(slices.Clip(s.settings.Options.Dictionaries), dictionary)
	}
	taken := map[string]bool{}
	admit := func(u corpus.Utterance) {
		f := &file{Utterance: u, server: s, gridName: s.gridNameOf(u.ID)}
		taken[strings.ToLower(s.grids.join(f.gridName))] = true
		s.library.add(f)
	}
	for _, u := range found.Utterances {
		admit(u)
	}
	for _, p := range found.Problems {
		name := s.home.shorten(p.Path)
		id := strings.TrimSuffix(name, filepath.Ext(name))
		switch {
		case taken[strings.ToLower(p.Path)]:
		case audio.HasExtension(name) && filepath.IsLocal(name) && !taken[strings.ToLower(s.grids.join(id+gridExtension))]:
			// It may have an alignment without a transcript, or get one on the page.
			admit(corpus.Utterance{ID: id, Audio: p.Path, Speaker: filepath.Base(filepath.Dir(p.Path))})
		default:
			s.library.notes = append(s.library.notes, fmt.Sprintf("%s: %v", name, p.Err))
		}
	}
	return nil
}

// isReadByScan reports whether listing a folder may open such a file: a
// manifest, a part of a Kaldi folder, or one of several transcripts to choose from.
func isReadByScan(path string, input corpus.Input) bool {
	name := strings.ToLower(filepath.Base(path))
	return input != corpus.Auto && !audio.HasExtension(name) || strings.HasSuffix(name, ".trans.txt") ||
		slices.Contains([]string{"text", "segments", "utt2spk"}, name) ||
		slices.Contains([]string{".csv", ".tsv", ".mlf", ".ctm", ".scp"}, filepath.Ext(name))
}

const gridExtension = ".TextGrid"

func (s *Server) gridNameOf(id string) string {
	stem := filepath.FromSlash(id)
	for _, extension := range []string{gridExtension, ".textgrid", ".TEXTGRID", ".Textgrid", ".textGrid"} {
		if _, err := s.grids.root.Lstat(stem + extension); !errors.Is(err, fs.ErrNotExist) {
			return stem + extension
		}
	}
	return stem + gridExtension
}
