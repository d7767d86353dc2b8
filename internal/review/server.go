package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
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
	Model   *model.Model
	Options model.Options
	// Effort is that of recipe.Settings.
	Effort float64
}

// Server is the review of one folder.
type Server struct {
	settings    Settings
	home, grids *folder
	stateDir    string // in home
	library     library
	// aligner is Settings.Model, or the learnt one that the user took up.
	aligner  atomic.Pointer[model.Model]
	learning learning

	// The page has gates of its own, so that programs cannot shut it out.
	alignGate, editGate, soundGate *gate
	handler                        http.Handler

	// wanted holds the file on screen, which goes before the others in the background.
	wanted  chan *file
	ctx     context.Context
	cancel  context.CancelFunc
	workers sync.WaitGroup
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
	cores := max(2, runtime.GOMAXPROCS(0))
	s := &Server{
		settings: settings, home: home, grids: grids, stateDir: filepath.Join(stateFolder, "review"),
		alignGate: newGate(cores), editGate: newGate(4), soundGate: newGate(4), wanted: make(chan *file, 1),
	}
	if grids.path != home.path {
		s.stateDir += "-" + filepath.Base(grids.path)
	}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.learning.status.State = idle
	s.aligner.Store(settings.Model)
	if err := s.scan(); err != nil {
		s.Close()
		return nil, err
	}
	if err := s.resumeModel(); err != nil {
		s.library.notes = append(s.library.notes, fmt.Sprintf("the model that was learnt here is not used: %v", err))
	}
	s.handler = guarded(s.routes())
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
	// A save that is under way may finish.
	grace, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}

// Close stops the background work.
func (s *Server) Close() error {
	s.cancel()
	s.workers.Wait()
	return errors.Join(s.home.root.Close(), s.grids.root.Close())
}

// Notes tell what in the folder was left out, and why.
func (s *Server) Notes() []string { return s.library.notes }

// Unsaved lists the files whose edits would be lost by stopping now.
func (s *Server) Unsaved() (ids []string) {
	for _, summary := range s.library.summaries() {
		if summary.Unsaved {
			ids = append(ids, summary.ID)
		}
	}
	return ids
}
