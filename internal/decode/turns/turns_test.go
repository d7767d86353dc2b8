package turns

import (
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/internal/decode/engine"
)

const sentence = "he was not an ill disposed young man"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// The sentence is said three times over with hardly a pause, and each is marked tight.
func TestWordsAreFoundBeyondTightMarks(t *testing.T) {
	m := engine.New(*must(modelfile.Unmarshal(must(os.ReadFile("../../../model/english.tau")))))
	clip := must(audio.ReadFile("../../../testdata/austen.wav", audio.Options{Rate: features.Rate}))
	clip.Samples = slices.Repeat(clip.Samples[features.Rate*15/100:features.Rate*285/100], 3)
	align := func(text annotation.Annotation) *annotation.Annotation {
		return must(Align(t.Context(), m, clip.Reader(), text, Options{}))
	}
	want := align(annotation.Annotation{Text: fmt.Sprintf("%s %[1]s %[1]s", sentence)}).Words()
	for _, speakers := range [][]string{{"Ann", "Ann", "Ann"}, {"Ann", "Ben", "Cal"}} {
		var given []annotation.Turn
		for i, speaker := range speakers {
			given = append(given, annotation.Turn{Speaker: speaker, Text: sentence, Start: want[8*i].Start + 0.15, End: want[8*i+7].End - 0.3})
		}
		a := align(annotation.Annotation{Turns: slices.Clone(given)})
		if len(a.Warnings) > 0 || a.Turns[1].Start != given[1].Start || a.Turns[1].End != given[1].End {
			t.Errorf("%v: the warnings are %v, and the turns %v", speakers, a.Warnings, a.Turns)
		}
		for i, word := range a.Words() {
			if math.Abs(word.Start-want[i].Start) > 0.05 || math.Abs(word.End-want[i].End) > 0.05 {
				t.Errorf("%v: %q is from %g to %g, want %g to %g", speakers, word.Label, word.Start, word.End, want[i].Start, want[i].End)
			}
		}
	}
}

// said returns an aligned turn whose words lie between some times.
func said(speaker string, start, end float64, edges ...float64) turn {
	words := annotation.NewTier(annotation.WordTier, "")
	for i := 1; i < len(edges); i++ {
		words.Intervals = append(words.Intervals, annotation.Interval{Label: "word", Start: edges[i-1], End: edges[i]})
	}
	return turn{Turn: annotation.Turn{Speaker: speaker, Start: start, End: end}, result: &annotation.Annotation{Tiers: []annotation.Tier{words}}}
}

func TestMarginsStopAtTheSpeakersOwnTurns(t *testing.T) {
	turns := []turn{said("Ann", 1, 2), said("Ben", 2, 9), said("Ann", 2.25, 3), said("Ann", 3, 8), said("Ann", 4, 5)}
	addMargins(turns)
	const m = marginSeconds
	for i, want := range []period{{1 - m, 2.25}, {2 - m, 9 + m}, {2, 3}, {3, 8}, {4, 5}} {
		if got := turns[i].heard; math.Abs(got.start-want.start)+math.Abs(got.end-want.end) > 1e-9 {
			t.Errorf("turn %d is heard over %v, want %v", i, got, want)
		}
	}
}

func TestASpeakersTurnsMeetHalfway(t *testing.T) {
	turns := []turn{said("Ann", 1, 2, 0.9, 2.2, 2.4), said("Ann", 2.5, 4, 2.2, 3)}
	holdWords(turns)
	got, want := slices.Concat(turns[0].speech(), turns[1].speech()), []period{{0.9, 2.15}, {2.15, 2.3}, {2.3, 3}}
	if !slices.Equal(got, want) {
		t.Errorf("the words are %v, want %v", got, want)
	}
}

func TestSpeechThatAnotherTurnHasIsNotUntranscribed(t *testing.T) {
	turns := []turn{said("Ann", 0, 10, 0, 1), said("Ben", 3, 5, 3, 5)}
	turns[0].result.Warnings = []annotation.Warning{{Kind: annotation.Untranscribed, Start: 2.95, End: 7}}
	excuseOthers(turns)
	if left := turns[0].result.Warnings; len(left) != 1 || left[0].Start != 5 || left[0].End != 7 {
		t.Errorf("the warnings are %v", left)
	}
}

func TestOverlapsDoNotGrowWithThePairsOfSpeakers(t *testing.T) {
	turns := []turn{said("Ann", 0, 1, 0, 1), said("Ben", 0, 2, 0.95, 2), said("Cal", 0, 2, 0, 2)}
	turns[2].channel = 1
	for i := range 2000 {
		turns = append(turns, said(fmt.Sprint(i), 5, 7, 5, 6, 7))
	}
	if got := overlaps(turns); len(got) != 1 || got[0].Start != 5 || got[0].End != 7 {
		t.Errorf("got %d warnings, starting with %v", len(got), got[:min(len(got), 2)])
	}
}
