package review

// Listing the folder, at the start and again while the page is open.

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/model"
)

// firstScan lists the folder, and reads its dictionary.
func (s *Server) firstScan() error {
	found, notes, err := s.scan()
	if err != nil {
		return err
	}
	s.library.notes = notes
	s.list(found.Utterances)
	if found.Dictionary == "" {
		return nil
	}
	if _, err := s.home.nameOf(found.Dictionary); err != nil {
		return err
	}
	dictionary, err := model.ReadDictionary(found.Dictionary, s.settings.Options.Encoding)
	s.settings.Options.Dictionaries = append(slices.Clip(s.settings.Options.Dictionaries), dictionary)
	return err
}

// rescan notices the files that have come, gone or changed. However often it is
// called, it takes at most a tenth of the time.
func (s *Server) rescan() {
	l := &s.library
	l.scanning.Lock()
	defer l.scanning.Unlock()
	began := time.Now()
	if began.Before(l.nextScan) {
		return
	}
	// While the folder cannot be listed, the list stays, and each file tells its own fault.
	if found, _, err := s.scan(); err == nil {
		s.list(found.Utterances)
	}
	s.noticeChanges()
	l.nextScan = began.Add(10 * time.Since(began))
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

// list makes the library hold these utterances.
func (s *Server) list(utterances []corpus.Utterance) {
	ids := map[string]bool{}
	for _, u := range utterances {
		ids[u.ID] = true
		if f := s.library.find(u.ID); f != nil {
			f.listed.Store(&u)
			continue
		}
		f := &file{id: u.ID, server: s, gridName: s.gridNameOf(u.ID)}
		f.listed.Store(&u)
		s.library.add(f)
	}
	s.library.keepOnly(ids)
}

func (s *Server) finding(input annotation.Input) corpus.Options {
	return corpus.Options{Input: input, SpeechTiers: s.settings.SpeechTiers, Encoding: s.settings.Options.Encoding}
}

// scan returns the folder's recordings, with or without transcripts, and notes on what it left out.
func (s *Server) scan() (found *corpus.Corpus, notes []string, err error) {
	options := s.finding(s.settings.Options.Input)
	options.IsOutput = func(path string) bool {
		f := s.library.find(strings.TrimSuffix(s.grids.shorten(path), filepath.Ext(path)))
		return f != nil && path == s.grids.join(f.gridName) && f.hasAlignedGrid.Load()
	}
	if s.grids.path != s.home.path {
		options.Exclude = append(options.Exclude, s.grids.path)
	}
	for _, link := range s.home.linksOut() {
		err := fmt.Errorf("%s: %w", s.home.shorten(link), errOutside)
		if info, statErr := os.Stat(link); statErr == nil && info.IsDir() {
			options.Exclude = append(options.Exclude, link)
			notes = append(notes, err.Error())
		} else if isReadByScan(link, options.Input) {
			return nil, nil, err
		}
	}
	found, err = corpus.Scan(s.home.path, options)
	if err != nil {
		return nil, nil, err
	}
	taken := map[string]bool{}
	gridOf := func(id string) string { return strings.ToLower(s.grids.join(filepath.FromSlash(id) + gridExtension)) }
	for _, u := range found.Utterances {
		taken[gridOf(u.ID)] = true
	}
	for _, p := range found.Problems {
		name := s.home.shorten(p.Path)
		id := strings.TrimSuffix(name, filepath.Ext(name))
		switch {
		case taken[strings.ToLower(p.Path)]:
		case audio.HasExtension(name) && filepath.IsLocal(name) && !taken[gridOf(id)]:
			// It may have an alignment without a transcript, or get one on the page.
			taken[gridOf(id)] = true
			found.Utterances = append(found.Utterances, corpus.Utterance{ID: id, Audio: p.Path, Speaker: filepath.Base(filepath.Dir(p.Path))})
		default:
			notes = append(notes, fmt.Sprintf("%s: %v", name, p.Err))
		}
	}
	return found, notes, nil
}

// isReadByScan reports whether listing a folder may open such a file: a
// manifest, a part of a Kaldi folder, or one of several transcripts to choose from.
func isReadByScan(path string, input annotation.Input) bool {
	name := strings.ToLower(filepath.Base(path))
	return input != annotation.Auto && !audio.HasExtension(name) || strings.HasSuffix(name, ".trans.txt") ||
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
