package review

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/taualign/taualign/internal/system/testenv"
)

// Marionette takes a free port, and Firefox looks up no name, so it reaches only the test's server.
const firefoxPreferences = `user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
`

// firefox is a headless Firefox, driven by its Marionette protocol: JSON arrays, each after its length and a colon.
type firefox struct {
	*testing.T
	connection net.Conn
	reader     *bufio.Reader
}

func newFirefox(t *testing.T, c *client) firefox {
	program, profile := testenv.Program(t, "firefox-esr"), t.TempDir()
	writeFile(t, filepath.Join(profile, "user.js"), []byte(firefoxPreferences))
	command := exec.Command(program, "--headless", "--marionette", "--no-remote", "--profile", profile, "about:blank")
	command.Env = append(os.Environ(), "HOME="+profile, "MOZ_CRASHREPORTER_DISABLE=1")
	// Its children share its output, so waiting for that waits until none of them can write to the profile.
	var output bytes.Buffer
	command.Stdout, command.Stderr, command.WaitDelay = &output, &output, time.Minute
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		command.Process.Kill()
		command.Wait()
		if t.Failed() {
			t.Logf("Firefox wrote: %s", &output)
		}
	})
	var port []byte
	c.until("Firefox listens", func() bool {
		port, _ = os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
		return len(port) > 0
	})
	connection := must(net.Dial("tcp", net.JoinHostPort("127.0.0.1", strings.TrimSpace(string(port)))))
	t.Cleanup(func() { connection.Close() })
	f := firefox{t, connection, bufio.NewReader(connection)}
	f.receive()
	f.call("WebDriver:NewSession", map[string]any{"timeouts": map[string]any{"script": patience.Milliseconds()}})
	return f
}

func (f firefox) receive() []byte {
	f.Helper()
	f.connection.SetDeadline(time.Now().Add(patience))
	var length int
	_, err := fmt.Fscanf(f.reader, "%d:", &length)
	message := make([]byte, length)
	if err == nil {
		_, err = io.ReadFull(f.reader, message)
	}
	if err != nil {
		f.Fatalf("Firefox does not answer: %v", err)
	}
	return message
}

func (f firefox) call(name string, parameters map[string]any) (result string) {
	f.Helper()
	request := must(json.Marshal([]any{0, 1, name, parameters}))
	must(fmt.Fprintf(f.connection, "%d:%s", len(request), request))
	var answer [4]json.RawMessage
	if err := json.Unmarshal(f.receive(), &answer); err != nil || string(answer[2]) != "null" {
		f.Fatalf("%s: %v %s", name, err, answer[2])
	}
	return string(answer[3])
}

func (f firefox) holds(expression string) bool {
	return f.call("WebDriver:ExecuteScript", map[string]any{"script": "return " + whenIdle(expression), "args": []any{}}) == `{"value":true}`
}

// press holds keys down together. WebDriver names those that type nothing by private characters.
func (f firefox) press(keys ...string) {
	var actions []map[string]string
	for _, kind := range []string{"keyDown", "keyUp"} {
		for _, key := range keys {
			actions = append(actions, map[string]string{"type": kind, "value": key})
		}
	}
	f.call("WebDriver:PerformActions", map[string]any{"actions": []any{map[string]any{"type": "key", "id": "keys", "actions": actions}}})
}

func TestBrowserFirefoxDrawsNudgesAndSaves(t *testing.T) {
	const shift, control, right, end, backspace = "\uE008", "\uE009", "\uE014", "\uE010", "\uE003"
	dir := newFolder(t, "austen")
	c := serve(t, Settings{Dir: dir})
	f, from := newFirefox(t, c), c.open("austen").phones()[1].Start
	f.call("WebDriver:Navigate", map[string]any{"url": c.siteAddress() + "/?token=" + testToken})
	c.until("it is drawn", func() bool { return f.holds(`document.activeElement.id == "stage" && ` + isDrawn) })
	letGo := c.stall()
	f.press(right)
	f.press(shift, right)
	f.press("t")
	f.press(end)
	for _, key := range backspace + backspace + backspace + "en" {
		f.press(string(key))
	}
	f.press(control, "s")
	letGo()
	c.until("it is saved", func() bool { return f.holds(`$("#message").textContent.startsWith("Saved")`) })
	if a := readGrid(dir, "austen"); a.Phones()[0].Start != roundTime(from+0.005) || a.Words()[7].Label != "men" {
		t.Errorf("saved %v and %v", a.Phones()[0], a.Words())
	}
}
