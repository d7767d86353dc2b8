package review

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

// site is the address at which a browser finds a server. It keeps its port
// while the server restarts, when any other program might take a free one.
type site struct {
	*httptest.Server
	behind atomic.Pointer[client] // nil while no server runs
	// losing drops the answers to posts, after the server has acted on them.
	losing atomic.Bool

	mutex  sync.Mutex
	random *rand.Rand // nil for no delays
}

// jitter is seeded by TAUALIGN_JITTER, and nil without it. It varies the timing, to find races.
func jitter() *rand.Rand {
	seed, err := strconv.ParseUint(os.Getenv("TAUALIGN_JITTER"), 10, 64)
	if err != nil {
		return nil
	}
	return rand.New(rand.NewPCG(seed, 0))
}

func (c *client) siteAddress() string {
	if c.site == nil {
		c.site = &site{random: jitter()}
		c.site.behind.Store(c)
		c.site.Server = httptest.NewServer(c.site)
		c.Cleanup(func() {
			c.site.CloseClientConnections()
			c.site.Close()
		})
	}
	return c.site.URL
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.linger()
	c := s.behind.Load()
	if c == nil {
		panic(http.ErrAbortHandler)
	}
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(c.address)))
	proxy.Transport = transport
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) }
	proxy.ModifyResponse = func(answer *http.Response) error {
		// An answer arrives whole or not at all, so that a stop is always logged in the same words.
		body, err := io.ReadAll(answer.Body)
		answer.Body.Close()
		answer.Body = io.NopCloser(bytes.NewReader(body))
		s.linger()
		if r.Method == http.MethodPost && s.losing.Load() {
			return errors.New("the answer is lost")
		}
		return err
	}
	proxy.ServeHTTP(w, r)
}

// linger mostly waits a little, and now and then for longer than any timer of the page's.
func (s *site) linger() {
	if s.random == nil {
		return
	}
	s.mutex.Lock()
	longest := 40 * time.Millisecond
	if s.random.IntN(25) == 0 {
		longest = 2500 * time.Millisecond
	}
	delay := time.Duration(s.random.Int64N(int64(longest)))
	s.mutex.Unlock()
	time.Sleep(delay)
}
