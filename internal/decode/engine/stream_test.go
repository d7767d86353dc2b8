package engine

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/acoustic/modelfile"
)

func englishAndSpeech(t *testing.T) (*Model, *audio.Clip) {
	file, err := os.ReadFile("../../../model/english.tau")
	if err != nil {
		t.Fatal(err)
	}
	contents, err := modelfile.Unmarshal(file)
	if err != nil {
		t.Fatal(err)
	}
	clip, err := audio.ReadFile("../../../testdata/austen.wav", audio.Options{Rate: features.Rate})
	if err != nil {
		t.Fatal(err)
	}
	return New(*contents), clip
}

func TestChunksEqualTheWhole(t *testing.T) {
	m, clip := englishAndSpeech(t)
	samples := slices.Repeat(clip.Samples, 25)
	for i := range samples {
		samples[i] *= float32(1 + i/70001%3) // so that the local mean matters
	}
	// The lengths end just inside and just past the first chunk's overlap, and in a third chunk.
	edge := (chunkFrames + m.overlap()) * features.Hop
	for _, length := range []int{edge - 1, edge, len(samples)} {
		clip.Samples = samples[:length]
		streamed, seconds, err := m.Score(t.Context(), clip.Reader(), 3)
		if err != nil || seconds != clip.Duration() {
			t.Fatalf("read %g of %g s: %v", seconds, clip.Duration(), err)
		}
		c := chunk{samples: clip.Samples, to: length / features.Hop}
		m.score(&c, m.Frozen())
		whole := c.frames
		if !slices.Equal(streamed.scores.Rows, whole.scores.Rows) || !slices.Equal(streamed.details.Rows, whole.details.Rows) {
			t.Errorf("%d samples score otherwise in chunks", length)
		}
	}
}

// failingReader fails, once its source has ended, with whatever fail does.
type failingReader struct {
	audio.Reader
	fail func() error
}

func (r failingReader) Read(dst []float32) (int, error) {
	n, err := r.Reader.Read(dst)
	if err == io.EOF {
		err = r.fail()
	}
	return n, err
}

func TestTheFirstFaultInTheAudioIsReported(t *testing.T) {
	m, clip := englishAndSpeech(t)
	clip.Samples = slices.Repeat(clip.Samples, 35) // three chunks and a part
	succeed, explode := func() error { return nil }, func() error { panic("exploded") }
	for _, test := range []struct {
		read, useThird func() error
		want           string
	}{
		{func() error { return errors.New("unreadable") }, succeed, "unreadable"},
		{func() error { return errors.New("unreadable") }, func() error { return errors.New("unusable") }, "unusable"},
		{explode, succeed, "please report it: exploded"},
		{func() error { return io.EOF }, explode, "please report it: exploded"},
	} {
		for _, jobs := range []int{1, 4} {
			used := 0
			_, err := m.Stream(t.Context(), failingReader{clip.Reader(), test.read}, jobs, func(*Frames) error {
				if used++; used == 3 {
					return test.useThird()
				}
				return nil
			})
			if err == nil || !strings.Contains(err.Error(), test.want) || used != 3 {
				t.Errorf("%d jobs: got %v after %d chunks, want %q after 3", jobs, err, used, test.want)
			}
		}
	}
}
