package review

// Putting an upload into the folder. Nothing there is replaced without a backup.

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/system/walk"
)

// serveAdd adds a recording, transcripts for one that is listed, or both.
func (s *Server) serveAdd(w http.ResponseWriter, r *http.Request) error {
	return s.receive(w, r, func(u *upload) error {
		f, status := s.library.find(u.fields["id"]), http.StatusOK
		audioPath := s.home.join(u.name(u.audio))
		if u.audio == "" && f == nil {
			return errIncomplete
		} else if u.audio == "" {
			audioPath = f.utterance().Audio
		} else if _, err := audio.Probe(audioPath); err != nil {
			return err
		}
		if err := s.vet(u, audioPath); err != nil {
			return err
		}
		hadNoText := f != nil && !f.hasTranscript()
		f, isNew, err := s.adopt(u, f)
		if err != nil {
			return err
		} else if isNew {
			status = http.StatusCreated
		}
		if err := f.welcome(r.Context(), u.fields["language"], hadNoText && f.hasTranscript()); err != nil {
			return err
		}
		f.prepare(r.Context())
		return writeJSON(w, status, f.summary.Load())
	})
}

// vet refuses transcripts that cannot be read, so that they leave nothing behind.
func (s *Server) vet(u *upload, audioPath string) error {
	if slices.Contains(u.texts, gridExtension) {
		_, err := annotation.ReadFile(s.home.join(u.name(gridExtension)), annotation.Options{Encoding: u.options.Encoding})
		if lacksEncoding(err) {
			err = s.recode(u, gridExtension, err)
		}
		if err != nil || len(u.texts) == 1 {
			return err
		}
	}
	if len(u.texts) == 0 {
		return nil
	}
	t, err := s.read(u, audioPath)
	if err == nil {
		_, err = s.aligner.Load().Read(t, u.options)
	}
	return err
}

// adopt moves an upload's files into the folder: beside a listed recording, or under a name that nothing there has.
func (s *Server) adopt(u *upload, f *file) (_ *file, isNew bool, err error) {
	s.library.scanning.Lock()
	defer s.library.scanning.Unlock()
	id := u.fields["id"]
	if u.audio != "" {
		id, f, err = s.nameFor(u)
	}
	stem := id
	if f != nil && err == nil {
		listed := f.utterance()
		if len(u.texts) > 0 && (listed.Text != "" || listed.End != 0) {
			return nil, false, fmt.Errorf("a manifest has the text of %s; correct it there, or on the page", id)
		}
		stem, err = s.home.nameOf(filepath.Dir(listed.Audio))
		stem = filepath.Join(stem, strings.TrimSuffix(filepath.Base(listed.Audio), filepath.Ext(listed.Audio)))
	}
	if err == nil {
		err = s.moveTexts(u, f, stem, s.gridNameOf(id))
	}
	if err == nil && f == nil {
		err = s.home.root.Rename(u.name(u.audio), id+u.audio)
	}
	if err != nil {
		return nil, false, err
	}
	found, _, err := s.scan()
	if err != nil {
		return nil, false, err
	}
	s.list(found.Utterances)
	if added := s.library.find(id); added != nil {
		return added, f == nil, nil
	}
	return nil, false, fmt.Errorf("%s is in the folder, but a manifest there does not list it", id+u.audio)
}

// nameFor returns the id for an upload's recording, and its file if it is here already.
func (s *Server) nameFor(u *upload) (string, *file, error) {
	taken := map[string]bool{}
	for _, dir := range []*folder{s.home, s.grids} {
		entries, err := fs.ReadDir(dir.root.FS(), ".")
		if err != nil {
			return "", nil, err
		}
		for _, entry := range entries {
			// A transcript that waits for its recording gets it, unless that brings its own.
			if first, _, _ := strings.Cut(strings.ToLower(entry.Name()), "."); len(u.texts) > 0 || walk.Rank(entry.Name()) < 0 {
				taken[first] = true
			}
		}
	}
	for id, n := u.stem, 2; ; id, n = fmt.Sprintf("%s-%d", u.stem, n), n+1 {
		f := s.library.find(id)
		if f == nil && !taken[strings.ToLower(id)] {
			return id, nil, nil
		} else if f != nil && s.home.areAlike(f.utterance().Audio, s.home.join(u.name(u.audio))) {
			return id, f, nil
		}
	}
}

func (f *folder) areAlike(a, b string) bool {
	sum := func(path string) (string, error) {
		name, err := f.nameOf(path)
		if err != nil {
			return "", err
		}
		in, err := f.root.Open(name)
		if err != nil {
			return "", err
		}
		defer in.Close()
		hash := sha256.New()
		_, err = io.Copy(hash, in)
		return string(hash.Sum(nil)), err
	}
	first, firstErr := sum(a)
	second, secondErr := sum(b)
	return cmp.Or(firstErr, secondErr) == nil && first == second
}

// moveTexts writes an upload's transcripts under a stem. Those that they replace, or that would be chosen before them, go to the backups.
func (s *Server) moveTexts(u *upload, f *file, stem, gridName string) error {
	contents, best := map[string][]byte{}, -1
	for _, extension := range u.texts {
		content, err := s.home.read(u.name(extension))
		if err != nil {
			return err
		}
		if extension == ".txt" && u.options.Input == annotation.Phones {
			extension = ".phones"
		}
		contents[extension] = content
		if extension != gridExtension && (best < 0 || walk.Rank(extension) < best) {
			best = walk.Rank(extension)
		}
	}
	for rank, extension := range walk.Extensions {
		dir, name := s.home, stem+extension
		if strings.EqualFold(extension, gridExtension) {
			dir, name, extension = s.grids, gridName, gridExtension
		}
		content, isSent := contents[extension]
		if !isSent && (rank > best || extension == gridExtension || f == nil) {
			continue
		}
		old, err := dir.read(name)
		if err == nil && old != nil && digest(old) != digest(content) {
			_, err = f.backUp("theirs", extension, old)
		}
		if err == nil && isSent && digest(old) != digest(content) {
			err = dir.write(name, content)
		} else if err == nil && !isSent && old != nil {
			err = dir.root.Remove(name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// welcome takes in a file that was added to. A language is for a text that no one has worked on yet.
func (f *file) welcome(ctx context.Context, language string, hasNewText bool) error {
	if err := f.open(); err != nil {
		return err
	}
	defer f.release()
	r, v := f.record, f.record.current()
	if language != "" && (!v.aligned() || r.followsTranscript()) {
		_, f.failure = f.chooseLanguage(ctx, language)
		return nil
	}
	if v.Language == "" && r.Draft == nil {
		r.Saved = v.copyOf()
		r.Saved.Language = language
	}
	if hasNewText && v.aligned() {
		r.Transcript = noTranscript
	}
	return f.store(r)
}
