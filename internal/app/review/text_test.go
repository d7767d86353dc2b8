package review

// Correcting the text, and labels and boundaries as phoneticians make them.

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/model"
)

const wrongText = "Sixty quick zebras jumped across fifteen frozen ditches"

// movedOutside returns the phones that are not as they were, of those that start outside a stretch and its edges.
func movedOutside(before, after window, start, end float64) (moved []interval) {
	for _, p := range before.phones() {
		i := boundaryAt(after.phones(), p.Start)
		if (p.Start < start-sameSeconds || p.Start > end+sameSeconds) && (i < 0 || after.phones()[i].Label != p.Label) {
			moved = append(moved, p)
		}
	}
	return moved
}

func TestChangingAWordMovesOnlyThatWord(t *testing.T) {
	dir := newFolder(t, "austen")
	a := foreign(alignFixture("austen"))
	// The aligner would spell this word otherwise.
	words := a.Tier(annotation.WordTier).Intervals
	words[slices.IndexFunc(words, func(w annotation.Interval) bool { return w.Label == "an" })].Label = "1"
	writeGrid(t, filepath.Join(dir, "austen.TextGrid"), a)
	c := serve(t, Settings{Dir: dir})
	before := c.edit("austen", edit{Action: "check"})
	for _, test := range []struct {
		text       string
		start, end float64
	}{
		{"He was not 1 ill disposed old man", before.word("young").Start, before.word("young").End},
		{"She was not 1 ill disposed young man", before.word("He").Start, before.word("He").End},
		{"He was not 1 ill disposed young men", before.word("man").Start, before.word("man").End},
		{"He was not 1 disposed young man", before.word("ill").Start, before.word("ill").End},
		{"He was not 1 ill disposed a young man", before.word("disposed").End, before.word("young").Start},
	} {
		after := c.retype("austen", test.text)
		if moved := movedOutside(before, after, test.start, test.end); len(moved) > 0 || after.said() != test.text || after.Checked {
			t.Errorf("%q gives %q, checked %v, and moves %v", test.text, after.said(), after.Checked, moved)
		}
		if !c.edit("austen", edit{Action: "undo"}).Checked {
			t.Error("undoing does not give the checked mark back")
		}
	}
}

func TestCorrectionsElsewhereOutliveANewWord(t *testing.T) {
	c := serve(t, Settings{Dir: newFolder(t, "leisure")})
	w := c.open("leisure")
	_, w = c.nudge("leisure", boundaryAt(w.phones(), w.word("consider").Start), 1.2)
	last := w.phones()[len(w.phones())-1]
	typed := roundTime((last.Start + last.End) / 2)
	before := c.edit("leisure", edit{Action: "split", Tier: w.tierOf(annotation.PhoneTier), At: typed, Text: "HH"})
	for _, change := range [][2]string{{"John", "Jack"}, {"for them", "for him"}} {
		after := c.retype("leisure", strings.Replace(before.Text, change[0], change[1], 1))
		if phones := after.phones(); !slices.Equal(after.pins(), before.pins()) || phones[len(phones)-1].Label != "HH" || !strings.Contains(after.said(), change[1]) {
			t.Errorf("%v: pins are %v, want %v; phones %v", change, after.pins(), before.pins(), spokenLabels(phones))
		}
		if after.word("consider").Start != before.word("consider").Start {
			t.Errorf("%v: the word that was dragged has gone back", change)
		}
	}
}

// Words that only a wrong text had misplaced go where the right one puts them.
func TestRightTextMendsWhatAWrongOneMisplaced(t *testing.T) {
	want := newVersion(alignFixture("austen")).boundaries()
	for _, text := range []string{"He was not an ill young man.", "He was not an ill disposed and very young man.", "She sells an old disposable pan"} {
		dir := newFolder(t, "austen")
		writeFile(t, filepath.Join(dir, "austen.txt"), []byte(text))
		w := serve(t, Settings{Dir: dir}).retype("austen", austenText)
		off := slices.DeleteFunc(slices.Clone(want), func(p interval) bool { return hasBoundary(w.phones(), p.Start, 2*agreeSeconds) })
		if len(off) > 1 || w.said()+"." != austenText || w.Confidence < 0.6 {
			t.Errorf("from %q: %q, confidence %g, misses %v", text, w.said(), w.Confidence, off)
		}
	}
}

