package main

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/system/testenv"
)

func tone(hz float64) *audio.Clip {
	clip := &audio.Clip{Samples: make([]float32, 16000), Rate: 16000}
	for i := range clip.Samples {
		clip.Samples[i] = float32(0.5 * math.Sin(2*math.Pi*hz*float64(i)/16000))
	}
	return clip
}

func decibels[T float32 | float64](samples []T) float64 {
	energy := 0.0
	for _, sample := range samples {
		energy += float64(sample * sample)
	}
	return 10 * math.Log10(energy/float64(len(samples)))
}

func TestPinkNoise(t *testing.T) {
	clip := tone(440)
	noise := make([]float64, len(clip.Samples))
	for i, sample := range withPinkNoise(clip, 10, rand.New(rand.NewPCG(1, 1))).Samples {
		noise[i] = float64(sample - clip.Samples[i])
	}
	if snr := decibels(clip.Samples) - decibels(noise); math.Abs(snr-10) > 0.01 {
		t.Errorf("the ratio is %.2f dB", snr)
	}
	octave := func(low float64) float64 {
		return decibels(shape(noise, clip.Rate, func(hz float64) float64 {
			if low <= hz && hz < 2*low {
				return 1
			}
			return 0
		}))
	}
	if low, high := octave(200), octave(3200); math.Abs(low-high) > 1 {
		t.Errorf("one octave has %.1f dB, and another %.1f", low, high)
	}
}

func TestTelephoneBand(t *testing.T) {
	for hz, passes := range map[float64]bool{100: false, 300: true, 3400: true, 3800: false, 6000: false} {
		loss := decibels(tone(hz).Samples) - decibels(overTelephone(tone(hz)).Samples)
		if passes && math.Abs(loss) > 0.1 || !passes && loss < 30 {
			t.Errorf("%g Hz loses %.1f dB", hz, loss)
		}
	}
}

func TestSections(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), []string{"nowhere", "-sections", "speling"}, &out); err == nil || !strings.Contains(err.Error(), "speling") {
		t.Errorf("got %v", err)
	}
	if err := run(t.Context(), []string{testenv.Data(t, "timit"), "-sections", "joined"}, &out); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(out.String(), "| joined | words |") {
		t.Errorf("got %s", out.String())
	}
}

// The floors guard the built-in model and the search together.
func TestHardConditionsKeepTheirFloors(t *testing.T) {
	unheard := testenv.Data(t, "unheard")
	var out strings.Builder
	err := run(t.Context(), []string{
		testenv.Data(t, "timit"), "-sections", "conditions,songs",
		"-music", filepath.Join(unheard, "music"), "-babble", testenv.Data(t, "librispeech"), "-songs", filepath.Join(unheard, "songs"),
	}, &out)
	if err != nil {
		t.Fatal(err)
	}
	for name, floor := range map[string]float64{
		"clean": 94.5, "90 s of music": 93, "music under": 85, "babble": 78, "every other": 88, "sampled at": 90, "half as high": 93,
		"10 %": 92, "30 %": 86, "the opening": 92, "the middle": 94, "all": 70,
	} {
		row := regexp.MustCompile(`\| ` + name + `[^|]*\| ([\d.]+) \|.*\| (\d+) \|`).FindStringSubmatch(out.String())
		if row == nil {
			t.Fatalf("there is no row for %q in %s", name, out.String())
		}
		if share, _ := strconv.ParseFloat(row[1], 64); share < floor || row[2] != "0" {
			t.Errorf("want %g or more, and no hidden miss: %s", floor, row[0])
		}
	}
}
