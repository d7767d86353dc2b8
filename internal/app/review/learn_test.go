package review

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/model"
)

func TestLearningAndRealigningLoseNoOnesWork(t *testing.T) {
	dir := newFolder(t, "austen", "amiable", "selfish", "married", "leisure")
	for _, id := range []string{"plain", "draft"} {
		writeFile(t, filepath.Join(dir, id+".wav"), austenAudio())
		writeFile(t, filepath.Join(dir, id+".txt"), []byte(austenText))
	}
	// Labels that training would prefer to the TextGrid, were they beside its audio.
	for _, id := range []string{"austen", "amiable"} {
		writeFile(t, filepath.Join(dir, id+".phn"), []byte("0 9999999 aa\n"))
	}
	writeGrid(t, filepath.Join(dir, "married.TextGrid"), foreign(alignFixture("married")))
	byHand := alignFixture("leisure")
	handPin := moveByHand(byHand, 4, 0.0093)
	writeGrid(t, filepath.Join(dir, "leisure.TextGrid"), byHand)
	c := serve(t, Settings{Dir: dir})
	for _, action := range []string{"train", "realign"} {
		if status, _ := c.call("/api/learn", map[string]string{"action": action}); status != http.StatusConflict {
			t.Errorf("%s with nothing checked gives %d", action, status)
		}
	}
	for _, id := range []string{"austen", "amiable"} {
		c.nudge(id, 6, 0.03)
		c.edit(id, edit{Action: "check"})
	}
	savedPin, old := c.nudge("selfish", 9, 0.013)
	c.edit("selfish", edit{Action: "save"})
	draftPin, _ := c.nudge("draft", 9, 0.013)

	status := c.learn("train", false)
	r := status.Result
	if status.State != trained || r.TrainedOn != 1 || len(r.HeldOut) != 1 || len(status.Notes) > 0 {
		t.Fatalf("%+v, %+v", status, r)
	}
	held := c.open(r.HeldOut[0])
	// The held-out file has a boundary 30 ms from where the old model puts it.
	if r.Boundaries != len(held.phones())-1 || r.Before[1] >= 100 || r.Before[1] < 70 || r.After[3] < 50 {
		t.Errorf("for %d boundaries the outcome is %+v", len(held.phones())-1, r)
	}
	if info := must(model.Load(filepath.Join(dir, r.Model))).Info(); !info.Adapted || info.Seconds > 3.5 {
		t.Errorf("the model has heard %g s, adapted %v; want one file", info.Seconds, info.Adapted)
	}

	content := func(id string) []byte { return must(os.ReadFile(filepath.Join(dir, id+gridExtension))) }
	untouched := map[string][]byte{"austen": content("austen"), "amiable": content("amiable"), "married": content("married")}
	if status = c.learn("realign", false); status.State != finished || status.Done != 3 || len(status.Notes) != 1 || !strings.HasPrefix(status.Notes[0], "draft ") ||
		!maps.Equal(status.Skipped, map[string]int{"checked": 2, "foreign": 1, "unsaved": 1}) {
		t.Errorf("%+v", status)
	}
	for id, want := range untouched {
		if !bytes.Equal(content(id), want) {
			t.Errorf("%s was changed", id)
		}
	}
	for id, pin := range map[string]float64{"selfish": savedPin, "leisure": handPin, "draft": draftPin} {
		if w := c.open(id); !slices.Equal(w.pins(), []float64{pin}) || w.Unsaved != (id == "draft") {
			t.Errorf("%s has pins %v, want %g; %+v", id, w.pins(), pin, w.summary)
		}
	}
	if now := c.open("selfish"); now.soundness() != nil || slices.Equal(now.phones(), old.phones()) || len(readGrid(dir, "plain").Words()) != 8 {
		t.Errorf("the unchecked files were not realigned: %v", now.soundness())
	}
	if c.learn("realign", true); bytes.Equal(content("married"), untouched["married"]) || !bytes.Equal(content("austen"), untouched["austen"]) {
		t.Error("asked to, it must realign the foreign TextGrid, and still no checked one")
	}
	c.stop()
	if !serve(t, Settings{Dir: dir}).server.aligner.Load().Info().Adapted {
		t.Error("after a restart the learnt model is forgotten")
	}
}

func TestLearningFromConversations(t *testing.T) {
	dir := conversation(t)
	for _, extension := range []string{".wav", gridExtension} {
		writeFile(t, filepath.Join(dir, "other"+extension), must(os.ReadFile(filepath.Join(dir, "long"+extension))))
	}
	c := serve(t, Settings{Dir: dir})
	c.edit("long", edit{Action: "check"})
	c.edit("other", edit{Action: "check"})
	if status := c.learn("train", false); status.State != trained || status.Result.Before[1] < 80 || status.Result.Boundaries < 50 {
		t.Errorf("%+v, %+v", status, status.Result)
	}
	if phones := readGrid(dir, "long").Tier("Ben - " + annotation.PhoneTier); phones == nil {
		t.Error("Ben's phones were not saved")
	}
}

func TestHoldOut(t *testing.T) {
	for _, test := range []struct {
		files, speakers, held int
		unseen                bool
	}{{2, 1, 1, false}, {20, 1, 4, false}, {20, 2, 4, false}, {20, 4, 5, true}, {20, 10, 4, true}, {4, 4, 1, true}} {
		var samples []sample
		for i := range test.files {
			samples = append(samples, sample{Utterance: corpus.Utterance{ID: fmt.Sprint(i), Speaker: fmt.Sprint(i % test.speakers)}})
		}
		taught, held, unseen := holdOut(samples)
		if len(held) != test.held || len(taught) != test.files-test.held || unseen != test.unseen {
			t.Errorf("%+v: %d taught, %d held, unseen %v", test, len(taught), len(held), unseen)
		}
		for _, one := range held {
			if slices.ContainsFunc(taught, func(other sample) bool { return other.ID == one.ID || unseen && other.Speaker == one.Speaker }) {
				t.Errorf("%+v: %s is on both sides", test, one.ID)
			}
		}
	}
}

