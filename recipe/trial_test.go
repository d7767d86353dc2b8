package recipe

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/decode/script"
	"github.com/taualign/taualign/internal/judge"
)

// secondEach returns words of one phone and one second each.
func secondEach(labels ...string) (words []said) {
	for i, label := range labels {
		w := said{label: label, start: float64(i), end: float64(i + 1), startSharpness: 0.9, endSharpness: 0.9}
		w.phones = []said{w}
		words = append(words, w)
	}
	return words
}

func TestTheTruthAboutPlantedFaults(t *testing.T) {
	right := asWords(secondEach("a", "b", "c", "d", "e"))
	text := []typed{right[0], right[1], right[1], {label: "swapped"}, {label: "other", stray: true}, right[2]}
	edges := []float64{0, 1, 1.1, 2, 3, 4.5, 5}
	d := &engine.Decoding{Aligner: engine.Aligner{Script: &script.Script{Roles: make([]script.Role, 1)}}}
	var phones []judge.Phone
	for w := range text {
		d.Segments = append(d.Segments, engine.Placed{Segment: alignment.Segment{Word: w}})
		phones = append(phones, judge.Phone{Start: edges[w], End: edges[w+1]})
	}
	got := truths(text, d, phones)
	for i, want := range [][3]float64{{0.9, 1, 1}, {0, 0, 1}, {0, 1, 1}, {0, 0, 1}} {
		if v := got[i]; math.Abs(v[judge.StartRight]-want[0]) > 0.01 || v[judge.WordSaid] != want[1] || v[judge.TextRight] != want[2] {
			t.Errorf("word %d: got %v, want %v", i, v, want)
		}
	}
	for _, v := range got[4:] { // stray, and far from where it was said
		if v[judge.TextRight] != 0 || !math.IsNaN(v[judge.WordSaid]) {
			t.Errorf("got %v for wrong text", v)
		}
	}
}

func TestAWrongTextHasNothingThatWasSaid(t *testing.T) {
	p := planter{rand.New(rand.NewPCG(1, 1)), asWords(secondEach("x", "y", "z"))}
	right := asWords(secondEach("a", "b", "c", "d", "e", "f", "g", "h", "i", "j"))
	for range 100 {
		for _, text := range [][]typed{p.wrong(right), p.wrong(right[:1])} {
			if len(text) == 0 || slices.ContainsFunc(text, func(t typed) bool { return t.truth != nil || !t.stray }) {
				t.Fatalf("got %v", text)
			}
		}
		if slips, passage := p.slips(right), p.passage(right); slices.Equal(slips, right) || slices.Equal(passage, right) {
			t.Fatalf("nothing was planted in %v, or in %v", slips, passage)
		}
	}
}
