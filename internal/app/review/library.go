package review

// The list of files, and keeping it as the folder is.

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/system/atomicfile"
	"github.com/taualign/taualign/model"
)

const gridExtension = ".TextGrid"

type library struct {
	// scanning is held while the folder is listed or added to, and guards nextScan.
	scanning sync.Mutex
	nextScan time.Time

	mutex sync.Mutex
	files map[string]*file
	// recent are the files that were opened last, which stay in memory.
	recent []*file
}

func (l *library) find(id string) *file {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.files[id]
}

// all returns the files by their names.
func (l *library) all() []*file {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.SortedFunc(maps.Values(l.files), func(a, b *file) int { return strings.Compare(a.id, b.id) })
}

func (l *library) where(passes func(summary) bool) []*file {
	return only(l.all(), func(f *file) bool { return passes(*f.summary.Load()) })
}

// touch notes that a file is in use, and frees the one that was used longest ago.
func (l *library) touch(f *file) {
	const mostRecent = 8
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.recent = append(only(l.recent, func(other *file) bool { return other != f }), f)
	f.recent.Store(true)
	if oldest := l.recent[0]; len(l.recent) > mostRecent {
		l.recent = l.recent[1:]
		oldest.recent.Store(false)
		if oldest.mutex.TryLock() {
			oldest.release()
		}
	}
}

// summaries lists the files worst first, then those that wait, then the checked.
func (l *library) summaries() []summary {
	rank := func(s summary) int {
		if s.Checked {
			return 3
		}
		return slices.Index([]string{failed, ready, waiting}, s.State)
	}
	list := mapped(l.all(), func(f *file) summary { return *f.summary.Load() })
	slices.SortStableFunc(list, func(a, b summary) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Confidence, b.Confidence)) })
	return list
}

// firstScan lists the folder, and reads its dictionary.
func (s *Server) firstScan() error {
	dictionaryPath, notes, err := s.scan()
	if s.notes = notes; err != nil || dictionaryPath == "" {
		return err
	} else if err := s.home.check(dictionaryPath); err != nil {
		return err
	}
	dictionary, err := model.ReadDictionary(dictionaryPath, s.settings.Options.Encoding)
	s.settings.Options.Dictionaries = append(slices.Clip(s.settings.Options.Dictionaries), dictionary)
	return err
}

// rescan notices the files that have come, gone or changed. However often it is
// called, it takes at most a tenth of the time.
func (s *Server) rescan() {
	l := &s.library
	l.scanning.Lock()
	defer l.scanning.Unlock()
	if began := time.Now(); began.After(l.nextScan) {
		s.scan() // while the folder cannot be listed, the list stays, and each file tells its own fault
		s.noticeChanges()
		l.nextScan = began.Add(10 * time.Since(began))
	}
}

// noticeChanges sets the files waiting whose lines in the list may no longer be true.
func (s *Server) noticeChanges() {
	for _, f := range s.library.all() {
		// A file that is locked is being brought up to date.
		if !f.mutex.TryLock() {
			continue
		}
		was, now := f.summary.Load(), f.stamps()
		if was.Checked || was.Unsaved {
			now.model = f.seen.model // no model aligns these anew
		}
		if now != f.seen {
			f.summary.Store(&summary{ID: f.id, State: waiting, Duration: was.Duration, Unsaved: was.Unsaved, TextPending: was.TextPending})
		}
		f.mutex.Unlock()
	}
	s.wake()
}

func (s *Server) finding(input annotation.Input) corpus.Options {
	return corpus.Options{Input: input, SpeechTiers: s.settings.SpeechTiers, Encoding: s.settings.Options.Encoding}
}

