package review

// Nobody's change is silently undone.

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
)

// typing is the edit that a tab sends for a change to the text that it shows.
func typing(w window, shown, old, typed string) edit {
	return edit{Action: "type", Tier: w.tierOf(annotation.WordTier), To: w.Duration, Base: &shown, Text: strings.Replace(shown, old, typed, 1)}
}

func (c *client) alignPending(id string) window {
	c.Helper()
	p := c.open(id).Pending
	return c.edit(id, edit{Action: "text", Tier: p.Tier, At: p.At, To: p.To, Text: p.Text, Base: &p.Text})
}

// rewordByHand changes a word, its first phone and that phone's end in a TextGrid on disk. It returns the new time.
func rewordByHand(t *testing.T, dir, old, word, phone string) float64 {
	a := readGrid(dir, "austen")
	words, phones := a.Tier(annotation.WordTier).Intervals, a.Tier(annotation.PhoneTier).Intervals
	at := indexOf(words, old)
	first := boundaryAt(phones, words[at].Start)
	words[at].Label, phones[first].Label = word, phone
	moved := moveByHand(a, first+1, 0.007)
	writeGrid(t, filepath.Join(dir, "austen.TextGrid"), a)
	return moved
}

func TestMerge(t *testing.T) {
	const base = "He was not an ill disposed young man."
	for _, test := range []struct{ mine, theirs, want string }{
		{"He was not an ill disposed young men.", "He was not an ill disposed old man", "He was not an ill disposed old men."},
		{"So he was not an ill disposed young man.", "He was an ill disposed young man.", "So he was an ill disposed young man."},
		{"He was not an ill disposed young man. Yes", "He was not an ill disposed young men.", "He was not an ill disposed young men. Yes"},
		{"He was not\nan ill disposed young men.", "She was not an ill disposed young men", "She was not\nan ill disposed young men."},
		{"He was not an ill young man.", "He is not an ill young man.", "He is not an ill young man."},
		{"He was not an ill disposed young men.", "He was not an ill disposed young boy.", ""},
		{"He was not an ill disposed young men.", "He was not an ill disposed young", ""},
	} {
		got, err := merge(base, test.mine, test.theirs, false)
		if (err != nil) != (test.want == "") || err == nil && got != test.want {
			t.Errorf("%+v gives %q, %v", test, got, err)
		}
		if got, err := merge(base, test.mine, test.theirs, true); test.want == "" && (err != nil || got != test.mine) {
			t.Errorf("%+v, with mine winning, gives %q, %v", test, got, err)
		}
	}
}

func TestPendingTextKeepsWhatPraatChanged(t *testing.T) {
	dir := newFolder(t, "austen")
	c := serve(t, Settings{Dir: dir})
	w := c.edit("austen", edit{Action: "save"})
	c.edit("austen", typing(w, w.Text, "man", "men"))
	moved := rewordByHand(t, dir, "was", "has", "HH")
	c = c.restart()
	c.alignPending("austen")
	w = c.edit("austen", edit{Action: "save"})
	if w.said() != "He has not an ill disposed young men" || phoneAt(w.phones(), w.word("has").Start).Label != "HH" || !slices.Equal(w.pins(), []float64{moved}) {
		t.Errorf("%q, with pins %v: %v", w.said(), w.pins(), spokenLabels(w.phones()))
	}

	if w.Text != "He has not an ill disposed young men." {
		t.Errorf("the text is %q", w.Text)
	}

	c.edit("austen", typing(w, w.Text, "young", "old"))
	rewordByHand(t, dir, "young", "tongue", "T")
	if text := c.open("austen").Text; text != "He has not an ill disposed tongue men." {
		t.Errorf("with a word changed in Praat, the text is %q", text)
	}
	p := c.open("austen").Pending
	if !strings.Contains(p.Clash, "tongue") || !strings.Contains(p.Text, "old") {
		t.Fatalf("the clash is not shown: %+v", p)
	}
	e := edit{Action: "text", Tier: p.Tier, To: p.To, Text: p.Text}
	c.refused("austen", e, http.StatusConflict)
	if e.Mine = true; c.edit("austen", e).said() != "He has not an ill disposed old men" {
		t.Errorf("with mine winning it says %q", c.open("austen").said())
	}
}

