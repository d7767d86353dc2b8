package learn_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize/convex/lp"

	"github.com/taualign/taualign/learn"
)

// Binary labels on two triangles that share an edge.
const nodes = 4

var edges = [...][2]int{{0, 1}, {1, 2}, {2, 0}, {1, 3}, {3, 2}}

// Beliefs are a point of the local polytope: P(yᵢ = 1) for each node, then
// P(yᵢ = yⱼ = 1) for each edge. Where a loop is frustrated they hold halves.
type beliefs [nodes + len(edges)]float64

// A loopy example has a noisy view of each label, and of whether each edge's ends differ.
type loopy struct {
	truth, views [nodes]float64
	differ       [len(edges)]float64
}

func (e *loopy) Features(b beliefs) []float64 {
	phi := []float64{floats.Dot(e.views[:], b[:nodes]), 0}
	for k, edge := range edges {
		phi[1] += e.differ[k] * (b[edge[0]] + b[edge[1]] - 2*b[nodes+k])
	}
	return phi
}

// Loss is the expected share of wrong labels, which is linear in the beliefs as the features are.
func (e *loopy) Loss(b beliefs) float64 {
	sum := 0.0
	for i, truth := range e.truth {
		sum += math.Abs(b[i] - truth)
	}
	return sum / nodes
}

func (e *loopy) Predict(w []float64) beliefs { return e.PredictAdjusted(w, 0) }

// PredictAdjusted solves the linear program. With a slack variable each, an
// edge's constraints say that its other three states have no negative belief.
func (e *loopy) PredictAdjusted(w []float64, scale float64) (b beliefs) {
	const rows = 3 * len(edges)
	a, limits := mat.NewDense(rows, len(b)+rows, nil), make([]float64, rows)
	var slacks []int
	for k, edge := range edges {
		for r, row := range [3][4]float64{{-1, 0, 1, 0}, {0, -1, 1, 0}, {1, 1, -1, 1}} {
			r += 3 * k
			slacks, limits[r] = append(slacks, len(b)+r), row[3]
			a.Set(r, edge[0], row[0])
			a.Set(r, edge[1], row[1])
			a.Set(r, nodes+k, row[2])
			a.Set(r, len(b)+r, 1)
		}
	}
	costs := make([]float64, len(b)+rows)
	for v := range b {
		var unit beliefs
		unit[v] = 1
		costs[v] = -floats.Dot(w, e.Features(unit)) - scale*(e.Loss(unit)-e.Loss(beliefs{}))
	}
	_, solution, err := lp.Simplex(costs, a, limits, 1e-9, slacks)
	if err != nil {
		log.Fatal(err)
	}
	copy(b[:], solution)
	return b
}

func loopies(rng *rand.Rand, n int) []learn.Example[beliefs] {
	examples := make([]learn.Example[beliefs], n)
	for i := range examples {
		e := new(loopy)
		for v := range nodes {
			e.truth[v] = float64(rng.IntN(2))
			e.views[v] = 2*e.truth[v] - 1 + 1.2*rng.NormFloat64()
		}
		for k, edge := range edges {
			e.differ[k] = 2*math.Abs(e.truth[edge[0]]-e.truth[edge[1]]) - 1 + 0.7*rng.NormFloat64()
		}
		examples[i] = e
	}
	return examples
}

// The learners need only a finite set to predict from, so the corners of a
// linear-programming relaxation will do where exact prediction is too hard.
func Example_relaxation() {
	rng := rand.New(rand.NewPCG(1, 2))
	examples, unseen, start := loopies(rng, 100), loopies(rng, 300), []float64{1, 0}
	for _, method := range []learn.Method{learn.Direct, learn.RandomMAP} {
		w, err := learn.Train(context.Background(), examples, start, learn.Settings{Method: method, Epochs: 3})
		if err != nil {
			log.Fatal(err)
		}
		fractional := false
		for _, e := range unseen {
			fractional = fractional || math.Abs(e.Predict(w)[1]-0.5) < 0.01
		}
		fmt.Printf("%s: loss %.1f before, %.1f after; some corners are fractional: %v\n",
			method, meanLoss(unseen, start), meanLoss(unseen, w), fractional)
	}
	// Output:
	// direct: loss 0.2 before, 0.1 after; some corners are fractional: true
	// random-map: loss 0.2 before, 0.1 after; some corners are fractional: true
}
