package whisper

import (
	"io"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/kernel"
	"github.com/taualign/taualign/internal/system/testenv"
)

const usualHop = 320

func encoderIn(t testing.TB, p kernel.Precision) (e *Encoder) {
	if _, err := (Source{Folder: testenv.Whisper(t)}).obtain(t.Context(), pinned, false, func(r io.Reader) { e = read(r, p) }); err != nil {
		t.Fatal(err)
	}
	return e
}

func speech(t testing.TB) []float32 {
	clip, err := audio.ReadFile("../../../testdata/austen.wav", audio.Options{Rate: features.Rate})
	if err != nil {
		t.Fatal(err)
	}
	return slices.Repeat(clip.Samples, 3)[:7*features.Rate]
}

func relativeError(got, want []float32) float64 {
	return math.Sqrt(float64(kernel.SquaredDistance(got, want) / kernel.Dot(want, want)))
}

// testdata/reference.py makes the reference.
func TestOutputsAreThoseOfTransformers(t *testing.T) {
	const rowStep, scale = 29, 1024
	raw, err := os.ReadFile("testdata/austen.int16")
	if err != nil {
		t.Fatal(err)
	}
	want := make([]float32, len(raw)/2)
	kernel.Widen(want, raw)
	kernel.Affine(want, want, 32768/scale, 0)
	tolerances := map[kernel.Precision]float64{kernel.Floats: 0.001, kernel.Shorts: 0.02, kernel.Bytes: 0.08}
	for _, p := range slices.Compact([]kernel.Precision{kernel.Floats, kernel.Finer(), kernel.Fastest()}) {
		var got []float32
		for rows := range slices.Chunk(encoderIn(t, p).Encode(nil, speech(t), usualHop), rowStep*Width) {
			got = append(got, rows[:Width]...)
		}
		if len(got) != len(want) {
			t.Fatalf("got %d values, want %d", len(got), len(want))
		}
		e := relativeError(got, want)
		if t.Logf("%d numbers in 32 bits: the error is %.4f of the outputs", p, e); !(e < tolerances[p]) {
			t.Fail()
		}
	}
}

func TestAnyLevelLengthAndTempoWillDo(t *testing.T) {
	e, samples := encoderIn(t, kernel.Fastest()), speech(t)[:features.Rate]
	want := e.Encode(nil, samples, usualHop)
	for _, gain := range []float32{1e-4, 1 << 31} {
		scaled := make([]float32, len(samples))
		kernel.Affine(scaled, samples, gain, 0)
		if got := relativeError(e.Encode(nil, scaled, usualHop), want); !(got < 0.1) {
			t.Errorf("a gain of %g changes %g of the outputs", gain, got)
		}
	}
	for _, c := range []struct {
		samples   []float32
		hop, rows int
	}{{samples[:1], usualHop, 1}, {samples[:321], usualHop, 2}, {make([]float32, 999), usualHop, 4}, {samples, 132, 122}, {samples, 556, 29}} {
		got := e.Encode(nil, c.samples, c.hop)
		if power := kernel.Dot(got, got) / float32(c.rows*Width); len(got) != c.rows*Width || !(0.99 < power && power < 1.01) {
			t.Errorf("%d samples at a hop of %d: %d values, of power %g", len(c.samples), c.hop, len(got), power)
		}
	}
	if !slices.Equal(e.Encode(nil, samples, usualHop), want) {
		t.Error("the outputs depend on what was encoded before")
	}
}

func BenchmarkEncode(b *testing.B) {
	e, samples := encoderIn(b, kernel.Fastest()), slices.Repeat(speech(b), 2)[:WindowFrames*usualHop]
	var out []float32
	for b.Loop() {
		out = e.Encode(out, samples, usualHop)
	}
}

func BenchmarkOpen(b *testing.B) {
	for b.Loop() {
		encoderIn(b, kernel.Fastest())
	}
}
