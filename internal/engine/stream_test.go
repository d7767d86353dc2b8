package engine

import (
	"os"
	"slices"
	"testing"

	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/features"
)

func TestChunksEqualTheWhole(t *testing.T) {
	file, err := os.ReadFile("../../model/english.tau")
	if err != nil {
		t.Fatal(err)
	}
	m, err := Unmarshal(file)
	if err != nil {
		t.Fatal(err)
	}
	clip, err := audio.ReadFile("../../testdata/austen.wav", audio.Options{Rate: features.Rate})
	if err != nil {
		t.Fatal(err)
	}
	samples := slices.Repeat(clip.Samples, 25)
	for i := range samples {
		samples[i] *= float32(1 + i/70001%3) // so that the local mean matters
	}
	// The lengths end just inside and just past the first chunk's overlap, and in a third chunk.
	edge := (chunkFrames + m.overlap()) * features.Hop
	for _, length := range []int{edge - 1, edge, len(samples)} {
		clip.Samples = samples[:length]
		var streamed frames
		count, err := m.stream(t.Context(), clip.Reader(), 3, func(f *frames) error { streamed.append(*f); return nil })
		if err != nil || count != length {
			t.Fatalf("read %d of %d samples: %v", count, length, err)
		}
		var whole frames
		m.score(&whole, m.Frozen(), clip.Samples, 0, features.Count(length, features.Hop))
		if !slices.Equal(streamed.scores.Rows, whole.scores.Rows) || !slices.Equal(streamed.details.Rows, whole.details.Rows) {
			t.Errorf("%d samples score otherwise in chunks", length)
		}
	}
}
