package result

import (
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/decode/script"
)

func placed(t *testing.T, text string, entries ...int) *annotation.Annotation {
	t.Helper()
	return Bare(decoding(t, text, entries...))
}

// decoding is that of a search that found only some entries, given by their indexes,
// with a tenth of a second for each phone. A -1 is half a second of other speech.
func decoding(t *testing.T, text string, entries ...int) *engine.Decoding {
	t.Helper()
	file, err := os.ReadFile("../../../model/english.tau")
	if err != nil {
		t.Fatal(err)
	}
	contents, err := modelfile.Unmarshal(file)
	if err != nil {
		t.Fatal(err)
	}
	m := engine.New(*contents)
	s, err := m.Compiler(script.Options{}).Offer([]annotation.Turn{{Text: text}}, annotation.Words)
	if err != nil {
		t.Fatal(err)
	}
	d := &engine.Decoding{Aligner: engine.Aligner{Script: s, Model: m}}
	for _, w := range entries {
		if w < 0 {
			from, to := m.FrontEnd.Frames(d.Duration), m.FrontEnd.Frames(d.Duration+0.5)
			d.Segments = append(d.Segments, engine.Placed{
				Segment: alignment.Segment{Phone: s.Graph.Noise, Word: -1, Pronunciation: -1, Position: -1},
				Onset:   from, Offset: to, SpeechFrom: int(from), SpeechTo: int(to), Burst: math.NaN(),
			})
			d.Duration += 0.5
			continue
		}
		for position, phone := range s.Graph.Words[w].Pronunciations[0] {
			d.Segments = append(d.Segments, engine.Placed{
				Segment: alignment.Segment{Phone: phone, Word: w, Position: position},
				Onset:   m.FrontEnd.Frames(d.Duration), Offset: m.FrontEnd.Frames(d.Duration + 0.1), Burst: math.NaN(),
			})
			d.Duration += 0.1
		}
	}
	return d
}

// outline gives each label after its speaker, and a skipped one in braces.
func outline(intervals []annotation.Interval) string {
	var parts []string
	for _, i := range intervals {
		if i.Skipped {
			i.Label = "{" + i.Label + "}"
		}
		parts = append(parts, strings.TrimPrefix(i.Speaker+"/"+i.Label, "/"))
	}
	return strings.Join(parts, " ")
}

func TestThePathSettlesEachOffer(t *testing.T) {
	for _, c := range []struct {
		text             string
		entries          []int
		words, sentences string
	}{
		{"HE: is here.", []int{1, 2}, "HE/is HE/here", "HE/is here."},
		{"HE: is here.", []int{0, 1, 2}, "HE is here", "HE: is here."},
		{"1 So. 2 Go.", []int{1, 3}, "So Go", "So. Go."},
		{"so#1 go#4.", []int{0, 2}, "so go", "so go."},
		{"buy 2 eggs", []int{0, 2}, "buy {2} eggs", "buy 2 eggs"},
		{"So. 2 men went. Go.", []int{0, 4}, "So {2} {men} {went} Go", "So. {2 men went.} Go."},
		{"AL: so.\nBO: no.\nAL: go.\nBO: hi.\nAL: ah.", []int{1, 3, 4, 5, 7, 9}, "AL/so BO/no AL/go BO/hi AL/ah", "AL/so. BO/no. AL/go. BO/hi. AL/ah."},
	} {
		a := placed(t, c.text, c.entries...)
		if words, sentences := outline(a.Words()), outline(a.Sentences()); words != c.words || sentences != c.sentences {
			t.Errorf("%q: got %q and %q", c.text, words, sentences)
		}
		warned := slices.ContainsFunc(a.Warnings, func(w annotation.Warning) bool { return w.Kind == annotation.Unspoken })
		if warned != strings.Contains(c.words, "{") {
			t.Errorf("%q: got %v", c.text, a.Warnings)
		}
	}
}

func TestWordsInBracketsThatNobodySaidAreAMark(t *testing.T) {
	const text = "so (door closes) go"
	if a := placed(t, text, 0, 3); outline(a.Marks()) != "(door closes)" || text[a.Marks()[0].From:a.Marks()[0].To] != "(door closes)" || outline(a.Words()) != "so go" {
		t.Errorf("got %+v", a)
	}
	if a := placed(t, text, 0, 1, 2, 3); len(a.Marks()) > 0 || a.Words()[1].Text != "(door" || a.Phones()[2].Word != 2 {
		t.Errorf("got %+v", a)
	}
}

func TestSpeechThatTheTextLacksGoesToAMarkOrAWarning(t *testing.T) {
	for text, c := range map[string]struct {
		entries []int
		marks   int
	}{"so go": {[]int{0, -1, 1}, 0}, "so [laughs] go": {[]int{0, -1, 2}, 1}} {
		a := placed(t, text, c.entries...)
		if c.marks == 1 && (len(a.Warnings) > 0 || math.Abs(a.Marks()[0].End-a.Marks()[0].Start-0.5) > 0.02) ||
			c.marks == 0 && (len(a.Warnings) != 1 || a.Warnings[0].Kind != annotation.Untranscribed || math.Abs(a.Warnings[0].Start-0.2) > 0.02) {
			t.Errorf("%q: got %+v and %+v", text, a.Marks(), a.Warnings)
		}
	}
}

func TestUnderHalfOfATextIsRefused(t *testing.T) {
	if _, err := Annotate(decoding(t, "so we go home now", 0, 1)); err == nil || !strings.Contains(err.Error(), "only 2 of the transcript's 5 words") {
		t.Errorf("got %v", err)
	}
	if a, err := Annotate(decoding(t, "so we go home now", 0, 1, 2)); err != nil || outline(a.Words()) != "so we go {home} {now}" {
		t.Errorf("got %+v, %v", a, err)
	}
}
