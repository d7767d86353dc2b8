package main

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/taualign/taualign/learn"
)

// startWeights is where every learner begins.
func startWeights() []float64 { return slices.Repeat([]float64{1}, numFeatures) }

// A method is a row of the table.
type method struct {
	name      string
	published [2]float64 // the paper's GrabCut and PASCAL losses in per cent, if it has the row
	train     trainer
}

func methods() []method {
	return []method{
		{"Random MAP, on the GrabCut loss", [2]float64{7.77}, randomMAP(func(s *segmenter) example { return hamming{s} })},
		{"Random MAP, on the PASCAL loss", [2]float64{1: 5.29}, randomMAP(func(s *segmenter) example { return pascal{s} })},
		{"Structured SVM, Hamming loss", [2]float64{9.74, 6.66}, svm(func(s *segmenter, _ *rand.Rand) example { return hamming{s} })},
		{"Structured SVM, zero loss", [2]float64{7.87, 5.63}, svm(func(s *segmenter, _ *rand.Rand) example { return zeroLoss{hamming{s}} })},
		{"Perturb-and-MAP", [2]float64{8.19, 5.76}, svm(func(s *segmenter, rng *rand.Rand) example { return perturbed{hamming{s}, rng} })},
		{"Every weight 1, untrained", [2]float64{}, fixed(startWeights())},
		{"Colour mixtures alone, untrained", [2]float64{}, fixed([]float64{1, 1, 0, 0, 0, 0})},
	}
}

type (
	example = learn.Example[labelling]
	trainer = func(context.Context, []*segmenter, learn.Settings) ([]float64, error)
)

func fixed(w []float64) trainer {
	return func(context.Context, []*segmenter, learn.Settings) ([]float64, error) { return w, nil }
}

// randomMAP draws from a multiplicative posterior, so every draw is supermodular.
func randomMAP(wrap func(*segmenter) example) trainer {
	return func(ctx context.Context, pictures []*segmenter, s learn.Settings) ([]float64, error) {
		var examples []example
		for _, p := range pictures {
			examples = append(examples, wrap(p))
		}
		s.Method = learn.RandomMAP
		s.Posterior = learn.Multiplicative{Spread: 0.5, Scale: slices.Repeat([]float64{10}, numFeatures), Exponential: true}
		return learn.Train(ctx, examples, startWeights(), s)
	}
}

// svm minimises max(score + what the example adds) − score(truth).
func svm(wrap func(*segmenter, *rand.Rand) example) trainer {
	return func(ctx context.Context, pictures []*segmenter, s learn.Settings) ([]float64, error) {
		rng := rand.New(rand.NewPCG(s.Seed, 1))
		var examples []example
		for _, p := range pictures {
			examples = append(examples, wrap(p, rng))
		}
		s.Method, s.NonNegative = learn.Hinge, slices.Repeat([]bool{true}, numFeatures)
		return learn.Train(ctx, examples, startWeights(), s)
	}
}

// pascal has a loss that does not split by pixel, so it has no adjusted decoding.
type pascal struct{ *segmenter }

func (e pascal) Loss(y labelling) float64 { return e.pascalLoss(y) }

// hamming has the GrabCut loss, which adds to each pixel's own term.
type hamming struct{ *segmenter }

func (e hamming) Loss(y labelling) float64 { return e.grabCutLoss(y) }

func (e hamming) PredictAdjusted(w []float64, scale float64) labelling {
	return e.decode(w, func(i int) float64 { return scale * e.costOfFront(i) / float64(e.scored) })
}

// zeroLoss asks for no margin.
type zeroLoss struct{ hamming }

func (e zeroLoss) PredictAdjusted(w []float64, _ float64) labelling { return e.Predict(w) }

// perturbed puts Gumbel noise on each pixel's two labels in the loss's place.
// The hinge's step is then perturb-and-MAP's moment matching (Papandreou and Yuille 2011).
type perturbed struct {
	hamming
	rng *rand.Rand
}

func (e perturbed) PredictAdjusted(w []float64, scale float64) labelling {
	return e.decode(w, func(int) float64 {
		return scale * math.Log(e.rng.ExpFloat64()/e.rng.ExpFloat64()) / float64(e.scored)
	})
}
