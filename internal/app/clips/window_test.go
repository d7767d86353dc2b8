package clips

import (
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/audio"
)

func TestSampleWindowCutsExactlyAndHoldsLittle(t *testing.T) {
	clip := &audio.Clip{Rate: 1000, Samples: make([]float32, 200_000)}
	for i := range clip.Samples {
		clip.Samples[i] = float32(i)
	}
	window := sampleWindow{source: clip.Reader()}
	for _, span := range [][2]int{{0, 10}, {5, 5000}, {6, 8}, {7, 7}, {150_000, 150_300}, {199_990, 200_050}, {200_100, 200_200}} {
		got, err := window.between(float64(span[0])/1000, float64(span[1])/1000)
		want := clip.Samples[min(span[0], len(clip.Samples)):min(span[1], len(clip.Samples))]
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%v: got %d samples, %v; want %d", span, len(got), err, len(want))
		}
	}
	if cap(window.samples) > 20_000 {
		t.Errorf("the window grew to %d samples", cap(window.samples))
	}
}

func TestSafeLabel(t *testing.T) {
	for label, want := range map[string]string{"../x": "___x", "don't": "don_t", "t͡ʃʰ": "t͡ʃʰ", `a:b\c`: "a_b_c", strings.Repeat("é", 200): strings.Repeat("é", 24)} {
		if got := safeLabel(label); got != want {
			t.Errorf("%q: got %q, want %q", label, got, want)
		}
	}
}
