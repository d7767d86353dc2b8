package model_test

import (
	"cmp"
	"context"
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/system/testenv"
	"github.com/taualign/taualign/model"
	"github.com/taualign/taualign/timit"
)

var judgedModel = flag.String("model", model.BuiltIn, "the model whose judge is measured")

// A sentence is a recording, and its words as people placed them.
type sentence struct {
	speech
	words []annotation.Interval
}

// tally holds what came of the trials of each figure.
type tally map[string][]bool

func (t tally) add(figure string, good bool) { t[figure] = append(t[figure], good) }

// The figures of docs/reference/trust.md: TIMIT's sentences, each with one fault of every kind planted in its text.
func TestPlantedFaultsAreFound(t *testing.T) {
	var all []sentence
	for _, u := range must(must(timit.Find(testenv.Data(t, "timit"))).Select("", false)).Utterances {
		words := must(u.Labels()).Words()
		all = append(all, sentence{speech{must(audio.ReadFile(u.Audio, audio.Options{Rate: rate})).Samples, strings.Join(labels(words), " ")}, words})
	}
	m, random, got := must(model.Load(*judgedModel)), rand.New(rand.NewPCG(1, 1)), tally{}
	for i, s := range all {
		got.plant(m, s, all[(i+len(all)/2)%len(all)], random)
	}
	for _, c := range []struct {
		figure string
		floor  float64
	}{
		{"right text believed", 98}, {"right words fit", 98.5}, {"sure words start within 50 ms", 95},
		{"wrong text called a mismatch", 94}, {"its words unfit", 93},
		{"one right word believed", 95}, {"one wrong word called a mismatch", 80},
		{"a swapped word unfit", 65}, {"a doubled word found", 78},
	} {
		trials := len(got[c.figure])
		share := 100 * float64(len(slices.DeleteFunc(got[c.figure], func(good bool) bool { return !good }))) / float64(trials)
		if t.Logf("%s: %.1f %% of %d", c.figure, share, trials); !(share >= c.floor) {
			t.Errorf("that is under the floor of %g %%", c.floor)
		}
	}
}

// plant takes its wrong words from another sentence.
func (t tally) plant(m *model.Model, s, other sentence, random *rand.Rand) {
	try := func(s speech, words ...string) (got []annotation.Interval, mismatch bool) {
		a, err := m.Align(context.Background(), s.reader(), annotation.Annotation{Text: strings.Join(words, " "), Input: annotation.Words}, model.Options{Language: "en"})
		if err != nil || len(a.Words()) != len(words) {
			return make([]annotation.Interval, len(words)), true
		}
		return a.Words(), len(warningsOf(a, annotation.Mismatch)) > 0
	}
	own, others := labels(s.words), labels(other.words)
	words, mismatch := try(s.speech, own...)
	t.add("right text believed", !mismatch)
	for i, w := range words {
		if t.add("right words fit", w.Fit >= 0.5); w.Confidence >= 0.9 {
			t.add("sure words start within 50 ms", math.Abs(w.Start-s.words[i].Start) <= 0.05)
		}
	}
	words, mismatch = try(s.speech, others...)
	t.add("wrong text called a mismatch", mismatch)
	for _, w := range words {
		t.add("its words unfit", w.Fit < 0.5)
	}

	// like is the other sentence's word that is nearest in length.
	like := func(word string) string {
		gap := func(to string) int { return max(len(to)-len(word), len(word)-len(to)) }
		return slices.MinFunc(slices.DeleteFunc(slices.Clone(others), func(w string) bool { return w == word }), func(a, b string) int { return gap(a) - gap(b) })
	}
	at := random.IntN(len(own))
	words, _ = try(s.speech, slices.Replace(slices.Clone(own), at, at+1, like(own[at]))...)
	t.add("a swapped word unfit", words[at].Fit < 0.5)
	words, _ = try(s.speech, slices.Insert(slices.Clone(own), at, own[at])...)
	t.add("a doubled word found", min(words[at].Fit, words[at+1].Fit) < 0.5)

	longest := slices.MaxFunc(s.words, func(a, b annotation.Interval) int { return cmp.Compare(a.End-a.Start, b.End-b.Start) })
	quiet := s.cut(0, min(0.1, s.words[0].Start))
	alone := join(quiet, s.cut(longest.Start, longest.End), quiet)
	_, mismatch = try(alone, longest.Label)
	t.add("one right word believed", !mismatch)
	_, mismatch = try(alone, like(longest.Label))
	t.add("one wrong word called a mismatch", mismatch)
}
