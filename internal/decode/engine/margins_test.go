package engine

import (
	"slices"
	"testing"

	"github.com/taualign/taualign/internal/acoustic/modelfile"
)

func TestAMarginFollowsTheFading(t *testing.T) {
	english, _ := englishAndSpeech(t)
	fading := func(dBPerFrame, background float32) (levels []float32) {
		for frame := range 100 {
			levels = append(levels, max(-dBPerFrame*float32(max(frame-10, 0)), background))
		}
		return levels
	}
	voicing := slices.Concat(slices.Repeat([]float32{-40}, 30), slices.Repeat([]float32{-15}, 20), []float32{0, 0})
	margin := modelfile.Margin{Seconds: 0.01, FadingDB: 8}
	for _, c := range []struct {
		name       string
		margin     modelfile.Margin
		kind       int
		time, want float64
		levels     []float32
	}{
		{"a quick fade", margin, modelfile.Offset, 10, 2 + 2, fading(4, -40)},
		{"a slow fade", margin, modelfile.Offset, 10, 2 + 8, fading(1, -40)},
		{"a loud background", margin, modelfile.Offset, 10, 2 + 3, fading(1, -15)},
		{"a model from before fading was fitted", modelfile.Margin{Seconds: 0.01}, modelfile.Offset, 10, 2, fading(1, -40)},
		{"the end of the audio", margin, modelfile.Offset, 99, 2, fading(0, 0)},
		{"voicing before a burst", margin, modelfile.StopOnset, 50, -21, voicing},
	} {
		if got := english.Margin(c.margin, c.kind, c.time, c.levels); got != c.want {
			t.Errorf("%s: got %g frames, want %g", c.name, got, c.want)
		}
	}
}
