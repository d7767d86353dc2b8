package alignment

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/taualign/taualign/learn"
)

func TestLosses(t *testing.T) {
	unknown := math.NaN()
	path := []int{0, 12, 25, 30}
	for _, c := range []struct {
		loss  Loss
		truth []float64
		want  float64
	}{
		{Loss{Insensitive, 2}, []float64{0, 10, 20, 32.5}, (3 + 0.5) / 4},
		{Loss{Tau: 2}, []float64{0, 10, 20, unknown}, 3.0 / 3},
		{Loss{Misalignment, 2}, []float64{0, 10, 20, 32.5}, 2.0 / 4},
		{Loss{Misalignment, 2}, []float64{unknown, unknown, 20, unknown}, 1},
		{Loss{Misalignment, 2}, []float64{unknown, unknown, unknown, unknown}, 0},
		{Loss{Kind: IoU}, []float64{0, 12, 25, 30}, 0},
		{Loss{Kind: IoU}, []float64{0, 10, 20, 30}, 1 - (10.0+8+5)/(12+15+10)},
		{Loss{Kind: IoU}, []float64{0, 10, unknown, 30}, 1 - 10.0/12},
		{Loss{Kind: IoU}, []float64{unknown, unknown, unknown, unknown}, 0},
	} {
		if got := c.loss.Of(path, c.truth); !near(got, c.want, 1e-12) {
			t.Errorf("%+v of %v against %v is %v, want %v", c.loss, path, c.truth, got, c.want)
		}
	}
}

func TestParseLossKind(t *testing.T) {
	for _, kind := range []LossKind{Insensitive, Misalignment, IoU} {
		if got, err := ParseLossKind(string(kind)); got != kind || err != nil {
			t.Errorf("%s: got %q, %v", kind, got, err)
		}
		if _, err := ParseLossKind("hinge"); err == nil || !strings.Contains(err.Error(), string(kind)) {
			t.Errorf("the error should offer %s: %v", kind, err)
		}
	}
}

// randomTruth has times between frames, outside the windows, and unknown.
func randomTruth(rng *rand.Rand, boundaries []Boundary) (truth []float64) {
	for _, b := range boundaries {
		time := float64(b.First-1) + rng.Float64()*float64(b.size()+1)
		if rng.IntN(5) == 0 {
			time = math.NaN()
		}
		truth = append(truth, time)
	}
	return truth
}

func TestLossAdjustedDecoding(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, loss := range []Loss{{Insensitive, 1}, {Misalignment, 1}} {
		moved := 0
		for p, c := range solvable(100, 4, 3) {
			truth := randomTruth(rng, p.boundaries)
			e := NewExample(c, truth, loss)
			for _, scale := range []float64{-12, 0, 12} {
				objective := func(path []int) float64 { return p.score(path) + scale*loss.Of(path, truth) }
				path := e.(learn.Adjustable[[]int]).PredictAdjusted(p.w, scale)
				if want := p.bruteForce(objective); !near(objective(path), want, scoreTolerance) {
					t.Fatalf("%+v times %v: %v scores %v, and the best is %v", loss, scale, path, objective(path), want)
				}
				change := e.Loss(path) - e.Loss(e.Predict(p.w))
				if change*scale < 0 {
					t.Fatalf("%+v times %v changed the loss by %v", loss, scale, change)
				}
				if change != 0 {
					moved++
				}
			}
		}
		if moved < 50 {
			t.Errorf("%+v moved only %d paths", loss, moved)
		}
	}
}

func TestTruthIsTheNearestPath(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for p, c := range solvable(100, 4, 3) {
		truth := randomTruth(rng, p.boundaries)
		closeness := func(path []int) float64 { return -Loss{}.Of(path, truth) }
		e := NewExample(c, truth, Loss{Kind: IoU})
		if _, ok := e.(learn.Adjustable[[]int]); ok {
			t.Fatal("IoU does not split by boundary, yet offers loss-adjusted decoding")
		}
		path := e.(learn.Labelled[[]int]).Truth()
		if math.IsInf(p.score(path), -1) || !near(closeness(path), p.bruteForce(closeness), 0.005) {
			t.Fatalf("%v is not the nearest path to %v", path, truth)
		}
	}
}