func TestRandomTextsKeepThePinsOfOtherWords(t *testing.T) {
	dir := newFolder(t, "austen")
	writeGrid(t, filepath.Join(dir, "austen.TextGrid"), foreign(alignFixture("austen")))
	c, random := serve(t, Settings{Dir: dir}), rand.New(rand.NewPCG(3, 4))
	w := c.open("austen")
	pin, _ := c.nudge("austen", boundaryAt(w.phones(), w.word("disposed").Start)+3, 0.011)
	for range 40 {
		words := strings.Fields(austenText)
		for range 1 + random.IntN(2) {
			i, other := random.IntN(len(words)), []string{"a", "the", "old", "very"}[random.IntN(4)]
			switch how := random.IntN(3); {
			case how == 0:
				words = slices.Insert(words, i+random.IntN(2), other)
			case words[i] == "disposed":
			case how == 1:
				words[i] = other
			default:
				words = slices.Delete(words, i, i+1)
			}
		}
		text := strings.Join(words, " ")
		w := c.retype("austen", text)
		if !slices.Equal(w.pins(), []float64{pin}) || w.said() != strings.ReplaceAll(text, ".", "") && len(w.Warnings) == 0 {
			t.Errorf("%q gives %q, with pins %v, want %g", text, w.said(), w.pins(), pin)
		}
		c.edit("austen", edit{Action: "undo"})
	}
}

func TestWrongTextIsNeitherCheckedNorSure(t *testing.T) {
	dir := newFolder(t, "austen")
	if err := must(model.English()).Save(filepath.Join(dir, "learnt-1.tau")); err != nil {
		t.Fatal(err)
	}
	c := serve(t, Settings{Dir: dir})
	c.nudge("austen", 6, 0.01)
	c.edit("austen", edit{Action: "check"})
	c.retype("austen", wrongText)
	w := c.edit("austen", edit{Action: "save"})
	if w.Checked {
		t.Error("it keeps its tick")
	}
	writeGrid(t, filepath.Join(dir, "other.TextGrid"), must(must(model.English()).Align(t.Context(),
		must(audio.ReadFile(filepath.Join(dir, "austen.wav"), audio.Options{})).Reader(), annotation.Annotation{Text: wrongText}, model.Options{})))
	writeFile(t, filepath.Join(dir, "other.wav"), austenAudio())
	writeFile(t, filepath.Join(dir, "other.txt"), []byte(wrongText))
	c = c.restart()
	aligned := c.open("other")
	_, nudged := c.nudge("austen", 9, 0.01)
	c.edit("austen", edit{Action: "save"})
	status := c.learn("realign", false)
	for when, w := range map[string]window{"aligned": aligned, "realigned": c.open("other"), "at first": w, "after a move": nudged, "after realigning": c.open("austen")} {
		if w.Confidence > 0.3 || 2*w.Doubtful < len(w.phones()) || status.Written != 2 {
			t.Errorf("%s it has confidence %g, and %d of %d in doubt; %+v", when, w.Confidence, w.Doubtful, len(w.phones()), status.job)
		}
	}
}

var phoneticiansLabels = []string{"ʔ", "ɾ", "tʰ", "VOT", "burst", "<b>??</b>"}

func TestAnyLabelCanBeWorkedAround(t *testing.T) {
	c := serve(t, Settings{Dir: newFolder(t, "austen")})
	i := indexOf(c.open("austen").phones(), "P")
	for n, label := range phoneticiansLabels {
		w := c.relabel("austen", i, label)
		if want := []string{"", "P"}[n/3]; w.phones()[i].Said != want {
			t.Errorf("%s stands for %q, want %q", label, w.phones()[i].Said, want)
		}
		if _, w = c.nudge("austen", i+1, 0.01); w.Note != "" {
			t.Errorf("%s: %s", label, w.Note)
		}
		c.edit("austen", edit{Action: "realign"})
		w = c.retype("austen", "He was not an ill disposed young men.")
		if w.phones()[i].Label != label || !slices.Contains(spokenLabels(w.phones()), "EH1") {
			t.Errorf("%s: the phones are %v", label, spokenLabels(w.phones()))
		}
		c.edit("austen", edit{Action: "revert"})
	}
}

