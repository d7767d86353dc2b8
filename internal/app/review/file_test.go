package review

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
)

var ownTiers = []annotation.Tier{
	{Name: "notes", Intervals: []annotation.Interval{{Label: `creaky "voice"`, Start: 0.5, End: 1.25}}},
	{Name: "tones", Points: true, Intervals: []annotation.Interval{{Label: "H*", Start: 0.7, End: 0.7}}},
}

// moveByHand shifts the start of phone i, as an editor of TextGrids would.
func moveByHand(a *annotation.Annotation, i int, seconds float64) float64 {
	phones := a.Tier(annotation.PhoneTier).Intervals
	phones[i].Start += seconds
	phones[i-1].End = phones[i].Start
	return phones[i].Start
}

// foreign moves all the boundaries of an alignment a little, as another aligner would have them.
func foreign(a *annotation.Annotation) *annotation.Annotation {
	for _, tier := range a.Tiers {
		for i := range tier.Intervals {
			tier.Intervals[i].Start, tier.Intervals[i].End = tier.Intervals[i].Start+0.003, min(tier.Intervals[i].End+0.003, a.Duration)
		}
	}
	return a
}

func TestListIsWorstFirstAndLookingWritesNoTextGrid(t *testing.T) {
	dir := newFolder(t, "austen", "amiable", "selfish")
	writeFile(t, filepath.Join(dir, "amiable.txt"), []byte("Sixty quick zebras jumped across fifteen frozen ditches"))
	os.Remove(filepath.Join(dir, "selfish.txt"))
	c := serve(t, Settings{Dir: dir})
	files := c.files()
	if len(files) != 3 || files[2].ID != "austen" || files[2].Confidence < 0.6 || files[0].State != failed || files[1].Confidence > 0.5 {
		t.Errorf("the list is %+v", files)
	}
	if grids := must(filepath.Glob(filepath.Join(dir, "*"+gridExtension))); len(grids) > 0 {
		t.Errorf("nothing was saved, yet there are %v", grids)
	}
	writeFile(t, filepath.Join(dir, "amiable.txt"), []byte("He might even have been made amiable himself."))
	c.until("the new transcript is aligned", func() bool { return c.open("amiable").Confidence > 0.6 })
	_, textPath := fixture("selfish")
	c.edit("selfish", edit{Action: "text", Text: string(must(os.ReadFile(textPath)))})
	if w := c.edit("selfish", edit{Action: "check"}); w.State != ready || len(readGrid(dir, "selfish").Words()) != 14 {
		t.Errorf("with its text typed, the file is %+v", w.summary)
	}
	if files := c.files(); files[2].ID != "selfish" {
		t.Errorf("the checked file is not last: %+v", files)
	}
}

func TestSaveKeepsOtherTiersAndEarlierVersions(t *testing.T) {
	dir, a := newFolder(t, "austen"), alignFixture("austen")
	a.Tiers = slices.Concat(ownTiers[:1], a.Tiers, ownTiers[1:])
	path := filepath.Join(dir, "austen.TextGrid")
	writeGrid(t, path, a)
	versions, before := [][]byte{must(os.ReadFile(path))}, readGrid(dir, "austen")
	c := serve(t, Settings{Dir: dir})
	var pins []float64
	for _, i := range []int{5, 12} {
		to, _ := c.nudge("austen", i, 0.011)
		c.edit("austen", edit{Action: "check"})
		pins, versions = append(pins, to), append(versions, must(os.ReadFile(path)))
	}
	after := readGrid(dir, "austen")
	if !reflect.DeepEqual(after.Tiers[0], before.Tiers[0]) || !reflect.DeepEqual(after.Tiers[3], before.Tiers[3]) || after.Tiers[2].Intervals[12].Start != pins[1] {
		t.Errorf("saved %+v", after.Tiers)
	}
	for i, kind := range []string{"original", "previous"} {
		if !bytes.Equal(must(os.ReadFile(filepath.Join(dir, stateFolder, "review", kind, "austen.TextGrid"))), versions[i]) {
			t.Errorf("the %s version was not kept", kind)
		}
	}
	want := c.open("austen")
	c.stop()
	if got := serve(t, Settings{Dir: dir}).open("austen"); !reflect.DeepEqual(got.Tiers, want.Tiers) || !got.Checked || !slices.Equal(got.pins(), pins) {
		t.Errorf("after a restart: checked %v, pins %v, want %v", got.Checked, got.pins(), pins)
	}
}

