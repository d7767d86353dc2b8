package review

// What is typed is what is saved, however slow the server.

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
	"github.com/taualign/taualign/audio"
)

func savedWords(dir, id string) string {
	return strings.Join(spokenLabels(readGrid(dir, id).Words()), " ")
}

func TestBrowserTakesEveryKeyAsItWasMeant(t *testing.T) {
	p := newPage(t)
	p.run("spaces at the ends of the box", func(t *testing.T, p page) {
		dir := newFolder(t, "austen")
		writeFile(t, filepath.Join(dir, "austen.txt"), []byte("was not an ill disposed young"))
		p.visit(serve(t, Settings{Dir: dir}), "austen")
		// After each space the page has time to send it, and to draw itself anew.
		for _, keys := range []string{"t" + kb.End + " ", "man" + kb.Home + " ", kb.Home + "He"} {
			p.press(keys)
			p.until("true")
		}
		p.save()
		p.untilText("#message", "Saved")
		if got := savedWords(dir, "austen"); got+"." != austenText {
			t.Errorf("saved %q", got)
		}
	})

	p.run("keys ahead of the server", func(t *testing.T, p page) {
		dir := newFolder(t, "austen", "amiable")
		c := serve(t, Settings{Dir: dir})
		first, second, step := c.files()[0].ID, c.files()[1].ID, "j"
		p.visit(c, first)
		letGo := c.stall()
		p.press(kb.ArrowRight + "p" + kb.Enter + "CH" + kb.Enter + step + kb.Enter + "CH" + kb.Enter)
		p.reword(0, " check"+kb.ArrowLeft+kb.Backspace+kb.Delete+"ese"+kb.Escape+"/"+"cj")
		letGo()
		p.until(fmt.Sprintf(`$("#name").textContent == %q && $("#filter").value == "cj" && $("#no-match").checkVisibility()`, second))
		a, b := c.open(first), c.open(second)
		if a.phones()[1].Label != "CH" || len(a.pins()) != 1 || a.Checked || b.Checked || b.Unsaved || b.Pending == nil || b.Pending.Text != b.Text+" cheese" {
			t.Errorf("the first is %+v, with %v; the second %+v, with %+v", a.summary, spokenLabels(a.phones()), b.summary, b.Pending)
		}
		p.click("#show-all")

		// A click into the box is aimed at the file that is on its way.
		aim := p.aimAt("#text")
		letGo = c.stall()
		p.press("k")
		p.do(chromedp.MouseClickXY(aim[0], aim[1]))
		p.press(kb.Home + "So ")
		letGo()
		p.until(fmt.Sprintf(`$("#text").value == %q`, "So "+a.Text))

		letGo = c.stall()
		p.press(kb.Escape + "j/ch")
		p.await(`document.getElementById("filter").value == "ch"`)
		letGo()
		if p.until("true"); len(must(filepath.Glob(filepath.Join(dir, "*"+gridExtension)))) > 0 {
			t.Error("a key has saved a file")
		}
	})

	p.run("splitting, joining, and a boundary off the screen", func(t *testing.T, p page) {
		dir := newFolder(t, "austen")
		c, path := serve(t, Settings{Dir: dir}), filepath.Join(dir, "austen.TextGrid")
		w := c.edit("austen", edit{Action: "save"})
		saved, last := must(os.ReadFile(path)), boundaryAt(w.phones(), w.word("not").End)-1
		p.visit(c, "austen")
		p.press(strings.Repeat(kb.ArrowRight, last) + "s" + kb.Enter + kb.Backspace)
		p.save()
		p.untilText("#message", "Saved")
		if string(must(os.ReadFile(path))) != string(saved) || !c.open("austen").CanUndo {
			t.Errorf("saved %v", readGrid(dir, "austen").Words())
		}
		p.press("z" + strings.Repeat(kb.PageDown, 3) + kb.Backspace)
		p.untilText("#message", "was off the screen")
		if p.until(`$(".edge.active")`); c.open("austen").Unsaved {
			t.Error("it was removed")
		}
		p.press(kb.Backspace)
		p.untilText("#message", "Removed the boundary")
	})

	p.run("Praat and another tab", func(t *testing.T, p page) {
		dir := newFolder(t, "austen")
		c := serve(t, Settings{Dir: dir})
		w := c.edit("austen", edit{Action: "save"})
		p.visit(c, "austen")
		p.reword(3, "en")
		p.untilText("#pending", "pending: kept")
		moved := rewordByHand(t, dir, "was", "has", "HH")
		p.untilText(".tier.words", "has")
		c.edit("austen", typing(w, c.open("austen").Pending.Text, "young", "old"))
		c.alignPending("austen")
		c.edit("austen", edit{Action: "save"})
		p.untilText(".tier.words", "old")
		p.until(`$("#text").value == "He was not an ill disposed young men"`)
		p.press(kb.Home + kb.Delete + "Sh")
		p.save()
		p.untilText("#message", "with the new text")
		if got := savedWords(dir, "austen"); got != "She has not an ill disposed old men" || !slices.Contains(c.open("austen").pins(), moved) {
			t.Errorf("saved %q, with the pins %v", got, c.open("austen").pins())
		}

		p.press(kb.End + strings.Repeat(kb.ArrowLeft, 4) + "er")
		p.untilText("#pending", "changed elsewhere to “old”")
		p.picture("clash")
		p.click("#insist-text")
		p.untilText(".tier.words", "younger")

		writeFile(t, filepath.Join(dir, "austen.txt"), []byte("He was not an ill disposed young boy"))
		p.click("#take-transcript")
		p.untilText(".tier.words", "boy")
		os.Remove(filepath.Join(dir, "austen.wav"))
		p.untilText("#warning", "no longer in the folder")
	})

	p.run("the samples that are played", func(t *testing.T, p page) {
		// The page fetches only a part of a long file, and this view starts between two samples.
		const viewStart = 50.43216
		dir := repeatedFolder(t, []string{"austen"}, 21)
		c := serve(t, Settings{Dir: dir})
		p.load(c, fmt.Sprintf("#file=long&start=%v&end=53", viewStart))
		p.until(`document.activeElement.id == "stage"`)
		// The page's own graph, on a context that renders into memory.
		evaluate[bool](p, `window.AudioContext = class extends OfflineAudioContext {
			constructor() { super(1, 16000, 16000); window.offline = this; }
		}; true`)
		words := c.open("long").words()
		word := words[1+slices.IndexFunc(words, func(word interval) bool { return word.Start >= viewStart })]
		p.press(kb.ArrowUp + kb.Escape + kb.ArrowRight + kb.ArrowRight + " ")
		p.until(`window.offline`)
		evaluate[bool](p, `offline.startRendering().then((sound) => window.played = [...sound.getChannelData(0)]); true`)
		p.until(`window.played`)
		got, want := evaluate[[]float32](p, "played"), make([]float32, 16000)
		all := must(audio.ReadFile(filepath.Join(dir, "long.wav"), audio.Options{})).Samples
		copy(want, all[int(math.Round(word.Start*16000)):int(math.Round(word.End*16000))])
		for i := range want {
			if got[i] != want[i] {
				t.Fatalf("sample %d is %g, want %g: those from %g to %g s, followed by silence", i, got[i], want[i], word.Start, word.End)
			}
		}
	})
}