func TestOwnLabelsInATranscriptOfPhones(t *testing.T) {
	dir := newFolder(t, "austen")
	writeFile(t, filepath.Join(dir, "austen.txt"), []byte("HH IY W AH Z N AA T AH N IH L D IH S P OW Z D Y AH NG M AE N"))
	c := serve(t, Settings{Dir: dir})
	before := c.relabel("austen", indexOf(c.open("austen").phones(), "P"), "VOT")
	text := strings.Replace(strings.Join(spokenLabels(before.phones()), " "), "AE", "EH", 1)
	after, vowel := c.retype("austen", text), before.phones()[indexOf(before.phones(), "AE")]
	if got := strings.Join(spokenLabels(after.phones()), " "); got != text || len(movedOutside(before, after, vowel.Start, vowel.End)) > 0 {
		t.Errorf("got %s, want %s and no other boundary moved", got, text)
	}
}

func TestLabelsFromPraatStandForWhatTheyReplaced(t *testing.T) {
	dir := newFolder(t, "austen")
	writeGrid(t, filepath.Join(dir, "austen.TextGrid"), foreign(alignFixture("austen")))
	phones := newVersion(readGrid(dir, "austen")).Tiers[1].Intervals
	stop, nasal := indexOf(phones, "P"), indexOf(phones, "M")
	relabelByHand(t, dir, "austen", stop, "VOT")
	c := serve(t, Settings{Dir: dir})
	relabelByHand(t, dir, "austen", nasal, "MURMUR")
	if w := c.open("austen"); w.State != ready || w.phones()[stop].Said != "P" || w.phones()[nasal].Said != "M" {
		t.Errorf("%+v: %v", w.summary, w.phones())
	}
}

func TestLearningFromAnyLabels(t *testing.T) {
	dir := newFolder(t, "austen", "amiable")
	c := serve(t, Settings{Dir: dir})
	for _, id := range []string{"austen", "amiable"} {
		for n, label := range phoneticiansLabels {
			c.relabel(id, 3+3*n, label)
		}
		w := c.open(id)
		vowel := w.phones()[2]
		c.edit(id, edit{Action: "split", Tier: w.tierOf(annotation.PhoneTier), At: (vowel.Start + vowel.End) / 2, Text: "CREAK"})
		c.edit(id, edit{Action: "check"})
	}
	status := c.learn("train", false)
	if status.State != trained || len(status.Notes) > 0 || status.Result.Before[3] < 70 || status.Result.After[3] < 50 {
		t.Fatalf("%+v, %+v", status.job, status.Result)
	}
	known := must(model.English()).Info().Phones
	for _, symbol := range must(model.Load(filepath.Join(dir, status.Result.Model))).Info().Phones[len(known):] {
		if !slices.Contains(phoneticiansLabels[:3], symbol) {
			t.Errorf("the model has gained the phone %s", symbol)
		}
	}
}

func TestWordBoundaryInsideAPhone(t *testing.T) {
	dir := newFolder(t, "austen")
	c := serve(t, Settings{Dir: dir})
	w := c.edit("austen", edit{Action: "save"})
	tier, i, home := w.tierOf(annotation.WordTier), indexOf(w.words(), "man"), w.word("man").Start
	a := readGrid(dir, "austen")
	words, at := a.Tier(annotation.WordTier).Intervals, roundTime(home+0.012)
	words[i-1].End, words[i].Start = at, at
	writeGrid(t, filepath.Join(dir, "austen.TextGrid"), a)
	expect := func(after string, w window, start float64, pinned bool) {
		t.Helper()
		if got := w.word("man"); math.Abs(got.Start-start) > sameSeconds || got.Pinned != pinned {
			t.Errorf("after %s the word is %+v, want it at %g, pinned %v", after, got, start, pinned)
		}
	}
	expect("Praat", c.open("austen"), at, true)
	expect("unpinning", c.edit("austen", edit{Action: "unpin", Tier: tier, At: at}), home, false)
	expect("undoing", c.edit("austen", edit{Action: "undo"}), at, true)
	to := roundTime(at + 0.005)
	expect("a move", c.edit("austen", edit{Action: "move", Tier: tier, At: at, To: to}), to, true)
	_, w = c.nudge("austen", boundaryAt(w.phones(), home)+1, 0.01)
	expect("a phone's move", w, to, true)
	w = c.edit("austen", edit{Action: "realign"})
	expect("realigning", w, to, true)
	home = w.phones()[indexOf(w.phones(), "M")].Start
	w = c.edit("austen", edit{Action: "move", Tier: tier, At: to, To: home})
	if expect("a move home", w, home, true); w.soundness() != nil {
		t.Error(w.soundness())
	}
}

