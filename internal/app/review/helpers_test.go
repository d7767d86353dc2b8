package review

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/model"
)

const testToken = "open-sesame"

const austenText = "He was not an ill disposed young man."

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// writeFile replaces a file in one step, since a server may be reading it, and
// with a time that differs from the last on any file system.
func writeFile(t testing.TB, path string, content []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	modified := time.Now()
	if old, err := os.Stat(path); err == nil {
		modified = old.ModTime().Add(2 * time.Second)
	}
	part := filepath.Join(filepath.Dir(path), ".part")
	if err := errors.Join(os.WriteFile(part, content, 0o666), os.Chtimes(part, time.Time{}, modified), os.Rename(part, path)); err != nil {
		t.Fatal(err)
	}
}

func writeGrid(t testing.TB, path string, a *annotation.Annotation) {
	t.Helper()
	var content bytes.Buffer
	if err := annotation.Write(&content, a, annotation.TextGrid, annotation.Options{}); err != nil {
		t.Fatal(err)
	}
	writeFile(t, path, content.Bytes())
}

func readGrid(dir, id string) *annotation.Annotation {
	return must(annotation.ReadFile(filepath.Join(dir, id+gridExtension), annotation.Options{}))
}

// fixture returns the paths of a test recording and its transcript.
func fixture(name string) (audioPath, textPath string) {
	stem := filepath.Join("..", "..", "..", "testdata", "clips", name)
	if name == "austen" {
		stem = filepath.Join("..", "..", "..", "testdata", name)
		return stem + ".wav", stem + ".txt"
	}
	return stem + ".flac", stem + ".txt"
}

func alignFixture(name string) *annotation.Annotation {
	audioPath, textPath := fixture(name)
	return must(must(model.English()).AlignFile(context.Background(), audioPath, textPath, model.Options{}))
}

func newFolder(t testing.TB, names ...string) string {
	dir := t.TempDir()
	for _, name := range names {
		audioPath, textPath := fixture(name)
		for _, path := range []string{audioPath, textPath} {
			writeFile(t, filepath.Join(dir, filepath.Base(path)), must(os.ReadFile(path)))
		}
	}
	return dir
}

// patience is how long one step may take on a busy machine.
const patience = 3 * time.Minute

// transport drops an idle connection long before the server would, which could cross a request.
var transport = &http.Transport{IdleConnTimeout: 10 * time.Second}

// client is a running server, as its user sees it.
type client struct {
	testing.TB
	server   *Server
	settings Settings
	address  string
	stop     func()
	// site is nil until a browser needs it.
	site *site
}

// serve starts a server, and waits for its background work.
func serve(t testing.TB, settings Settings) *client {
	t.Helper()
	settings.Model, settings.Effort, settings.Token = must(model.English()), 0.01, cmp.Or(settings.Token, testToken)
	server, listener := must(New(settings)), must(Listen(0))
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func() { stopped <- server.Serve(ctx, listener) }()
	c := &client{TB: t, server: server, settings: settings, address: "http://" + listener.Addr().String()}
	c.stop = sync.OnceFunc(func() {
		if c.site != nil {
			c.site.behind.Store(nil)
		}
		transport.CloseIdleConnections()
		cancel()
		if err := <-stopped; err != nil {
			t.Error(err)
		}
		server.Close()
	})
	t.Cleanup(c.stop)
	c.settle()
	return c
}

// restart stops the server, and starts another, which a browser finds at the same address.
func (c *client) restart() *client {
	c.Helper()
	c.stop()
	next := serve(c.TB, c.settings)
	if c.site != nil {
		next.site = c.site
		next.site.behind.Store(next)
	}
	return next
}

func (c *client) until(what string, done func() bool) {
	c.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.Fatalf("gave up waiting until %s", what)
		}
	}
}

func (c *client) settle() {
	c.until("no file waits", func() bool {
		return !slices.ContainsFunc(c.files(), func(s summary) bool { return s.State == waiting })
	})
}

func (c *client) do(r *http.Request) (status int, body []byte) {
	r.Header.Set("Authorization", "Bearer "+c.settings.Token)
	response := must(transport.RoundTrip(r))
	defer response.Body.Close()
	return response.StatusCode, must(io.ReadAll(response.Body))
}

// call gets a route, or posts JSON to it.
func (c *client) call(route string, request any) (status int, body []byte) {
	if request == nil {
		return c.do(must(http.NewRequest(http.MethodGet, c.address+route, nil)))
	}
	return c.do(must(http.NewRequest(http.MethodPost, c.address+route, bytes.NewReader(must(json.Marshal(request))))))
}

func answerOf[T any](c *client, route string, request any) (answer T) {
	c.Helper()
	status, body := c.call(route, request)
	if err := json.Unmarshal(body, &answer); status != http.StatusOK || err != nil {
		c.Fatalf("%s %+v: status %d, %v: %s", route, request, status, err, body)
	}
	return answer
}

func fileRoute(id string) string { return "/api/file?id=" + url.QueryEscape(id) }