// scan lists the folder's recordings, with or without transcripts. It returns the path of its dictionary, and notes on what it left out.
func (s *Server) scan() (dictionary string, notes []string, err error) {
	options := s.finding(s.settings.Options.Input)
	options.IsOutput = func(path string) bool {
		f := s.library.find(strings.TrimSuffix(s.grids.shorten(path), filepath.Ext(path)))
		return f != nil && path == s.grids.join(f.gridName) && f.hasAlignedGrid.Load()
	}
	options.Exclude, err = s.foldersOutside()
	if err != nil {
		return "", nil, err
	}
	notes = mapped(options.Exclude, func(link string) string { return s.explain(s.home.check(link)) })
	if s.grids != s.home {
		options.Exclude = append(options.Exclude, string(s.grids))
	}
	found, err := corpus.Scan(string(s.home), options)
	if err != nil {
		return "", nil, err
	}
	taken := map[string]bool{}
	gridOf := func(id string) string { return strings.ToLower(s.grids.join(id + gridExtension)) }
	for _, u := range found.Utterances {
		taken[gridOf(u.ID)] = true
	}
	for _, p := range found.Problems {
		name := s.home.shorten(p.Path)
		id := strings.TrimSuffix(name, filepath.Ext(name))
		if audio.HasExtension(name) && filepath.IsLocal(name) && !taken[gridOf(id)] {
			// It may have an alignment without a transcript, or get one on the page.
			taken[gridOf(id)] = true
			found.Utterances = append(found.Utterances, corpus.Utterance{ID: id, Audio: p.Path, Speaker: filepath.Base(filepath.Dir(p.Path))})
		} else if !taken[strings.ToLower(p.Path)] {
			notes = append(notes, fmt.Sprintf("%s: %v", name, p.Err))
		}
	}
	s.list(found.Utterances)
	return found.Dictionary, notes, nil
}

// list makes the library hold these utterances, and the files with unsaved edits. The others' records stay on disk.
func (s *Server) list(utterances []corpus.Utterance) {
	files := map[string]*file{}
	for _, f := range s.library.where(func(s summary) bool { return s.Unsaved }) {
		files[f.id] = f
	}
	for _, u := range utterances {
		f := s.library.find(u.ID)
		if f == nil {
			f = &file{id: u.ID, server: s, gridName: s.gridNameOf(u.ID)}
			f.summary.Store(&summary{ID: u.ID, State: waiting})
		}
		f.listed.Store(&u)
		files[u.ID] = f
	}
	s.library.mutex.Lock()
	defer s.library.mutex.Unlock()
	s.library.files = files
}

// foldersOutside lists the links to folders elsewhere. It refuses one to a file that listing may
// open: a manifest, a part of a Kaldi folder, or one of several transcripts to choose from.
func (s *Server) foldersOutside() (links []string, err error) {
	err = filepath.WalkDir(string(s.home), func(path string, entry fs.DirEntry, err error) error {
		name := strings.ToLower(filepath.Base(path))
		isRead := s.settings.Options.Input != annotation.Auto && !audio.HasExtension(name) || strings.HasSuffix(name, ".trans.txt") ||
			slices.Contains([]string{"text", "segments", "utt2spk", ".csv", ".tsv", ".jsonl", ".mlf", ".ctm", ".scp"}, cmp.Or(filepath.Ext(name), name))
		switch {
		case err != nil || path == string(s.home): // the scan tells of a folder that cannot be read
		case name[0] == '.' && entry.IsDir():
			return filepath.SkipDir
		case name[0] == '.' || entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) == 0 || s.home.check(path) == nil:
		case isRead:
			return s.home.check(path)
		default:
			if info, err := os.Stat(path); err == nil && info.IsDir() {
				links = append(links, path)
			}
		}
		return nil
	})
	return links, err
}

func (s *Server) gridNameOf(id string) string {
	for _, extension := range []string{gridExtension, ".textgrid", ".TEXTGRID", ".Textgrid", ".textGrid"} {
		if atomicfile.Stamp(s.grids.join(id+extension)) != "" {
			return id + extension
		}
	}
	return id + gridExtension
}
