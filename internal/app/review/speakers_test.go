package review

import (
	"cmp"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/model"
)

func TestCorrectingOneSpeakerLeavesTheOthersAlone(t *testing.T) {
	dir := repeatedFolder(t, []string{"leisure", "austen"}, 2)
	os.Remove(filepath.Join(dir, "long.txt"))
	_, textPath := fixture("leisure")
	long, length := strings.TrimSpace(string(must(os.ReadFile(textPath)))), alignFixture("leisure").Duration
	round := length + alignFixture("austen").Duration
	writeGrid(t, filepath.Join(dir, "long.TextGrid"), &annotation.Annotation{Duration: 2 * round, Tiers: []annotation.Tier{
		{Name: "Anna", Intervals: []annotation.Interval{
			{Label: strings.Replace(long, "consider", "hippopotamus", 1), End: length}, {Label: long, Start: round, End: round + length},
		}},
		{Name: "Ben", Intervals: []annotation.Interval{{Label: austenText, Start: length, End: round}, {Label: austenText, Start: round + length, End: 2 * round}}},
	}})
	for _, trust := range []bool{false, true} {
		os.RemoveAll(filepath.Join(dir, stateFolder))
		c := serve(t, Settings{Dir: dir, Options: model.Options{Trust: trust}})
		before := c.open("long")
		const words, phones = 4, 5
		text := strings.Replace(strings.Join(spokenLabels(before.tier(words)), " "), "man", "men", 1)
		after := c.edit("long", edit{Action: "text", Tier: words, To: before.Duration, Text: text})
		if len(before.Warnings) == 0 || !reflect.DeepEqual(after.Warnings, before.Warnings) || !reflect.DeepEqual(after.Tiers[:words], before.Tiers[:words]) {
			t.Errorf("trust %v: the warnings are %+v, want Anna's, %+v", trust, after.Warnings, before.Warnings)
		}
		was, now := only(before.tier(phones), spoken), only(after.tier(phones), spoken)
		moved := slices.DeleteFunc(slices.Clone(was), func(p interval) bool { return hasBoundary(now, p.Start, sameSeconds) })
		if got := strings.Join(spokenLabels(after.tier(words)), " "); got != text || len(moved) > 3 {
			t.Errorf("trust %v: Ben says %q, and %v have moved", trust, got, moved)
		}
		c.stop()
	}
}

// Whatever a transcript's format, a speaker's text comes back as it was typed, and the others' stays.
func TestCorrectedTextReachesEveryLevel(t *testing.T) {
	const second = "He might even have been made amiable himself."
	for name, content := range map[string]string{
		"long.txt": "Chapter 3\n\n“" + austenText + "” [laughs]\n" + second,
		"long.srt": "1\n00:00:00,000 --> 00:00:02,990\nHe was not an ill\ndisposed young man.\n\n2\n00:00:03,000 --> 00:00:06,280\n<i>" + second + "</i>\n",
		"long.cha": "@Begin\n@Participants:\tANN Adult, BEN Adult\n*ANN:\the was not an ill disposed young man . \x150_2990\x15\n" +
			"*BEN:\the might even have been made amiable himself . \x152990_6280\x15\n@End\n",
	} {
		dir := repeatedFolder(t, []string{"austen", "amiable"}, 1)
		os.Remove(filepath.Join(dir, "long.txt"))
		writeFile(t, filepath.Join(dir, name), []byte(content))
		c := serve(t, Settings{Dir: dir})
		w := c.open("long")
		tier := w.tierOf(annotation.WordTier)
		textOf := func(w window) string {
			return strings.TrimSpace(strings.Join(mapped(w.Tiers[tier].Tokens, func(p jsonInterval) string { return p.Text }), ""))
		}
		sentences := len(c.result("long").Sentences())
		for _, change := range [][2]string{{"young", "very young"}, {"not an", "an"}, {"man", "men"}, {"was", "was, well,"}} {
			typed, whole := strings.Replace(textOf(w), change[0], change[1], 1), strings.Replace(w.Text, change[0], change[1], 1)
			w = c.edit("long", edit{Action: "text", Tier: tier, To: w.Duration, Text: typed})
			if textOf(w) != typed || w.Text != whole {
				t.Errorf("%s: %q gives %q, in %q", name, typed, textOf(w), w.Text)
			}
		}
		const want = "was, well, an ill disposed very young men"
		a, subtitles := c.result("long"), oneLine(string(c.download("id=long&format=srt")))
		if told := spokenLabels(a.Sentences()); len(told) != sentences || !strings.Contains(strings.Join(told, " "), want) || !strings.Contains(subtitles, "young men") {
			t.Errorf("%s: the sentences are %q, and the subtitles %q", name, told, subtitles)
		}
		if w = c.edit("long", edit{Action: "language", Text: "en-GB"}); !strings.Contains(oneLine(w.Text), want) || !strings.Contains(w.Text, "amiable") {
			t.Errorf("%s: read anew, it is %q", name, w.Text)
		}
		c.stop()
	}
}

// The Montreal Forced Aligner names pauses and unknown words in its tier of words.
func TestAnotherAlignersMarksStayAmongItsWords(t *testing.T) {
	dir, a := newFolder(t, "austen"), foreign(alignFixture("austen"))
	words := a.Tier(annotation.WordTier)
	words.Intervals = mapped(tiled(words.Intervals, 0, a.Duration), func(p interval) interval {
		p.Label = strings.Replace(cmp.Or(p.Label, "sp"), "ill", "<unk>", 1)
		return p
	})
	writeGrid(t, filepath.Join(dir, "austen.TextGrid"), a)
	c := serve(t, Settings{Dir: dir})
	before := c.open("austen")
	after := c.retype("austen", strings.Replace(before.Text, "young", "old", 1))
	labels := func(w window) string {
		return strings.Join(mapped(w.words(), func(p interval) string { return p.Label }), " ")
	}
	if young := before.word("young"); labels(after) != strings.Replace(labels(before), "young", "old", 1) || len(movedOutside(before, after, young.Start, young.End)) > 0 {
		t.Errorf("%q has become %q", labels(before), labels(after))
	}
	if marks := after.tierNamed(annotation.MarkTier); len(marks) > 0 || after.Note != "" {
		t.Errorf("it has gained the marks %v, with the note %q", marks, after.Note)
	}
}

func TestTextWithoutSpacesIsCorrected(t *testing.T) {
	dir := newFolder(t, "austen")
	writeFile(t, filepath.Join(dir, "austen.txt"), []byte("他不是一个坏的年轻人。"))
	c := serve(t, Settings{Dir: dir, Options: model.Options{Language: "zh", Trust: true, Syllables: true}})
	const text = "他不是一个好的年轻人。"
	w := c.retype("austen", text)
	if got := c.result("austen").Sentences(); w.Text != text || len(got) != 1 || got[0].Label != text || len(w.tierNamed(annotation.SyllableTier)) != 10 {
		t.Errorf("it says %q in %v, with the syllables %v", w.Text, got, spokenLabels(w.tierNamed(annotation.SyllableTier)))
	}
}

func TestATextForATextGridThatHadNoneIsOffered(t *testing.T) {
	dir := newFolder(t, "austen")
	os.Remove(filepath.Join(dir, "austen.txt"))
	writeGrid(t, filepath.Join(dir, "austen.TextGrid"), alignFixture("austen"))
	c := serve(t, Settings{Dir: dir})
	if _, got := c.add("id", "austen", "text:a.txt", "He was not an ill disposed old man."); !got.TranscriptChanged {
		t.Errorf("%+v", got)
	}
}
