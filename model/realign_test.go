package model_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/model"
)

func realign(t *testing.T, s speech, a *annotation.Annotation, pins ...float64) *annotation.Annotation {
	t.Helper()
	given := written(a, annotation.JSON)
	moved, err := english().Realign(t.Context(), s.reader(), a, pins)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(written(a, annotation.JSON), given) {
		t.Error("the given alignment was changed")
	}
	checkSound(t, moved)
	before, after := a.Phones(), moved.Phones()
	if !reflect.DeepEqual(labels(after), labels(before)) || !reflect.DeepEqual(labels(gaps(after)), labels(gaps(before))) {
		t.Fatalf("%v became %v", before, after)
	}
	for i, p := range before {
		if !p.Skipped && (slices.Contains(pins, p.Start) && after[i].Start != p.Start || slices.Contains(pins, p.End) && after[i].End != p.End) {
			t.Errorf("%v is pinned, and became %v", p, after[i])
		}
	}
	return moved
}

// spread gives the phones random times, with no gaps.
func spread(a *annotation.Annotation, random *rand.Rand) (*annotation.Annotation, []float64) {
	phones := a.Phones()
	times := []float64{0, a.Duration}
	for range len(phones) - 1 {
		times = append(times, a.Duration*random.Float64())
	}
	slices.Sort(times)
	for i := range phones {
		phones[i].Start, phones[i].End = times[i], times[i+1]
	}
	return &annotation.Annotation{Duration: a.Duration, Tiers: []annotation.Tier{{Name: annotation.PhoneTier, Intervals: phones}}}, times
}

func TestRealignWithoutPins(t *testing.T) {
	s := austen().saying(austenTIMIT)
	want := clean(t, s)
	wrong, _ := spread(want, rand.New(rand.NewPCG(1, 1)))
	checkSameTimes(t, realign(t, s, wrong).Phones(), want.Phones(), 0)
}

func TestRealignKeepsAnyPins(t *testing.T) {
	s := austen().saying(austenTIMIT)
	a := clean(t, s)
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 2))
		wrong, times := spread(a, random)
		share := random.Float64()
		realign(t, s, wrong, slices.DeleteFunc(times, func(float64) bool { return random.Float64() < share })...)
	}
}

func TestWordsFollowTheirPhones(t *testing.T) {
	s := join(austen(), speech{text: unrelatedText}, clips()[2])
	a := align(t, s, model.Options{})
	words, phones := a.Tier(annotation.WordTier).Intervals, a.Tier(annotation.PhoneTier).Intervals
	at := slices.IndexFunc(phones, func(p annotation.Interval) bool { return p.Start == words[7].Start })
	pin := (phones[at].Start + phones[at].End) / 2
	words[6].End, words[7].Start, phones[at-1].End, phones[at].Start = pin, pin, pin, pin
	moved := realign(t, s, a, pin).Words()
	if moved[6].End != pin || moved[7].Start != pin || shareWithin(t, moved, words, 0, 0.03) < 0.8 {
		t.Errorf("%v became %v", words, moved)
	}
}

func TestRealignRefuses(t *testing.T) {
	a := clean(t, austen())
	for want, s := range map[string]speech{"at most 300 s": silence(301), "outside the audio": austen().cut(0, 1)} {
		_, err := english().Realign(t.Context(), s.reader(), a, nil)
		checkError(t, err, want)
	}
	_, err := english().Realign(t.Context(), austen().reader(), &annotation.Annotation{}, nil)
	checkError(t, err, `no tier named "phones"`)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := english().Realign(ctx, austen().reader(), a, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