func (c *client) files() []summary {
	return answerOf[struct{ Files []summary }](c, "/api/files", nil).Files
}

func (c *client) open(id string) window {
	c.Helper()
	return answerOf[window](c, fileRoute(id), nil)
}

func (c *client) edit(id string, e edit) window {
	c.Helper()
	return answerOf[window](c, fileRoute(id), e)
}

// ready opens a file once the background work has taken in what changed on disk.
func (c *client) ready(id string) (w window) {
	c.Helper()
	c.until(id+" is ready", func() bool {
		w = c.open(id)
		return w.State != waiting
	})
	return w
}

// refused makes an edit that must fail with a status.
func (c *client) refused(id string, e edit, want int) {
	c.Helper()
	if status, body := c.call(fileRoute(id), e); status != want {
		c.Errorf("%+v gives %d, want %d: %.200s", e, status, want, body)
	}
}

func (c *client) relabel(id string, i int, label string) window {
	c.Helper()
	w := c.open(id)
	return c.edit(id, edit{Action: "label", Tier: w.tierOf(annotation.PhoneTier), At: w.phones()[i].Start, Text: label})
}

func (c *client) retype(id, text string) window {
	c.Helper()
	w := c.open(id)
	w = c.edit(id, edit{Action: "text", Tier: w.tierOf(annotation.PhoneTier), To: w.Duration, Text: text})
	if err := w.soundness(); err != nil {
		c.Error(err)
	}
	return w
}

// nudge moves the start of phone i, and returns where to.
func (c *client) nudge(id string, i int, seconds float64) (float64, window) {
	c.Helper()
	w := c.open(id)
	from := w.phones()[i].Start
	to := roundTime(from + seconds)
	return to, c.edit(id, edit{Action: "move", Tier: w.tierOf(annotation.PhoneTier), At: from, To: to})
}

func (c *client) learn(action string, foreign bool) jobStatus {
	c.Helper()
	answerOf[jobStatus](c, "/api/learn", map[string]any{"action": action, "foreign": foreign})
	return c.jobEnd()
}

func (c *client) jobEnd() (status jobStatus) {
	c.Helper()
	c.until("the job ends", func() bool {
		status = answerOf[jobStatus](c, "/api/learn", nil)
		return status.State != training && status.State != realigning
	})
	return status
}

func (c *client) uploadRequest(route, name string, recording []byte, fields ...string) *http.Request {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	must(must(form.CreateFormFile("audio", name)).Write(recording))
	for pair := range slices.Chunk(fields, 2) {
		must(io.WriteString(must(form.CreateFormField(pair[0])), pair[1]))
	}
	form.Close()
	r := must(http.NewRequest(http.MethodPost, c.address+route, &body))
	r.Header.Set("Content-Type", form.FormDataContentType())
	return r
}

func (w window) tierOf(kind string) int {
	return slices.IndexFunc(w.Tiers, func(t shownTier) bool { return t.Kind == kind })
}

func (w window) tier(at int) (intervals []interval) {
	for _, p := range w.Tiers[at].Intervals {
		intervals = append(intervals, interval(p))
	}
	return intervals
}

func (w window) phones() []interval { return w.tier(w.tierOf(annotation.PhoneTier)) }

func (w window) words() []interval {
	if i := w.tierOf(annotation.WordTier); i >= 0 {
		return w.tier(i)
	}
	return nil
}

func indexOf(intervals []interval, label string) int {
	return slices.IndexFunc(intervals, func(p interval) bool { return p.Label == label })
}

func (w window) word(label string) interval { return w.words()[indexOf(w.words(), label)] }

func (w window) said() string { return strings.Join(spokenLabels(w.words()), " ") }

// gridHas reports whether a TextGrid has a phone with some label.
func gridHas(path, label string) bool {
	a, err := annotation.ReadFile(path, annotation.Options{})
	return err == nil && slices.ContainsFunc(a.Phones(), func(p annotation.Interval) bool { return p.Label == label })
}

func (w window) pins() (times []float64) {
	for _, p := range w.phones() {
		if p.Pinned {
			times = append(times, p.Start)
		}
	}
	return times
}

func spokenLabels(intervals []interval) (labels []string) {
	for _, p := range intervals {
		if !quiet(p) {
			labels = append(labels, p.Label)
		}
	}
	return labels
}

// soundness returns what is wrong with a window's words and phones, if anything.
func (w window) soundness() error {
	if !tiles(w.phones()) || !tiles(w.words()) {
		return fmt.Errorf("a tier does not tile its time: %v", w.Tiers)
	}
	for _, word := range w.words() {
		if boundaryAt(w.phones(), word.Start) < 0 {
			return fmt.Errorf("%q starts at %g, inside a phone", word.Label, word.Start)
		}
		if phones := cut(w.phones(), word.Start, word.End); spoken(word) && slices.ContainsFunc(phones, spoken) && (quiet(phones[0]) || quiet(phones[len(phones)-1])) {
			return fmt.Errorf("%q reaches over a pause: %v", word.Label, w.Tiers)
		}
	}
	return nil
}
