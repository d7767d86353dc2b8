package review

// Recordings and transcripts that arrive in a request. They go through a folder in
// the state folder, where they are paired and read as align would on disk.

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/system/walk"
	"github.com/taualign/taualign/internal/text/textfile"
	"github.com/taualign/taualign/model"
)

const (
	maxUploadBytes = 1 << 30
	// maxDocumentBytes bounds a transcript or a TextGrid that comes as a file.
	maxDocumentBytes = 64 << 20
	// uploadStem is the name of all of an upload's files, but for their extensions.
	uploadStem = "upload"
)

var errIncomplete = refusal{http.StatusBadRequest, "send both a recording as the field audio, and what is said in it as the field text"}

type upload struct {
	dir string // in the server's home
	// stem and audio are the recording's name, made safe, and its extension. texts are the transcripts' extensions.
	stem, audio string
	texts       []string
	// fields are id, input, language and encoding.
	fields  map[string]string
	options model.Options
}

func (u *upload) name(extension string) string { return filepath.Join(u.dir, uploadStem+extension) }

// receive reads a form, and hands it to use.
func (s *Server) receive(w http.ResponseWriter, r *http.Request, use func(*upload) error) error {
	if r.ContentLength > maxUploadBytes {
		return tooLarge(maxUploadBytes)
	}
	r.Body = http.MaxBytesReader(w, r.Body, maxUploadBytes)
	u := &upload{fields: map[string]string{}, options: s.settings.Options}
	var err error
	u.dir, err = s.home.workFolder("upload")
	if err != nil {
		return fmt.Errorf("cannot store the recording: %w", causeOf(err))
	}
	defer s.home.root.RemoveAll(u.dir)
	if err := s.readForm(w, r, u); err != nil {
		return badRequest(err)
	}
	return renamed(use(u), s.home.join(u.name("")), cmp.Or(u.stem, u.fields["id"]))
}

func (s *Server) readForm(w http.ResponseWriter, r *http.Request, u *upload) error {
	form, err := r.MultipartReader()
	if err != nil {
		return errors.New("send multipart/form-data, with the fields audio and text")
	}
	for {
		part, err := form.NextPart()
		if err == io.EOF {
			break
		} else if err != nil {
			return err
		}
		switch field := part.FormName(); {
		case field == "audio" && u.audio == "":
			u.stem, u.audio = plainName(cmp.Or(part.FileName(), "audio"))
			err = s.home.spool(u.name(u.audio), part)
		case field == "text" || field == "textgrid":
			extension, limit := strings.ToLower(path.Ext(part.FileName())), int64(maxDocumentBytes)
			if field == "textgrid" || strings.EqualFold(extension, gridExtension) {
				extension = gridExtension
			} else if walk.Rank(extension) < 0 {
				extension, limit = ".txt", maxTextBytes
			}
			// A form's box that was left empty is no transcript.
			content := bufio.NewReader(http.MaxBytesReader(w, part, limit))
			if _, empty := content.Peek(1); empty != io.EOF {
				u.texts, err = append(u.texts, extension), s.home.spool(u.name(extension), content)
			}
		case slices.Contains([]string{"id", "input", "language", "encoding"}, field):
			var value []byte
			value, err = io.ReadAll(http.MaxBytesReader(w, part, maxTextBytes))
			u.fields[field] = strings.TrimSpace(string(value))
		default:
			err = fmt.Errorf("the field %.40q is unknown or repeated; send audio, text and perhaps input, language and encoding", field)
		}
		if errors.Is(err, os.ErrExist) {
			return errors.New("it has two transcripts of one kind; send one")
		} else if err != nil {
			return err
		}
	}
	if name := u.fields["input"]; name != "" {
		u.options.Input, err = annotation.ParseInput(name)
	}
	if name := u.fields["language"]; name != "" && err == nil {
		u.options.Language, err = languageCode(name)
		u.fields["language"] = u.options.Language
	}
	return cmp.Or(err, textfile.Encoding(u.fields["encoding"]).Check())
}

// read returns an upload's transcript for a recording.
func (s *Server) read(u *upload, audioPath string) (annotation.Annotation, error) {
	found, err := corpus.Find(s.home.join(u.name(".wav")), s.finding(u.options.Input))
	if err != nil {
		return annotation.Annotation{}, err
	}
	found.Audio = audioPath
	t, err := found.Transcript(u.options.Input)
	if !lacksEncoding(err) {
		return t, err
	} else if err := s.recode(u, filepath.Ext(found.TranscriptFile), err); err != nil {
		return t, err
	}
	return found.Transcript(u.options.Input)
}

// recode stores a transcript as UTF-8, if the upload names its encoding; otherwise the cause stands.
func (s *Server) recode(u *upload, extension string, cause error) error {
	if u.fields["encoding"] == "" {
		return cause
	}
	text, err := textfile.Encoding(u.fields["encoding"]).Read(s.home.join(u.name(extension)))
	if err != nil {
		return err
	}
	return s.home.write(u.name(extension), []byte(text))
}

func lacksEncoding(err error) bool { return errors.Is(err, textfile.ErrEncoding) }

// misnamed is an error that names an upload's files as the client knows them.
type misnamed struct {
	error
	message string
}

func (m misnamed) Error() string { return m.message }

func (m misnamed) Unwrap() error { return m.error }

func renamed(err error, stem, name string) error {
	if err == nil {
		return nil
	}
	return misnamed{err, strings.ReplaceAll(err.Error(), stem, name)}
}

func (s *Server) serveAlign(w http.ResponseWriter, r *http.Request) error {
	return s.receive(w, r, func(u *upload) error {
		if u.audio == "" || len(u.texts) == 0 {
			return errIncomplete
		}
		audioPath := s.home.join(u.name(u.audio))
		t, err := s.read(u, audioPath)
		if err != nil {
			return err
		}
		// The gate has a request for each core already.
		u.options.Jobs = 1
		stream, err := audio.Open(audioPath, audio.Options{Channel: u.options.Channel, Jobs: 1})
		if err != nil {
			return err
		}
		defer stream.Close()
		a, err := s.aligner.Load().Align(r.Context(), stream, t, u.options)
		if err != nil {
			return err
		}
		return writeJSON(w, http.StatusOK, a)
	})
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