// learntFolder serves a folder in which a model has been learnt, with some unchecked copies of a recording.
func learntFolder(t *testing.T, copies int) *client {
	dir := newFolder(t, "austen", "amiable")
	for i := range copies {
		writeFile(t, filepath.Join(dir, fmt.Sprint("copy", i, ".wav")), austenAudio())
		writeFile(t, filepath.Join(dir, fmt.Sprint("copy", i, ".txt")), []byte(austenText))
	}
	c := serve(t, Settings{Dir: dir})
	c.edit("austen", edit{Action: "check"})
	c.edit("amiable", edit{Action: "check"})
	if status := c.learn("train", false); status.State != trained {
		t.Fatalf("%+v", status.job)
	}
	return c
}

// hold takes a lock until the result is called, or the test ends.
func (c *client) hold(lock *sync.Mutex) (letGo func()) {
	lock.Lock()
	letGo = sync.OnceFunc(lock.Unlock)
	c.Cleanup(letGo)
	return letGo
}

// holdAt keeps the background work from passing a file.
func (c *client) holdAt(id string) (letGo func()) {
	return c.hold(&c.server.library.find(id).preparing)
}

// holdTraining keeps learning from reading a checked file.
func (c *client) holdTraining(id string) (letGo func()) {
	return c.hold(&c.server.library.find(id).mutex)
}

func (c *client) learning() jobStatus { return answerOf[jobStatus](c, "/api/learn", nil) }

func TestStopsAndRestartsLoseNothingThatWasLearnt(t *testing.T) {
	c := learntFolder(t, 4)
	first := c.learning()
	if first.Model != model.BuiltIn || first.RealignWith != "learnt-1.tau" || len(first.Models) != 2 || first.Models[1].Result == nil {
		t.Fatalf("%+v", first)
	}
	letGo := c.holdTraining("austen")
	c.call("/api/learn", order{Action: "train"})
	c.call("/api/learn", order{Action: "stop"})
	letGo()
	c.jobEnd()
	c = c.restart()
	if status := c.learning(); status.Stopped != training || !reflect.DeepEqual(status.Models, first.Models) || status.RealignWith != first.RealignWith {
		t.Errorf("after a stop and a restart: %+v", status)
	}

	c.nudge("copy0", 6, 0.01)
	letGo = c.holdAt("copy2")
	c.call("/api/learn", order{Action: "realign"})
	c.until("one is written", func() bool { return c.learning().Written == 1 })
	if crashed := serve(t, c.settings).learning(); crashed.Stopped != realigning || crashed.Written != 1 || crashed.Total != 4 {
		t.Errorf("a crash would leave %+v", crashed.job)
	}
	c.call("/api/learn", order{Action: "stop"})
	letGo()
	status := c.jobEnd()
	written := len(must(filepath.Glob(filepath.Join(c.settings.Dir, "copy*"+gridExtension))))
	if status.Stopped != realigning || status.Written != written || written != 1 || status.Total != 4 || status.Model != "learnt-1.tau" {
		t.Errorf("with %d written: %+v", written, status)
	}
	c.edit("copy0", edit{Action: "save"})
	c = c.restart()
	if status := c.learn("realign", false); status.State != finished || status.Written != 4 {
		t.Errorf("the files that were skipped are not realigned later: %+v", status.job)
	}

	usesLearnt := func() bool { return c.server.aligner.Load().Info().Adapted }
	if status := answerOf[jobStatus](c, "/api/learn", order{Action: "use", Model: model.BuiltIn}); status.Model != model.BuiltIn || usesLearnt() {
		t.Errorf("there is no way back: %+v", status)
	}
	if status, _ := c.call("/api/learn", order{Action: "use", Model: "austen.wav"}); status != http.StatusNotFound {
		t.Errorf("a file that is no model gives %d", status)
	}
	answerOf[jobStatus](c, "/api/learn", order{Action: "use", Model: "learnt-1.tau"})
	c.settings.ModelName = model.BuiltIn
	if c = c.restart(); usesLearnt() || c.learning().Model != model.BuiltIn {
		t.Error("the model that was asked for by name is not used")
	}

	answerOf[jobStatus](c, "/api/learn", order{Action: "use", Model: "learnt-1.tau"})
	os.Remove(filepath.Join(c.settings.Dir, "learnt-1.tau"))
	if status := c.learning(); status.RealignWith != "" || status.Result != nil || status.Model != model.BuiltIn || len(status.Models) != 1 {
		t.Errorf("a model that was moved away is still offered: %+v", status)
	}
}

func TestWhatAKilledRunLeftIsRemoved(t *testing.T) {
	dir := t.TempDir()
	ended := exec.Command(os.Args[0], "-test.run=^$")
	if err := ended.Run(); err != nil {
		t.Fatal(err)
	}
	running := fmt.Sprintf("learning-%d-A", os.Getppid())
	for _, name := range []string{"learning-OLDER", fmt.Sprintf("learning-%d-A", ended.Process.Pid), fmt.Sprintf("upload-%d-A", ended.Process.Pid), running} {
		writeFile(t, filepath.Join(dir, stateFolder, name, "0.wav"), nil)
	}
	serve(t, Settings{Dir: dir})
	if left := must(os.ReadDir(filepath.Join(dir, stateFolder))); len(left) != 1 || left[0].Name() != running {
		t.Errorf("%v are left, want only %s", left, running)
	}
}
