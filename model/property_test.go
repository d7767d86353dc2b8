package model_test

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/model"
)

var seeds = flag.Int("seeds", 60, "how many random recordings to align")

// jumble returns speech, noise and silence, with a text that is partly its own.
// Every tenth is long enough to be cut into blocks.
func jumble(seed int) (speech, annotation.Input) {
	random := rand.New(rand.NewPCG(uint64(seed), 7))
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	input, seconds := annotation.Words, random.ExpFloat64()*2
	if random.IntN(2) == 0 {
		input = annotation.Phones
	}
	if seed%10 == 0 {
		seconds = 58 + 50*random.Float64()
	}
	marks, faults := pick("", "|", "sil", "sil sp", "spn"), random.Float64()
	var parts []speech
	for left := seconds; left > 0; left -= parts[len(parts)-1].seconds() {
		part := phrases()[random.IntN(len(phrases()))]
		if input == annotation.Phones {
			part = join(inPhones(part), speech{text: marks})
		}
		if random.Float64() < faults*faults {
			length := seconds * random.Float64() * random.Float64()
			switch random.IntN(7) {
			case 0:
				part = part.saying("")
			case 1:
				part = speech{text: strings.Repeat(part.text+" ", 1+random.IntN(8))}
			case 2:
				part = join(part, silence(length))
			case 3:
				part = join(part, roomNoise(length).mapped(func(x float32) float32 { return 100 * x }))
			case 4: // a sound that goes on and on
				part = join(part, speech{samples: slices.Repeat(austen().cut(2.45, 2.55).samples, int(10*length))})
			case 5:
				part = join(ramble(random.Uint64(), length, phrases())...).saying(map[annotation.Input]string{annotation.Words: "男", annotation.Phones: "spn"}[input])
			case 6:
				part = part.saying(map[annotation.Input]string{annotation.Words: pick("a", "a 1984th", "zyxwv"), annotation.Phones: pick("tcl t", "kcl", "q", "sil")}[input])
			}
		}
		parts = append(parts, part)
	}
	whole := join(parts...)
	whole.samples = whole.samples[:len(whole.samples)-random.IntN(min(len(whole.samples), rate/2)+1)]
	return whole, input
}

func TestNothingIsLost(t *testing.T) {
	t.Parallel()
	refused := 0
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s, input := jumble(seed)
			a, err := s.try(model.Options{Input: input, Bursts: seed%3 == 0})
			if err != nil {
				expected := []string{"could be placed", "no speech", "no words", "is empty", "cannot be pronounced"}
				if refused++; !slices.ContainsFunc(expected, func(part string) bool { return strings.Contains(err.Error(), part) }) {
					t.Fatal(err)
				}
				return
			}
			checkSound(t, a)
			checkLabels(t, tierOf(a), strings.ReplaceAll(s.text, "|", ""))
			checkTiles(t, a)
		})
	}
	if refused > *seeds/3 {
		t.Errorf("%d of %d were refused", refused, *seeds)
	}
}

// checkTiles requires that as a TextGrid every tier runs from 0 to the duration with no gap or sliver.
func checkTiles(t *testing.T, a *annotation.Annotation) {
	t.Helper()
	grid := must(annotation.Read(bytes.NewReader(written(a, annotation.TextGrid)), annotation.TextGrid, annotation.Options{}))
	for i, tier := range grid.Tiers {
		if tier.Points {
			continue
		}
		now, labelled := 0.0, 0
		for _, interval := range tier.Intervals {
			if interval.Label != "" {
				labelled++
			}
			if interval.Start != now || interval.End <= now {
				t.Fatalf("%s: %+v follows %g", tier.Name, interval, now)
			}
			now = interval.End
		}
		given := a.Marks() // which follow the other tiers, and come before the warnings
		if i < len(a.Tiers) {
			given = slices.Clone(a.Tiers[i].Intervals)
		}
		placed := slices.DeleteFunc(given, func(i annotation.Interval) bool { return i.End == i.Start || i.Label == "" })
		if now != a.Duration || labelled != len(placed) && tier.Name != "warnings" {
			t.Fatalf("%s ends at %g of %g s, with %d of %d labels", tier.Name, now, a.Duration, labelled, len(placed))
		}
	}
}

func TestEveryShortLength(t *testing.T) {
	for samples := 0; samples < 2600; samples += 43 {
		s := speech{austen().samples[38500:][:samples], "sil M tcl t sil"}
		if a, err := s.try(model.Options{}); err == nil {
			checkSound(t, a)
			checkLabels(t, a.Phones(), s.text)
		} else if samples > 1280 { // a sound of under 80 ms, alone, may pass for a click
			t.Errorf("%d samples: %v", samples, err)
		}
	}
}

func TestSameBytesWithAnyJobsAndAtOnce(t *testing.T) {
	t.Parallel()
	recordings := append([]speech{join(ramble(6, 95, phrases())...)}, clips()...)
	var group sync.WaitGroup
	for _, s := range recordings {
		want := written(align(t, s, model.Options{Jobs: 1}), annotation.JSON)
		for _, jobs := range []int{2, 5} {
			group.Go(func() {
				if a, err := s.try(model.Options{Jobs: jobs}); err != nil || !bytes.Equal(written(a, annotation.JSON), want) {
					t.Errorf("%d jobs change the result for %.1f s (%v)", jobs, s.seconds(), err)
				}
			})
		}
	}
	group.Wait()
}

func BenchmarkAlign(b *testing.B) {
	long := join(ramble(1, 600, phrases())...)
	for name, s := range map[string]speech{
		"short words": austen(), "short phones": austen().saying(austenPhones),
		"long words": long, "long phones": inPhones(long), "long and wrong": long.saying(strings.Repeat(unrelatedText+" ", 1000)),
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := s.try(model.Options{Jobs: 1}); (err != nil) != strings.Contains(name, "wrong") {
					b.Fatal(err)
				}
			}
			b.ReportMetric(s.seconds()*float64(b.N)/b.Elapsed().Seconds(), "×realtime")
		})
	}
}
