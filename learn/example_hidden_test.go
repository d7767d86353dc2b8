package learn_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"

	"github.com/taualign/taualign/learn"
)

// A sighting is a prediction with a hidden part: the loss looks only at the label.
type sighting struct{ label, patch int }

// A scene has five patches, one of which shows its label. Nobody says which.
type scene struct {
	patches [5]struct{ salience, tint float64 }
	label   int // 0 or 1
}

func (e *scene) Predict(w []float64) sighting { return e.PredictAdjusted(w, 0) }
func (e *scene) Loss(y sighting) float64      { return math.Abs(float64(y.label - e.label)) }

func (e *scene) Features(y sighting) []float64 {
	patch := e.patches[y.patch]
	return []float64{float64(2*y.label-1) * patch.tint, patch.salience}
}

func (e *scene) PredictAdjusted(w []float64, scale float64) (best sighting) {
	top := math.Inf(-1)
	for k := range 2 * len(e.patches) {
		y := sighting{k % 2, k / 2}
		phi := e.Features(y)
		if score := w[0]*phi[0] + w[1]*phi[1] + scale*e.Loss(y); score > top {
			top, best = score, y
		}
	}
	return best
}

func scenes(rng *rand.Rand, n int) []learn.Example[sighting] {
	examples := make([]learn.Example[sighting], n)
	for i := range examples {
		e := &scene{label: rng.IntN(2)}
		for k := range e.patches {
			e.patches[k].salience, e.patches[k].tint = rng.NormFloat64(), 2*rng.NormFloat64()
		}
		telling := &e.patches[rng.IntN(len(e.patches))]
		telling.salience += 3
		telling.tint = float64(2*e.label-1) * (1.5 + 0.5*rng.NormFloat64())
		examples[i] = e
	}
	return examples
}

// Direct loss never asks for the truth, so it learns which patch to look at from the labels alone.
func Example_hiddenVariable() {
	rng := rand.New(rand.NewPCG(1, 2))
	start := []float64{1, 0}
	w, err := learn.Train(context.Background(), scenes(rng, 200), start, learn.Settings{})
	if err != nil {
		log.Fatal(err)
	}
	unseen := scenes(rng, 2000)
	fmt.Printf("loss %.1f before, %.1f after\n", meanLoss(unseen, start), meanLoss(unseen, w))
	// Output: loss 0.4 before, 0.0 after
}
