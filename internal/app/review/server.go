package review

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/taualign/taualign/model"
)

// Settings steer a Server.
type Settings struct {
	// Dir holds the recordings.
	Dir string
	// Alignments holds their TextGrids, in a tree like Dir's; "" means Dir.
	Alignments string
	// Model aligns, and is the start of all learning.
	Model *model.Model
	// ModelName is the name that the user gave for Model, which is then put to use.
	// Without one it is the built-in model, and the last choice made on the page holds.
	ModelName string
	Options   model.Options
	// SpeechTiers is that of corpus.Options.
	SpeechTiers string
	// Tiers adds annotation.SentenceTier or annotation.LineTier to new alignments.
	Tiers []string
	// Token must come with every call of the API; "" means a random one.
	Token string
	// Effort is that of recipe.Settings.
	Effort float64
}

// Server is the review of one folder.
type Server struct {
	settings    Settings
	home, grids *folder
	stateDir    string // in home
	// sharedDir is the state folder that version 1 would have had, if that is another. It is only read.
	sharedDir string
	library   library
	ownPhones []string // those of Settings.Model
	// aligner is Settings.Model, or the learnt one that the user chose.
	aligner  atomic.Pointer[namedModel]
	learning learning

	// The page has gates of its own, so that programs cannot shut it out.
	alignGate, editGate, soundGate *gate
	handler                        http.Handler

	// wanted holds the file on screen, which goes before the others in the background.
	wanted  chan *file
	woken   chan struct{}
	ctx     context.Context
	cancel  context.CancelFunc
	workers sync.WaitGroup
	// writing is shared by the requests that may write, so that Close can wait for them.
	writing sync.RWMutex
}

// New lists the folder, and starts to align in the background what needs it.
// The caller closes the server.
func New(settings Settings) (*Server, error) {
	home, err := openFolder(settings.Dir)
	if err != nil {
		return nil, err
	}
	grids, err := openFolder(cmp.Or(settings.Alignments, settings.Dir))
	if err != nil {
		home.root.Close()
		return nil, err
	}
	settings.Token = cmp.Or(settings.Token, rand.Text())
	cores := max(2, runtime.GOMAXPROCS(0))
	s := &Server{
		settings: settings, home: home, grids: grids,
		alignGate: newGate(cores), editGate: newGate(4), soundGate: newGate(4),
		wanted: make(chan *file, 1), woken: make(chan struct{}, 1),
	}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	if err := s.firstScan(); err != nil {
		s.Close()
		return nil, err
	}
	s.ownPhones = settings.Model.Info().Phones
	s.findStateDir()
	home.removeLeftWork()
	s.library.notes = append(s.resumeLearning(), s.library.notes...)
	s.handler = s.guarded(s.routes())
	s.workers.Go(s.sweep)
	s.workers.Go(s.prepareWanted)
	return s, nil
}

// Listen opens a port on the loopback interface; 0 takes a free one.
func Listen(port int) (net.Listener, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another --port, or 0 for any free one", err)
	}
	return listener, nil
}

// Serve answers requests until ctx ends.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler: s.handler, ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 5 * time.Minute, IdleTimeout: time.Minute,
		MaxHeaderBytes: 64 << 10, BaseContext: func(net.Listener) context.Context { return ctx },
	}
	stopped := make(chan error, 1)
	go func() { stopped <- server.Serve(listener) }()
	select {
	case err := <-stopped:
		return err
	case <-ctx.Done():
	}
	// A request that is under way may get its answer.
	grace, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}

// Close stops the background work. Nothing is written after it returns.
func (s *Server) Close() error {
	s.cancel()
	s.writing.Lock()
	defer s.writing.Unlock()
	s.workers.Wait()
	return errors.Join(s.home.root.Close(), s.grids.root.Close())
}

// Address returns what opens the page that a listener serves.
func (s *Server) Address(listener net.Listener) string {
	return fmt.Sprintf("http://%s/?token=%s", listener.Addr(), url.QueryEscape(s.settings.Token))
}

// Notes tell which model is in use, and what in the folder was left out.
func (s *Server) Notes() []string { return s.library.notes }

// Unsaved lists the files with edits or typed text that are kept, but in no TextGrid yet.
func (s *Server) Unsaved() (ids []string) {
	for _, summary := range s.library.summaries() {
		if summary.Unsaved || summary.TextPending {
			ids = append(ids, summary.ID)
		}
	}
	return ids
}
