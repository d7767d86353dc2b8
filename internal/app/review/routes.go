package review

import (
	"bytes"
	"crypto/rand"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/system/walk"
	"github.com/taualign/taualign/model"
)

//go:embed web/index.html web/icon.svg web/css web/js web/vendor/wavesurfer.esm.js web/vendor/wavesurfer.LICENSE.txt
var web embed.FS

// maxTextBytes bounds a JSON body or a transcript.
const maxTextBytes = 4 << 20

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /api/align", s.handle(s.alignGate, s.serveAlign))
	mux.Handle("GET /api/files", s.handle(nil, s.serveFiles))
	mux.Handle("POST /api/files", s.handle(s.alignGate, s.serveAdd))
	mux.Handle("GET /api/file", s.handle(s.editGate, s.serveFile))
	mux.Handle("POST /api/file", s.handle(s.editGate, s.serveFile))
	mux.Handle("GET /api/choices", s.handle(nil, s.serveChoices))
	mux.Handle("GET /api/download", s.handle(s.alignGate, s.serveDownload))
	mux.Handle("GET /api/audio", s.handle(s.soundGate, s.serveAudio))
	mux.Handle("GET /api/spectrogram", s.handle(s.soundGate, s.serveSpectrogram))
	mux.Handle("GET /api/learn", s.handle(nil, s.serveLearn))
	mux.Handle("POST /api/learn", s.handle(nil, s.serveLearn))
	mux.Handle("/", s.handle(nil, servePage))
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
	if name == "web/index.html" {
		nonce := rand.Text()
		content = bytes.Replace(content, []byte("{{nonce}}"), []byte(nonce), 1)
		w.Header().Set("Content-Security-Policy", policy+" 'nonce-"+nonce+"'")
	}
	// Package mime asks the system, and some Windows registries call JavaScript plain text.
	types := map[string]string{".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml", ".txt": "text/plain"}
	w.Header().Set("Content-Type", types[path.Ext(name)]+"; charset=utf-8")
	w.Write(content)
	return nil
}

func (s *Server) serveFiles(w http.ResponseWriter, _ *http.Request) error {
	s.rescan()
	return writeJSON(w, http.StatusOK, map[string]any{
		"folder": filepath.Base(s.home.path), "model": s.aligner.Load().name, "options": s.optionNames(), "files": s.library.summaries(),
	})
}

// serveChoices lists what the page's menus offer, and the extensions by which it tells transcripts.
func (s *Server) serveChoices(w http.ResponseWriter, _ *http.Request) error {
	var offered []map[string]string
	for _, language := range model.Languages() {
		offered = append(offered, map[string]string{"code": language.Code, "name": language.Name})
	}
	slices.SortFunc(offered, func(a, b map[string]string) int { return strings.Compare(a["name"], b["name"]) })
	return writeJSON(w, http.StatusOK, map[string]any{"languages": offered, "formats": annotation.Formats(), "transcripts": walk.Extensions})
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
func (s *Server) serveFile(w http.ResponseWriter, r *http.Request) error {
	f, start, end, err := s.windowOf(r)
	if err != nil {
		return err
	}
	var e edit
	if r.Method == http.MethodPost {
		if err := readJSON(w, r, &e); err != nil {
			return err
		}
	}
	answer, err := func() (*window, error) {
		s.library.touch(f)
		if err := f.open(); err != nil {
			return nil, err
		}
		defer f.release()
		var done effect
		if r.Method == http.MethodPost {
			done, err = f.apply(r.Context(), e)
			if err != nil {
				return nil, err
			}
			if err := f.refresh(); err != nil {
				return nil, err
			}
		}
		answer := f.window(start, end)
		answer.effect = done
		return answer, nil
	}()
	if err != nil {
		return err
	}
	if answer.State == waiting {
		s.want(f)
	}
	return writeJSON(w, http.StatusOK, answer)
}

// windowOf reads the id, start and end of a query. Without times, the window is the longest from 0.
func (s *Server) windowOf(r *http.Request) (f *file, start, end float64, err error) {
	id := r.URL.Query().Get("id")
	f = s.library.find(id)
	if f == nil {
		return nil, 0, 0, refusal{http.StatusNotFound, fmt.Sprintf("there is no file %.80q in this folder", id)}
	}
	start = number(r, "start", 0)
	end = number(r, "end", start+maxWindowSeconds)
	if !(start >= 0 && start < 1e6 && end-start >= leastSeconds && end-start <= maxWindowSeconds+sameSeconds) {
		err = refusal{http.StatusBadRequest, fmt.Sprintf("start and end are seconds, from 1 ms to %d s apart", maxWindowSeconds)}
	}
	return f, start, end, err
}

// number returns a number from the query, or NaN if it is something else.
func number(r *http.Request, name string, usual float64) float64 {
	text := r.URL.Query().Get(name)
	if text == "" {
		return usual
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return math.NaN()
	}
	return value
}

func readJSON(w http.ResponseWriter, r *http.Request, value any) error {
	decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxTextBytes))
	decoder.DisallowUnknownFields()
	return badRequest(decoder.Decode(value))
}

// badRequest blames an error in reading a body on its form, unless it was too large.
func badRequest(err error) error {
	if _, large := errors.AsType[*http.MaxBytesError](err); err == nil || large {
		return err
	} else if err == io.EOF {
		err = errors.New("it is empty")
	}
	return refusal{http.StatusBadRequest, "the request's body cannot be read: " + err.Error()}
}
