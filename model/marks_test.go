package model_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/model"
)

func near(a, b annotation.Interval, tolerance float64) bool {
	return math.Abs(a.Start-b.Start) <= tolerance && math.Abs(a.End-b.End) <= tolerance
}

func defining(t testing.TB, entries string) model.Options {
	return model.Options{Dictionaries: []*model.Dictionary{dictionaryOf(t, entries)}}
}

func TestAMarkTakesTheSpeechThatItStandsFor(t *testing.T) {
	words := clean(t, austen()).Words()
	for mark, o := range map[string]model.Options{
		"[inaudible 00:02]": {}, "((unclear))": {}, "xxx": {}, "(laughs)": {},
		"{LG}": defining(t, "{LG} NSN"), "%hes": defining(t, "%hes spn"), "<y>": defining(t, "<y> Y AH1 NG"),
	} {
		a := align(t, austen().saying(strings.Replace(austen().text, "young", mark, 1)), o)
		checkSameTimes(t, a.Words(), slices.Delete(slices.Clone(words), 6, 7), 0)
		if marks := a.Marks(); len(marks) != 1 || marks[0].Label != mark || !near(marks[0], words[6], 0.07) || len(a.Warnings) > 0 {
			t.Errorf("%s: got %+v and %+v, want the times of %+v", mark, marks, a.Warnings, words[6])
		}
	}
}

func TestAMarkTakesSpeechOfAnyLength(t *testing.T) {
	for _, seconds := range []float64{5, 70} {
		unheard := join(ramble(1, seconds, []speech{clips()[2], clips()[4]})...).saying("[crosstalk]") // which lack the "he was" that follows
		a := clean(t, join(austen(), unheard, silence(0.5), austen()))
		want := annotation.Interval{Start: austen().seconds(), End: austen().seconds() + unheard.seconds()}
		if marks := a.Marks(); len(marks) != 1 || !near(marks[0], want, 0.4) {
			t.Errorf("got %+v, want %+v", marks, want)
		}
	}
}

func TestMarksWithNoSoundChangeNothing(t *testing.T) {
	a := clean(t, austen().saying("[music] {BR} He [sic] was [door] not (0.2) (laughs) an ill (.) disposed <noise> young man [sighs]"))
	if share := shareWithin(t, a.Phones(), clean(t, austen()).Phones(), 0, 0.005); share < 1 {
		t.Errorf("only %.2f of the edges stay", share)
	}
	checkLabels(t, a.Marks(), "[music] {BR} [sic] [door] (0.2) (laughs) (.) <noise> [sighs]")
	for _, mark := range a.Marks() {
		if mark.End != mark.Start {
			t.Errorf("%+v has a length", mark)
		}
	}
}

func TestALaughUnderTheWordsMovesNone(t *testing.T) {
	for _, clip := range clips() {
		a := clean(t, clip.saying(strings.Join(strings.Fields(clip.text), " [laughs] ")))
		if share := shareWithin(t, a.Words(), clean(t, clip).Words(), 0, 0.02); share < 0.95 {
			t.Errorf("only %.2f of the edges stay in %q", share, clip.text)
		}
	}
}

func TestTheTextComesBackAsTyped(t *testing.T) {
	a := clean(t, join(austen(), clips()[1]).saying("[00:00] ANN: He was not\nan ill-disposed young man. “He might even\n\nhave been made amiable, himself?”"))
	words, sentences, lines := a.Words(), a.Sentences(), a.Lines()
	if got, want := labels(sentences), []string{"He was not an ill-disposed young man.", "“He might even", "have been made amiable, himself?”"}; !slices.Equal(got, want) {
		t.Fatalf("got the sentences %q", got)
	}
	if first := sentences[0]; first.Start != words[0].Start || first.End != words[6].End || first.Confidence < 0.5 || first.Speaker != "ANN" {
		t.Errorf("got %+v", first)
	}
	if len(lines) != 3 || lines[0].Label != "He was not" || lines[0].Text != "ANN: He was not" || lines[1].End != words[9].End {
		t.Errorf("got the lines %+v", lines)
	}
	if words[6].Label != "man" || words[6].Text != "man." || words[7].Text != "“He" {
		t.Errorf("got %+v", words[6:8])
	}
}

func TestTheShortestPause(t *testing.T) {
	s := join(austen(), silence(4), austen())
	countPauses := func(s speech, shortest float64) (count int) {
		a := align(t, s, model.Options{ShortestPause: shortest})
		phones := a.Phones()
		for i := range phones[1:] {
			if gap := phones[i+1].Start - phones[i].End; gap > 0 {
				count++
			}
		}
		if len(a.Warnings) > 0 {
			t.Errorf("warnings: %+v", a.Warnings)
		}
		return count
	}
	if usual, long, none := countPauses(s, 0), countPauses(s, 1), countPauses(s, math.Inf(1)); usual < 2 || long != 1 || none != 0 {
		t.Errorf("got %d, %d and %d pauses", usual, long, none)
	}
	if typed := countPauses(s.saying(austen().text+" (4.0) "+austen().text), math.Inf(1)); typed != 1 {
		t.Errorf("got %d pauses, want the one that was typed", typed)
	}
}

func TestFarTooMuchTextIsRefused(t *testing.T) {
	text := strings.Repeat("the war\n", 10_000)
	_, err := english().AlignFile(t.Context(), "../testdata/austen.wav", writeFile(t, "a.txt", []byte(text)), model.Options{})
	checkError(t, err, "nowhere in the text")
	_, err = english().Align(t.Context(), austen().reader(), annotation.Annotation{Turns: []annotation.Turn{{Text: text, End: 3}}}, model.Options{})
	checkError(t, err, "80 kB of text cannot be said in 3.0 s")
	_, err = english().Read(annotation.Annotation{Text: strings.Repeat(text, 110)}, model.Options{})
	checkError(t, err, "limit of 8 MiB")
}

func TestLookingAheadLosesNoAudio(t *testing.T) {
	padded := austen().saying(austen().text + strings.Repeat(" ", 64<<10+600))
	if share := shareWithin(t, clean(t, padded).Phones(), clean(t, austen()).Phones(), 0, 0); share < 1 {
		t.Errorf("only %.2f of the edges stay", share)
	}
}
