package review

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	tab "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// page is a tab of headless Chromium. Whatever else it logs than is expected, such as a breach of the
// content security policy, fails the test. So does a prompt, which is answered so that nothing hangs.
type page struct {
	*testing.T
	ctx context.Context
}

// expected matches what the browser logs of refused edits, and of a server that restarts.
var expected = regexp.MustCompile(`Failed to load resource: .*(status of 401|status of 409|status of 422|ERR_CONNECTION|ERR_EMPTY_RESPONSE)`)

func newPage(t *testing.T) page {
	names := []string{"chromium", "chromium-browser", "google-chrome"}
	found := slices.IndexFunc(names, func(name string) bool { _, err := exec.LookPath(name); return err == nil })
	if found < 0 {
		t.Skipf("needs one of %v on PATH", names)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(names[found]), chromedp.DisableGPU, chromedp.WindowSize(1360, 900), chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("mute-audio", true),
		// Even without a window, Chromium would start a process to draw its own controls.
		chromedp.Flag("disable-features", "Translate,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(allocator)
	var watchers sync.WaitGroup
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		watchers.Wait()
	})
	// The browser lives as long as the context of its first action, so that has no time limit of its own.
	impatience := time.AfterFunc(patience, closeTab)
	defer impatience.Stop()
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("Chromium does not start: %v", err)
	}
	messages, prompts := chromedp.Console(ctx), chromedp.Events(ctx, tab.JavascriptDialogOpening)
	watchers.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			if !expected.MatchString(message.String()) {
				t.Errorf("the console has %q", message)
			}
		}
	})
	watchers.Go(func() {
		for prompt, err := range prompts {
			if err != nil {
				return
			}
			t.Errorf("the page prompts: %s %q", prompt.Type, prompt.Message)
			chromedp.Do(ctx, devTools(tab.HandleJavaScriptDialog, tab.HandleJavaScriptDialogParams{Accept: true}))
		}
	})
	return page{t, ctx}
}

// devTools makes a step of a command of the DevTools protocol.
func devTools[P, R any](command cdp.Command[P, R], parameters P) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		_, err := cdp.Call(ctx, target, command, parameters)
		return err
	})
}

func perform[T any](p page, what string, action chromedp.Action[T]) T {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	if err != nil {
		p.Fatalf("%s: %v", what, err)
	}
	return value
}

func (p page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	perform(p, "this step", chromedp.Steps(steps...))
}

func evaluate[T any](p page, expression string) T {
	p.Helper()
	return perform(p, expression, chromedp.Evaluate[T](expression))
}

// leaveBy takes a step that replaces the document, and waits for the next.
//
// The page writes its place into the address from a timer. chromedp.Navigate takes that for the end of its
// own navigation, and the one after it then hangs; so it is not used, and the leaving page writes no more.
func (p page) leaveBy(what string, step chromedp.Action[chromedp.Void]) {
	p.Helper()
	evaluate[bool](p, `history.replaceState = () => {}; true`)
	perform(p, what, chromedp.WaitEvent(tab.LoadEventFired, nil, step))
}

// load opens a server's page anew, until the test ends.
func (p page) load(c *client, fragment string) {
	p.Helper()
	p.leave()
	address := c.siteAddress() + "/?token=" + c.settings.Token + fragment
	p.Cleanup(p.leave)
	p.leaveBy("loading "+address, devTools(tab.Navigate, tab.NavigateParams{URL: address}))
}

func (p page) reload() {
	p.Helper()
	p.until("true")
	p.leaveBy("reloading", devTools(tab.Reload, tab.ReloadParams{}))
}

// leave closes the page, if one is open, once it has nothing left to do.
func (p page) leave() {
	p.Helper()
	if evaluate[string](p, "location.href") == "about:blank" {
		return
	}
	if !p.Failed() {
		p.until("true")
	}
	p.leaveBy("leaving", devTools(tab.Navigate, tab.NavigateParams{URL: "about:blank"}))
}

// whenIdle makes a script of an expression in which $ finds an element. It is false while the page is
// busy, or has typing to send.
func whenIdle(expression string) string {
	return `(($) => document.body?.dataset.busy === "false" && document.body.dataset.unsent !== "true" && Boolean(` + expression + `))((s) => document.querySelector(s))`
}

func (p page) until(expression string) {
	p.Helper()
	p.await(whenIdle(expression))
}

// ask opens the dialog for a label or a time, during which the page is busy.
func (p page) ask(key string) {
	p.Helper()
	p.press(key)
	p.await(`document.activeElement.id == "answer"`)
}

func (p page) await(script string) {
	p.Helper()
	for deadline := time.Now().Add(patience); !evaluate[bool](p, script); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatalf("gave up waiting for %s; the page says %q", script, evaluate[string](p, `document.body.innerText`))
		}
	}
}

func (p page) untilText(selector, text string) {
	p.Helper()
	p.until(fmt.Sprintf("$(%q)?.textContent.includes(%q)", selector, text))
}