func TestSaveRefusesAFileThatChangedOnDisk(t *testing.T) {
	dir := newFolder(t, "austen")
	path, c := filepath.Join(dir, "austen.TextGrid"), serve(t, Settings{Dir: dir})
	mine, _ := c.nudge("austen", 5, 0.01)
	c.edit("austen", edit{Action: "check"})
	c.nudge("austen", 20, 0.01)
	a := readGrid(dir, "austen")
	theirs := moveByHand(a, 14, 0.009)
	writeGrid(t, path, a)
	onDisk := must(os.ReadFile(path))
	for _, action := range []string{"save", "check"} {
		if status, body := c.call(fileRoute("austen"), edit{Action: action}); status != http.StatusConflict || !bytes.Equal(must(os.ReadFile(path)), onDisk) {
			t.Errorf("%s: status %d: %.200s", action, status, body)
		}
	}
	if !slices.Equal(c.server.Unsaved(), []string{"austen"}) {
		t.Error("the refused edits are gone")
	}
	if w := c.edit("austen", edit{Action: "revert"}); !slices.Equal(w.pins(), []float64{mine, theirs}) || !w.Checked || w.Unsaved {
		t.Errorf("after reverting, pins are %v, want %v; %+v", w.pins(), []float64{mine, theirs}, w.summary)
	}
	writeGrid(t, path, foreign(alignFixture("austen")))
	if w := c.open("austen"); w.Checked || len(w.pins()) > 0 {
		t.Errorf("another alignment inherits the checked mark or pins: %+v", w.summary)
	}
}

func TestTextGridsInAnotherFolderAreRated(t *testing.T) {
	dir, out := newFolder(t, "austen", "amiable"), t.TempDir()
	own := alignFixture("austen")
	confidence, corrected := own.Phones()[3].Confidence, moveByHand(own, 14, 0.009)
	writeGrid(t, filepath.Join(out, "austen.TextGrid"), own)
	writeGrid(t, filepath.Join(out, "amiable.TextGrid"), foreign(alignFixture("amiable")))
	os.Remove(filepath.Join(dir, "amiable.txt"))
	c := serve(t, Settings{Dir: dir, Alignments: out})
	if w := c.open("austen"); w.Foreign || !slices.Equal(w.pins(), []float64{corrected}) || w.phones()[4].Confidence != known(confidence) {
		t.Errorf("the model's own TextGrid: %+v, pins %v, want %g", w.summary, w.pins(), corrected)
	}
	if w := c.open("amiable"); !w.Foreign || w.Confidence < 0.6 || len(w.pins()) > 0 {
		t.Errorf("a foreign TextGrid: %+v", w.summary)
	}
	to, _ := c.nudge("amiable", 4, 0.01)
	c.edit("amiable", edit{Action: "save"})
	if got := readGrid(out, "amiable").Tier(annotation.PhoneTier).Intervals[4].Start; got != to || len(must(os.ReadDir(out))) != 2 {
		t.Errorf("saved %g, want %g and no other file", got, to)
	}
}

// conversation writes a TextGrid in which two speakers say the two sentences of a recording.
func conversation(t *testing.T) string {
	dir := repeatedFolder(t, []string{"austen", "amiable"}, 1)
	os.Remove(filepath.Join(dir, "long.txt"))
	writeGrid(t, filepath.Join(dir, "long.TextGrid"), &annotation.Annotation{Duration: 6.28, Tiers: []annotation.Tier{
		{Name: "Anna", Intervals: []annotation.Interval{{Label: austenText, End: 2.99}}},
		{Name: "Ben", Intervals: []annotation.Interval{{Label: "He might even have been made amiable himself.", Start: 2.99, End: 6.28}}},
	}})
	return dir
}

