package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// Settings control Train. The zero value is direct loss with its defaults.
type Settings struct {
	Method Method
	Seed   uint64

	// Epochs is the number of passes over the examples. Zero takes about
	// 4,000 steps of one example each, in no more than 100 passes.
	Epochs int

	// Shrinkage, if not nil, pulls each weight toward its start, about as hard
	// as that many examples that agree with the start would. It suits weights
	// that few examples bear on.
	Shrinkage []float64

	// Progress, if not nil, is called after each step.
	Progress func(done, total int)
}

const (
	defaultSteps = 4000
	maxEpochs    = 100
)

// Train returns weights learnt from the examples, beginning at start.
func Train[Y any](ctx context.Context, examples []Example[Y], start []float64, s Settings) ([]float64, error) {
	s.Method = cmp.Or(s.Method, Direct)
	if err := validate(examples, start, s); err != nil {
		return nil, err
	}
	t := &trainer[Y]{
		Settings: s, ctx: ctx, examples: examples,
		rng:   rand.New(rand.NewPCG(s.Seed, 0x6c6561726e)),
		start: slices.Clone(start), w: slices.Clone(start),
	}
	t.measure()
	switch s.Method {
	case Direct:
		t.direct()
	case DirectAway:
		t.directAway()
	default:
		t.fail(fmt.Errorf("method %s is not available yet", s.Method))
	}
	if t.err != nil {
		return nil, t.err
	}
	return t.w, nil
}

func validate[Y any](examples []Example[Y], start []float64, s Settings) error {
	switch {
	case len(examples) == 0:
		return errors.New("there are no examples to learn from")
	case len(start) == 0 || !finite(start...):
		return errors.New("the starting weights must be one or more finite numbers")
	case s.Epochs < 0:
		return errors.New("the number of epochs must not be negative")
	case s.Shrinkage != nil && len(s.Shrinkage) != len(start):
		return fmt.Errorf("there are %d shrinkages for %d weights", len(s.Shrinkage), len(start))
	case slices.ContainsFunc(s.Shrinkage, func(x float64) bool { return !(x >= 0) }):
		return errors.New("shrinkage must not be negative")
	}
	for _, e := range examples {
		_, adjustable := e.(Adjustable[Y])
		_, labelled := e.(Labelled[Y])
		if err := s.Method.Check(adjustable, labelled); err != nil {
			return err
		}
	}
	return nil
}

func finite(xs ...float64) bool {
	return !slices.ContainsFunc(xs, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
}
