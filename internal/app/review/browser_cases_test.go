package review

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/model"
)

// nudge selects the first boundary in view, and moves it by a key.
func (p page) nudge() {
	p.Helper()
	p.press(kb.ArrowRight)
	p.press(kb.ArrowRight, chromedp.ModifierShift)
	p.untilText("#message", "Pinned")
}

func (p page) save() { p.press("s", chromedp.ModifierCtrl) }

func TestBrowserLosesNoWork(t *testing.T) {
	p := newPage(t)
	p.run("a conflict", func(t *testing.T, p page) {
		dir := newFolder(t, "austen")
		c, path := serve(t, Settings{Dir: dir}), filepath.Join(dir, "austen.TextGrid")
		c.edit("austen", edit{Action: "save"})
		p.visit(c, "austen")
		p.press(kb.ArrowRight)
		p.ask(kb.Enter)
		p.press("VOT" + kb.Enter)
		p.untilText("#selection", "VOT (for HH)")
		relabelByHand(t, dir, "austen", 9, "THEIRS")
		p.until(`$("#conflict").checkVisibility()`)
		p.picture("conflict")
		p.click("#take-theirs")
		p.untilText(".tier.phones", "THEIRS")
		p.until(`$("#conflict").hidden && !$("#displaced").hidden`)
		p.press("z", chromedp.ModifierCtrl)
		p.untilText(".tier.phones", "VOT")
		relabelByHand(t, dir, "austen", 9, "AGAIN")
		p.click("#keep-mine")
		p.untilText("#message", "is kept as")
		if !gridHas(path, "VOT") {
			t.Error("mine was not saved")
		}
		p.nudge()
		relabelByHand(t, dir, "austen", 9, "THIRD")
		p.reword(3, "en")
		aim := p.aimAt("#save-copy")
		for count := range 2 {
			p.do(chromedp.MouseClickXY(aim[0], aim[1], chromedp.ClickCount(count+1)))
		}
		p.untilText("#message", "austen-copy-1.TextGrid. This is the version on disk")
		copies := must(filepath.Glob(filepath.Join(dir, "*-copy-*")))
		if words := readGrid(dir, "austen-copy-1").Words(); len(copies) != 1 || words[len(words)-1].Label != "men" || !gridHas(copies[0], "VOT") {
			t.Errorf("a double click writes %v, with %v", copies, spokenLabels(words))
		}
	})

	p.run("text in the box", func(t *testing.T, p page) {
		dir := newFolder(t, "austen", "amiable")
		c := serve(t, Settings{Dir: dir})
		p.visit(c, "austen")
		p.reword(3, "en")
		p.click(`#list a[title="amiable"]`)
		p.untilText("#name", "amiable")
		p.untilText(`#list a[title="austen"]`, "text pending")
		if pending := c.open("austen").Pending; pending == nil || !strings.HasSuffix(pending.Text, "men") {
			t.Fatalf("the page is idle, and the server has %+v", pending)
		}
		c = c.restart()
		p.visit(c, "austen")
		p.until(`$("#text").value.endsWith("men") && $("#pending").checkVisibility()`)
		p.save()
		p.untilText("#message", "austen.TextGrid, with the new text")
		if words := readGrid(dir, "austen").Words(); words[len(words)-1].Label != "men" {
			t.Errorf("saved %v", words)
		}
		p.retype("...")
		p.save()
		p.untilText("#message", "without the text")
		p.click("#discard-text")
		p.until(`$("#text").value.endsWith("men") && !$("#facts").textContent.includes("pending") && $("#message").textContent == ""`)
	})

	p.run("text whose answer is lost", func(t *testing.T, p page) {
		const asksToStay = `!dispatchEvent(new Event("beforeunload", {cancelable: true}))`
		c := serve(t, Settings{Dir: newFolder(t, "austen")})
		p.visit(c, "austen")
		c.site.losing.Store(true)
		p.reword(3, "en")
		p.await(`document.getElementById("pending").textContent.includes("not kept yet") && ` + asksToStay)
		p.press("ace")
		c.site.losing.Store(false)
		p.until(`$("#pending").textContent.includes("pending: kept") && !` + asksToStay)
		if pending := c.open("austen").Pending; !strings.HasSuffix(pending.Text, "young menace") {
			t.Errorf("the server has %+v", pending)
		}
	})

	p.run("a restart under the page", func(t *testing.T, p page) {
		dir := newFolder(t, "austen")
		c := serve(t, Settings{Dir: dir})
		p.visit(c, "austen")
		p.nudge()
		p.until(`$(".edge.pinned")`)
		pins := p.pins()
		c.stop()
		p.untilText("#offline", "does not answer")
		c.settings.Token = "another"
		c.restart()
		p.untilText("#offline", "from an earlier run")
		// This is what another tab does that is opened at the new address.
		evaluate[bool](p, `localStorage.setItem("token", "another") ?? true`)
		p.save()
		p.untilText("#message", "Saved to "+must(filepath.EvalSymlinks(c.settings.Dir)))
		if got := readGrid(dir, "austen").Phones()[0].Start; got != pins[0] {
			t.Errorf("saved %g, want %g", got, pins[0])
		}
	})

	p.run("aligning anew, and a stale tab", func(t *testing.T, p page) {
		dir := newFolder(t, "austen")
		c := serve(t, Settings{Dir: dir})
		p.visit(c, "austen")
		p.nudge()
		p.press("c")
		p.untilText("#tally", "1 of 1")
		writeGrid(t, filepath.Join(dir, "austen.TextGrid"), alignFixture("austen"))
		p.untilText("#tally", "0 of 1")
		p.until(`!$(".edge.pinned") && !$("#displaced").hidden`)
		// An open dialog keeps the page from looking again.
		p.ask(kb.Enter)
		c.relabel("austen", 9, "OTHER")
		p.press("S" + kb.Enter)
		p.untilText("#message", "changed elsewhere")
		p.untilText(".tier.phones", "OTHER")
	})

	p.run("a word's boundary inside a phone", func(t *testing.T, p page) {
		dir, a := newFolder(t, "austen"), alignFixture("austen")
		words := a.Tier(annotation.WordTier).Intervals
		words[0].Start += 0.012
		writeGrid(t, filepath.Join(dir, "austen.TextGrid"), a)
		p.visit(serve(t, Settings{Dir: dir}), "austen")
		p.press(kb.ArrowUp)
		p.press(kb.Escape)
		p.nudge()
		p.until(fmt.Sprintf(`$('.words .edge.pinned[data-time="%v"]')`, roundTime(words[0].Start+0.005)))
	})
}

