package window

import (
	"slices"
	"testing"

	"github.com/taualign/taualign/audio"
)

func TestItCutsExactlyAndHoldsLittle(t *testing.T) {
	const length, margin = 200_000, 500
	padded := make([]float32, length+2*margin)
	clip := &audio.Clip{Rate: 1000, Samples: padded[margin:][:length]}
	for i := range clip.Samples {
		clip.Samples[i] = float32(i + 1)
	}
	w := Window{Source: clip.Reader()}
	for _, span := range [][2]int{{-3, 2}, {0, 10}, {5, 5000}, {6, 8}, {7, 7}, {150_000, 150_300}, {199_990, 200_050}, {200_100, 200_200}} {
		got, err := w.Between(span[0], span[1])
		if want := padded[margin+span[0] : margin+span[1]]; err != nil || !slices.Equal(got, want) || cap(w.samples) > 20_000 {
			t.Errorf("%v: got %d samples of %d held, %v; want %d", span, len(got), cap(w.samples), err, len(want))
		}
	}
}
