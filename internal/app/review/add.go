package review

// Putting an upload into the folder. Nothing there is replaced without a backup.

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/system/walk"
)

// serveAdd adds a recording, transcripts for one that is listed, or both.
func (s *Server) serveAdd(w http.ResponseWriter, r *http.Request, u *upload) error {
	f, audioPath := s.library.find(u.fields["id"]), u.audio
	hadOnlyGrid := f != nil && f.isOwnTranscript()
	if u.audio == "" && f == nil {
		return errIncomplete
	} else if u.audio == "" {
		audioPath = f.utterance().Audio
	}
	if err := s.vet(u, audioPath); err != nil {
		return err
	}
	f, status, err := s.adopt(u)
	if err == nil {
		err = f.with(func() error { return f.welcome(r.Context(), u, hadOnlyGrid) })
	}
	if err != nil {
		return err
	}
	f.prepare(r.Context())
	return writeJSON(w, status, f.summary.Load())
}

// vet refuses what cannot be read, so that it leaves nothing behind.
func (s *Server) vet(u *upload, audioPath string) error {
	if err := s.home.check(audioPath); err != nil {
		return err
	} else if _, err := audio.Probe(audioPath); err != nil || len(u.texts) == 0 {
		return err
	}
	t, err := s.transcript(u, audioPath)
	if u.texts[gridExtension] != nil {
		// It may be an alignment, in any notation.
		_, gridErr := annotation.ReadFile(u.dir.join(uploadStem+gridExtension), annotation.Options{Encoding: u.options.Encoding})
		if gridErr != nil || len(u.texts) == 1 {
			return gridErr
		}
	}
	if err == nil {
		_, err = s.aligner.Load().Read(t, u.options)
	}
	return err
}

// adopt moves an upload's files into the folder: beside a listed recording, or under a name that nothing there has.
func (s *Server) adopt(u *upload) (f *file, status int, err error) {
	s.library.scanning.Lock()
	defer s.library.scanning.Unlock()
	id := u.fields["id"]
	if u.audio != "" {
		id = s.nameFor(u)
	}
	if f, status = s.library.find(id), http.StatusOK; f == nil {
		// Nothing has its name, so nothing needs a backup.
		f, status = &file{id: id, server: s, gridName: id + gridExtension}, http.StatusCreated
		if err = f.takeTexts(u, id); err == nil {
			err = os.Rename(u.audio, s.home.join(id+filepath.Ext(u.audio)))
		}
	} else if listed := f.utterance(); len(u.texts) > 0 && (listed.Text != "" || listed.End != 0) {
		err = fmt.Errorf("a manifest has the text of %s; correct it there, or on the page", id)
	} else {
		err = f.takeTexts(u, strings.TrimSuffix(s.home.shorten(listed.Audio), filepath.Ext(listed.Audio)))
	}
	_, _, scanErr := s.scan()
	if f, err = s.library.find(id), cmp.Or(err, scanErr); f == nil && err == nil {
		err = fmt.Errorf("%s is in the folder, but a manifest there does not list it", id)
	}
	return f, status, err
}

// nameFor returns the id for an upload's recording: a free one, or its own if it is here already.
func (s *Server) nameFor(u *upload) string {
	taken := map[string]bool{}
	for _, name := range append(walk.List(string(s.home)).Files, walk.List(string(s.grids)).Files...) {
		// A transcript that waits for its recording gets it, unless that brings its own.
		if first, _, _ := strings.Cut(strings.ToLower(name), "."); len(u.texts) > 0 || annotation.Rank(name) < 0 {
			taken[first] = true
		}
	}
	for id, n := u.stem, 2; ; id, n = fmt.Sprintf("%s-%d", u.stem, n), n+1 {
		f := s.library.find(id)
		if f == nil && !taken[strings.ToLower(id)] || f != nil && f.checkAudio() == nil && bytes.Equal(sumOf(f.utterance().Audio), sumOf(u.audio)) {
			return id
		}
	}
}

// sumOf returns the hash of as much of a file as can be read.
func sumOf(path string) []byte {
	hash := sha256.New()
	if in, err := os.Open(path); err == nil {
		defer in.Close()
		io.Copy(hash, in)
	}
	return hash.Sum(nil)
}

// takeTexts writes an upload's transcripts under a stem. Those that they replace, or that would be chosen before them, go to the backups.
func (f *file) takeTexts(u *upload, stem string) error {
	if text := u.texts[".txt"]; text != nil && u.options.Input == annotation.Phones {
		u.texts[".phones"], u.texts[".txt"] = text, nil
	}
	best := slices.IndexFunc(annotation.Extensions(), func(extension string) bool { return u.texts[extension] != nil })
	for rank, extension := range annotation.Extensions() {
		dir, name := f.server.home, stem+extension
		if strings.EqualFold(extension, gridExtension) {
			dir, name, extension = f.server.grids, f.gridName, gridExtension
		}
		content := u.texts[extension]
		if content == nil && (rank > best || extension == gridExtension) {
			continue
		}
		old, err := dir.read(name)
		if err == nil && old != nil && !bytes.Equal(old, content) {
			_, err = f.backUp("theirs", extension, old)
		}
		if err == nil && content != nil {
			err = dir.write(name, content)
		} else if err == nil && old != nil {
			err = os.Remove(dir.join(name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// welcome takes in a file that was added to. A language is for a text that no one has worked on yet.
func (f *file) welcome(ctx context.Context, u *upload, hadOnlyGrid bool) error {
	r, v := f.record, f.record.current()
	if hadOnlyGrid && !f.isOwnTranscript() {
		r.Transcript = noTranscript // so that the page offers to align the new one
	}
	switch {
	case u.fields["language"] == "":
	case !v.aligned() || r.followsTranscript():
		_, f.failure = f.chooseLanguage(ctx, u.options.Language)
		return nil
	case v.Language == "" && r.Draft == nil:
		r.Saved = v.copyOf()
		r.Saved.Language = u.options.Language
	}
	return f.store(r)
}
