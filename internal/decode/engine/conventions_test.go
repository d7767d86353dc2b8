package engine

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/decode/script"
)

func TestEveningLeavesEveryPhoneAFrame(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		times := []float64{0}
		for i := range 3 {
			times = append(times, times[i]+math.Pow(20, rng.Float64()))
		}
		first, second := shiftedWithin(times, 1, Pull(times, 1, rng.Float64())), shiftedWithin(times, 2, Pull(times, 2, rng.Float64()))
		if min(first, second-first, times[3]-second) < 1-1e-9 {
			t.Fatalf("%v became %g and %g", times, first, second)
		}
	}
}

func TestEvennessMovesOnlyGlides(t *testing.T) {
	english, clip := englishAndSpeech(t)
	var starts [2][]float64
	var labels []string
	for i, evenness := range []float64{0, 0.5} {
		english.Calibration.Evenness = evenness
		compile := func() (*script.Script, error) {
			return english.Compiler(script.Options{}).Compile("HH IY W AH Z N AA T AH N IH L D IH S P OW Z D Y AH NG M AE N", annotation.Phones)
		}
		d, err := english.Decode(t.Context(), clip.Reader(), compile, Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range d.Segments {
			if p.InWord() {
				starts[i] = append(starts[i], p.Onset)
				labels = append(labels, d.Entries[p.Word].Text)
			}
		}
	}
	var moved []string
	for i := range starts[0] {
		if starts[0][i] != starts[1][i] {
			moved = append(moved, labels[i-1]+" "+labels[i])
		}
	}
	if want := []string{"IY W", "W AH", "IH L", "Y AH"}; !slices.Equal(moved, want) {
		t.Errorf("the boundaries %q moved, want %q", moved, want)
	}
}
