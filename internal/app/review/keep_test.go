package review

// No edit is lost, and no mark outlives what it was given to.

import (
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/model"
)

// relabelByHand changes a phone in a TextGrid on disk, as Praat would.
func relabelByHand(t testing.TB, dir, id string, i int, label string) {
	a := readGrid(dir, id)
	a.Tier(annotation.PhoneTier).Intervals[i].Label = label
	writeGrid(t, filepath.Join(dir, id+gridExtension), a)
}

// conflicted serves a file with an unsaved label, "mine", whose TextGrid has got another, "theirs".
func conflicted(t *testing.T) (c *client, dir, path string) {
	dir = newFolder(t, "austen")
	c = serve(t, Settings{Dir: dir})
	c.edit("austen", edit{Action: "save"})
	c.relabel("austen", 5, "Mine")
	relabelByHand(t, dir, "austen", 9, "Theirs")
	c.until("the list shows the conflict", func() bool { return c.files()[0].Conflict })
	c.refused("austen", edit{Action: "save"}, http.StatusConflict)
	return c.restart(), dir, filepath.Join(dir, "austen.TextGrid")
}

func TestEveryWayOutOfAConflictKeepsBothVersions(t *testing.T) {
	t.Run("keep mine", func(t *testing.T) {
		c, dir, path := conflicted(t)
		w := c.edit("austen", edit{Action: "overwrite"})
		if w.Conflict || w.Unsaved || !gridHas(path, "Mine") || !gridHas(filepath.Join(dir, w.Kept), "Theirs") {
			t.Errorf("%+v, kept %q", w.summary, w.Kept)
		}
	})
	t.Run("take theirs", func(t *testing.T) {
		c, dir, _ := conflicted(t)
		w := c.edit("austen", edit{Action: "revert"})
		if w.Conflict || w.Unsaved || w.phones()[9].Label != "Theirs" || !gridHas(filepath.Join(dir, w.Kept), "Mine") {
			t.Errorf("%+v, kept %q", w.summary, w.Kept)
		}
		if w = c.restart().edit("austen", edit{Action: "undo"}); w.phones()[5].Label != "Mine" || !w.Unsaved {
			t.Errorf("undoing gives %v", spokenLabels(w.phones()))
		}
	})
	t.Run("save a copy", func(t *testing.T) {
		c, dir, path := conflicted(t)
		for i, want := range []string{"austen-copy-1.TextGrid", "austen-copy-1.TextGrid", "austen-copy-2.TextGrid"} {
			if i == 2 {
				c.nudge("austen", 12, 0.01)
			}
			if w := c.edit("austen", edit{Action: "copy"}); w.Kept != want || !gridHas(filepath.Join(dir, want), "Mine") || !gridHas(path, "Theirs") {
				t.Errorf("the copy is %q, want %s", w.Kept, want)
			}
		}
	})
	t.Run("moved away", func(t *testing.T) {
		c, _, path := conflicted(t)
		os.Remove(path)
		if w := c.edit("austen", edit{Action: "save"}); w.Unsaved || !gridHas(path, "Mine") {
			t.Errorf("%+v", w.summary)
		}
	})
	t.Run("unreadable", func(t *testing.T) {
		c, _, path := conflicted(t)
		writeFile(t, path, []byte("File type = "))
		c.refused("austen", edit{Action: "revert"}, http.StatusUnprocessableEntity)
		if c.edit("austen", edit{Action: "overwrite"}); !gridHas(path, "Mine") {
			t.Error("the edits were not saved")
		}
	})
}