func TestFilesThatComeAndGoAreNoticed(t *testing.T) {
	dir := newFolder(t, "austen")
	c := serve(t, Settings{Dir: dir})
	stateOf := func(id string) string {
		for _, f := range c.files() {
			if f.ID == id {
				return f.State
			}
		}
		return ""
	}
	writeFile(t, filepath.Join(dir, "late", "b.wav"), austenAudio())
	c.until("the recording is listed", func() bool { return stateOf("late/b") == failed })
	writeFile(t, filepath.Join(dir, "late", "b.txt"), []byte(austenText))
	c.until("its text is aligned", func() bool { return stateOf("late/b") == ready })
	os.Remove(filepath.Join(dir, "austen.wav"))
	c.until("the other is gone", func() bool { return stateOf("austen") == "" })
}

func TestTextTypedBeforeThereWereTiersCanBeAligned(t *testing.T) {
	dir := newFolder(t, "austen")
	os.Remove(filepath.Join(dir, "austen.txt"))
	c := serve(t, Settings{Dir: dir})
	typed := edit{Action: "type", Tier: -1, To: c.open("austen").Duration, Text: "He was not an ill disposed young men"}
	c.edit("austen", typed)
	writeFile(t, filepath.Join(dir, "austen.txt"), []byte(austenText))
	c = c.restart()
	typed.Action = "text"
	if w := c.edit("austen", typed); w.said() != typed.Text || w.TextPending {
		t.Errorf("%q, %+v", w.said(), w.summary)
	}
}

func TestCorrectionsAreReadInTheLanguageOfTheirFile(t *testing.T) {
	dir := newFolder(t, "austen")
	c := serve(t, Settings{Dir: dir, Options: model.Options{Language: "es", Trust: true}})
	c.edit("austen", edit{Action: "save"})
	c.stop()
	os.RemoveAll(filepath.Join(dir, stateFolder))
	c.settings.Options.Language = ""
	w := c.restart().retype("austen", "He was not an ill disposed young mar")
	if phones := spokenLabels(w.phones()); w.Language != "es" || strings.Join(phones[len(phones)-3:], " ") != "m a ɾ" {
		t.Errorf("read as %q: %v", w.Language, phones)
	}
}

func TestAPinStaysWithTheWordThatStartsAtIt(t *testing.T) {
	c := serve(t, Settings{Dir: newFolder(t, "austen")})
	for _, word := range []string{"He", "was", "an", "ill", "disposed", "young", "man"} {
		w := c.open("austen")
		pin := w.word(word).Start
		c.edit("austen", edit{Action: "pin", Tier: w.tierOf(annotation.WordTier), At: pin})
		for _, inserted := range []string{"a", "very"} {
			w = c.retype("austen", strings.TrimSpace(strings.Replace(" "+austenText, " "+word, " "+inserted+" "+word, 1)))
			if got := w.word(word); got.Start != pin || !slices.Equal(w.pins(), []float64{pin}) {
				t.Errorf("with %q before it, %q is at %g and the pins are %v, want %g", inserted, word, got.Start, w.pins(), pin)
			}
			c.edit("austen", edit{Action: "undo"})
		}
		c.edit("austen", edit{Action: "undo"})
	}
}
