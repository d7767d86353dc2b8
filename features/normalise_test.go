package features

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/taualign/taualign/internal/kernel"
)

func spokenEnergies(t testing.TB) []float32 {
	rows := plainEnergies(austenSamples(t), Hop)
	return rows[:len(rows)-len(rows)%(blockFrames*Bands)]
}

func normalised(rows []float32) []float32 {
	rows = slices.Clone(rows)
	Normalise(rows)
	return rows
}

// filtered passes energies through a channel, given as decibels at each band's frequency.
func filtered(rows []float32, decibels func(hz float64) float64) []float32 {
	rows = slices.Clone(rows)
	for band := range Bands {
		gain := float32(math.Pow(10, decibels(BandHz(band))/10))
		for i := band; i < len(rows); i += Bands {
			rows[i] *= gain
		}
	}
	return rows
}

// decibelsApart is the mean distance between two sets of normalised rows.
func decibelsApart(a, b []float32) (total float64) {
	for i := range a {
		total += math.Abs(float64(a[i] - b[i]))
	}
	return total / float64(len(a)) / logScale * 10 / math.Ln10
}

func TestNormaliseIgnoresGain(t *testing.T) {
	rows := spokenEnergies(t)
	for _, gain := range []float64{-80, -20, 30, 90} {
		got := normalised(filtered(rows, func(float64) float64 { return gain }))
		if apart := decibelsApart(got, normalised(rows)); !(apart < 0.01) {
			t.Errorf("a gain of %v dB moves the result by %.3f dB", gain, apart)
		}
	}
}

func TestNormaliseTakesOutATilt(t *testing.T) {
	rows := spokenEnergies(t)
	want := normalised(rows)
	for _, perOctave := range []float64{-3, 3} { // 19 dB from the lowest band to the highest
		got := normalised(filtered(rows, func(hz float64) float64 { return perOctave * math.Log2(hz/1000) }))
		// A tilt changes which sounds are loudest, and so the level, which all bands share.
		shift := (kernel.Sum(got) - kernel.Sum(want)) / float32(len(want))
		whole := decibelsApart(got, want)
		kernel.Affine(got, got, 1, -shift)
		if shape := decibelsApart(got, want); !(whole < 3.5 && shape < 1) {
			t.Errorf("a tilt of %v dB an octave moves the result by %.2f dB, and its shape by %.2f dB", perOctave, whole, shape)
		}
	}
}

func TestNormaliseIgnoresLongSilence(t *testing.T) {
	const twentySeconds = 4000 * Bands
	rows := spokenEnergies(t)
	roomTone := rows[:blockFrames*Bands] // the clip opens with a pause
	for name, silence := range map[string][]float32{
		"digital silence": make([]float32, twentySeconds),
		"room tone":       slices.Repeat(roomTone, twentySeconds/len(roomTone)),
	} {
		all := normalised(slices.Concat(silence, rows, silence))
		if apart := decibelsApart(all[twentySeconds:][:len(rows)], normalised(rows)); !(apart < 1) {
			t.Errorf("%s moves the speech by %.2f dB", name, apart)
		}
		if loudest := slices.Max(all[:twentySeconds/2]); loudest > logShift {
			t.Errorf("%s far from speech is raised to %.2f, above speech's mean", name, loudest)
		}
	}
}

func TestNormalisedPiecesEqualTheWhole(t *testing.T) {
	var rows []float32
	for _, gain := range []float64{0, -30, -200, 10, -5, 20} {
		rows = append(rows, filtered(spokenEnergies(t), func(float64) float64 { return gain })...)
	}
	rows = rows[:len(rows)-3*Bands] // a last block that is not full
	const reach = NormaliseReach * Bands
	want := normalised(rows)
	for start := 0; start < len(rows); start += reach {
		end, from := min(start+reach, len(rows)), max(start-reach, 0)
		got := normalised(rows[from:min(end+reach, len(rows))])
		if !slices.Equal(got[start-from:end-from], want[start:end]) {
			t.Errorf("frames %d to %d differ", start/Bands, end/Bands)
		}
	}
}

func TestNormaliseIsAlwaysFinite(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, frames := range []int{0, 1, blockFrames + 1, 1500} {
		for name, energy := range map[string]func(i int) float32{
			"silence":     func(int) float32 { return 0 },
			"one click":   func(i int) float32 { return float32(max(1-i/Bands, 0)) },
			"a pure tone": func(i int) float32 { return float32(max(1-i%Bands, 0)) },
			"anything":    func(int) float32 { return float32(math.Pow(10, 50*rng.Float64()-40)) },
		} {
			rows := make([]float32, frames*Bands)
			for i := range rows {
				rows[i] = energy(i)
			}
			if i := slices.IndexFunc(normalised(rows), func(x float32) bool { return !(x > -50 && x < 50) }); i >= 0 {
				t.Errorf("%d frames of %s: value %d is %v", frames, name, i, normalised(rows)[i])
			}
		}
	}
}

func BenchmarkNormalise(b *testing.B) {
	rows := slices.Repeat(spokenEnergies(b), 4)
	work := make([]float32, len(rows))
	for b.Loop() {
		copy(work, rows)
		Normalise(work)
	}
	reportRealTime(b, len(rows)/Bands*Hop)
}
