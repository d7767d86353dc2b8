package review

import (
	"math"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/model"
)

func TestMovePinsAndRealignsOnlyItsNeighbours(t *testing.T) {
	c := serve(t, Settings{Dir: newFolder(t, "leisure")})
	before := c.open("leisure")
	const i = 20
	// Past the next boundary, which has to give way.
	to, after := c.nudge("leisure", i, before.phones()[i+1].End-before.phones()[i].Start)
	if err := after.soundness(); err != nil || after.Note != "" || !after.Unsaved {
		t.Fatalf("error %v, note %q, unsaved %v", err, after.Note, after.Unsaved)
	}
	if !slices.Equal(after.pins(), []float64{to}) || after.phones()[i].Start != to {
		t.Errorf("pins are %v, want phone %d at %g", after.pins(), i, to)
	}
	if p := after.phones()[i+1]; math.Abs(p.Start-to-pushedSeconds) < sameSeconds && p.Confidence == before.phones()[i+1].Confidence {
		t.Errorf("the next phone was only pushed along, not realigned: %+v", p)
	}
	for k, p := range after.phones() {
		if was := before.phones()[k]; math.Abs(was.Start-to) > 1.5 && p.Start != was.Start {
			t.Errorf("phone %d, far from the pin, moved from %g to %g", k, was.Start, p.Start)
		}
	}
	if _, next := c.nudge("leisure", i-1, -0.02); !slices.Contains(next.pins(), to) {
		t.Errorf("the first pin is gone: %v", next.pins())
	}
	c.edit("leisure", edit{Action: "undo"})
	if undone := c.edit("leisure", edit{Action: "undo"}); !reflect.DeepEqual(undone.Tiers, before.Tiers) || undone.Unsaved || undone.CanUndo {
		t.Error("undoing everything does not give the file as it was")
	}
	if redone := c.edit("leisure", edit{Action: "redo"}); !reflect.DeepEqual(redone.Tiers, after.Tiers) {
		t.Error("redo does not give the move back")
	}
	freed := c.edit("leisure", edit{Action: "unpin", Tier: after.tierOf(annotation.PhoneTier), At: to})
	for k, p := range freed.phones() {
		if was := before.phones()[k]; math.Abs(p.Start-was.Start) > 0.015 || p.Pinned {
			t.Errorf("after unpinning, phone %d is at %g, not back at %g", k, p.Start, was.Start)
		}
	}
}

func TestEditsThatAreRefused(t *testing.T) {
	c := serve(t, Settings{Dir: newFolder(t, "austen")})
	pin, w := c.nudge("austen", 8, 0.005)
	phones, words := w.tierOf(annotation.PhoneTier), w.tierOf(annotation.WordTier)
	at := w.phones()[6].Start
	for name, test := range map[string]struct {
		edit
		status int
	}{
		"past a pin":       {edit{Action: "move", Tier: phones, At: at, To: pin + 0.01}, 422},
		"alone, past one":  {edit{Action: "move", Tier: phones, At: at, To: w.phones()[7].Start + 0.001, Alone: true}, 422},
		"past the end":     {edit{Action: "move", Tier: phones, At: w.phones()[20].Start, To: 99}, 422},
		"no such boundary": {edit{Action: "move", Tier: phones, At: at + 0.003, To: at}, 409},
		"no such tier":     {edit{Action: "pin", Tier: -1, At: at}, 422},
		"the very start":   {edit{Action: "join", Tier: phones}, 422},
		"two words":        {edit{Action: "join", Tier: phones, At: w.words()[2].Start}, 422},
		"a word's label":   {edit{Action: "label", Tier: words, At: w.words()[2].Start, Text: "is"}, 422},
		"two phones":       {edit{Action: "label", Tier: phones, At: at, Text: "S T"}, 422},
		"no such language": {edit{Action: "language", Text: "espeak:en"}, 422},
		"no text":          {edit{Action: "text", Tier: words, To: w.Duration}, 422},
		"no such action":   {edit{Action: "erase"}, 400},
	} {
		if status, body := c.call(fileRoute("austen"), test.edit); status != test.status || !strings.Contains(string(body), `"error"`) {
			t.Errorf("%s: status %d, want %d: %.200s", name, status, test.status, body)
		}
	}
	if !reflect.DeepEqual(c.open("austen").Tiers, w.Tiers) {
		t.Error("a refused edit changed the file")
	}
}

func TestMoveStandsWhenTheModelCannotFollow(t *testing.T) {
	dir := newFolder(t, "austen")
	c := serve(t, Settings{Dir: dir})
	c.edit("austen", edit{Action: "save"})
	writeFile(t, filepath.Join(dir, "austen.wav"), []byte("no longer audio"))
	if to, after := c.nudge("austen", 6, 0.01); after.phones()[6].Start != to || !strings.Contains(after.Note, "not realigned") {
		t.Errorf("phone is at %g, want %g, with a note; got %q", after.phones()[6].Start, to, after.Note)
	}
}

