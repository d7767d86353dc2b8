package model_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/model"
)

func TestAnotherFilesTranscript(t *testing.T) {
	least := 1.0
	for _, clip := range clips() {
		least = min(least, clean(t, clip).Confidence)
	}
	for i, clip := range clips() {
		other := clips()[(i+2)%len(clips())]
		for _, text := range []string{unrelatedText, inPhones(other).text} {
			a, err := clip.saying(text).try(model.Options{})
			if err != nil && text != unrelatedText { // two of the clips share some words, which are found
				checkError(t, err, "could be placed")
			} else if a = must(a, err); len(a.Warnings) == 0 || a.Confidence >= least {
				t.Errorf("clip %d with %q has confidence %g and the warnings %+v", i, text, a.Confidence, a.Warnings)
			}
		}
	}
	a := align(t, join(silence(70), austen()).saying(strings.Repeat(unrelatedText, 4)), model.Options{})
	if len(warningsOf(a, annotation.Mismatch)) != 1 {
		t.Errorf("warnings: %+v", a.Warnings)
	}
}

func TestOneWrongWord(t *testing.T) {
	word := clean(t, austen()).Words()[7]
	s := join(roomNoise(0.5), austen().cut(word.Start, word.End), roomNoise(0.5))
	clean(t, s.saying("man"))
	if a := align(t, s.saying("sheep"), model.Options{}); len(a.Warnings) == 0 {
		t.Errorf("no warning for %+v", a.Words())
	}
}

func TestUnderHalfCanBePlaced(t *testing.T) {
	t.Parallel()
	// A timed turn is never taken for a passage of its text.
	for _, repeats := range []int{4, 200} {
		turn := annotation.Turn{Text: austen().text + strings.Repeat(" "+unrelatedText, repeats), End: 3}
		_, err := english().Align(t.Context(), austen().reader(), annotation.Annotation{Turns: []annotation.Turn{turn}}, model.Options{})
		checkError(t, err, fmt.Sprintf("of the transcript's %d words could be placed in 3.0 s", 8+8*repeats))
	}
	long := join(ramble(1, 130, phrases())...)
	_, err := long.saying(strings.Repeat(unrelatedText+" ", 60)).try(model.Options{})
	checkError(t, err, "of the transcript's 480 words could be placed", "have the text trusted")
}

// tierOf returns the words or, from a phone transcript, the phones.
func tierOf(a *annotation.Annotation) []annotation.Interval { return a.Tiers[0].Intervals }

// checkLocal aligns speech with text that has a passage too few or too many
// after some of it, and requires that only the passage is affected, and flagged.
func checkLocal(t *testing.T, before, passage, after speech, want []annotation.Interval) {
	t.Helper()
	a := align(t, join(before, passage, after), model.Options{})
	at, added := len(strings.Fields(before.text)), len(strings.Fields(passage.text))
	got := slices.Clone(tierOf(a))
	if len(got) != len(want)+added {
		t.Fatalf("%d labels came back for %d", len(got), len(want)+added)
	}
	skipped := slices.DeleteFunc(slices.Clone(got[at:at+added]), func(i annotation.Interval) bool { return !i.Skipped })
	if 10*len(skipped) < 7*added {
		t.Errorf("%d of the %d unspoken labels are skipped", len(skipped), added)
	}
	got = slices.Delete(got, at, at+added)
	for i := at; i < len(got); i++ {
		got[i].Start, got[i].End = got[i].Start-passage.seconds(), got[i].End-passage.seconds()
	}
	var farGot, farWant []annotation.Interval
	for i, w := range want {
		if math.Abs(w.Start-before.seconds()) > 2 {
			farGot, farWant = append(farGot, got[i]), append(farWant, w)
		}
	}
	if share := shareWithin(t, farGot, farWant, 0, 0.02); share < 0.95 {
		t.Errorf("only %.2f of the edges stay; warnings: %+v", share, a.Warnings)
	}
	start, end, flagged := before.seconds(), before.seconds()+passage.seconds(), 0.0
	for _, w := range warningsOf(a, annotation.Untranscribed) {
		flagged += max(0, min(w.End, end)-max(w.Start, start))
	}
	near := func(w annotation.Warning) bool { return w.Start < end+2 && w.End > start-2 }
	if flagged < 0.7*passage.seconds() || added > 0 && !slices.ContainsFunc(warningsOf(a, annotation.Unspoken), near) {
		t.Errorf("%g to %g s is not flagged: %+v", start, end, a.Warnings)
	}
}

// otherPhrases leaves out those of the third clip, which can then stand for stray speech.
func otherPhrases() []speech {
	return slices.DeleteFunc(slices.Clone(phrases()), func(p speech) bool { return strings.Contains(clips()[2].text, p.text) })
}

func TestDamageStaysLocal(t *testing.T) {
	stray := join(clips()[2], silence(1)).cut(0, math.Floor(clips()[2].seconds())).saying("")
	const unspokenPhones = "P ER P AH L JH ER AE F S K IY P JH AH M P IH NG TH R UW S IH K S T IY Y EH L OW K IH CH AH N Z "
	for input, unspoken := range map[string]string{"words": unrelatedText + " ", "phones": unspokenPhones} {
		t.Run(input, func(t *testing.T) {
			t.Parallel()
			others := otherPhrases()
			for i := 0; i < len(others) && input == "phones"; i++ {
				others[i] = inPhones(others[i])
			}
			testDamage(t, ramble(2, 65, others), stray, unspoken)
		})
	}
}

func testDamage(t *testing.T, parts []speech, stray speech, unspoken string) {
	want := tierOf(align(t, join(parts...), model.Options{}))
	for name, c := range map[string]struct {
		passage speech
		places  []int
	}{
		"an untranscribed sentence": {stray, []int{len(parts) / 2}},
		"an unspoken sentence":      {speech{text: unspoken}, []int{len(parts) / 2}},
		"an untranscribed passage":  {join(slices.Repeat([]speech{stray}, 7)...), []int{0, len(parts) / 3, len(parts)}},
		"an unspoken passage":       {speech{text: strings.Repeat(unspoken, 12)}, []int{0, len(parts) / 3, len(parts) - 8, len(parts)}},
	} {
		for _, at := range c.places {
			t.Run(fmt.Sprint(name, " at ", at), func(t *testing.T) { checkLocal(t, join(parts[:at]...), c.passage, join(parts[at:]...), want) })
		}
	}
}

// Untranscribed speech that the text has further on must not pull the rest of the text away.
func TestSentenceSaidEarly(t *testing.T) {
	t.Parallel()
	others := otherPhrases()
	before, after := join(ramble(4, 5, others)...), join(join(ramble(5, 50, others)...), clips()[2])
	want := tierOf(align(t, join(before, after), model.Options{}))
	backwards := clips()[3].mapped(func(x float32) float32 { return x })
	slices.Reverse(backwards.samples)
	for _, repeats := range []int{0, 7} {
		passage := join(clips()[2], join(slices.Repeat([]speech{backwards}, repeats)...))
		checkLocal(t, before, passage.cut(0, math.Floor(passage.seconds())).saying(""), after, want)
	}
}

func TestWordsAreNotCrammedInWithoutAWarning(t *testing.T) {
	a := align(t, austen().cut(1.2, 2.9).saying("an ill purple elephants disposed young man"), model.Options{})
	if len(warningsOf(a, annotation.WrongWord))+len(warningsOf(a, annotation.Unspoken)) == 0 || math.Signbit(a.Words()[0].Start) {
		t.Errorf("got %+v", a.Words())
	}
}