func TestBrowserDoesTheWholeJob(t *testing.T) {
	dir, desk, downloads := t.TempDir(), newFolder(t, "austen", "amiable"), t.TempDir()
	writeFile(t, filepath.Join(desk, "amiable.txt"), []byte("He might even have been made amiable hims\xe9lf."))
	writeFile(t, filepath.Join(desk, "late.wav"), austenAudio())
	if err := annotation.WriteFile(filepath.Join(desk, "late.phn"), alignFixture("austen"), annotation.PHN, annotation.Options{}); err != nil {
		t.Fatal(err)
	}
	on := func(names ...string) []string {
		for i, name := range names {
			names[i] = filepath.Join(desk, name)
		}
		return names
	}
	c, p := serve(t, Settings{Dir: dir}), newPage(t)
	p.allowDownloads(downloads)
	p.load(c, "")
	p.await(`document.getElementById("empty").checkVisibility()`)
	p.picture("empty")

	p.drop(on("austen.wav", "austen.txt", "amiable.flac", "amiable.txt", "late.wav")...)
	p.choose("#add-language", "en")
	p.picture("add")
	p.click("#add-submit")
	p.untilText("#add-message", "2 of 3 recordings")
	p.choose("#add-encoding", "windows-1252")
	p.untilText("#add-preview", "himsélf")
	p.picture("encoding")
	p.click("#add-submit")
	p.until(`!$("#add").open && $("#text").value.endsWith("himsélf.")`)

	p.drop(on("austen.wav", "austen.txt", "late.phn")...)
	p.untilText("#add-plan", "late.phn, for late")
	p.click("#add-submit")
	p.untilText("#add-report", "here already")
	p.untilText("#add-message", "2 of 2 recordings")
	p.press(kb.Escape)
	if files := c.files(); len(files) != 3 || slices.ContainsFunc(files, func(s summary) bool { return s.State != ready }) {
		t.Fatalf("the list is %+v", files)
	}

	p.until(`$("#name").textContent == "austen" && $("#language").value == "en"`)
	p.choose("#language", "de")
	p.untilText("#message", "Read as German")
	p.click("#language-all")
	p.untilText("#message", "read as German")
	if language := c.open("amiable").Language; language != "de" {
		t.Errorf("the other is read as %q", language)
	}
	p.choose("#language", "en")
	p.untilText("#message", "Read as English")
	p.reword(3, "en"+kb.Enter+"d")
	p.choose("#download-format", "srt")
	p.click("#download-one")
	p.untilText("#download-message", "austen.srt")
	p.picture("download")
	p.click("#download-all")
	c.until("both are on disk", func() bool {
		subtitles, _ := os.ReadFile(filepath.Join(downloads, "austen.srt"))
		return strings.Contains(string(subtitles), "young men") && len(must(filepath.Glob(filepath.Join(downloads, "*-srt.zip")))) == 1
	})
}