func TestBrowserTellsTheTruthOfLearning(t *testing.T) {
	c, p := learntFolder(t, 4).restart(), newPage(t)
	p.visit(c, "copy0")
	p.untilText("#model", "english")
	p.press("l")
	p.untilText("#learn-table", "After")

	letGo := c.holdTraining("austen")
	p.click("#learn-train")
	p.until(`document.activeElement.id == "learn-stop"`)
	p.untilText("#learn-verdict", "Reading the checked files")
	// One request fails.
	evaluate[bool](p, `{ const real = fetch; fetch = (url, init) => url.includes("learn") ? (fetch = real, failed = true, Promise.reject()) : real(url, init); true }`)
	p.until(`window.failed`)
	p.until(`$("#learn-error").textContent == ""`)
	p.click("#learn-stop")
	p.untilText("#learn-verdict", "Stopping")
	p.press(kb.Escape)
	p.until(`!$("#learn").open`)
	letGo()
	p.untilText("#message", "Stopped: nothing new")
	p.untilText("#learn-open", "from my corrections")

	letGo = c.holdAt("copy2")
	p.click("#learn-open")
	p.click("#learn-realign")
	c.until("two are written", func() bool { return c.learning().Written == 2 })
	p.until(`$("#learn-progress").value == 2`)
	p.click("#learn-stop")
	p.untilText("#learn-verdict", "Stopping")
	letGo()
	p.untilText("#learn-verdict", "Stopped: 2 of 4")
	p.until(`document.activeElement.id == "learn-train" && $("#learn-realign").checkVisibility()`)
	p.untilText("#model", "learnt-1.tau")
	p.picture("learn")
	p.click(`#model-list input[value="english"]`)
	p.untilText("#model", "english")
	p.press(kb.Escape)
	for _, phone := range c.open("copy0").phones()[1:] {
		p.until(fmt.Sprintf(`$('.phones .edge[data-time="%v"]')`, phone.Start))
	}
	p.nudge()
}

