package review

// Recordings that arrive in a request. They go through a file in the state
// folder, so that memory does not grow with their size.

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/text/textfile"
)

const (
	maxUploadBytes = 1 << 30
	maxGridBytes   = 64 << 20
)

var errIncomplete = refusal{http.StatusBadRequest, "send both a recording as the field audio, and what is said in it as the field text"}

type upload struct {
	spooled    string // in the server's home
	name       string // as the client gave it
	transcript corpus.Transcript
	grid       []byte // a TextGrid, or nil
}

// receive reads a form of audio, text, textgrid and input, and hands it to use.
func (s *Server) receive(w http.ResponseWriter, r *http.Request, use func(upload) error) error {
	if r.ContentLength > maxUploadBytes {
		return tooLarge(maxUploadBytes)
	}
	r.Body = http.MaxBytesReader(w, r.Body, maxUploadBytes)
	form, err := r.MultipartReader()
	if err != nil {
		return refusal{http.StatusBadRequest, "send multipart/form-data, with the fields audio and text"}
	}
	u := upload{transcript: corpus.Transcript{Input: s.settings.Options.Input}}
	for {
		part, err := form.NextPart()
		if err == io.EOF {
			break
		} else if err != nil {
			return badRequest(err)
		}
		switch field := part.FormName(); {
		case field == "audio" && u.spooled == "":
			u.spooled, err = s.home.spool(part)
			if err != nil {
				return fmt.Errorf("cannot store the recording: %w", causeOf(err))
			}
			defer s.home.root.Remove(u.spooled)
			u.name = cmp.Or(part.FileName(), "audio")
		case field == "text":
			u.transcript.Text, err = readText(w, part)
		case field == "textgrid":
			u.grid, err = io.ReadAll(http.MaxBytesReader(w, part, maxGridBytes))
		case field == "input":
			var name string
			name, err = readText(w, part)
			if err == nil {
				u.transcript.Input, err = annotation.ParseInput(name)
			}
		default:
			err = fmt.Errorf("the field %.40q is unknown or repeated; send audio, text and perhaps input", field)
		}
		if err != nil {
			return badRequest(err)
		}
	}
	if u.spooled == "" {
		return errIncomplete
	}
	return use(u)
}

func readText(w http.ResponseWriter, part io.ReadCloser) (string, error) {
	raw, err := io.ReadAll(http.MaxBytesReader(w, part, maxTextBytes))
	if err != nil {
		return "", err
	}
	text, err := textfile.Decode(raw)
	return strings.TrimSpace(text), err
}

func (s *Server) alignUpload(ctx context.Context, u upload) (a *annotation.Annotation, err error) {
	spooled, o := s.home.join(u.spooled), s.settings.Options
	// The gate has a request for each core already.
	o.Input, o.Jobs = u.transcript.Input, 1
	transcript, err := corpus.Utterance{ID: "the field text", Text: u.transcript.Text}.Transcript(o.Input)
	if err != nil {
		return nil, err
	}
	stream, err := audio.Open(spooled, audio.Options{Channel: o.Channel, Jobs: 1})
	if err == nil {
		defer stream.Close()
		a, err = s.aligner.Load().Align(ctx, stream, transcript, o)
	}
	if err != nil {
		return nil, errors.New(strings.ReplaceAll(err.Error(), spooled, u.name))
	}
	return a, nil
}

func (s *Server) serveAlign(w http.ResponseWriter, r *http.Request) error {
	return s.receive(w, r, func(u upload) error {
		if u.transcript.Text == "" || u.grid != nil {
			return errIncomplete
		}
		a, err := s.alignUpload(r.Context(), u)
		if err != nil {
			return err
		}
		return writeJSON(w, http.StatusOK, a)
	})
}

// serveAdd puts a recording into the folder, with its text and its TextGrid if it has them.
func (s *Server) serveAdd(w http.ResponseWriter, r *http.Request) error {
	return s.receive(w, r, func(u upload) error {
		if err := s.vet(r.Context(), u); err != nil {
			return err
		}
		f, err := s.adopt(u)
		if err != nil {
			return err
		}
		f.prepare(r.Context())
		return writeJSON(w, http.StatusCreated, f.summary.Load())
	})
}

// vet refuses an upload that cannot be read or aligned, so that it leaves nothing behind.
func (s *Server) vet(ctx context.Context, u upload) error {
	if u.grid != nil {
		if _, err := annotation.Read(bytes.NewReader(u.grid), annotation.TextGrid, annotation.Options{}); err != nil {
			return fmt.Errorf("its TextGrid: %w", err)
		}
	} else if u.transcript.Text != "" {
		_, err := s.alignUpload(ctx, u)
		return err
	}
	spooled := s.home.join(u.spooled)
	if _, err := audio.Probe(spooled); err != nil {
		return errors.New(strings.ReplaceAll(err.Error(), spooled, u.name))
	}
	return nil
}

// adopt stores an upload under a name that nothing in the folder has.
func (s *Server) adopt(u upload) (*file, error) {
	s.library.scanning.Lock()
	defer s.library.scanning.Unlock()
	stem, extension := plainName(u.name)
	taken := map[string]bool{}
	for _, dir := range []*folder{s.home, s.grids} {
		entries, err := fs.ReadDir(dir.root.FS(), ".")
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			first, _, _ := strings.Cut(strings.ToLower(entry.Name()), ".")
			taken[first] = true
		}
	}
	id := stem
	for n := 2; taken[strings.ToLower(id)] || s.library.find(id) != nil; n++ {
		id = fmt.Sprintf("%s-%d", stem, n)
	}
	added := corpus.Utterance{ID: id, Speaker: filepath.Base(s.home.path), Audio: s.home.join(id + extension)}
	textName := id + ".txt"
	if u.transcript.Input == corpus.Phones {
		textName = id + ".phones"
	}
	var textErr, gridErr error
	if u.transcript.Text != "" {
		added.TranscriptFile = s.home.join(textName)
		textErr = s.home.write(textName, []byte(u.transcript.Text+"\n"))
	}
	if u.grid != nil {
		gridErr = s.grids.write(id+gridExtension, u.grid)
	}
	err := cmp.Or(textErr, gridErr)
	if err == nil {
		err = s.home.root.Rename(u.spooled, id+extension)
	}
	if err != nil {
		s.home.root.Remove(textName)
		s.grids.root.Remove(id + gridExtension)
		return nil, err
	}
	return s.admit(added), nil
}

// plainName makes a client's file name safe, and one that a later scan will find.
func plainName(name string) (stem, extension string) {
	const mostBytes = 200
	name = path.Base(strings.ReplaceAll(name, `\`, "/"))
	extension = ".wav"
	if audio.HasExtension(name) {
		extension = path.Ext(name)
	}
	runes := []rune(strings.Trim(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) || strings.ContainsRune(" -()", r) {
			return r
		}
		return '_'
	}, strings.TrimSuffix(name, extension)), " _"))
	runes = runes[:min(len(runes), mostBytes)]
	for len(string(runes)) > mostBytes {
		runes = runes[:len(runes)-1]
	}
	stem = string(runes)
	if stem == "" || !filepath.IsLocal(stem) {
		stem = "recording"
	}
	return stem, extension
}
