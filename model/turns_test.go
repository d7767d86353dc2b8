package model_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/model"
)

func alignGrid(t *testing.T, s speech, grid *annotation.Annotation) *annotation.Annotation {
	t.Helper()
	a, err := english().AlignFile(t.Context(), writeFile(t, "a.wav", wav(rate, s.samples)),
		writeFile(t, "a.TextGrid", written(grid, annotation.TextGrid)), model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	checkSound(t, a)
	checkTiles(t, a)
	return a
}

func checkTierNames(t *testing.T, a *annotation.Annotation, want ...string) {
	t.Helper()
	var names []string
	for _, tier := range a.Tiers {
		names = append(names, tier.Name)
	}
	if !slices.Equal(names, want) {
		t.Fatalf("the tiers are %q, want %q", names, want)
	}
}

func TestTextGridOfUtterances(t *testing.T) {
	first, second := austen(), clips()[1]
	s := join(silence(1), first, second, silence(12), first)
	one, two, last := 1.0, 1+first.seconds(), s.seconds()-first.seconds()
	a := alignGrid(t, s, &annotation.Annotation{Duration: s.seconds(), Tiers: []annotation.Tier{
		{Name: "Anna", Intervals: []annotation.Interval{
			{Label: first.text, Start: one, End: two + 0.1}, {Label: "[sighs]", Start: 8, End: 9},
			{Label: "never said", Start: 10, End: 12}, {Label: first.text, Start: last, End: s.seconds()},
		}},
		{Name: "notes", Intervals: []annotation.Interval{{Label: "a door", Start: 2, End: 3}}},
		{Name: "Ben", Intervals: []annotation.Interval{{Label: second.text, Start: two - 0.1, End: two + second.seconds()}}},
	}})
	checkTierNames(t, a, "Anna", "notes", "Ben", "Anna - words", "Anna - phones", "Ben - words", "Ben - phones")
	anna, want := a.Tier("Anna - words").Intervals, clean(t, first).Words()
	checkSameTimes(t, anna[:8], want, one)
	checkLabels(t, anna[8:10], "never said")
	checkSameTimes(t, anna[10:], want, last)
	checkSameTimes(t, a.Tier("Ben - words").Intervals, clean(t, second).Words(), two)
	isSlurred := func(w annotation.Warning) bool { return strings.HasPrefix(w.Message, `"have"`) } // its reader all but drops it
	if w := slices.DeleteFunc(a.Warnings, isSlurred); len(w) != 1 || w[0].Kind != annotation.FailedUtterance || w[0].Start != 10 || w[0].End != 12 || !anna[8].Skipped {
		t.Errorf("warnings: %+v", w)
	}
}

func TestUsersTierNamedAsOurs(t *testing.T) {
	s := austen()
	for name, kept := range map[string]string{"words": "words (given)", "words@Anna": "(given) words@Anna"} {
		a := alignGrid(t, s, &annotation.Annotation{Duration: s.seconds(), Tiers: []annotation.Tier{
			{Name: name, Intervals: []annotation.Interval{{Label: s.text, End: s.seconds()}}},
		}})
		checkTierNames(t, a, kept, "words", "phones")
		checkSameTimes(t, a.Words(), clean(t, s).Words(), 0)
	}
}

func TestUtterancesThatCannotBeAligned(t *testing.T) {
	for want, turn := range map[string]annotation.Turn{
		"none of the 1 utterances": {Text: "he was", Start: 50, End: 51},
		"correct its times":        {Text: "he was", Start: math.NaN(), End: 1},
	} {
		_, err := english().Align(t.Context(), austen().reader(), annotation.Annotation{Turns: []annotation.Turn{turn}}, model.Options{})
		checkError(t, err, want)
	}
}
