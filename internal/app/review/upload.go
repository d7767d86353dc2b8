package review

// Recordings and transcripts that arrive in a request. They go through a folder in
// the state folder, where they are paired and read as align would on disk.

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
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
	dir folder
	// stem is the recording's name, made safe, and audio the path at which it lies for now.
	stem, audio string
	texts       map[string][]byte // by their extensions
	fields      map[string]string // id, input, language and encoding
	options     model.Options
}

// receiving reads a form. Errors name its files as the client knows them.
func (s *Server) receiving(serve func(http.ResponseWriter, *http.Request, *upload) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if r.ContentLength > maxUploadBytes {
			return &http.MaxBytesError{Limit: maxUploadBytes}
		}
		r.Body = http.MaxBytesReader(w, r.Body, maxUploadBytes)
		dir, err := s.home.workFolder("upload")
		if err != nil {
			return fmt.Errorf("cannot store the recording: %w", err)
		}
		defer os.RemoveAll(string(dir))
		u := &upload{dir: dir, texts: map[string][]byte{}, fields: map[string]string{}, options: s.settings.Options}
		if err := u.readForm(r); err != nil {
			return badRequest(err)
		} else if err := serve(w, r, u); err != nil {
			return renamed{err, strings.ReplaceAll(err.Error(), dir.join(uploadStem), cmp.Or(u.stem, u.fields["id"]))}
		}
		return nil
	}
}

// renamed is an error under another message.
type renamed struct {
	cause   error
	message string
}

func (r renamed) Error() string { return r.message }

func (r renamed) Unwrap() error { return r.cause }

func (u *upload) readForm(r *http.Request) error {
	form, err := r.MultipartReader()
	if err != nil {
		return errors.New("send multipart/form-data, with the fields audio and text")
	}
	for err == nil {
		var part *multipart.Part
		if part, err = form.NextPart(); err == nil {
			err = u.readPart(part)
		}
	}
	if err != io.EOF {
		return err
	}
	var inputErr, languageErr error
	if name := u.fields["input"]; name != "" {
		u.options.Input, inputErr = annotation.ParseInput(name)
	}
	if name := u.fields["language"]; name != "" {
		u.options.Language, languageErr = languageCode(name)
	}
	return cmp.Or(inputErr, languageErr, textfile.Encoding(u.fields["encoding"]).Check())
}

func (u *upload) readPart(part *multipart.Part) error {
	field, extension, limit := part.FormName(), strings.ToLower(path.Ext(part.FileName())), int64(maxDocumentBytes)
	switch {
	case field == "audio" && u.audio == "":
		u.stem, extension = plainName(cmp.Or(part.FileName(), "audio"))
		u.audio = u.dir.join(uploadStem + extension)
		out, err := os.Create(u.audio)
		if err == nil {
			_, err = io.Copy(out, part)
		}
		return cmp.Or(err, out.Close())
	case !slices.Contains([]string{"text", "textgrid", "id", "input", "language", "encoding"}, field):
		return fmt.Errorf("the field %.40q is unknown or repeated; send audio, text and perhaps input, language and encoding", field)
	case field == "textgrid" || strings.EqualFold(extension, gridExtension):
		extension = gridExtension
	case annotation.Rank(extension) < 0:
		extension, limit = ".txt", maxTextBytes
	}
	content, err := io.ReadAll(http.MaxBytesReader(nil, part, limit))
	if !strings.HasPrefix(field, "text") {
		u.fields[field] = strings.TrimSpace(string(content))
	} else if len(content) > 0 && u.texts[extension] != nil {
		return errors.New("it has two transcripts of one kind; send one")
	} else if len(content) > 0 { // a form's box that was left empty is no transcript
		u.texts[extension] = content
	}
	return err
}

// transcript returns an upload's transcript for a recording. One that needs the form's encoding becomes UTF-8.
func (s *Server) transcript(u *upload, audioPath string) (t annotation.Annotation, err error) {
	for extension, content := range u.texts {
		_, err := annotation.ReadTranscript(bytes.NewReader(content), extension, annotation.Options{Encoding: u.options.Encoding})
		if errors.Is(err, textfile.ErrEncoding) {
			// If this fails too, reading the file says so.
			if text, err := textfile.Encoding(u.fields["encoding"]).Decode(content); err == nil {
				u.texts[extension] = []byte(text)
			}
		}
		if err := u.dir.write(uploadStem+extension, u.texts[extension]); err != nil {
			return t, err
		}
	}
	found, err := corpus.Find(u.dir.join(uploadStem+".wav"), s.finding(u.options.Input))
	if err != nil {
		return t, err
	}
	found.Audio = audioPath
	return found.Transcript(u.options.Input)
}

func (s *Server) serveAlign(w http.ResponseWriter, r *http.Request, u *upload) error {
	if u.audio == "" || len(u.texts) == 0 {
		return errIncomplete
	}
	t, err := s.transcript(u, u.audio)
	if err != nil {
		return err
	}
	// The gate has a request for each core already.
	u.options.Jobs = 1
	stream, err := audio.Open(u.audio, audio.Options{Channel: u.options.Channel, Jobs: 1})
	if err != nil {
		return err
	}
	defer stream.Close()
	a, err := s.aligner.Load().Align(r.Context(), stream, t, u.options)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, a)
}

// plainName makes a client's file name safe, and one that a later scan will find.
func plainName(name string) (stem, extension string) {
	const mostBytes = 200
	name, extension = path.Base(strings.ReplaceAll(name, `\`, "/")), ".wav"
	if audio.HasExtension(name) {
		extension = path.Ext(name)
	}
	stem = strings.Trim(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) || strings.ContainsRune(" -()", r) {
			return r
		}
		return '_'
	}, strings.TrimSuffix(name, extension)), " _")
	if stem = strings.ToValidUTF8(stem[:min(len(stem), mostBytes)], ""); !filepath.IsLocal(stem) {
		stem = "recording"
	}
	return stem, extension
}
