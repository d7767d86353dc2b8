package features

import (
	"math"
	"slices"
	"testing"

	"github.com/taualign/taualign/internal/kernel"
)

func TestMFCCIgnoresTheLevel(t *testing.T) {
	samples := austenSamples(t)
	quiet := make([]float32, len(samples))
	kernel.Affine(quiet, samples, 1e-4, 0)
	checkRows(t, MFCC(quiet), MFCC(samples), 2e-3)
}

func TestMFCCIgnoresDigitalSilence(t *testing.T) {
	const extraFrames = 3000
	margin, extra := make([]float32, 10*MFCCHop), make([]float32, extraFrames*MFCCHop)
	samples := slices.Concat(margin, austenSamples(t)[:Rate], margin)
	want := MFCC(samples)
	got := MFCC(slices.Concat(extra, samples, extra))
	checkRows(t, got[extraFrames*MFCCSize:][:len(want)], want, 0)
	if largest := max(slices.Max(got), -slices.Min(got)); !(largest < 100) {
		t.Errorf("a value of %g", largest)
	}
}

func TestMFCCOfAlmostNothing(t *testing.T) {
	checkRows(t, MFCC(nil), nil, 0)
	checkRows(t, MFCC([]float32{0.5}), make([]float32, MFCCSize), 0)
	checkRows(t, MFCC(make([]float32, MFCCHop+1)), make([]float32, 2*MFCCSize), 0)
	faint := pcmNoise(1000)
	kernel.Affine(faint, faint, 1e-19, 0)
	if rows := MFCC(faint); !(kernel.Dot(rows, rows) < math.MaxFloat32) {
		t.Error("denormal powers gave values that are not finite")
	}
}

func BenchmarkMFCC(b *testing.B) {
	samples := austenSamples(b)
	for b.Loop() {
		MFCC(samples)
	}
	reportRealTime(b, len(samples))
}