func TestACopyHasThePendingText(t *testing.T) {
	c, dir, _ := conflicted(t)
	w := c.open("austen")
	c.edit("austen", typing(w, w.Text, "man", "men"))
	w = c.edit("austen", edit{Action: "copy"})
	if words := readGrid(dir, "austen-copy-1").Words(); words[len(words)-1].Label != "men" || w.TextPending || !gridHas(filepath.Join(dir, w.Kept), "Mine") {
		t.Errorf("the copy has %v", spokenLabels(words))
	}
}

func TestAStaleTabRevertsNothing(t *testing.T) {
	c := serve(t, Settings{Dir: newFolder(t, "austen")})
	w := c.open("austen")
	stale := c.edit("austen", typing(w, w.Text, "man", "men")).Pending.Text
	c.edit("austen", typing(w, stale, "young", "old"))
	c.alignPending("austen")
	c.edit("austen", typing(w, stale, "He", "She"))
	if said := c.alignPending("austen").said(); said != "She was not an ill disposed old men" {
		t.Errorf("it says %q", said)
	}
}

func TestAWordCorrectedWhileALongFileIsAlignedIsApplied(t *testing.T) {
	dir := repeatedFolder(t, []string{"austen"}, 102)
	text := string(must(os.ReadFile(filepath.Join(dir, "long.txt"))))
	os.Remove(filepath.Join(dir, "long.txt"))
	c := serve(t, Settings{Dir: dir})
	letGo := c.holdAt("long")
	writeFile(t, filepath.Join(dir, "long.txt"), []byte(text))
	var w window
	c.until("its text is shown", func() bool {
		c.files()
		w = c.open("long")
		return w.Text != ""
	})
	c.edit("long", typing(w, w.Text, "young", "old"))
	letGo()
	if w = c.ready("long"); w.Duration <= maxPassageSeconds || w.Pending == nil {
		t.Fatalf("%+v", w.summary)
	}
	pin, _ := c.nudge("long", 6, 0.01)
	if w = c.alignPending("long"); !strings.HasPrefix(w.said(), "He was not an ill disposed old man He was not an ill disposed young") || !slices.Equal(w.pins(), []float64{pin}) {
		t.Errorf("it says %.80q, with pins %v", w.said(), w.pins())
	}
}

func TestChangesToAnEditedFilesTranscriptAndRecordingAreTold(t *testing.T) {
	dir := newFolder(t, "austen")
	c, path := serve(t, Settings{Dir: dir}), filepath.Join(dir, "austen.txt")
	pin, _ := c.nudge("austen", 7, 0.01)
	writeFile(t, path, []byte("He was not an ill disposed old man."))
	c.until("the list tells", func() bool { return c.files()[0].TranscriptChanged })
	c = c.restart()
	if w := c.edit("austen", edit{Action: "reread"}); w.TranscriptChanged || !strings.Contains(w.said(), "old") || !slices.Equal(w.pins(), []float64{pin}) {
		t.Errorf("%+v says %q, with pins %v", w.summary, w.said(), w.pins())
	}
	c.edit("austen", edit{Action: "save"})
	writeFile(t, path, []byte(austenText))
	if w := c.open("austen"); !w.TranscriptChanged || c.edit("austen", edit{Action: "ignore"}).TranscriptChanged || c.open("austen").said() != w.said() {
		t.Errorf("once it is saved: %+v", w.summary)
	}

	c.relabel("austen", 5, "VOT")
	os.Remove(filepath.Join(dir, "austen.wav"))
	c.until("the list tells", func() bool { return strings.Contains(c.files()[0].Error, "no longer in the folder") })
	if c.edit("austen", edit{Action: "save"}); !gridHas(filepath.Join(dir, "austen.TextGrid"), "VOT") {
		t.Error("its edits cannot be saved")
	}
}