func TestUnsavedEditsAndTextOutliveTheServer(t *testing.T) {
	dir := newFolder(t, "austen")
	c := serve(t, Settings{Dir: dir})
	pin, before := c.nudge("austen", 6, 0.01)
	typed := passage{To: before.Duration, Text: "He was not"}
	c.edit("austen", edit{Action: "type", To: typed.To, Text: typed.Text})
	// A second server sees the disk as a crash would leave it.
	after := serve(t, Settings{Dir: dir})
	if w := after.open("austen"); !reflect.DeepEqual(w.Tiers, before.Tiers) || !w.Unsaved || !w.CanUndo || w.Pending == nil || w.Pending.Text != typed.Text {
		t.Errorf("%+v, pending %+v", w.summary, w.Pending)
	}
	after.refused("austen", edit{Action: "check"}, http.StatusConflict)
	w := after.edit("austen", edit{Action: "save", Revision: before.Revision})
	if got := readGrid(dir, "austen").Tier(annotation.PhoneTier).Intervals[6].Start; got != pin || !w.TextPending || w.Note == "" {
		t.Errorf("saved %g, want %g; note %q", got, pin, w.Note)
	}
	if w := c.open("austen"); w.Unsaved {
		t.Error("the first server does not see what the second did")
	}
}

func TestEditsToALongFileAreKeptWithoutItsWholeRecord(t *testing.T) {
	dir := repeatedFolder(t, []string{"leisure", "austen"}, 7)
	c, path := serve(t, Settings{Dir: dir}), filepath.Join(dir, stateFolder, "review", "records", "long.json")
	c.nudge("long", 20, 0.01)
	for _, step := range []struct {
		do    func()
		whole bool
	}{
		{func() { c.nudge("long", 30, 0.01) }, false},
		{func() { c.edit("long", edit{Action: "type", To: 2, Text: "And"}) }, false},
		{func() { c.relabel("long", 40, "VOT") }, false},
		{func() { c.nudge("long", 650, 0.01) }, true},
		{func() { c.edit("long", edit{Action: "discard"}) }, false},
		{func() { c.edit("long", edit{Action: "save"}) }, true},
		{func() { c.nudge("long", 50, 0.01) }, false},
		{func() { c.edit("long", edit{Action: "undo"}) }, false},
	} {
		before := must(os.ReadFile(path))
		step.do()
		other := serve(t, Settings{Dir: dir})
		want, got := c.open("long"), other.open("long")
		other.stop()
		if !reflect.DeepEqual(got.Tiers, want.Tiers) || got.summary != want.summary || step.whole == bytes.Equal(must(os.ReadFile(path)), before) {
			t.Fatalf("the disk has %+v, want %+v; its record written whole: %v", got.summary, want.summary, step.whole)
		}
	}
}

func TestSaveThatWasCutShortIsNoConflict(t *testing.T) {
	dir := newFolder(t, "austen")
	c := serve(t, Settings{Dir: dir})
	pin, _ := c.nudge("austen", 6, 0.01)
	path := filepath.Join(dir, stateFolder, "review", "records", "austen.json")
	before := must(os.ReadFile(path))
	c.edit("austen", edit{Action: "save"})
	writeFile(t, path, before)
	if w := c.restart().open("austen"); w.Conflict || w.Unsaved || !slices.Equal(w.pins(), []float64{pin}) {
		t.Errorf("%+v, pins %v", w.summary, w.pins())
	}
}

