package model_test

import (
	"reflect"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/model"
)

// blend returns one speech with a share of another on top.
func blend(own, other speech, share float32) speech {
	sum := speech{samples: make([]float32, max(len(own.samples), len(other.samples)))}
	copy(sum.samples, own.samples)
	for i, sample := range other.samples {
		sum.samples[i] += share * sample
	}
	return sum
}

// alignStereo aligns a file of two microphones, each of which picks up a share of the other's speaker.
func alignStereo(t *testing.T, left, right speech, bleed float32, transcript annotation.Annotation) *annotation.Annotation {
	t.Helper()
	file := wav(rate, blend(left, right, bleed).samples, blend(right, left, bleed).samples)
	stream := must(audio.Open(writeFile(t, "a.wav", file), audio.Options{}))
	defer stream.Close()
	a := must(english().Align(t.Context(), stream, transcript, model.Options{}))
	checkSound(t, a)
	return a
}

func alignTurns(t *testing.T, s speech, jobs int, turns ...annotation.Turn) *annotation.Annotation {
	t.Helper()
	a := must(english().Align(t.Context(), s.reader(), annotation.Annotation{Turns: turns}, model.Options{Jobs: jobs}))
	checkSound(t, a)
	return a
}

func TestEachSpeakerIsAlignedOnTheirOwnChannel(t *testing.T) {
	anna, ben := austen(), clips()[1]
	timed := annotation.Annotation{Turns: []annotation.Turn{{Speaker: "BEN", Text: ben.text, Start: 0.5, End: 4}, {Speaker: "ANNA", Text: anna.text, End: 3}}}
	for _, transcript := range []annotation.Annotation{timed, {Text: "ANNA: " + anna.text + "\nBEN: " + ben.text}} {
		for _, bleed := range []float32{0, 0.05} {
			a := alignStereo(t, join(silence(0.5), ben), anna, bleed, transcript)
			checkSameTimes(t, a.Tier("ANNA - words").Intervals, clean(t, anna).Words(), 0)
			checkSameTimes(t, a.Tier("BEN - words").Intervals, clean(t, ben).Words(), 0.5)
			if len(a.Warnings) > 0 || len(a.Sentences()) != 2 {
				t.Errorf("got %+v and %+v", a.Warnings, a.Sentences())
			}
		}
	}
}

func TestATranscriptMayNameTheChannel(t *testing.T) {
	anna := austen()
	transcript := annotation.Annotation{Turns: []annotation.Turn{{Speaker: "ANNA", Text: anna.text, End: 3, Channel: 2}}}
	a := alignStereo(t, join(silence(0.4), anna), anna, 0, transcript)
	checkSameTimes(t, a.Words(), clean(t, anna).Words(), 0)
	if len(a.Warnings) > 0 {
		t.Errorf("got %+v", a.Warnings)
	}
	transcript.Turns[0].Channel = 3
	checkSameTimes(t, alignStereo(t, anna, anna, 0, transcript).Words(), clean(t, anna).Words(), 0)
}

func TestChannelsThatAreAlikeAreMixed(t *testing.T) {
	s := join(austen(), clips()[1])
	a := alignStereo(t, s, s, 0, annotation.Annotation{Text: "ANNA: " + austen().text + "\nBEN: " + clips()[1].text})
	checkTierNames(t, a, "ANNA - words", "ANNA - phones", "BEN - words", "BEN - phones")
	checkSameTimes(t, a.Words(), clean(t, s).Words(), 0)
}

func TestOverlapIsFlagged(t *testing.T) {
	anna, ben := austen(), clips()[1]
	a := alignTurns(t, blend(anna, join(silence(2), ben), 1), 0,
		annotation.Turn{Speaker: "Anna", Text: anna.text, End: 3}, annotation.Turn{Speaker: "Ben", Text: ben.text, Start: 2, End: 2 + ben.seconds()})
	if w := warningsOf(a, annotation.Overlap); len(w) != 1 || w[0].Start < 1.9 || w[0].End > 3.1 || len(warningsOf(a, annotation.Untranscribed)) > 0 {
		t.Errorf("warnings: %+v", a.Warnings)
	}
}

func TestAnothersTurnIsNotUntranscribed(t *testing.T) {
	anna, ben, nobody := austen(), clips()[4], clips()[2]
	s := join(anna, ben, anna, nobody)
	from := s.seconds() - nobody.seconds()
	for _, bens := range [][2]float64{{anna.seconds(), anna.seconds() + ben.seconds()}, {0, s.seconds()}} {
		a := alignTurns(t, s, 0, annotation.Turn{Speaker: "Anna", Text: anna.text + " " + anna.text, End: s.seconds()},
			annotation.Turn{Speaker: "Ben", Text: ben.text, Start: bens[0], End: bens[1]})
		if w := a.Warnings; len(w) != 1 || w[0].Kind != annotation.Untranscribed || w[0].Start < from-0.3 {
			t.Errorf("got %+v, want one warning, from %g s", w, from)
		}
	}
}

func TestTurnsAreTheSameOnAnyNumberOfCores(t *testing.T) {
	// The long turn holds the others back, and the quiet after them outlasts their lead.
	parts := append(ramble(2, 12, phrases()), silence(200), austen())
	s := join(parts...)
	turns := []annotation.Turn{{Speaker: "All", Text: s.text, End: s.seconds()}, {Speaker: "Ann", Text: "(laughs)", Start: 20, End: 21}}
	start := 0.0
	for _, part := range parts {
		if part.text != "" {
			turns = append(turns, annotation.Turn{Speaker: "Ann", Text: part.text, Start: start, End: start + part.seconds()})
		}
		start += part.seconds()
	}
	one := alignTurns(t, s, 1, turns...)
	if !reflect.DeepEqual(alignTurns(t, s, 5, turns...), one) {
		t.Error("five cores give another result")
	}
	if marks := one.Marks(); len(marks) != 1 || marks[0].Start != 20 || marks[0].End != 21 {
		t.Errorf("got the marks %+v", marks)
	}
}
