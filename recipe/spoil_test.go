package recipe

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

func sine(hz float64, length int) []float32 {
	samples := make([]float32, length)
	for i := range samples {
		samples[i] = float32(math.Sin(2 * math.Pi * hz * float64(i) / features.Rate))
	}
	return samples
}

func testMixer(seed uint64, length int) *mixer {
	return &mixer{Rand: rand.New(rand.NewPCG(seed, 0)), other: make([]float32, length), spare: make([]float32, length)}
}

func TestFilterHasItsGainAndNoDelay(t *testing.T) {
	for hz, want := range map[float64]float32{500: 0.5, 1500: 0.5, 3000: 0, 7000: 0} {
		plain := sine(hz, 4000)
		filtered := slices.Clone(plain)
		testMixer(1, 0).filter(filtered, func(hz float64) float64 {
			if hz < 2000 {
				return 0.25
			}
			return 0
		})
		for i := filterReach; i < len(plain)-filterReach; i++ {
			if math.Abs(float64(filtered[i]-want*plain[i])) > 2e-3 {
				t.Fatalf("%v Hz, sample %d: %v, want %v", hz, i, filtered[i], want*plain[i])
			}
		}
	}
}

func TestRoomFollowsTheSoundAndDiesAway(t *testing.T) {
	const at, tenth = 1000, features.Rate / 10
	for seed := range uint64(20) {
		samples := make([]float32, 2*features.Rate)
		samples[at] = 1
		testMixer(seed, len(samples)).reverberate(samples, true)
		before, early, late := size(samples[:at]), size(samples[at+1:][:tenth]), size(samples[at+11*tenth:][:tenth])
		if before > 1e-6 || math.Abs(float64(samples[at]-1)) > 1e-6 || early < 0.2 || late > early/300 {
			t.Errorf("seed %d: %v before the click, %v of it, %v after it and %v a second later", seed, before, samples[at], early, late)
		}
	}
}

func TestBackgroundIsAddedAtItsLevel(t *testing.T) {
	plain := sine(440, features.Rate)
	samples, m := slices.Clone(plain), testMixer(1, len(plain))
	m.loop(whiteNoise()[:3000])
	m.addOther(samples, 20)
	for i := range samples {
		samples[i] -= plain[i]
	}
	if ratio := size(samples) / size(plain); math.Abs(float64(ratio)-0.1) > 1e-3 {
		t.Errorf("20 dB under gave a ratio of %v", ratio)
	}
}

func TestDrawnOutLabelsFollowTheSound(t *testing.T) {
	phones := inventory.New([]inventory.Unit{silence, {Spelling: inventory.Spell("AA", phone.ARPAbet)}}, 3, true)
	labels := []label{{0, 0, 0.2}, {1, 0.2, 0.35}, {0, 0.35, 0.6}, {1, 0.6, 0.7}, {0, 0.7, 20}}
	in, out := make([]float32, 20*features.Rate), make([]float32, 20*features.Rate)
	for i := range 2400 { // pulses that ring at a formant
		in[3200+i] = float32(math.Exp(-float64(i%128)/30) * math.Cos(float64(i%128)/4))
	}
	copy(in[9600:11200], in[3200:])
	longer, parted := 0, 0
	for seed := range uint64(40) {
		moved := drawOut(out, in, 0, labels, phones, rand.New(rand.NewPCG(seed, 0)))
		if moved[len(moved)-1].Start > 0.8 {
			longer++
		}
		if len(moved) > len(labels) {
			parted++
		}
		for _, l := range moved {
			const slack = 0.012
			for at := l.Start + slack; at+0.02 < min(l.End, 20)-slack; at += 0.01 {
				level := size(out[int(at*features.Rate):][:320])
				if sounding := level > 0.5; sounding != (l.Unit != inventory.Silence) {
					t.Fatalf("seed %d: the level at %.3f s is %v, in %v", seed, at, level, l)
				}
			}
		}
	}
	if longer < 15 || parted == 0 {
		t.Errorf("of 40, %d were drawn out and %d parted by pauses", longer, parted)
	}
}

func TestPausesUnderBabbleKeepOnlyTheirEdges(t *testing.T) {
	states := slices.Concat(make([]int, 50), []int{3, 4, 5}, make([]int, 20), []int{6}, make([]int, 50))
	ignorePauses(states)
	ignored := func(count int) []int { return slices.Repeat([]int{-1}, count) }
	want := slices.Concat(ignored(34), make([]int, 16), []int{3, 4, 5}, make([]int, 20), []int{6}, make([]int, 16), ignored(34))
	if !slices.Equal(states, want) {
		t.Errorf("got %v", states)
	}
}
