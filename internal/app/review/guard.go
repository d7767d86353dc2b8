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
	"path"
	"slices"
	"strings"
	"time"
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

func writeJSON(w http.ResponseWriter, status int, value any) error {
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	w.Write(append(body, '\n')) // a client that has gone needs no error
	return nil
}

// refuse answers with an error, and with the field of the form that would mend it, if there is one.
func refuse(w http.ResponseWriter, r *http.Request, why refusal, field ...string) {
	// A client that is still sending would otherwise see a broken connection, not the answer.
	const drainBytes = 64 << 20
	if why.status != http.StatusForbidden && r.Header.Get("Expect") == "" {
		io.CopyN(io.Discard, r.Body, drainBytes)
	}
	if why.status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "1")
	}
	writeJSON(w, why.status, struct {
		Error string `json:"error"`
		Field string `json:"field,omitempty"`
	}{why.message, strings.Join(field, "")})
}

// handle turns a function's error into a JSON answer.
func (s *Server) handle(g *gate, serve func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			s.writing.RLock()
			defer s.writing.RUnlock()
		}
		err := g.run(r.Context(), func() error { return serve(w, r) })
		if err == nil {
			return
		}
		why := refusal{http.StatusUnprocessableEntity, s.explain(err)}
		if known, ok := errors.AsType[refusal](err); ok {
			why.status = known.status
		} else if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
			why = tooLarge(large.Limit)
		}
		if lacksEncoding(err) {
			refuse(w, r, why, "encoding")
		} else {
			refuse(w, r, why)
		}
	}
}

func tooLarge(limit int64) refusal {
	return refusal{http.StatusRequestEntityTooLarge, fmt.Sprintf("this request may hold at most %d MB", limit>>20)}
}

// guarded shuts out other sites. A name that resolves to loopback fails on its
// Host, and a page that calls the real address fails on its Origin. The token shuts out the
// computer's other users. It is in no cookie, which would go to their ports as well.
func (s *Server) guarded(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", policy)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cache-Control", "no-store")
		host, origin := strings.ToLower((&url.URL{Host: r.Host}).Hostname()), r.Header.Get("Origin")
		// Following a link to the page itself is harmless.
		crossSite := r.URL.Path != "/" && !slices.Contains([]string{"", "none", "same-origin"}, r.Header.Get("Sec-Fetch-Site"))
		_, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		token := cmp.Or(r.URL.Query().Get("token"), bearer)
		switch {
		case !slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, host):
			refuse(w, r, refusal{http.StatusForbidden, "this server answers only as 127.0.0.1 or localhost"})
		case crossSite || origin != "" && origin != "http://"+r.Host:
			refuse(w, r, refusal{http.StatusForbidden, "this server does not answer other sites' pages"})
		case strings.HasPrefix(path.Clean(r.URL.Path), "/api") && subtle.ConstantTimeCompare([]byte(token), []byte(s.settings.Token)) == 0:
			h.Set("WWW-Authenticate", "Bearer")
			refuse(w, r, refusal{http.StatusUnauthorized, "the token is missing, or from an earlier run; open the address that taualign review printed, with its ?token="})
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// gate lets a few requests work at once, and a few more wait a little.
type gate struct {
	working, admitted chan struct{}
	patience          time.Duration
}

var errBusy = refusal{http.StatusServiceUnavailable, "busy: too many requests at once; try again in a moment"}

func newGate(width int) *gate {
	const waitingRoom = 32
	return &gate{make(chan struct{}, width), make(chan struct{}, width+waitingRoom), 5 * time.Second}
}

// run does the work, or says that the server is busy. A nil gate is always open.
func (g *gate) run(ctx context.Context, work func() error) error {
	if g == nil {
		return work()
	}
	select {
	case g.admitted <- struct{}{}:
		defer func() { <-g.admitted }()
	default:
		return errBusy
	}
	select {
	case g.working <- struct{}{}:
		defer func() { <-g.working }()
		return work()
	case <-time.After(g.patience):
		return errBusy
	case <-ctx.Done():
		return ctx.Err()
	}
}
