package learn_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/taualign/taualign/learn"
)

// An onset is the problem of finding where something starts, from two cues at each of 20 places.
type onset struct {
	cues  [20][2]float64
	truth int
}

func (e *onset) Predict(w []float64) int  { return e.PredictAdjusted(w, 0) }
func (e *onset) Features(y int) []float64 { return e.cues[y][:] }
func (e *onset) Loss(y int) float64       { return min(math.Abs(float64(y-e.truth)), 1) }

func (e *onset) PredictAdjusted(w []float64, scale float64) int {
	scores := make([]float64, len(e.cues))
	for y := range scores {
		scores[y] = floats.Dot(w, e.Features(y)) + scale*e.Loss(y)
	}
	return floats.MaxIdx(scores)
}

// onsets makes examples whose first cue is large and weak, and whose second is small and strong.
func onsets(rng *rand.Rand, n int) []learn.Example[int] {
	examples := make([]learn.Example[int], n)
	for i := range examples {
		e := &onset{truth: rng.IntN(20)}
		for y := range e.cues {
			here := 1 - e.Loss(y)
			e.cues[y] = [2]float64{100 * (2*here + rng.NormFloat64()), 0.01 * (3*here + rng.NormFloat64())}
		}
		examples[i] = e
	}
	return examples
}

func meanLoss[Y any](examples []learn.Example[Y], w []float64) float64 {
	sum := 0.0
	for _, e := range examples {
		sum += e.Loss(e.Predict(w))
	}
	return sum / float64(len(examples))
}

func ExampleTrain() {
	rng := rand.New(rand.NewPCG(1, 2))
	start := []float64{1, 0}
	w, err := learn.Train(context.Background(), onsets(rng, 200), start, learn.Settings{})
	if err != nil {
		log.Fatal(err)
	}
	unseen := onsets(rng, 1000)
	fmt.Printf("loss %.1f before, %.1f after\n", meanLoss(unseen, start), meanLoss(unseen, w))
	// Output: loss 0.4 before, 0.1 after
}

func ExampleCertify() {
	ctx, rng := context.Background(), rand.New(rand.NewPCG(1, 2))
	earlier, sample := onsets(rng, 200), onsets(rng, 500)

	// The prior must be fixed without looking at the sample.
	w, err := learn.Train(ctx, earlier, []float64{1, 0}, learn.Settings{})
	if err != nil {
		log.Fatal(err)
	}
	widths, err := learn.FitWidth(ctx, earlier, w, 0.02, 0)
	if err != nil {
		log.Fatal(err)
	}
	c, err := learn.Certify(ctx, sample, w, learn.Gaussian{Centre: w, Width: widths}, learn.BoundSettings{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("risk %.1f on the sample, and below 0.2 in truth: %v\n", c.Risk, c.Catoni < 0.2)
	// Output: risk 0.1 on the sample, and below 0.2 in truth: true
}
