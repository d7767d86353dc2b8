package features

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/taualign/taualign/internal/kernel"
)

func plainEnergies(samples []float32, hop int) []float32 {
	return NewBank(1).Energies(nil, samples, hop, 0, Count(len(samples), hop))
}

func logsOf(powers []float32) []float32 {
	logs := make([]float32, len(powers))
	kernel.Log(logs, powers)
	return logs
}

func checkRows(t *testing.T, got, want []float32, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d values, want %d", len(got), len(want))
	}
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance) {
			t.Fatalf("value %d is %g, want %g", i, got[i], want[i])
		}
	}
}

// pcmNoise is white, and on the grid of 16-bit audio.
func pcmNoise(n int) []float32 {
	r := rand.New(rand.NewPCG(3, 4))
	samples := make([]float32, n)
	for i := range samples {
		samples[i] = float32(r.IntN(8192)-4096) / 32768
	}
	return samples
}

func sineAt(hz float64) []float32 {
	samples := make([]float32, 2000)
	for i := range samples {
		samples[i] = float32(math.Sin(2 * math.Pi * hz * float64(i) / Rate))
	}
	return samples
}

func bandSets(row []float32) [2][]float32 { return [2][]float32{row[:WideBands], row[WideBands:Bands]} }

// A click's power, as a distribution over the frames' middles, has its mean at the click.
func TestAClickIsFoundAtItsTime(t *testing.T) {
	const hop = 20 // fine enough to sample the short window
	for _, at := range []int{800, 839, 1013} {
		samples := make([]float32, 2000)
		samples[at] = 1
		rows := plainEnergies(samples, hop)
		for set := range 2 {
			var mass, moment float64
			for frame := range len(rows) / Bands {
				power := float64(kernel.Sum(bandSets(rows[frame*Bands:])[set]))
				mass += power
				moment += power * Seconds(float64(frame)+0.5, hop)
			}
			if got, want := moment/mass*Rate, float64(at)+0.5; math.Abs(got-want) > 0.05 {
				t.Errorf("set %d: click at sample %.2f, want %.2f", set, got, want)
			}
		}
	}
}

func TestAClickOnABoundaryFallsEquallyOnBothFrames(t *testing.T) {
	const boundary = 10
	samples := make([]float32, 2000)
	samples[boundary*Hop-1], samples[boundary*Hop] = 1, 1
	logs := logsOf(plainEnergies(samples, Hop))
	checkRows(t, logs[(boundary-1)*Bands:][:Bands], logs[boundary*Bands:][:Bands], 1e-3)
}

func TestARowDependsOnlyOnSamplesWithinReach(t *testing.T) {
	samples, bank := pcmNoise(9000), NewBank(1)
	for _, hop := range []int{7, Hop, MFCCHop, 500} {
		const first = -3
		count := min(Count(len(samples), hop)+6, 120)
		all := bank.Energies(nil, samples, hop, first, count)
		for i := range count {
			middle := centre(first+i, hop)
			from := min(max(middle-Reach, 0), len(samples))
			to := min(max(middle+Reach, 0), len(samples))
			near := make([]float32, to)
			copy(near[from:], samples[from:to])
			checkRows(t, bank.Energies(nil, near, hop, first+i, 1), all[i*Bands:][:Bands], 0)
		}
	}
}

func TestEnergiesAppends(t *testing.T) {
	samples, bank := pcmNoise(4000), NewBank(1)
	rows := bank.Energies(nil, samples, Hop, 0, 21)
	rows = bank.Energies(rows, samples, Hop, 21, 0)
	rows = bank.Energies(rows, samples, Hop, 21, 29)
	checkRows(t, rows, plainEnergies(samples, Hop), 0)
	checkRows(t, bank.Energies(nil, nil, Hop, 0, 2), make([]float32, 2*Bands), 0)
}

func TestAnOffsetChangesNoInteriorFrame(t *testing.T) {
	samples, bank := pcmNoise(4000), NewBank(1)
	shifted := make([]float32, len(samples))
	kernel.Affine(shifted, samples, 1, 0.625)
	checkRows(t, bank.Energies(nil, shifted, Hop, 2, 46), bank.Energies(nil, samples, Hop, 2, 46), 0)
}

func TestEverySIMDLevelAndGoroutineGivesTheSameBits(t *testing.T) {
	samples, bank := pcmNoise(8000), NewBank(1)
	want := plainEnergies(samples, Hop)
	for _, level := range kernel.Levels()[min(1, len(kernel.Levels())-1):] {
		restore := kernel.Use(level)
		var group sync.WaitGroup
		got := make([][]float32, 4)
		for i := range got {
			group.Go(func() { got[i] = bank.Energies(nil, samples, Hop, 0, len(want)/Bands) })
		}
		group.Wait()
		restore()
		for _, rows := range got {
			checkRows(t, rows, want, 0)
		}
	}
}

func TestAToneLandsInItsBandAtEveryWarp(t *testing.T) {
	for _, warp := range []float64{0.8, 1, 1.25} {
		bank := NewBank(warp)
		for band := range Bands {
			if BandHz(band) < 400 || warp != 1 && BandHz(band) > 5000 {
				continue // too few bins, or above the warp's knee
			}
			row := bank.Energies(nil, sineAt(BandHz(band)/warp), Hop, 10, 1)
			set := bandSets(row)[band/WideBands]
			if got := slices.Index(set, slices.Max(set)); got != band%WideBands {
				t.Errorf("warp %g: the tone for band %d peaks in band %d of its set", warp, band, got)
			}
		}
	}
}

func TestBandsSumToTheMeanSquareOfTheDifference(t *testing.T) {
	const hz = 2000
	want := 2 * math.Pow(math.Sin(math.Pi*hz/Rate), 2)
	for _, set := range bandSets(NewBank(1).Energies(nil, sineAt(hz), Hop, 10, 1)) {
		if got := float64(kernel.Sum(set)); math.Abs(got/want-1) > 0.01 {
			t.Errorf("got %g, want %g", got, want)
		}
	}
}

func TestNoBandIsEmptyAtAnyWarp(t *testing.T) {
	warps := []float64{-1, 0, 1e-9, 100, math.Inf(1), math.NaN()}
	for warp := 0.5; warp <= 2; warp += 0.01 {
		warps = append(warps, warp)
	}
	samples := pcmNoise(1000)
	for _, warp := range warps {
		if row := NewBank(warp).Energies(nil, samples, Hop, 5, 1); !(slices.Min(row) > 0) {
			t.Errorf("warp %g: %g", warp, row)
		}
	}
}

func BenchmarkEnergies(b *testing.B) {
	samples, bank := austenSamples(b)[:2*Rate], NewBank(1)
	for _, level := range kernel.Levels() {
		b.Run(level.String(), func(b *testing.B) {
			defer kernel.Use(level)()
			var rows []float32
			for b.Loop() {
				rows = bank.Energies(rows[:0], samples, Hop, 0, Count(len(samples), Hop))
			}
			reportRealTime(b, len(samples))
		})
	}
}

func reportRealTime(b *testing.B, samples int) {
	b.ReportMetric(float64(b.N*samples)/Rate/b.Elapsed().Seconds(), "×realtime")
}

// BenchmarkFirstBank includes the tables that a process builds once.
func BenchmarkFirstBank(b *testing.B) {
	for b.Loop() {
		NewBank(1)
		newAnalysis(wideSamples, wideFFTSize)
		newAnalysis(shortSamples, shortFFTSize)
	}
}