func TestBrowserEverydayUse(t *testing.T) {
	p := newPage(t)
	p.run("a word that fits poorly", func(t *testing.T, p page) {
		dir := newFolder(t, "austen", "amiable", "leisure", "married", "selfish")
		writeFile(t, filepath.Join(dir, "austen.txt"), []byte("He was not an ill disposed fishy man."))
		c := serve(t, Settings{Dir: dir, Tiers: []string{annotation.SentenceTier}, Options: model.Options{IPA: true, Language: "en"}})
		c.edit("amiable", edit{Action: "check"})
		w := c.open("austen")
		c.nudge("austen", boundaryAt(w.phones(), w.word("disposed").Start)+3, -0.008)
		p.do(chromedp.EmulateViewport(1280, 760))
		p.visit(c, "austen")
		p.untilText("#model", "language en · IPA")
		p.untilText(`#list a[title="austen"]`, "“fishy”?")
		p.click(".words .cell.poor")
		p.untilText("#selection", "fit ")
		p.picture("review")
	})

	p.run("several speakers", func(t *testing.T, p page) {
		c := serve(t, Settings{Dir: conversation(t), Tiers: []string{annotation.SentenceTier}, Options: model.Options{AsSpoken: true}})
		p.do(chromedp.EmulateViewport(1280, 590))
		p.visit(c, "long")
		p.press("0")
		p.click(`.tier[data-tier="1"] .cell:nth-child(2)`)
		p.until(`$("#passage-title").textContent.includes("Ben") && $("#text").value.startsWith("He might")`)
		p.picture("speakers")
		p.press(strings.Repeat(kb.ArrowDown, 8))
		p.until(`$("#tier-names .active").textContent == "Ben - sentences" && $("#passage-title").textContent.includes("Ben")`)
		p.until(`$("#tier-names .active").getBoundingClientRect().bottom <= $("#stage").getBoundingClientRect().bottom + 1`)
	})

	p.run("a long file in a low window", func(t *testing.T, p page) {
		dir := repeatedFolder(t, []string{"leisure", "austen"}, 8)
		writeFile(t, filepath.Join(dir, "other.wav"), austenAudio())
		c := serve(t, Settings{Dir: dir, Tiers: []string{annotation.SentenceTier}})
		p.do(chromedp.EmulateViewport(1280, 590))
		p.visit(c, "long")
		p.untilText(".tier.other", "And Mr. John Dashwood")
		p.nudge()
		p.ask("g")
		p.press("1:12.5" + kb.Enter)
		p.untilText("#ruler", "1:12")
		p.press("k")
		p.untilText("#name", "other")
		p.press("j")
		p.untilText("#ruler", "1:12")
		p.until(`location.hash.includes("start=71")`)
		p.reload()
		p.untilText("#ruler", "1:12")
		evaluate[bool](p, `document.getElementById("top-hz").focus() ?? true`)
		p.press("z", chromedp.ModifierCtrl)
		p.untilText("#message", "Undone, at 0.")
		p.until(`!$("#ruler").textContent.includes("1:12")`)
		p.save()
		p.untilText("#message", "Saved to "+must(filepath.EvalSymlinks(c.settings.Dir)))
		p.until(`["#message", "#text", "#overview"].every((s) => $(s).getBoundingClientRect().bottom <= innerHeight) && $("#stage").scrollHeight <= $("#stage").clientHeight`)
		p.picture("low")
	})

	p.run("warnings in a small window", func(t *testing.T, p page) {
		c := serve(t, Settings{Dir: repeatedFolder(t, []string{"austen", "amiable", "selfish"}, 1)})
		path := filepath.Join(c.settings.Dir, c.server.library.find("long").recordName())
		r := must(parseRecord(must(os.ReadFile(path))))
		r.Saved.Warnings = []annotation.Warning{{Message: strings.Repeat("The first warning is long. ", 6), Start: 3, End: 6}, {Message: "The second.", Start: 7, End: 8}}
		writeFile(t, path, must(json.Marshal(r)))
		p.do(chromedp.EmulateViewport(800, 500))
		p.visit(c, "long")
		const inView = `[".tier.words", ".tier.phones", "#warning", "#text"].every((s) => ((box) =>
			[box.top + 2, box.bottom - 2].every((y) => document.elementFromPoint(box.left + 30, y)?.closest(s)))($(s).getBoundingClientRect()))`
		p.until(inView)
		p.picture("small")
		p.click("#next-warning")
		p.until(`$("#warning").textContent.endsWith("The second.") && ` + inView)
	})
}