func TestCorrectedTextKeepsCorrectionsToOtherWords(t *testing.T) {
	dir := newFolder(t, "austen")
	writeFile(t, filepath.Join(dir, "austen.txt"), []byte("He was not an ill disposed old man."))
	c := serve(t, Settings{Dir: dir})
	w := c.open("austen")
	phones := w.tierOf(annotation.PhoneTier)
	inside := func(word string) int {
		return boundaryAt(w.phones(), w.words()[slices.IndexFunc(w.words(), func(p interval) bool { return p.Label == word })].Start) + 1
	}
	kept, _ := c.nudge("austen", inside("disposed")+1, 0.012)
	lost, _ := c.nudge("austen", inside("old"), 0.0071)
	c.edit("austen", edit{Action: "label", Tier: phones, At: c.open("austen").phones()[inside("not")].Start, Text: "AO2"})

	after := c.edit("austen", edit{Action: "text", Tier: phones, To: w.Duration, Text: austenText})
	if got := strings.Join(spokenLabels(after.words()), " ") + "."; got != austenText || after.Text != austenText {
		t.Errorf("words are %q, and the text %q", got, after.Text)
	}
	if !slices.Equal(after.pins(), []float64{kept}) {
		t.Errorf("pins are %v, want %g and not %g", after.pins(), kept, lost)
	}
	if !slices.Contains(spokenLabels(after.phones()), "AO2") {
		t.Errorf("the typed label is gone: %v", spokenLabels(after.phones()))
	}
	if err := after.soundness(); err != nil {
		t.Error(err)
	}
}

// repeatedFolder holds a recording named long, of the test clips over and over.
func repeatedFolder(t testing.TB, names []string, rounds int) string {
	dir, joined, text := t.TempDir(), &audio.Clip{Rate: 16000}, ""
	for _, name := range names {
		audioPath, textPath := fixture(name)
		joined.Samples = append(joined.Samples, must(audio.ReadFile(audioPath, audio.Options{Rate: joined.Rate})).Samples...)
		text += string(must(os.ReadFile(textPath)))
	}
	joined.Samples = slices.Repeat(joined.Samples, rounds)
	if err := audio.WriteWAV(filepath.Join(dir, "long.wav"), joined); err != nil {
		t.Fatal(err)
	}
	writeFile(t, filepath.Join(dir, "long.txt"), []byte(strings.Repeat(text, rounds)))
	return dir
}

func TestChangedDictionaryAlignsAnew(t *testing.T) {
	dir, path := newFolder(t, "austen"), filepath.Join(t.TempDir(), "own.dict")
	for _, vowel := range []string{"AW1", "OY1"} {
		writeFile(t, path, []byte("man M "+vowel+" N\n"))
		c := serve(t, Settings{Dir: dir, Options: model.Options{Dictionaries: []*model.Dictionary{must(model.ReadDictionary(path, ""))}}})
		if phones := c.ready("austen").phones(); indexOf(phones, vowel) < 0 {
			t.Errorf("there is no %s in %v", vowel, spokenLabels(phones))
		}
		c.server.Close()
	}
}

func TestCorrectedWordOnlyAmendsALongRecord(t *testing.T) {
	c := serve(t, Settings{Dir: repeatedFolder(t, []string{"austen"}, 80)})
	w, f := c.ready("long"), c.server.library.find("long")
	c.edit("long", edit{Action: "save"})
	recordPath := c.server.home.join(f.recordName())
	before, words := must(os.ReadFile(recordPath)), w.words()[:8]
	text := strings.Replace(strings.Join(spokenLabels(words), " "), "not", "never", 1)
	c.edit("long", edit{Action: "text", Tier: w.tierOf(annotation.WordTier), At: words[0].Start, To: words[7].End, Text: text})
	if !slices.Equal(before, must(os.ReadFile(recordPath))) {
		t.Error("the whole record was written again")
	}
	was, c := must(f.look()).current(), c.restart()
	now := must(c.server.library.find("long").look()).current()
	if !strings.Contains(now.Text, "never") || string(must(was.MarshalJSON())) != string(must(now.MarshalJSON())) {
		t.Error("the draft differs after a restart")
	}
}

func TestLongFileIsServedAndEditedInWindows(t *testing.T) {
	c := serve(t, Settings{Dir: repeatedFolder(t, []string{"leisure", "austen"}, 7)})
	whole, route := c.open("long"), fileRoute("long")+"&start=30&end=35"
	w := answerOf[window](c, route, nil)
	if phones := w.phones(); phones[0].Start > 30 || phones[0].End < 30 || phones[len(phones)-1].Start > 35 || w.Text != "" {
		t.Errorf("the window holds %g to %g s, and %d bytes of text", phones[0].Start, phones[len(phones)-1].End, len(w.Text))
	}
	next := slices.IndexFunc(whole.phones(), func(p interval) bool { return p.Start > 35 && doubtful(p) })
	if (next < 0) != (w.DoubtAfter == nil) || next >= 0 && *w.DoubtAfter != whole.phones()[next].Start {
		t.Errorf("doubt_after is %v, want the start of phone %d", w.DoubtAfter, next)
	}

	words := w.words()[2:8]
	text := strings.ToUpper(strings.Join(spokenLabels(words), " "))
	after := c.edit("long", edit{Action: "text", Tier: w.tierOf(annotation.WordTier), At: words[0].Start, To: words[5].End, Text: text})
	if got := strings.Join(spokenLabels(cut(after.words(), words[0].Start, words[5].End)), " "); got != text {
		t.Errorf("the passage reads %q, want %q", got, text)
	}
	if !reflect.DeepEqual(cut(after.phones(), 0, 29), cut(whole.phones(), 0, 29)) || !reflect.DeepEqual(cut(after.phones(), 36, 70), cut(whole.phones(), 36, 70)) {
		t.Error("phones outside the passage changed")
	}
	if err := after.soundness(); err != nil {
		t.Error(err)
	}

	status, wav := c.call("/api/audio?id=long&start=30&end=35", nil)
	path := filepath.Join(t.TempDir(), "window.wav")
	writeFile(t, path, wav)
	want := must(audio.ReadFile(c.server.home.join("long.wav"), audio.Options{Start: 30, End: 35}))
	if got := must(audio.ReadFile(path, audio.Options{})); status != http.StatusOK || !reflect.DeepEqual(got, want) {
		t.Errorf("status %d with %d samples, which are not the %d of the window", status, len(got.Samples), len(want.Samples))
	}
}
