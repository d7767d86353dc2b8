package review

import (
	"bytes"
	"crypto/rand"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"path"
	"path/filepath"
	"strconv"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/model"
)

//go:embed web/index.html web/icon.svg web/css web/js web/vendor/wavesurfer.esm.js web/vendor/wavesurfer.LICENSE.txt
var web embed.FS

const (
	// maxTextBytes bounds a JSON body or a transcript.
	maxTextBytes = 4 << 20
	// pagePattern is the route of the page's own files, which hold nothing of the user's.
	pagePattern = "/"
)

func (s *Server) routes() http.Handler {
	// The page has gates of its own, so that programs cannot shut it out.
	mux, edits, sounds := http.NewServeMux(), newGate(4), newGate(4)
	for pattern, serve := range map[string]handler{
		"POST /api/align":      s.alignGate.before(s.receiving(s.serveAlign)),
		"POST /api/files":      s.alignGate.before(s.receiving(s.serveAdd)),
		"GET /api/download":    s.alignGate.before(s.serveDownload),
		"GET /api/file":        edits.before(s.inWindow(s.serveFile)),
		"POST /api/file":       edits.before(s.inWindow(s.serveFile)),
		"GET /api/audio":       sounds.before(s.inWindow(serveAudio)),
		"GET /api/spectrogram": sounds.before(s.inWindow(serveSpectrogram)),
		"GET /api/files":       s.serveFiles,
		"GET /api/choices":     serveChoices,
		"GET /api/learn":       s.serveLearn,
		"POST /api/learn":      s.serveLearn,
		pagePattern:            servePage,
	} {
		mux.Handle(pattern, s.guarded(serve))
	}
	return mux
}

func servePage(w http.ResponseWriter, r *http.Request) error {
	name := path.Join("web", r.URL.Path)
	if name == "web" {
		name = "web/index.html"
	}
	content, err := web.ReadFile(name)
	if err != nil || r.Method != http.MethodGet && r.Method != http.MethodHead {
		return refusal{http.StatusNotFound, fmt.Sprintf("there is no route %s %.80s", r.Method, r.URL.Path)}
	}
	// Package mime asks the system, and some Windows registries call JavaScript plain text.
	types := map[string]string{".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml", ".txt": "text/plain"}
	nonce := rand.Text()
	w.Header().Set("Content-Type", types[path.Ext(name)]+"; charset=utf-8")
	w.Header().Set("Content-Security-Policy", policy+" 'nonce-"+nonce+"'")
	w.Write(bytes.Replace(content, []byte("{{nonce}}"), []byte(nonce), 1))
	return nil
}

func (s *Server) serveFiles(w http.ResponseWriter, _ *http.Request) error {
	s.rescan()
	return writeJSON(w, http.StatusOK, map[string]any{
		"folder": filepath.Base(string(s.home)), "model": s.aligner.Load().name, "options": s.optionNames(), "files": s.library.summaries(),
	})
}

// serveChoices lists what the page's menus offer, and the extensions by which it tells transcripts.
func serveChoices(w http.ResponseWriter, _ *http.Request) error {
	names := map[string]string{}
	for _, language := range model.Languages() {
		names[language.Code] = language.Name
	}
	return writeJSON(w, http.StatusOK, map[string]any{"languages": names, "formats": annotation.Formats(), "transcripts": annotation.Extensions()})
}

// optionNames tells how the options differ from the usual ones.
func (s *Server) optionNames() []string {
	o, names := s.settings.Options, []string{}
	add := func(isSet bool, name string) {
		if isSet {
			names = append(names, name)
		}
	}
	add(o.Input != annotation.Auto, "texts are "+o.Input.String())
	add(o.Language != "", "language "+filepath.Base(o.Language))
	add(math.IsInf(o.ShortestPause, 1), "no pauses")
	add(o.ShortestPause > 0 && !math.IsInf(o.ShortestPause, 1), fmt.Sprintf("pauses from %.0f ms", 1000*o.ShortestPause))
	add(s.settings.SpeechTiers != "", "speech in "+s.settings.SpeechTiers)
	add(o.AsSpoken || o.Rules != nil, "as spoken")
	add(o.Trust, "texts trusted")
	add(o.IPA, "IPA")
	add(o.Channel > 0, fmt.Sprint("channel ", o.Channel))
	return names
}

// serveFile answers with a window of a file, after an edit if one was posted.
func (s *Server) serveFile(w http.ResponseWriter, r *http.Request, f *file, start, end float64) error {
	var e edit
	if err := readPosted(w, r, &e); err != nil {
		return err
	}
	s.library.touch(f)
	var answer *window
	err := f.with(func() (err error) {
		var done effect
		if r.Method == http.MethodPost {
			done, err = f.apply(r.Context(), e)
		}
		if err = errors.Join(err, f.refresh()); err == nil {
			answer = f.window(start, end)
			answer.effect = done
		}
		return err
	})
	if err != nil {
		return err
	}
	if answer.State == waiting {
		s.hurry(f)
	}
	return writeJSON(w, http.StatusOK, answer)
}

// inWindow reads the id, start and end of a query. Without times, the window is the longest from 0.
func (s *Server) inWindow(serve func(w http.ResponseWriter, r *http.Request, f *file, start, end float64) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		id, start := r.URL.Query().Get("id"), number(r, "start", 0)
		f, end := s.library.find(id), number(r, "end", start+maxWindowSeconds)
		if f == nil {
			return refusal{http.StatusNotFound, fmt.Sprintf("there is no file %.80q in this folder", id)}
		} else if !(start >= 0 && start < 1e6 && end-start >= leastSeconds && end-start <= maxWindowSeconds+sameSeconds) {
			return refusal{http.StatusBadRequest, fmt.Sprintf("start and end are seconds, from 1 ms to %d s apart", maxWindowSeconds)}
		}
		return serve(w, r, f, start, end)
	}
}

// number returns a number from the query, or NaN if it is something else.
func number(r *http.Request, name string, usual float64) float64 {
	text := r.URL.Query().Get(name)
	if text == "" {
		return usual
	} else if value, err := strconv.ParseFloat(text, 64); err == nil {
		return value
	}
	return math.NaN()
}

// readPosted reads the JSON of a request, if it is a POST.
func readPosted(w http.ResponseWriter, r *http.Request, value any) error {
	if r.Method != http.MethodPost {
		return nil
	}
	decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxTextBytes))
	decoder.DisallowUnknownFields()
	return badRequest(decoder.Decode(value))
}

// badRequest blames an error in reading a body on its form, unless it was too large.
func badRequest(err error) error {
	if _, large := errors.AsType[*http.MaxBytesError](err); err == nil || large {
		return err
	}
	return refusal{http.StatusBadRequest, "the request's body cannot be read: " + err.Error()}
}
