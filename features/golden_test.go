package features

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/kernel"
)

// testdata/golden.py wrote the expected values.
func TestBandsAndMFCCsMatchSciPy(t *testing.T) {
	const logTolerance = 5e-4
	var golden struct {
		Start, End, BandHop int
		LogBands, MFCC      []float32
	}
	raw, err := os.ReadFile("testdata/golden.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(raw, &golden); err != nil {
		t.Fatal(err)
	}
	samples := austenSamples(t)[golden.Start:golden.End]
	for _, level := range kernel.Levels() {
		t.Run(level.String(), func(t *testing.T) {
			defer kernel.Use(level)()
			checkRows(t, logsOf(plainEnergies(samples, golden.BandHop)), golden.LogBands, logTolerance)
			checkRows(t, MFCC(samples), golden.MFCC, logTolerance)
		})
	}
}

func austenSamples(t testing.TB) []float32 {
	clip, err := audio.ReadFile("../testdata/austen.wav", audio.Options{Rate: Rate})
	if err != nil {
		t.Fatal(err)
	}
	return clip.Samples
}
