package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
)

// Settings control Train. The zero value is direct loss with its defaults.
type Settings struct {
	Method Method
	Seed   uint64

	// Epochs is the number of passes over the examples. Zero takes about 4,000
	// steps of one example each (Probit 8,000), in no more than 100 passes (200).
	Epochs int

	// Pace multiplies the length of the steps; zero means 1. A few weights that
	// end far from their start can want several times that. Perceptron and
	// PassiveAggressive set their own.
	Pace float64

	// Shrinkage, if not nil, pulls each weight toward its start. It is counted
	// in examples, so it fades as they grow in number: 0 leaves a weight free,
	// 10 to 100 suits one that few examples bear on, and +Inf holds it.
	Shrinkage []float64

	// NonNegative, if not nil, marks the weights that Predict must never see below zero.
	NonNegative []bool

	// Prior is L2 or L1, and gives Hinge, Ramp, Probit and RandomMAP their
	// regulariser. For the last two it is centred on the start.
	Prior Prior

	// Lambda weighs that regulariser against the sum of the examples' losses.
	// Zero takes a weak one, in proportion to the loss. For Probit and RandomMAP
	// the regulariser is the KL divergence, and the theory predicts 2 for a loss in [0, 1].
	Lambda float64

	// Posterior, if not nil, is what Probit and RandomMAP draw weights from, and
	// replaces Prior. Probit takes only a Gaussian or a Laplace. With nil they
	// fit their own, and return the start unless they lower the training loss.
	Posterior Posterior

	// Progress, if not nil, is called after each step.
	Progress func(done, total int)
}

var errNoExamples = errors.New("there are no examples")

// Train returns weights learnt from the examples, beginning at start, which may
// be all zero. A weight whose feature differs between answers by less than a
// millionth of itself, or does not differ where the start is wrong, is not learnt.
func Train[Y any](ctx context.Context, examples []Example[Y], start []float64, s Settings) ([]float64, error) {
	s.Method = cmp.Or(s.Method, Direct)
	if err := checkProblem(examples, start); err != nil {
		return nil, err
	}
	if err := s.check(start); err != nil {
		return nil, err
	}
	for _, e := range examples {
		_, adjustable := e.(Adjustable[Y])
		_, labelled := e.(Labelled[Y])
		if err := s.Method.Check(adjustable, labelled); err != nil {
			return nil, err
		}
	}
	t := newTrainer(ctx, examples, start, s)
	if s.Posterior != nil {
		t.run()
	} else if t.typicalLoss > 0 {
		t.measure()
		t.run()
		t.normalise()
	}
	if t.stopped() {
		return nil, t.err
	}
	return t.w, nil
}

func (t *trainer[Y]) run() {
	switch t.Method {
	case Direct:
		t.direct()
	case DirectAway:
		t.directAway()
	case Perceptron:
		t.perceptron()
	case PassiveAggressive:
		t.passiveAggressive()
	case Hinge:
		t.hinge()
	case Ramp:
		t.ramp()
	case Probit:
		t.probit()
	case RandomMAP:
		t.randomMAP()
	}
}

func checkProblem[Y any](examples []Example[Y], w []float64) error {
	if len(examples) == 0 {
		return errNoExamples
	}
	if len(w) == 0 || !finite(w...) {
		return errors.New("the weights must be one or more finite numbers")
	}
	if i := slices.Index(examples, nil); i >= 0 {
		return fmt.Errorf("example %d is nil", i)
	}
	return nil
}

func (s Settings) check(start []float64) error {
	switch {
	case s.Epochs < 0 || s.Epochs > 1e6:
		return fmt.Errorf("the number of epochs is %d: it must be from 0 to a million", s.Epochs)
	case s.Pace < 0 || !finite(s.Pace):
		return errors.New("the pace must be finite and not negative")
	case s.Shrinkage != nil && len(s.Shrinkage) != len(start):
		return fmt.Errorf("there are %d shrinkages for %d weights", len(s.Shrinkage), len(start))
	case slices.ContainsFunc(s.Shrinkage, func(x float64) bool { return !(x >= 0) }):
		return errors.New("shrinkage must be zero or more")
	case s.NonNegative != nil && len(s.NonNegative) != len(start):
		return fmt.Errorf("there are %d NonNegative marks for %d weights", len(s.NonNegative), len(start))
	case s.Prior != L2 && s.Prior != L1:
		return errors.New("structured training takes the L2 or the L1 prior; L0 is for TrainClassifier")
	case s.Lambda < 0 || !finite(s.Lambda):
		return errors.New("lambda must be finite and not negative")
	}
	for j, marked := range s.NonNegative {
		if marked && start[j] < 0 {
			return fmt.Errorf("weight %d is marked NonNegative but starts at %v", j, start[j])
		}
	}
	if s.Posterior == nil {
		return nil
	}
	if _, symmetric := s.Posterior.(symmetric); s.Method != RandomMAP && (s.Method != Probit || !symmetric) {
		return fmt.Errorf("method %s cannot use a %T: random-map takes any posterior, and probit a Gaussian or a Laplace", s.Method, s.Posterior)
	}
	return checkPosterior(s.Posterior, start)
}

func finite(xs ...float64) bool {
	return !slices.ContainsFunc(xs, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
}
