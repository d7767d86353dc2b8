package review

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/internal/system/parallel"
	"github.com/taualign/taualign/model"
)

// Settings steer a Server.
type Settings struct {
	// Dir holds the recordings, and Alignments their TextGrids, in a like tree; "" means Dir.
	Dir, Alignments string
	// Model aligns, and is the start of all learning.
	Model *model.Model
	// ModelName is the name that the user gave for Model, which is then put to use.
	// Without one it is the built-in model, and the last choice made on the page holds.
	ModelName   string
	Options     model.Options
	SpeechTiers string   // as in corpus.Options
	Tiers       []string // the levels of the text that new alignments show
	Token       string   // must come with every call of the API; "" means a random one
	Effort      float64  // as in recipe.Settings
}

// Server is the review of one folder.
type Server struct {
	settings    Settings
	home, grids folder
	// stateDir is in home. sharedDir is the one that version 1 would have had, if that is another; it is only read.
	stateDir, sharedDir string
	library             library
	notes               []string
	ownPhones           []string // those of Settings.Model
	pronouncing         string   // see digestPronouncing
	// aligner is Settings.Model, or the learnt one that the user chose.
	aligner   atomic.Pointer[namedModel]
	learning  learning
	alignGate *gate

	ctx     context.Context
	cancel  context.CancelFunc
	workers sync.WaitGroup
	woken   chan struct{}
	// hurrying is held while the file on screen is prepared out of its turn.
	hurrying sync.Mutex
	// serving is shared by the requests, so that Close can wait for them.
	serving sync.RWMutex
}

// New lists the folder, and starts to align in the background what needs it.
// The caller closes the server.
func New(settings Settings) (*Server, error) {
	home, homeErr := openFolder(settings.Dir)
	grids, gridsErr := openFolder(cmp.Or(settings.Alignments, settings.Dir))
	if err := cmp.Or(homeErr, gridsErr); err != nil {
		return nil, fault.Remedy(err, "name a folder of recordings or alignments", "")
	}
	settings.Token = cmp.Or(settings.Token, rand.Text())
	s := &Server{settings: settings, home: home, grids: grids, alignGate: newGate(max(2, parallel.Jobs(0))), woken: make(chan struct{}, 1)}
	if err := s.firstScan(); err != nil {
		return nil, err
	}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.ownPhones, s.pronouncing = settings.Model.Info().Phones, digestPronouncing(s.settings.Options)
	s.findStateDir()
	home.removeLeftWork()
	if note := s.resumeLearning(); note != "" {
		s.notes = append([]string{note}, s.notes...)
	}
	s.workers.Go(s.sweep)
	return s, nil
}

// Listen opens a port on the loopback interface; 0 takes a free one.
func Listen(port int) (net.Listener, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, fault.Remedy(err, "choose another port, or 0 for any free one", "--port")
	}
	return listener, nil
}

// Serve answers requests until ctx ends.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{Handler: s.routes(), ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 5 * time.Minute, IdleTimeout: time.Minute, MaxHeaderBytes: 64 << 10}
	server.BaseContext = func(net.Listener) context.Context { return ctx }
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(listener); err != http.ErrServerClosed {
		return err
	}
	return nil
}

// Close stops the background work. Nothing is written after it returns.
func (s *Server) Close() {
	s.cancel()
	s.serving.Lock()
	defer s.serving.Unlock()
	s.workers.Wait()
}

// Address returns what opens the page that a listener serves.
func (s *Server) Address(listener net.Listener) string {
	return fmt.Sprintf("http://%s/?token=%s", listener.Addr(), url.QueryEscape(s.settings.Token))
}

// Notes tell which model is in use, and what in the folder was left out.
func (s *Server) Notes() []string { return s.notes }

// Unsaved lists the files with edits or typed text that are kept, but in no TextGrid yet.
func (s *Server) Unsaved() []string {
	return mapped(s.library.where(func(s summary) bool { return s.Unsaved || s.TextPending }), func(f *file) string { return f.id })
}
