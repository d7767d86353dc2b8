package alignment

import (
	"iter"
	"math"
	"testing"
)

const probabilityTolerance = 1e-4

func TestPosteriorsEqualEnumeration(t *testing.T) {
	t.Run("narrow windows", func(t *testing.T) { compareWithEnumeration(t, solvable(150, 4, 3)) })
	t.Run("windows wider than a vector", func(t *testing.T) { compareWithEnumeration(t, solvable(30, 2, 28)) })
}

func compareWithEnumeration(t *testing.T, problems iter.Seq2[problem, *Chain]) {
	for p, c := range problems {
		p.rate = false // Posteriors leaves the feature out, even from a chain that has it
		best := p.oracle()
		for _, temperature := range []float64{0.2, 1, 5} {
			mass, total := map[[2]int]float64{}, 0.0
			for _, path := range p.paths() {
				weight := math.Exp((p.score(path) - best) / temperature)
				total += weight
				for i, frame := range path {
					mass[[2]int{i, frame}] += weight
				}
			}
			got := c.Posteriors(p.w, temperature)
			for i, b := range p.boundaries {
				for frame := b.First; frame <= b.Last; frame++ {
					have, want := got[i].Probabilities[frame-got[i].First], mass[[2]int{i, frame}]/total
					if !near(float64(have), want, probabilityTolerance) {
						t.Fatalf("temperature %v: boundary %d is at %d with probability %v, want %v", temperature, i, frame, have, want)
					}
				}
			}
		}
	}
}

func TestMediansAreOrdered(t *testing.T) {
	for p, c := range solvable(100, 30, 12) {
		for _, temperature := range []float64{1e-4, 1, 1e4} {
			previous := math.Inf(-1)
			for i, d := range c.Posteriors(p.w, temperature) {
				median := d.Median()
				if !(median >= previous+1-0.01) {
					t.Fatalf("temperature %v: median %d is %v, under a frame after %v", temperature, i, median, previous)
				}
				before, after := d.Between(math.Inf(-1), median), d.Between(median, math.Inf(1))
				if !near(before, 0.5, probabilityTolerance) || !near(after, 0.5, probabilityTolerance) {
					t.Fatalf("temperature %v: median %d has %v before it and %v after", temperature, i, before, after)
				}
				previous = median
			}
		}
	}
}

func TestDistribution(t *testing.T) {
	d := Distribution{10, []float32{0, 0.25, 0.75}}
	if got, want := d.Median(), 11.5+1.0/3; !near(got, want, 1e-9) {
		t.Errorf("the median is %v, want %v", got, want)
	}
	for _, c := range [][3]float64{{11, 12, 0.5}, {0, 10.5, 0}, {0, 99, 1}, {12, 11, 0}} {
		if got := d.Between(c[0], c[1]); !near(got, c[2], 1e-9) {
			t.Errorf("from %v to %v: got %v, want %v", c[0], c[1], got, c[2])
		}
	}
}

func BenchmarkPosteriors(b *testing.B) {
	c, w := sentence(b)
	for b.Loop() {
		c.Posteriors(w, 1)
	}
}
