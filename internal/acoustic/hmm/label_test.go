package hmm

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

func mustLabel(t *testing.T, utterances []Utterance, s Settings) [][]Segment {
	t.Helper()
	labels, err := Label(t.Context(), utterances, s)
	if err != nil {
		t.Fatal(err)
	}
	if len(labels) != len(utterances) {
		t.Fatalf("%d results for %d utterances", len(labels), len(utterances))
	}
	for i, segments := range labels {
		end := 0.0
		for _, s := range segments {
			if s.Start != end || !(s.End > s.Start) {
				t.Fatalf("utterance %d: %+v does not tile on from %v", i, s, end)
			}
			end = s.End
		}
		if samples, _ := utterances[i].Samples(); segments != nil && end != float64(len(samples))/features.Rate {
			t.Fatalf("utterance %d ends at %v s but has %d samples", i, end, len(samples))
		}
	}
	return labels
}

// checkNear wants the true phones, words and pauses, and nearly all boundaries within 15 ms.
func checkNear(t *testing.T, labels, truths [][]Segment) {
	t.Helper()
	near, all := 0, 0
	for i, truth := range truths {
		if !slices.EqualFunc(labels[i], truth, func(a, b Segment) bool { return a.Unit == b.Unit && a.Word == b.Word }) {
			t.Fatalf("utterance %d:\n got %v\nwant %v", i, labels[i], truth)
		}
		for j := 1; j < len(truth); j++ {
			all++
			if math.Abs(labels[i][j].Start-truth[j].Start) <= 0.015 {
				near++
			}
		}
	}
	if near < all*95/100 {
		t.Errorf("%d of %d boundaries are within 15 ms", near, all)
	}
}

func withSamples(words [][][]int, samples []float32) Utterance {
	return Utterance{Words: words, Samples: func() ([]float32, error) { return samples, nil }}
}

func TestFindsKnownBoundaries(t *testing.T) {
	utterances, truths := speakMany(40)
	for name, units := range map[string][]phone.Phone{"known": soundUnits(), "unknown": make([]phone.Phone, len(sounds))} {
		t.Run(name+" phone set", func(t *testing.T) {
			checkNear(t, mustLabel(t, utterances, Settings{Units: units}), truths)
		})
	}
}

func TestLongUtterance(t *testing.T) {
	utterances, truths := speakMany(30)
	long, truth := speak(99, 400)
	checkNear(t, mustLabel(t, append(utterances, long), Settings{Units: soundUnits()}), append(truths, truth))
}

func TestSameWhateverTheJobs(t *testing.T) {
	utterances, _ := speakMany(12)
	one := mustLabel(t, utterances, Settings{Units: soundUnits(), Jobs: 1})
	five := mustLabel(t, utterances, Settings{Units: soundUnits(), Jobs: 5})
	if one[0] == nil || !reflect.DeepEqual(one, five) {
		t.Error("one job and five disagree, or found nothing")
	}
}

func TestNamedSilenceIsKept(t *testing.T) {
	utterances, truths := speakMany(30)
	var units []int
	for i := range truths[0] {
		units, truths[0][i].Word = append(units, truths[0][i].Unit), 0
	}
	utterances[0].Words = [][][]int{{units}}
	checkNear(t, mustLabel(t, utterances, Settings{Units: soundUnits()}), truths)
}

func TestHopelessUtterancesAreNil(t *testing.T) {
	utterances, truths := speakMany(40)
	other, _ := speak(77, 8)
	words := utterances[4].Words
	speech, _ := other.Samples()
	damaged := slices.Clone(speech)
	damaged[5000] = float32(math.NaN())
	hopeless := []Utterance{
		withSamples(words, speech),
		withSamples(words, speech[5000:6000]),
		withSamples(words, nil),
		withSamples(words, make([]float32, features.Rate)),
		withSamples(other.Words, damaged),
		withSamples(nil, speech),
		withSamples([][][]int{{}}, speech),
		withSamples([][][]int{{{}}}, speech),
	}
	labels := mustLabel(t, append(utterances, hopeless...), Settings{Units: soundUnits()})
	checkNear(t, labels, truths)
	for i, segments := range labels[len(truths):] {
		if segments != nil {
			t.Errorf("hopeless utterance %d was labelled", i)
		}
	}
	if alone := mustLabel(t, hopeless[1:], Settings{Units: soundUnits()}); slices.Concat(alone...) != nil {
		t.Errorf("with nothing to learn from, got %v", alone)
	}
}

func TestTinyCorpora(t *testing.T) {
	mustLabel(t, nil, Settings{Units: soundUnits()})
	u, _ := speak(1, 1)
	speech, _ := u.Samples()
	for length := 481; length < 2500; length += 167 {
		clip := withSamples([][][]int{{{1}}}, speech[5000:][:length])
		if mustLabel(t, []Utterance{clip}, Settings{Units: soundUnits()})[0] == nil {
			t.Errorf("one phone in %d samples was not labelled", length)
		}
	}
}

func TestErrors(t *testing.T) {
	utterances, _ := speakMany(2)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := Label(ctx, utterances, Settings{Units: soundUnits(), Progress: func(int, int) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling, got %v", err)
	}
	unreadable := errors.New("unreadable")
	utterances[1].Samples = func() ([]float32, error) { return nil, unreadable }
	if _, err := Label(t.Context(), utterances, Settings{Units: soundUnits()}); !errors.Is(err, unreadable) {
		t.Errorf("with unreadable audio, got %v", err)
	}
}

func TestProgressRisesToTheTotal(t *testing.T) {
	utterances, _ := speakMany(4)
	last, end := 0, -1
	mustLabel(t, utterances, Settings{Units: soundUnits(), Progress: func(done, total int) {
		if done < last {
			t.Errorf("progress fell from %d to %d", last, done)
		}
		last, end = done, total
	}})
	if last != end {
		t.Errorf("progress stopped at %d of %d", last, end)
	}
}
