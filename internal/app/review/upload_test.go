package review

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func austenAudio() []byte {
	path, _ := fixture("austen")
	return must(os.ReadFile(path))
}

// alignMany sends requests from several clients at once. Each must get what the
// library gives for its own recording, or hear that the server is busy.
func alignMany(c *client, requests, clients int) (busy int64) {
	names := []string{"austen", "amiable", "selfish"}
	var recordings, texts, answers [][]byte
	for _, name := range names {
		audioPath, textPath := fixture(name)
		recordings, texts = append(recordings, must(os.ReadFile(audioPath))), append(texts, must(os.ReadFile(textPath)))
		answers = append(answers, append(must(json.Marshal(alignFixture(name))), '\n'))
	}
	var sent, refused atomic.Int64
	var group sync.WaitGroup
	for range clients {
		group.Go(func() {
			for n := int(sent.Add(1)); n <= requests; n = int(sent.Add(1)) {
				i := n % len(names)
				status, body := c.do(c.uploadRequest("/api/align", names[i], recordings[i], "text", string(texts[i])))
				if status == http.StatusServiceUnavailable && bytes.HasPrefix(body, []byte(`{"error":"busy`)) {
					refused.Add(1)
				} else if status != http.StatusOK || !bytes.Equal(body, answers[i]) {
					c.Errorf("%s: status %d: %.200s", names[i], status, body)
				}
			}
		})
	}
	group.Wait()
	return refused.Load()
}

func TestAlignAnswersAsTheLibraryDoesOrSaysBusy(t *testing.T) {
	dir := t.TempDir()
	c := serve(t, Settings{Dir: dir})
	if busy := alignMany(c, 32, 16); busy == 32 {
		t.Error("no request was served")
	}
	admitted := c.server.alignGate.admitted
	for range cap(admitted) {
		admitted <- struct{}{}
	}
	if busy := alignMany(c, 8, 4); busy != 8 {
		t.Errorf("with a full gate, %d of 8 were told that it is busy", busy)
	}
	if left := must(os.ReadDir(filepath.Join(dir, stateFolder))); len(left) > 0 {
		t.Errorf("uploads were left behind: %v", left)
	}
}

func TestAlignExplainsBadInput(t *testing.T) {
	c := serve(t, Settings{Dir: t.TempDir()})
	for _, test := range []struct {
		recording []byte
		fields    []string
		status    int
		want      string
	}{
		{austenAudio(), nil, 400, "text"},
		{austenAudio(), []string{"txet", "He"}, 400, "txet"},
		{austenAudio(), []string{"text", "He", "input", "notes"}, 400, "notes"},
		{austenAudio(), []string{"text", "HH IY 水", "input", "phones"}, 422, "水"},
		{austenAudio(), []string{"text", strings.Repeat("a ", maxTextBytes)}, 413, "4 MB"},
		{[]byte("not audio"), []string{"text", "He"}, 422, "read mine.wav"},
	} {
		if status, body := c.do(c.uploadRequest("/api/align", "mine.wav", test.recording, test.fields...)); status != test.status || !strings.Contains(string(body), test.want) {
			t.Errorf("status %d, want %d and %s: %.200s", status, test.status, test.want, body)
		}
	}
}

func TestAddedRecordingsReplaceNothing(t *testing.T) {
	dir := newFolder(t, "austen")
	c := serve(t, Settings{Dir: dir})
	for name, want := range map[string]string{"Austen.wav": "Austen-2", `..\..\.hidden <i>.wav`: "hidden _i", "": "audio", "née.exe": "née_exe"} {
		status, body := c.do(c.uploadRequest("/api/files", name, austenAudio(), "text", austenText))
		var got summary
		if json.Unmarshal(body, &got); status != http.StatusCreated || got.ID != want || got.State != ready {
			t.Errorf("%q: status %d: %s", name, status, body)
		}
	}
	if status, _ := c.do(c.uploadRequest("/api/files", "bad.wav", []byte("not audio"), "text", "He")); status != http.StatusUnprocessableEntity {
		t.Errorf("a bad recording gives %d", status)
	}
	c.stop()
	if files := serve(t, Settings{Dir: dir}).files(); len(files) != 5 || files[0].State != ready {
		t.Errorf("after a restart the list is %+v", files)
	}
}
