package whisper

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/taualign/taualign/internal/system/fault"
)

// hub is a server with a small file, and an empty cache to fetch it into.
type hub struct {
	release
	file, weights []byte
	cache         string
	requests      atomic.Int32
}

func newHub(t *testing.T, serve func(h *hub, w http.ResponseWriter, r *http.Request)) *hub {
	h := &hub{file: make([]byte, 350_001)}
	rand.NewChaCha8([32]byte{}).Read(h.file)
	h.weights = h.file[250_001:]
	h.release = release{"abc", int64(len(h.file)), int64(len(h.weights)), fmt.Sprintf("%x", sha256.Sum256(h.weights))}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.requests.Add(1)
		if r.URL.Path == "/openai/whisper-base/resolve/abc/model.safetensors" {
			http.Redirect(w, r, "/store", http.StatusFound)
		} else if r.URL.Path == "/store" {
			serve(h, w, r)
		}
	}))
	t.Cleanup(server.Close)
	home := t.TempDir()
	for name, value := range map[string]string{"HF_ENDPOINT": server.URL + "/", "HF_HUB_OFFLINE": "0", folderVariable: "", "XDG_CACHE_HOME": home, "HOME": home, "LocalAppData": home} {
		t.Setenv(name, value)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	h.cache = filepath.Join(cache, "taualign")
	return h
}

func serveRange(h *hub, w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Range") == "bytes=250001-350000" {
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(h.file))
	}
}

func (h *hub) open(ctx context.Context, s Source) error {
	var got []byte
	_, err := s.obtain(ctx, h.release, false, func(r io.Reader) { got, _ = io.ReadAll(r) })
	if err == nil && !bytes.Equal(got, h.weights) {
		return errors.New("the wrong bytes were read")
	}
	return err
}

func wantRemedy(t *testing.T, err error, cause string) {
	t.Helper()
	if _, ok := errors.AsType[*fault.Remedied](err); !ok || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want a remedy for %q", err, cause)
	}
}

func TestTheWeightsAreFetchedOnceAndAgainIfDamaged(t *testing.T) {
	for name, serve := range map[string]func(*hub, http.ResponseWriter, *http.Request){
		"a range": serveRange, "a server that ignores ranges": func(h *hub, w http.ResponseWriter, _ *http.Request) { w.Write(h.file) },
	} {
		t.Run(name, func(t *testing.T) {
			h, told := newHub(t, serve), false
			s := Source{Progress: func(done, total int) { told = done == total }}
			for i, damage := range [][]byte{nil, h.weights[1:], h.file[:len(h.weights)]} {
				if damage != nil {
					os.WriteFile(filepath.Join(h.cache, ownFile), damage, 0o666)
				}
				if err := errors.Join(h.open(t.Context(), s), h.open(t.Context(), s)); err != nil || !told || int(h.requests.Load()) != 2*(i+1) {
					t.Fatalf("round %d: %v, after %d requests", i, err, h.requests.Load())
				}
			}
		})
	}
}

func TestAFailedDownloadLeavesNothing(t *testing.T) {
	defer func(usual time.Duration) { patience = usual }(patience)
	part := func(w http.ResponseWriter, body []byte) {
		w.WriteHeader(http.StatusPartialContent)
		w.Write(body)
	}
	for cause, serve := range map[string]func(*hub, http.ResponseWriter, *http.Request){
		"404":       func(_ *hub, w http.ResponseWriter, r *http.Request) { http.NotFound(w, r) },
		"broke off": func(h *hub, w http.ResponseWriter, _ *http.Request) { part(w, h.weights[:50_000]) },
		"checksum":  func(h *hub, w http.ResponseWriter, _ *http.Request) { part(w, h.file[:len(h.weights)]) },
		"stopped answering": func(h *hub, w http.ResponseWriter, r *http.Request) {
			part(w, h.weights[:50_000])
			<-r.Context().Done()
		},
	} {
		t.Run(cause, func(t *testing.T) {
			if patience = time.Minute; cause == "stopped answering" {
				patience = 50 * time.Millisecond
			}
			h := newHub(t, serve)
			wantRemedy(t, h.open(t.Context(), Source{}), cause)
			if left, _ := os.ReadDir(h.cache); len(left) > 0 {
				t.Errorf("it left %v", left)
			}
		})
	}
}

func TestADownloadCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	h := newHub(t, func(_ *hub, _ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	if err := h.open(ctx, Source{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestSeveralDownloadsAtOnce(t *testing.T) {
	h := newHub(t, serveRange)
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() {
			if err := h.open(t.Context(), Source{}); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if left, _ := os.ReadDir(h.cache); len(left) != 1 {
		t.Errorf("they left %v", left)
	}
}

func TestOfflineAndNamedFoldersAskNoServer(t *testing.T) {
	h, named := newHub(t, serveRange), Source{Folder: t.TempDir()}
	wantRemedy(t, h.open(t.Context(), named), "is not there")
	os.WriteFile(filepath.Join(named.Folder, hubFile), h.file[:300_000], 0o666)
	wantRemedy(t, h.open(t.Context(), named), "damaged")
	os.WriteFile(filepath.Join(named.Folder, hubFile), h.file, 0o666)
	t.Setenv("HF_HUB_OFFLINE", "TRUE")
	wantRemedy(t, h.open(t.Context(), Source{}), "HF_HUB_OFFLINE")
	if err := h.open(t.Context(), named); err != nil || h.requests.Load() != 0 {
		t.Errorf("%v, after %d requests", err, h.requests.Load())
	}
}

func TestFetchingFillsANamedFolder(t *testing.T) {
	h, named := newHub(t, serveRange), Source{Folder: filepath.Join(t.TempDir(), "new")}
	_, err := named.obtain(t.Context(), h.release, true, func(io.Reader) {})
	if err := errors.Join(err, h.open(t.Context(), named)); err != nil {
		t.Error(err)
	}
}