func TestEditThatCannotBeKeptIsRefused(t *testing.T) {
	dir := newFolder(t, "austen")
	c := serve(t, Settings{Dir: dir})
	f := c.server.library.find("austen")
	err := f.with(func() error {
		os.RemoveAll(filepath.Join(dir, stateFolder))
		writeFile(t, filepath.Join(dir, stateFolder), []byte("in the way"))
		if _, err := f.apply(t.Context(), edit{Action: "pin", Tier: 1, At: f.record.Saved.Tiers[1].Intervals[4].Start}); err == nil || f.record.Draft != nil {
			t.Errorf("the error is %v, and the edit is in memory: %v", err, f.record.Draft != nil)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestStaleEditsAreRefused(t *testing.T) {
	c := serve(t, Settings{Dir: newFolder(t, "austen")})
	seen := c.open("austen")
	c.nudge("austen", 6, 0.01)
	for _, action := range []string{"check", "save", "undo"} {
		c.refused("austen", edit{Action: action, Revision: seen.Revision}, http.StatusConflict)
	}
}

func TestFoldersOfOneNameKeepTheirOwnMarks(t *testing.T) {
	dir, runs := newFolder(t, "austen", "amiable"), t.TempDir()
	first, second := Settings{Dir: dir, Alignments: filepath.Join(runs, "run1", "aligned")}, Settings{Dir: dir, Alignments: filepath.Join(runs, "run2", "aligned")}
	for _, id := range []string{"austen", "amiable"} {
		for _, settings := range []Settings{first, second} {
			writeGrid(t, filepath.Join(settings.Alignments, id+gridExtension), alignFixture(id))
		}
	}
	countChecked := func(settings Settings) int {
		c := serve(t, settings)
		defer c.stop()
		return len(slices.DeleteFunc(c.files(), func(s summary) bool { return !s.Checked }))
	}
	c := serve(t, first)
	c.nudge("austen", 6, 0.01)
	c.edit("austen", edit{Action: "check"})
	c.edit("amiable", edit{Action: "check"})
	c.stop()
	if other, own := countChecked(second), countChecked(first); other != 0 || own != 2 {
		t.Errorf("the other folder has %d checked files, and the first %d", other, own)
	}
	first.Dir = filepath.Join(runs, "moved")
	if err := os.Rename(dir, first.Dir); err != nil || countChecked(first) != 2 {
		t.Errorf("the marks did not move with the recordings: %v", err)
	}
}

func TestAligningAnewTakesTheMarksOff(t *testing.T) {
	for name, correct := range map[string]func(*client){
		"a move":  func(c *client) { c.nudge("austen", 6, 0.02) },
		"a label": func(c *client) { c.relabel("austen", 6, "VOT") },
		"a word":  func(c *client) { c.retype("austen", "He was not an ill disposed young men.") },
	} {
		t.Run(name, func(t *testing.T) {
			dir := newFolder(t, "austen")
			c := serve(t, Settings{Dir: dir})
			correct(c)
			mine := c.edit("austen", edit{Action: "check"})
			saved := must(os.ReadFile(filepath.Join(dir, "austen.TextGrid")))
			writeGrid(t, filepath.Join(dir, "austen.TextGrid"), alignFixture("austen"))
			c.until("the list drops the tick", func() bool { return !c.files()[0].Checked })
			c = c.restart()
			w := c.open("austen")
			if w.Checked || len(w.pins()) > 0 || w.Displaced == "" || !bytes.Equal(must(os.ReadFile(filepath.Join(dir, w.Displaced))), saved) {
				t.Errorf("%+v, pins %v, backup %q", w.summary, w.pins(), w.Displaced)
			}
			c.edit("austen", edit{Action: "undo"})
			if w = c.edit("austen", edit{Action: "save"}); !reflect.DeepEqual(w.Tiers, mine.Tiers) || !w.Checked {
				t.Errorf("undoing does not bring the corrections back: %+v", w.summary)
			}
		})
	}
}

func TestMarksComeBackWithATextGridThatWasMovedAway(t *testing.T) {
	dir := newFolder(t, "austen")
	c, path := serve(t, Settings{Dir: dir}), filepath.Join(dir, "austen.TextGrid")
	pin, _ := c.nudge("austen", 6, 0.02)
	c.edit("austen", edit{Action: "check"})
	saved := must(os.ReadFile(path))
	os.Remove(path)
	if w := c.ready("austen"); w.Checked {
		t.Error("it is checked, without a TextGrid")
	}
	writeFile(t, path, saved)
	if w := c.open("austen"); !w.Checked || !slices.Equal(w.pins(), []float64{pin}) {
		t.Errorf("%+v, pins %v", w.summary, w.pins())
	}
}

// The files in testdata/version1 were written by the first release: a pin at
// 0.575 s, the P of "disposed" relabelled as VOT, and the checked mark.
func TestStateOfVersion1Opens(t *testing.T) {
	stored := func(name string) []byte { return must(os.ReadFile(filepath.Join("testdata", "version1", name))) }
	for state, alignments := range map[string]string{"review": ".", "review-aligned": "aligned"} {
		dir := newFolder(t, "austen")
		writeFile(t, filepath.Join(dir, alignments, "austen.TextGrid"), stored("austen.TextGrid"))
		writeFile(t, filepath.Join(dir, stateFolder, state, "records", "austen.json"), stored("austen.json"))
		writeFile(t, filepath.Join(dir, stateFolder, state, "model.json"), stored("model.json"))
		if err := must(model.English()).Save(filepath.Join(dir, "learnt-1.tau")); err != nil {
			t.Fatal(err)
		}
		c := serve(t, Settings{Dir: dir, Alignments: filepath.Join(dir, alignments)})
		w := c.open("austen")
		own := w.phones()[indexOf(w.phones(), "VOT")]
		if !w.Checked || w.State != ready || w.Foreign || !slices.Equal(w.pins(), []float64{0.575}) || own.Said != "P" || own.Confidence == 0 {
			t.Errorf("%s: %+v, pins %v, %+v", state, w.summary, w.pins(), own)
		}
		if status := answerOf[jobStatus](c, "/api/learn", nil); status.Model != "learnt-1.tau" {
			t.Errorf("%s: the model in use is %s", state, status.Model)
		}
		c.nudge("austen", 12, 0.01)
		if w = c.restart().open("austen"); !w.Checked || len(w.pins()) != 2 {
			t.Errorf("%s: after an edit and a restart: %+v, pins %v", state, w.summary, w.pins())
		}
		if alignments != "." {
			other := filepath.Join(t.TempDir(), alignments)
			writeGrid(t, filepath.Join(other, "austen.TextGrid"), alignFixture("austen"))
			if w := serve(t, Settings{Dir: dir, Alignments: other}).open("austen"); w.Checked || w.Displaced != "" {
				t.Errorf("another folder of that name inherits: %+v", w.summary)
			}
		}
	}
}

// The files in testdata/version2 were written by the second release. Both have a pin at 0.575 s and
// a P relabelled as VOT. The short one is checked and has text pending; the long one has an amendment.
func TestStateOfVersion2Opens(t *testing.T) {
	dir := repeatedFolder(t, []string{"austen"}, 14)
	writeFile(t, filepath.Join(dir, "austen.wav"), austenAudio())
	writeFile(t, filepath.Join(dir, "austen.TextGrid"), must(os.ReadFile(filepath.Join("testdata", "version2", "austen.TextGrid"))))
	for _, name := range []string{"records/austen.json", "records/long.json", "edits/long.json"} {
		writeFile(t, filepath.Join(dir, stateFolder, "review", name), must(os.ReadFile(filepath.Join("testdata", "version2", name))))
	}
	c := serve(t, Settings{Dir: dir})
	for range 2 {
		for _, id := range []string{"austen", "long"} {
			w := c.open(id)
			if at := indexOf(w.phones(), "VOT"); at < 0 || w.phones()[at].Said != "P" || !w.Unsaved || w.Conflict || w.Checked != (id == "austen") ||
				!slices.Equal(w.pins(), []float64{0.575}) || !strings.HasPrefix(w.Text, austenText) || w.soundness() != nil {
				t.Fatalf("%+v, pins %v, text %q", w.summary, w.pins(), w.Text)
			}
		}
		c = c.restart()
	}
	w := c.alignPending("austen")
	if sentences := spokenLabels(w.tierNamed(annotation.SentenceTier)); !slices.Equal(sentences, []string{"He was not an ill disposed young men."}) || len(w.pins()) != 1 {
		t.Errorf("the pending text gives %q, with pins %v", sentences, w.pins())
	}
}

// labelsOnDisk gathers the labels of every TextGrid and record under a folder.
func labelsOnDisk(dir string) map[string]bool {
	labels := map[string]bool{}
	filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		if filepath.Base(filepath.Dir(path)) == "previous" {
			return nil // it does not last
		} else if strings.HasSuffix(path, gridExtension) {
			for _, p := range must(annotation.ReadFile(path, annotation.Options{})).Phones() {
				labels[p.Label] = true
			}
		} else if filepath.Base(path) == "austen.json" {
			for _, p := range must(parseRecord(must(os.ReadFile(path)))).current().boundaries() {
				labels[p.Label] = true
			}
		}
		return nil
	})
	return labels
}

// Each edit is a label that occurs once, on a phone that has none yet, so no
// edit takes another's place. Labels that are typed in Praat count too.
func TestNoAcknowledgedEditIsEverLost(t *testing.T) {
	for seed := range uint64(3) {
		dir := newFolder(t, "austen")
		path, machines := filepath.Join(dir, "austen.TextGrid"), alignFixture("austen")
		// Realigning needs a learnt model.
		if err := must(model.English()).Save(filepath.Join(dir, "learnt-1.tau")); err != nil {
			t.Fatal(err)
		}
		c, random := serve(t, Settings{Dir: dir}), rand.New(rand.NewPCG(seed, 14))
		var acknowledged, steps []string
		// unseen are labels from Praat that the server has had no chance to read.
		var unseen []string
		pick := func(labels []string) (int, bool) {
			i := 1 + random.IntN(len(labels)-1)
			return i, labels[i] != "" && !strings.HasPrefix(labels[i], "X")
		}
		actions := []string{
			"label", "label", "label", "label", "move", "save", "save", "check", "uncheck", "overwrite", "revert", "copy",
			"Praat", "Praat", "align", "remove", "restart", "realign all",
		}
		for step := range 70 {
			action, label := actions[random.IntN(len(actions))], fmt.Sprint("X", step)
			steps = append(steps, action)
			w := c.ready("austen")
			if !w.Conflict {
				acknowledged, unseen = append(acknowledged, unseen...), nil
			}
			var labels []string
			for _, p := range w.phones() {
				labels = append(labels, p.Label)
			}
			i, free := pick(labels)
			e := edit{Action: action, Tier: w.tierOf(annotation.PhoneTier), At: w.phones()[i].Start, Text: label, Revision: w.Revision}
			e.To = e.At + 0.02*random.NormFloat64()
			switch action {
			case "Praat":
				if a, err := annotation.ReadFile(path, annotation.Options{}); err == nil {
					if p := a.Tier(annotation.PhoneTier).Intervals[i]; p.Label != "" && !strings.HasPrefix(p.Label, "X") {
						relabelByHand(t, dir, "austen", i, label)
						unseen = append(unseen, label)
					}
				}
			case "align":
				writeGrid(t, path, machines)
				unseen = nil
			case "remove":
				os.Remove(path)
				unseen = nil
			case "restart":
				c = c.restart()
			case "realign all":
				c.call("/api/learn", order{Action: "realign", Foreign: true})
				if random.IntN(2) == 0 {
					c.call("/api/learn", order{Action: "stop"})
				}
				c.jobEnd()
			default:
				if action == "label" && !free {
					continue
				}
				if status, _ := c.call(fileRoute("austen"), e); status == http.StatusOK && action == "label" {
					acknowledged = append(acknowledged, label)
				}
			}
			c.ready("austen")
			onDisk := labelsOnDisk(dir)
			for _, label := range slices.Concat(acknowledged, unseen) {
				if !onDisk[label] {
					t.Fatalf("seed %d: %s is lost after %q", seed, label, steps)
				}
			}
		}
		if len(acknowledged) < 8 {
			t.Errorf("seed %d made only %d edits", seed, len(acknowledged))
		}
		c.stop()
	}
}
