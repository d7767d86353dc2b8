package annotation

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestDurations(t *testing.T) {
	a := alignment()
	a.TextTiers = []Tier{{Name: MarkTier, Intervals: []Interval{span("[laughs]", 1.5, 1.8)}}}
	const want = `{"rate":1000,"hop":100,"frames":21,"labels":["sil","HH","OW1","sil","M","spn","sil"],"durations":[3,2,3,2,5,3,3]}` + "\n"
	if got := writtenWith(t, a, Durations, Options{SampleRate: 1000, Hop: 100}); got != want {
		t.Errorf("got %s", got)
	}
	if _, err := durationsOf(a, Options{SampleRate: 1000, Hop: 1500}); err == nil || !strings.Contains(err.Error(), "shorter hop") {
		t.Errorf("with more phones than frames: %v", err)
	}
	a.Tiers = append(a.Tiers, Tier{Name: "A - phones", Intervals: []Interval{span("a", 0, 1)}}, Tier{Name: "B - phones", Intervals: []Interval{span("b", 0.5, 2)}})
	if _, err := durationsOf(a, Options{SampleRate: 1000, Hop: 100}); err == nil || !strings.Contains(err.Error(), "at once") {
		t.Errorf("with overlap: %v", err)
	}
}

func TestDurationsFillTheFramesWithNoZero(t *testing.T) {
	const rate, hop = 22050, 256
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		phones, samples := []Interval{span("a", 0, 0.5)}, rate/2
		for range random.IntN(30) {
			start := samples + random.IntN(2)*random.IntN(600)
			samples = start + 1 + random.IntN(500)
			phones = append(phones, span("a", float64(start)/rate, float64(samples)/rate))
		}
		a := &Annotation{Duration: float64(samples) / rate, Tiers: []Tier{{Name: PhoneTier, Intervals: phones}}}
		for framing, frames := range map[Framing]int{Centred: samples/hop + 1, Floor: samples / hop, Ceiling: (samples + hop - 1) / hop} {
			d, err := durationsOf(a, Options{SampleRate: rate, Hop: hop, Framing: framing})
			sum := 0
			for _, duration := range d.Durations {
				sum += duration
			}
			if err != nil || sum != frames || slices.Min(d.Durations) < 1 || strings.Count(strings.Join(d.Labels, ""), "a") != len(phones) {
				t.Fatalf("%s: got %+v, %v; want %d frames", framing, d, err, frames)
			}
		}
	}
}

func durationsOf(a *Annotation, o Options) (d frameDurations, err error) {
	var out bytes.Buffer
	if err := Write(&out, a, Durations, o); err != nil {
		return d, err
	}
	err = json.Unmarshal(out.Bytes(), &d)
	return d, err
}
