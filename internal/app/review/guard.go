package review

// What every request must pass: its Host, Origin and token, and a limit on work.

import (
	"cmp"
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/taualign/taualign/internal/text/textfile"
)

// policy lets the page load only its own files. It is widened by one nonce, for
// the style that wavesurfer.js puts in its shadow root.
const policy = "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; style-src 'self'"

// refusal is an error with an HTTP status. Other errors are taken for faults of the input.
type refusal struct {
	status  int
	message string
}

func (r refusal) Error() string { return r.message }

type handler func(http.ResponseWriter, *http.Request) error

// guarded admits a request, and turns its error into a JSON answer.
func (s *Server) guarded(serve handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.serving.RLock()
		defer s.serving.RUnlock()
		h := w.Header()
		h.Set("Content-Security-Policy", policy)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cache-Control", "no-store")
		if err := s.admit(r); err != nil {
			s.refuse(w, r, err)
		} else if err := serve(w, r); err != nil {
			s.refuse(w, r, err)
		}
	}
}

// admit shuts out other sites. A name that resolves to loopback fails on its Host, and
// a page that calls the real address fails on its Origin. The token shuts out the
// computer's other users. It is in no cookie, which would go to their ports as well.
func (s *Server) admit(r *http.Request) error {
	host, origin := strings.ToLower((&url.URL{Host: r.Host}).Hostname()), r.Header.Get("Origin")
	// Following a link to the page itself is harmless.
	crossSite := r.URL.Path != "/" && !slices.Contains([]string{"", "none", "same-origin"}, r.Header.Get("Sec-Fetch-Site"))
	_, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	token := cmp.Or(r.URL.Query().Get("token"), bearer)
	switch {
	case !slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, host):
		return refusal{http.StatusForbidden, "this server answers only as 127.0.0.1 or localhost"}
	case crossSite || origin != "" && origin != "http://"+r.Host:
		return refusal{http.StatusForbidden, "this server does not answer other sites' pages"}
	case r.Pattern != pagePattern && subtle.ConstantTimeCompare([]byte(token), []byte(s.settings.Token)) == 0:
		return refusal{http.StatusUnauthorized, "the token is missing, or from an earlier run; open the address that taualign review printed, with its ?token="}
	}
	return s.ctx.Err()
}

// refuse answers with an error, and with the field of the form that would mend it, if there is one.
func (s *Server) refuse(w http.ResponseWriter, r *http.Request, err error) {
	status, answer := http.StatusUnprocessableEntity, map[string]string{"error": s.explain(err)}
	if known, ok := errors.AsType[refusal](err); ok {
		status = known.status
	} else if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
		status, answer["error"] = http.StatusRequestEntityTooLarge, fmt.Sprintf("this request may hold at most %d MB", large.Limit>>20)
	} else if errors.Is(err, textfile.ErrEncoding) {
		answer["field"] = "encoding"
	}
	// A client that is still sending would otherwise see a broken connection, not the answer.
	if status != http.StatusForbidden && r.Header.Get("Expect") == "" {
		io.CopyN(io.Discard, r.Body, maxDocumentBytes)
	}
	if status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "1")
	}
	writeJSON(w, status, answer)
}

func writeJSON(w http.ResponseWriter, status int, value any) error {
	body, err := json.Marshal(value)
	if err == nil {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		w.Write(append(body, '\n')) // a client that has gone needs no error
	}
	return err
}

// gate lets a few requests work at once, and a few more wait a little.
type gate struct{ working, admitted chan struct{} }

var errBusy = refusal{http.StatusServiceUnavailable, "busy: too many requests at once; try again in a moment"}

func newGate(width int) *gate {
	const waitingRoom = 32
	return &gate{make(chan struct{}, width), make(chan struct{}, width+waitingRoom)}
}

func (g *gate) before(serve handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		select {
		case g.admitted <- struct{}{}:
			defer func() { <-g.admitted }()
		default:
			return errBusy
		}
		patience, cancel := context.WithTimeout(r.Context(), 5*time.Second)
		defer cancel()
		select {
		case g.working <- struct{}{}:
			defer func() { <-g.working }()
			return serve(w, r)
		case <-patience.Done():
			return errBusy
		}
	}
}
