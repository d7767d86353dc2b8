package recipe

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/taualign/taualign/internal/acoustic/inventory"
)

func TestALoneWordKeepsItsLabelsOnItsSamples(t *testing.T) {
	whole := &clip{extent: extent{1000, 5 * 16000}}
	for i := range 20 {
		whole.labels = appendLabel(whole.labels, i%10*(i/10*9+1), float64(i+1)/4)
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		word := whole.loneWord(rng)
		offset, count := float64(word.extent.Offset-1000)/16000, len(word.labels)
		if count < 2 || count > 7 || word.labels[0].Unit != inventory.Silence && word.labels[count-1].Unit != inventory.Silence {
			t.Fatalf("%v are not a few phones beside a pause", word.labels)
		}
		for _, l := range word.labels {
			if !slices.ContainsFunc(whole.labels, func(own label) bool { return own.Unit == l.Unit && math.Abs(own.Start-offset-l.Start) < 1e-3 }) {
				t.Fatalf("%v, from %g s on, is not in the clip", l, offset)
			}
		}
	}
}