func TestSpeakersHaveTiersOfTheirOwn(t *testing.T) {
	dir := conversation(t)
	c := serve(t, Settings{Dir: dir})
	before := c.open("long")
	var names []string
	for _, tier := range before.Tiers {
		names = append(names, tier.Name)
	}
	if got := strings.Join(names, ","); got != "Anna,Ben,Anna - words,Anna - phones,Ben - words,Ben - phones" {
		t.Fatalf("the tiers are %s", got)
	}
	from := before.tier(4)[3].Start
	after := c.edit("long", edit{Action: "move", Tier: 4, At: from, To: from + 0.02})
	if !reflect.DeepEqual(after.Tiers[:4], before.Tiers[:4]) || !after.tier(4)[3].Pinned || after.Note != "" {
		t.Errorf("moving Ben's word gave %+v, %q", after.tier(4)[3], after.Note)
	}
	c.edit("long", edit{Action: "save"})
	c.stop()
	os.RemoveAll(filepath.Join(dir, stateFolder))
	if w := serve(t, Settings{Dir: dir}).open("long"); w.State != ready || w.Confidence < 0.6 || len(w.Tiers) != 6 {
		t.Errorf("without its record, the file is %+v", w.summary)
	}
}

func TestUnreadableFilesAreLeftAsTheyAre(t *testing.T) {
	record := filepath.Join(stateFolder, "review", "records", "austen.json")
	for _, test := range []struct{ name, content, want string }{
		{record, `{"version": 99, "sheet": "in another form"}`, "newer taualign"},
		{record, `{"version": 1, "sheet": {"tiers": [`, "damaged"},
		{"austen.TextGrid", "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\nxmin = 0\n", "austen.TextGrid"},
		{"austen.wav", "not audio", "austen.wav"},
	} {
		dir := newFolder(t, "austen")
		writeFile(t, filepath.Join(dir, test.name), []byte(test.content))
		c := serve(t, Settings{Dir: dir})
		status, _ := c.call(fileRoute("austen"), edit{Action: "check"})
		if f := c.files()[0]; f.State != failed || !strings.Contains(f.Error, test.want) || status == http.StatusOK {
			t.Errorf("%s: status %d, %+v", test.content, status, f)
		}
		if got := must(os.ReadFile(filepath.Join(dir, test.name))); string(got) != test.content {
			t.Errorf("%s was overwritten", test.name)
		}
	}
}

func FuzzRecord(f *testing.F) {
	f.Add(must(json.Marshal(record{Version: recordVersion, Saved: newVersion(alignFixture("austen"))})))
	f.Add(must(os.ReadFile(filepath.Join("testdata", "version1", "austen.json"))))
	f.Fuzz(func(t *testing.T, content []byte) {
		r, err := parseRecord(content)
		if err != nil || content == nil {
			return
		}
		if r.Version < recordVersion {
			r = r.upgraded()
		}
		if w := r.window(0, maxWindowSeconds); len(w.Tiers) != len(r.current().Tiers) {
			t.Errorf("%d of %d tiers are shown", len(w.Tiers), len(r.current().Tiers))
		}
	})
}

func FuzzAmendment(f *testing.F) {
	r := record{Saved: newVersion(alignFixture("austen"))}
	f.Add([]byte(`{"draft": {"tiers": [{"kind": "words"}, {"kind": "phones"}]}, "shared": [[3, 0], [0, 4]]}`))
	f.Fuzz(func(t *testing.T, content []byte) {
		var a amendment
		if json.Unmarshal(content, &a) != nil {
			return
		}
		if amended, ok := r.amendedBy(a); ok && len(amended.window(0, maxWindowSeconds).Tiers) != len(r.Saved.Tiers) {
			t.Error("it has other tiers than its record")
		}
	})
}