// reword goes to the end of the transcript box, and types in the place of some letters there.
func (p page) reword(letters int, text string) {
	p.Helper()
	p.press("t" + kb.End + strings.Repeat(kb.Backspace, letters) + text)
}

// click presses the middle of an element, once nothing covers it. It goes by place, as a hand does, since
// the element may be drawn anew at any time.
func (p page) click(selector string) {
	p.Helper()
	aim := p.aimAt(selector)
	evaluate[bool](p, fmt.Sprintf(
		`addEventListener("pointerdown", ({target}) => window.hit = Boolean(target.closest(%q)), {once: true, capture: true}); window.hit = false`, selector))
	p.do(chromedp.MouseClickXY(aim[0], aim[1]))
	if !evaluate[bool](p, "hit") {
		p.Fatalf("%s moved away under the pointer", selector)
	}
}

func (p page) aimAt(selector string) []float64 {
	p.Helper()
	p.until(fmt.Sprintf(`((element) => {
		if (!element?.checkVisibility() || element.matches(":disabled")) return false;
		element.scrollIntoView({block: "nearest"});
		const {x, y, width, height} = element.getBoundingClientRect();
		window.aim = [x + width / 2, y + height / 2];
		return element.contains(document.elementFromPoint(...aim));
	})($(%q))`, selector))
	return evaluate[[]float64](p, "aim")
}

// choose picks an option of a menu, whose list is the browser's own and out of reach.
func (p page) choose(selector, value string) {
	p.Helper()
	p.until(fmt.Sprintf(`$(%q).checkVisibility() && [...$(%[1]q).options].some(({value}) => value == %q)`, selector, value))
	evaluate[bool](p, fmt.Sprintf(`Object.assign(document.querySelector(%q), {value: %q}).dispatchEvent(new Event("change"))`, selector, value))
}

// drop drags files from the disk onto the page, as the system would.
func (p page) drop(paths ...string) {
	p.Helper()
	data := &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: 1}
	for _, step := range []input.DispatchDragEventType{input.DispatchDragEventTypeDragEnter, input.DispatchDragEventTypeDragOver, input.DispatchDragEventTypeDrop} {
		p.do(devTools(input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: 400, Y: 300, Data: data}))
	}
}

// press sends each key with its text, so that a page that takes the key also keeps it from being typed.
// chromedp.KeyEvent would type it all the same.
func (p page) press(keys string, modifiers ...chromedp.Modifier) {
	p.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		down, up := events[0], events[len(events)-1]
		if !slices.Contains(modifiers, chromedp.ModifierCtrl) {
			down.Text = events[1].Text
		}
		for _, event := range []*input.DispatchKeyEventParams{down, up} {
			chromedp.KeyModifiers(modifiers...)(event)
			p.do(devTools(input.DispatchKeyEvent, *event))
		}
	}
}

// retype types a text in the place of that in the transcript box, without waiting for the page.
func (p page) retype(text string) {
	p.Helper()
	p.press("t")
	p.press("a", chromedp.ModifierCtrl)
	p.press(text)
}

// visit opens a file in a page that is loaded anew, with the keys on the editor.
func (p page) visit(c *client, id string) {
	p.Helper()
	p.load(c, "#file="+url.QueryEscape(id))
	p.until(fmt.Sprintf(`$("#name").textContent == %q && document.activeElement.id == "stage"`, id))
}

// run runs a part of a test in the same browser, since one is slow to start.
func (p page) run(name string, test func(*testing.T, page)) {
	p.Run(name, func(t *testing.T) { test(t, page{t, p.ctx}) })
}

// picture saves a screenshot in the folder that TAUALIGN_PICTURES names, if it is set.
func (p page) picture(name string) {
	if dir := os.Getenv("TAUALIGN_PICTURES"); dir != "" {
		p.until(`$("#file").hidden || ` + isDrawn)
		writeFile(p, filepath.Join(dir, name+".png"), perform(p, "a screenshot", chromedp.CaptureScreenshot()))
	}
}

func (p page) pins() (times []float64) {
	for _, text := range evaluate[[]string](p, `[...document.querySelectorAll(".phones .edge.pinned")].map((e) => e.dataset.time)`) {
		times = append(times, must(strconv.ParseFloat(text, 64)))
	}
	return times
}

const isDrawn = `$("#wave").firstChild.shadowRoot.querySelector("canvas") &&
	((canvas) => {
		if (!canvas.width || !canvas.height) return false;
		const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d", {willReadFrequently: true});
		copy.drawImage(canvas, 0, 0);
		return copy.getImageData(0, 0, canvas.width, canvas.height).data.some((v, i, d) => i % 4 == 3 && v && d[i - 1] < 60);
	})($("#spectrogram"))`

func (p page) allowDownloads(dir string) {
	p.do(devTools(browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir}))
}
