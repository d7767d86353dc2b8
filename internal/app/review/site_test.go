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
	"strings"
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
	random *rand.Rand
	// longest is the most that an answer is delayed.
	longest time.Duration
	// stalled, unless it is nil, keeps the calls about a file waiting until it is closed.
	stalled chan struct{}
}

// newSite delays every request and answer at random. TAUALIGN_JITTER names another seed, and
// makes some delays longer than any timer of the page's.
func newSite() *site {
	seed, err := strconv.ParseUint(os.Getenv("TAUALIGN_JITTER"), 10, 64)
	if err != nil {
		return &site{random: rand.New(rand.NewPCG(24, 0)), longest: 300 * time.Millisecond}
	}
	return &site{random: rand.New(rand.NewPCG(seed, 0)), longest: 2500 * time.Millisecond}
}

// stall makes the server as slow as can be, until the result is called or the test ends.
func (c *client) stall() (letGo func()) {
	s, stalled := c.site, make(chan struct{})
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.stalled = stalled
	letGo = sync.OnceFunc(func() { close(stalled) })
	c.Cleanup(letGo)
	return letGo
}

func (c *client) siteAddress() string {
	if c.site == nil {
		c.site = newSite()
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
	s.linger(r)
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
		s.linger(r)
		if r.Method == http.MethodPost && s.losing.Load() {
			return errors.New("the answer is lost")
		}
		return err
	}
	proxy.ServeHTTP(w, r)
}

// linger mostly waits a little, and now and then for long.
func (s *site) linger(r *http.Request) {
	if !strings.HasPrefix(r.URL.Path, "/api/") {
		return
	}
	s.mutex.Lock()
	longest, stalled := 30*time.Millisecond, s.stalled
	if s.random.IntN(25) == 0 {
		longest = s.longest
	}
	delay := time.Duration(s.random.Int64N(int64(longest)))
	s.mutex.Unlock()
	time.Sleep(delay)
	if stalled != nil && r.URL.Path == "/api/file" {
		<-stalled
	}
}
