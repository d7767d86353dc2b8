package review

import (
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestOtherSitesAreRefused(t *testing.T) {
	c := serve(t, Settings{Dir: t.TempDir()})
	host := strings.TrimPrefix(c.address, "http://")
	for _, test := range []struct {
		header, value string
		status        int
	}{
		{"Origin", c.address, 200}, {"Host", "localhost:1234", 200}, {"Host", "[::1]:1234", 200}, {"Sec-Fetch-Site", "same-origin", 200},
		{"Host", "example.test", 403}, {"Host", "127.0.0.1.example.test", 403},
		{"Origin", "http://example.test", 403}, {"Origin", "null", 403}, {"Origin", "http://127.0.0.1:1", 403},
		{"Sec-Fetch-Site", "cross-site", 403}, {"Sec-Fetch-Site", "same-site", 403},
	} {
		// Only the header changes: the request goes to the test's own server.
		r := must(http.NewRequest(http.MethodGet, c.address+"/api/files", nil))
		if r.Header.Set(test.header, test.value); test.header == "Host" {
			r.Host = test.value
		}
		if status, _ := c.do(r); status != test.status {
			t.Errorf("%s: %s gives %d, want %d", test.header, test.value, status, test.status)
		}
	}
	page := must(http.Get(c.address))
	defer page.Body.Close()
	if got := page.Header.Get("Content-Security-Policy"); !strings.HasPrefix(host, "127.0.0.1:") || !strings.Contains(got, "default-src 'none'") || strings.Contains(got, "unsafe") {
		t.Errorf("it listens on %s, with the policy %q", host, got)
	}
}

func TestEveryCallNeedsTheToken(t *testing.T) {
	c := serve(t, Settings{Dir: newFolder(t, "austen")})
	for _, route := range []string{"files?", "file?id=austen&", "audio?id=austen&", "spectrogram?id=austen&", "download?id=austen&format=json&", "learn?", "choices?"} {
		for token, want := range map[string]int{"": 401, "open": 401, testToken: 200} {
			answer := must(transport.RoundTrip(must(http.NewRequest(http.MethodGet, c.address+"/api/"+route+"token="+token, nil))))
			if answer.Body.Close(); answer.StatusCode != want {
				t.Errorf("%s with %q gives %d, want %d", route, token, answer.StatusCode, want)
			}
		}
	}
	answer := must(transport.RoundTrip(must(http.NewRequest(http.MethodPost, c.address+fileRoute("austen"), strings.NewReader(`{"action": "check"}`)))))
	if answer.Body.Close(); answer.StatusCode != 401 || c.open("austen").Checked {
		t.Errorf("an edit without it gives %d", answer.StatusCode)
	}
	tokens := map[string]bool{}
	for range 2 {
		server := must(New(Settings{Dir: t.TempDir(), Model: c.settings.Model}))
		tokens[server.settings.Token] = len(server.settings.Token) >= 26
		server.Close()
	}
	if len(tokens) != 2 || slices.Contains(slices.Collect(maps.Values(tokens)), false) {
		t.Errorf("two runs have the tokens %v", tokens)
	}
}

func TestBadRequests(t *testing.T) {
	c := serve(t, Settings{Dir: newFolder(t, "austen")})
	for route, want := range map[string]int{
		"/api/file?id=../austen": 404, "/api/align": 404, "/austen.wav": 404, "/vendor/wavesurfer.LICENSE.txt": 200,
		"/api/file?id=austen&start=NaN": 400, "/api/audio?id=austen&start=2&end=1": 400, "/api/audio?id=austen&end=3600": 400,
		"/api/spectrogram?id=austen&width=1e9": 400, "/api/spectrogram?id=austen&start=50": 422, "/api/spectrogram?id=austen": 200,
	} {
		if status, body := c.call(route, nil); status != want {
			t.Errorf("%s: status %d, want %d: %.100q", route, status, want, body)
		}
	}
	if status, _ := c.call(fileRoute("austen"), edit{Action: "text", Text: strings.Repeat("a ", maxTextBytes)}); status != http.StatusRequestEntityTooLarge {
		t.Errorf("a huge edit gives %d", status)
	}
}

func link(t *testing.T, target, path string) {
	if err := os.Symlink(target, path); err != nil {
		t.Skipf("needs symbolic links: %v", err)
	}
}

func TestLinksDoNotLeadOutOfTheFolder(t *testing.T) {
	dir, outside := newFolder(t, "austen", "amiable"), newFolder(t, "austen")
	writeGrid(t, filepath.Join(outside, "austen.TextGrid"), alignFixture("austen"))
	link(t, outside, filepath.Join(dir, "folder"))
	link(t, filepath.Join(outside, "austen.wav"), filepath.Join(dir, "sound.wav"))
	link(t, filepath.Join(outside, "austen.TextGrid"), filepath.Join(dir, "austen.TextGrid"))
	link(t, filepath.Join(outside, "austen.txt"), filepath.Join(dir, "text.txt"))
	link(t, filepath.Join(dir, "austen.wav"), filepath.Join(dir, "text.wav"))
	link(t, "austen.wav", filepath.Join(dir, "inside.wav"))
	link(t, "austen.txt", filepath.Join(dir, "inside.txt"))
	writeFile(t, filepath.Join(dir, "list", "metadata.csv"), []byte("audio,text\n"+filepath.Join(outside, "austen.wav")+",He was\n"))
	c := serve(t, Settings{Dir: dir})
	files := c.files()
	for _, f := range files {
		allowed := f.ID == "inside" || f.ID == "amiable"
		if allowed != (f.State == ready) || !allowed && !strings.Contains(f.Error, "leads out") {
			t.Errorf("%+v", f)
		}
	}
	if len(files) != 6 || !slices.ContainsFunc(c.server.Notes(), func(note string) bool { return strings.HasPrefix(note, "folder:") }) {
		t.Errorf("files %+v, notes %q", files, c.server.Notes())
	}
	for _, route := range []string{"/api/audio?id=sound", "/api/spectrogram?id=sound", fileRoute("austen")} {
		if status, _ := c.call(route, nil); status == http.StatusOK {
			t.Errorf("%s is served", route)
		}
	}

	// Links that appear while the server runs.
	c.nudge("amiable", 4, 0.01)
	os.RemoveAll(filepath.Join(dir, stateFolder))
	link(t, outside, filepath.Join(dir, stateFolder))
	link(t, filepath.Join(outside, "new.TextGrid"), filepath.Join(dir, "amiable.TextGrid"))
	c.call(fileRoute("amiable"), edit{Action: "save"})
	c.do(c.uploadRequest("/api/files", "a.wav", must(os.ReadFile(filepath.Join(dir, "austen.wav"))), "text", austenText))
	if entries := must(os.ReadDir(outside)); len(entries) != 3 {
		t.Errorf("it wrote outside the folder: %v", entries)
	}
}

func TestManifestFromOutsideIsRefused(t *testing.T) {
	dir, outside := t.TempDir(), filepath.Join(t.TempDir(), "list.csv")
	writeFile(t, outside, []byte("audio,text\n"))
	link(t, outside, filepath.Join(dir, "metadata.csv"))
	if _, err := New(Settings{Dir: dir}); err == nil || !strings.Contains(err.Error(), "leads out") {
		t.Errorf("got %v", err)
	}
}
