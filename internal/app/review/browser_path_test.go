package review

// The plain path through the page.

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/taualign/taualign/annotation"
)

func TestBrowserDragSaveReloadAndRetrain(t *testing.T) {
	dir := newFolder(t, "austen", "amiable", "selfish")
	c, p := serve(t, Settings{Dir: dir}), newPage(t)
	p.load(c, "")
	worst := c.files()[0].ID
	p.untilText("#name", worst)
	if worst != "austen" {
		p.click(`#list a[title="austen"]`)
	}
	p.until(`$("#name").textContent == "austen" && $("#spectrogram").dataset.file == "austen" && ` + isDrawn)

	const i, pixels = 9, 14
	w := c.open("austen")
	from := w.phones()[i].Start
	at := evaluate[[]float64](p, fmt.Sprintf(`(() => {
		const edge = document.querySelector('.phones .edge[data-time="%v"]').getBoundingClientRect();
		return [edge.x + edge.width / 2, edge.y + edge.height / 2, document.getElementById("tiers").clientWidth];
	})()`, from))
	p.do(chromedp.DragAndDropXY(at[0], at[1], at[0]+pixels, at[1], 4))
	p.untilText("#facts", "not saved")
	pins, want := p.pins(), from+pixels/at[2]*w.Duration
	if len(pins) != 1 || math.Abs(pins[0]-want) > 0.003 {
		t.Fatalf("pins are %v, want one at %.3f", pins, want)
	}
	p.click("#save")
	p.untilText("#message", "Saved")
	if got := readGrid(dir, "austen").Tier(annotation.PhoneTier).Intervals[i].Start; got != pins[0] {
		t.Errorf("the TextGrid has %g, and the page %g", got, pins[0])
	}
	p.reload()
	p.until(`$(".edge.pinned")`)
	if got := p.pins(); !slices.Equal(got, pins) {
		t.Errorf("after reloading, pins are %v, want %v", got, pins)
	}

	p.click("#check")
	p.untilText("#tally", "1 of 3")
	p.click(`#list a[title="amiable"]`)
	p.untilText("#name", "amiable")
	p.press("c")
	p.untilText("#tally", "2 of 3")
	checked := must(os.ReadFile(filepath.Join(dir, "austen.TextGrid")))
	p.click("#learn-open")
	p.click("#learn-train")
	p.untilText("#learn-method", "learnt-1.tau")
	p.until(fmt.Sprintf(`$("#learn-table").textContent.includes("After" + (%v).toFixed(1) + " %%")`, c.learning().Result.After[0]))
	p.click("#learn-realign")
	p.untilText("#learn-verdict", "1 file realigned")
	if len(readGrid(dir, "selfish").Words()) != 14 || !slices.Equal(must(os.ReadFile(filepath.Join(dir, "austen.TextGrid"))), checked) {
		t.Error("the unchecked file must be written, and the checked one left alone")
	}
}

func TestBrowserKeyboardTranscriptAndUpload(t *testing.T) {
	const markup = "<img src=x onerror=alert(1)>"
	dir, a := newFolder(t, "austen"), alignFixture("austen")
	a.Tiers = append(a.Tiers, annotation.Tier{Name: markup, Intervals: []annotation.Interval{{Label: markup, End: 2}}})
	a = foreign(a)
	// A boundary in the middle of the long vowel of "disposed" is doubtful to any model.
	vowel := slices.IndexFunc(a.Phones(), func(p annotation.Interval) bool { return p.Label == "OW1" })
	moveByHand(a, vowel, roundTime((a.Phones()[vowel].End-a.Phones()[vowel].Start)/2))
	writeGrid(t, filepath.Join(dir, "austen.TextGrid"), a)
	c, p := serve(t, Settings{Dir: dir}), newPage(t)
	p.load(c, "")
	p.untilText(".tier.other", markup)
	p.until(`document.activeElement.id == "stage" && !$("main img")`)

	phones := c.open("austen").phones()
	first := phones[slices.IndexFunc(phones, doubtful)]
	p.press("n")
	p.untilText("#selection", fmt.Sprintf("%.3f–", first.Start))
	p.press(kb.ArrowRight, chromedp.ModifierShift)
	p.press(".")
	p.until(fmt.Sprintf(`$('.edge.pinned[data-time="%v"]')`, roundTime(first.Start+0.006)))
	p.press("z", chromedp.ModifierCtrl)
	p.press("z", chromedp.ModifierCtrl)
	p.until(`!$(".edge.pinned") && $("#undo").disabled`)
	p.press("y", chromedp.ModifierCtrl)
	p.until(`$(".edge.pinned")`)
	// The sound may end before the test looks.
	evaluate[bool](p, `{ const play = document.getElementById("play"); window.labels = [];
		new MutationObserver(() => labels.push(play.textContent)).observe(play, {childList: true}); true }`)
	p.press(" ", chromedp.ModifierShift)
	p.until(`labels.includes("Stop")`)

	p.reword(3, "en")
	p.press(kb.Enter)
	p.untilText("#message", "new text")
	p.until(`$("#pending").hidden`)
	if words := spokenLabels(c.open("austen").words()); words[len(words)-1] != "men" {
		t.Errorf("the words are %v", words)
	}

	audioPath, textPath := fixture("amiable")
	p.click("#add-open")
	p.do(chromedp.SetUploadFiles(chromedp.CSS("#add-files"), []string{must(filepath.Abs(audioPath))}))
	p.until(`document.activeElement.id == "add-text"`)
	p.press(strings.TrimSpace(string(must(os.ReadFile(textPath)))))
	p.click("#add-submit")
	p.untilText("#name", "amiable")
	p.untilText(".tier.words", "might")
	p.click("#add-open")
	p.do(chromedp.SetUploadFiles(chromedp.CSS("#add-files"), []string{must(filepath.Abs(audioPath))}))
	p.until(`document.activeElement.id == "add-text" && $("#add-text").value == ""`)
}
