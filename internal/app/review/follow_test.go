package review

import (
	"bytes"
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

func (w window) tierNamed(name string) []interval {
	if i := slices.IndexFunc(w.Tiers, func(t shownTier) bool { return t.Name == name }); i >= 0 {
		return only(w.tier(i), labelled)
	}
	return nil
}

func TestSentencesFollowTheirWords(t *testing.T) {
	dir := repeatedFolder(t, []string{"austen", "amiable"}, 1)
	c := serve(t, Settings{Dir: dir, Tiers: []string{annotation.SentenceTier}})
	const second = "He might even have been made amiable himself."
	expect := func(w window, want ...string) {
		t.Helper()
		sentences, words := w.tierNamed(annotation.SentenceTier), only(w.words(), spoken)
		if got := spokenLabels(sentences); !slices.Equal(got, want) {
			t.Fatalf("the sentences are %q, want %q", got, want)
		}
		for _, sentence := range sentences {
			count := len(strings.Fields(sentence.Label))
			if sentence.Start != words[0].Start || sentence.End != words[count-1].End {
				t.Errorf("%+v is not from %+v to %+v", sentence, words[0], words[count-1])
			}
			words = words[count:]
		}
	}
	w := c.open("long")
	expect(w, austenText, second)
	_, w = c.nudge("long", boundaryAt(w.phones(), w.word("man").End), 0.03)
	expect(w, austenText, second)
	expect(c.edit("long", edit{Action: "realign"}), austenText, second)
	for _, texts := range [][]string{
		{"He was not an ill, disposed old man!", second},
		{"She was not an ill disposed young man.", "Might even have been made amiable."},
	} {
		expect(c.retype("long", strings.Join(texts, " ")), texts...)
		c.edit("long", edit{Action: "undo"})
	}

	// The TextGrid alone must be enough.
	c.edit("long", edit{Action: "save"})
	c.stop()
	os.RemoveAll(filepath.Join(dir, stateFolder))
	os.Remove(filepath.Join(dir, "long.txt"))
	c = serve(t, Settings{Dir: dir})
	w = c.open("long")
	w = c.edit("long", edit{Action: "text", Tier: w.tierOf(annotation.WordTier), At: w.word("young").Start, To: w.word("even").End, Text: "young men. He may even"})
	expect(w, "He was not an ill disposed young men.", "He may even have been made amiable himself.")
	c.edit("long", edit{Action: "save"})
	if saved := readGrid(dir, "long").Sentences(); len(saved) != 2 || saved[0].End != w.word("men").End {
		t.Errorf("saved %+v", saved)
	}
}

func TestOwnTiersWithTheSameNamesStayAsTheyAre(t *testing.T) {
	dir, a := newFolder(t, "austen"), alignFixture("austen")
	for name, label := range map[string]string{annotation.SentenceTier: "Er war kein übler junger Mann.", annotation.MarkTier: "creaky", annotation.RuleTier: "see notes"} {
		a.Tiers = append(a.Tiers, annotation.Tier{Name: name, Intervals: []annotation.Interval{{End: 0.05}, {Start: 0.05, End: 0.1}, {Label: label, Start: 0.1, End: 2.9}}})
	}
	writeGrid(t, filepath.Join(dir, "austen.TextGrid"), a)
	c := serve(t, Settings{Dir: dir})
	before := c.open("austen")
	c.nudge("austen", 6, 0.01)
	if after := c.retype("austen", "He was not an ill disposed old man"); !reflect.DeepEqual(after.Tiers[2:], before.Tiers[2:]) {
		t.Errorf("got %+v, want %+v", after.Tiers[2:], before.Tiers[2:])
	}
}

func TestMarksComeAndGoWithTheText(t *testing.T) {
	const marked = "He was not an ill [unintelligible] young man."
	dir := newFolder(t, "austen")
	c := serve(t, Settings{Dir: dir})
	w := c.retype("austen", marked)
	marks := w.tierNamed(annotation.MarkTier)
	if len(marks) != 1 || w.Note != "" || marks[0].Start < w.word("ill").End || marks[0].End > w.word("young").Start || marks[0].End-marks[0].Start < 0.3 {
		t.Fatalf("the marks are %+v, among %+v", marks, w.words())
	}
	c.retype("austen", strings.Replace(marked, "man", "men", 1))
	c.edit("austen", edit{Action: "save"})
	if saved := readGrid(dir, "austen").Marks(); len(saved) != 1 || saved[0].Start != marks[0].Start {
		t.Errorf("after another word was corrected, the marks are %+v", saved)
	}
	if w = c.retype("austen", austenText); len(w.tierNamed(annotation.MarkTier)) > 0 || w.said()+"." != austenText {
		t.Errorf("%q, with the marks %+v", w.said(), w.tierNamed(annotation.MarkTier))
	}
	writeFile(t, filepath.Join(dir, "new.wav"), austenAudio())
	writeFile(t, filepath.Join(dir, "new.txt"), []byte(marked))
	if got := c.restart().open("new").tierNamed(annotation.MarkTier); len(got) != 1 {
		t.Errorf("a new alignment has the marks %+v", got)
	}
}

func TestRulesFollowTheirWords(t *testing.T) {
	dir := newFolder(t, "leisure")
	audioPath, textPath := fixture("leisure")
	writeGrid(t, filepath.Join(dir, "leisure.TextGrid"), must(must(model.English()).AlignFile(t.Context(), audioPath, textPath, model.Options{AsSpoken: true})))
	c := serve(t, Settings{Dir: dir})
	ruleOf := func(w window, word string) interval {
		rules := w.tierNamed(annotation.RuleTier)
		for _, rule := range rules {
			if i := boundaryAt(w.words(), rule.Start); i < 0 || w.words()[i].End != rule.End {
				t.Errorf("%+v is no word's", rule)
			}
		}
		return mostOf(rules, w.word(word))
	}
	w := c.open("leisure")
	if w.Foreign || len(w.pins()) > 0 || !isRule(ruleOf(w, "And")) {
		t.Fatalf("%+v, pins %v, rules %+v", w.summary, w.pins(), w.tierNamed(annotation.RuleTier))
	}
	first := ruleOf(w, "And").Label
	c.nudge("leisure", boundaryAt(w.phones(), w.word("And").End), 0.01)
	w = c.retype("leisure", strings.Replace(string(must(os.ReadFile(textPath))), "much", "most", 1))
	if ruleOf(w, "And").Label != first || !isRule(ruleOf(w, "most")) {
		t.Errorf("the rules are %+v", w.tierNamed(annotation.RuleTier))
	}
}

func TestFitIsShownAndFollowsCorrections(t *testing.T) {
	dir := newFolder(t, "austen")
	writeFile(t, filepath.Join(dir, "austen.txt"), []byte("He was not an ill disposed fishy man."))
	c := serve(t, Settings{Dir: dir})
	c.edit("austen", edit{Action: "save"})
	c.stop()
	os.RemoveAll(filepath.Join(dir, stateFolder))
	c = serve(t, Settings{Dir: dir})
	w := c.open("austen")
	if w.WorstWord != "fishy" || w.Fit > 0.5 || w.word("disposed").Fit < 0.5 || w.phones()[indexOf(w.phones(), "SH")].Fit == 0 {
		t.Errorf("%+v: %+v", w.summary, w.words())
	}
	if i := indexOf(w.phones(), "SH"); c.relabel("austen", i, "NG").phones()[i].Fit != 0 {
		t.Error("a new label has the old one's fit")
	}
	if w = c.retype("austen", austenText); w.word("young").Fit < 0.5 || len(w.Warnings) > 0 {
		t.Errorf("after the correction: %+v, %+v", w.words(), w.Warnings)
	}
}

func TestMarkThatGetsNoTimeIsToldOf(t *testing.T) {
	c := serve(t, Settings{Dir: newFolder(t, "amiable")})
	w := c.retype("amiable", "He might even have been [laughs] made amiable himself.")
	if isPlaced := len(w.tierNamed(annotation.MarkTier)) > 0; isPlaced == strings.Contains(w.Note, "[laughs]") {
		t.Errorf("the marks are %+v, and the note is %q", w.tierNamed(annotation.MarkTier), w.Note)
	}
}

func TestMarkAfterTheLastWordTakesThePause(t *testing.T) {
	c := serve(t, Settings{Dir: newFolder(t, "austen")})
	w := c.retype("austen", austenText+" [laughs]")
	if marks := w.tierNamed(annotation.MarkTier); len(marks) != 1 || marks[0].Start < w.word("man").End || w.Note != "" {
		t.Errorf("the marks are %+v, and the note is %q", marks, w.Note)
	}
}

func TestAWordsEdgesFollowItsPhones(t *testing.T) {
	dir := newFolder(t, "austen")
	c, path := serve(t, Settings{Dir: dir, Options: model.Options{Syllables: true}}), filepath.Join(dir, "austen.TextGrid")
	w := c.edit("austen", edit{Action: "save"})
	saved, phones, not := must(os.ReadFile(path)), w.tierOf(annotation.PhoneTier), w.word("not")
	stop, pause := phoneAt(w.phones(), not.End-0.001), phoneAt(w.phones(), not.End)
	middle, inPause := roundTime((stop.Start+stop.End)/2), roundTime((pause.Start+pause.End)/2)
	expect := func(end float64, edits ...edit) {
		t.Helper()
		for _, e := range edits {
			e.Tier = phones
			w = c.edit("austen", e)
		}
		syllable := phoneAt(w.tierNamed(annotation.SyllableTier), not.Start)
		if got := w.word("not"); got.Start != not.Start || got.End != end || syllable.End != end || w.soundness() != nil {
			t.Errorf("after %+v the word is %+v and its syllable ends at %g, want %g", edits, got, syllable.End, end)
		}
	}
	expect(middle, edit{Action: "split", At: middle})
	expect(not.End, edit{Action: "join", At: middle}, edit{Action: "save"})
	expect(stop.Start, edit{Action: "label", At: stop.Start})
	expect(not.End, edit{Action: "label", At: stop.Start, Text: stop.Label}, edit{Action: "save"})
	if !bytes.Equal(must(os.ReadFile(path)), saved) {
		t.Error("the TextGrid is not as it was")
	}
	expect(not.End, edit{Action: "split", At: inPause}, edit{Action: "label", At: pause.Start, Text: "HH"})
	expect(inPause, edit{Action: "join", At: pause.Start})

	first := w.word("He")
	for _, p := range cut(w.phones(), first.Start, first.End) {
		c.edit("austen", edit{Action: "label", Tier: phones, At: p.Start})
	}
	c.refused("austen", edit{Action: "join", Tier: phones, At: phoneAt(w.phones(), first.End-0.001).Start}, http.StatusUnprocessableEntity)
}

func TestSpeakersFromLabelsHaveTiersAndKeepTheirText(t *testing.T) {
	dir := repeatedFolder(t, []string{"austen", "amiable"}, 2)
	const first, second = "ANN: " + austenText + "\n", "BEN: He might even have been made amiable himself.\n"
	writeFile(t, filepath.Join(dir, "long.txt"), []byte(first+second+first+second))
	c := serve(t, Settings{Dir: dir})
	w := c.open("long")
	ann := slices.IndexFunc(w.Tiers, func(t shownTier) bool { return t.Name == "ANN - words" && t.Speaker == "ANN" })
	if ann < 0 || w.tierNamed("BEN - phones") == nil || strings.Join(mapped(w.Tiers[ann].Tokens, func(p jsonInterval) string { return p.Text }), "") != first+first {
		t.Fatalf("the tiers are %+v", w.Tiers)
	}
	typed := strings.Replace(first, "man.", "men, yes.", 1) + strings.Replace(first, "He", "She", 1)
	after := c.edit("long", edit{Action: "text", Tier: ann, To: w.Duration, Text: typed})
	if want := strings.Replace(typed, "\n", "\n"+second, 1) + second; after.Text != strings.TrimSpace(want) || !reflect.DeepEqual(after.tierNamed("BEN - phones"), w.tierNamed("BEN - phones")) {
		t.Errorf("the text is %q, want %q, and Ben's phones as they were", after.Text, want)
	}
	if lines := spokenLabels(c.result("long").Lines()); len(lines) != 4 || !strings.HasSuffix(lines[0], "men, yes.") || !strings.HasPrefix(lines[2], "She was") {
		t.Errorf("the lines are %q", lines)
	}
}
