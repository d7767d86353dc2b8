package recipe

// The weights, learnt on speech that the network has not seen, since it is
// overconfident on its own training data.

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/system/parallel"
	"github.com/taualign/taualign/learn"
)

// learnt is all that comes from the held-out speech.
type learnt struct {
	Weights     []float64
	Calibration modelfile.Calibration
	Margins     [modelfile.NumEdges]modelfile.Margin
	Validation  *Validation
}

// mostCalibrated is how many examples the calibration and the validation use.
const mostCalibrated = 1000

// learnOn fits all that follows the network on the held clips. The others give wrong text.
func (r *run) learnOn(ctx context.Context, held []*clip) (learnt, error) {
	examples, err := r.examples(ctx, held)
	if err != nil {
		return learnt{}, err
	}
	return r.learnFrom(ctx, examples)
}

// examples scores the held clips with the network as it now is.
func (r *run) examples(ctx context.Context, held []*clip) ([]*example, error) {
	r.model = engine.New(r.model.Contents)
	examples, failures := make([]*example, len(held)), make([]error, len(held))
	err := parallel.Try(len(held), r.Jobs, func(i int) error {
		c := held[i]
		samples, err := r.store.samples(c.extent)
		if err != nil {
			return err
		}
		var e *example
		if len(c.timed.Intervals) > 0 {
			e, failures[i] = timedExample(r.model, samples, c.timed)
		} else {
			e, failures[i] = labelledExample(r.model, samples, c.labels)
		}
		if e == nil {
			return ctx.Err()
		}
		if c.given && r.teachers == givenForeign {
			e.ignoreHabits()
		}
		if i >= mostCalibrated {
			e.blind, e.path, e.shares = nil, nil, nil
		}
		e.speaker, e.inIPA = c.speaker, c.given && c.inIPA
		examples[i] = e
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	examples = slices.DeleteFunc(examples, func(e *example) bool { return e == nil })
	if len(examples) == 0 {
		return nil, fmt.Errorf("no utterance can teach the weights; check the labels and their times: %w", cmp.Or(failures...))
	}
	if len(examples) < len(held) {
		r.notef("%d of the %d pieces of speech for the weights were left out, the first because %v", len(held)-len(examples), len(held), cmp.Or(failures...))
	}
	if slices.ContainsFunc(held, (*clip).hasWordTimes) {
		r.notef("where only the words have times, the weights are learnt and validated on word boundaries, with the pronunciations hidden")
	}
	return examples, nil
}

// ignoreHabits keeps the weights from the boundaries that the detectors were
// kept from. At those the frame scores would seem the better witness.
func (e *example) ignoreHabits() {
	for i := 1; i < len(e.path); i++ {
		if isHabitual(e.sides(i)) {
			e.learnable[i] = math.NaN()
		}
	}
}

// Learner is a way to learn the weights. The zero value is direct loss, τ-insensitive.
type Learner struct {
	Method learn.Method
	Loss   alignment.LossKind
}

// checked fills in the defaults, and refuses a method that cannot take the loss.
func (l Learner) checked() (Learner, error) {
	l.Method, l.Loss = cmp.Or(l.Method, learn.Direct), cmp.Or(l.Loss, alignment.Insensitive)
	if _, err := alignment.ParseLossKind(string(l.Loss)); err != nil {
		return l, err
	}
	return l, l.Method.Check(l.Loss != alignment.IoU, true)
}

func withLoss(examples []*example, loss alignment.Loss) []learn.Example[[]int] {
	offered := make([]learn.Example[[]int], len(examples))
	for i, e := range examples {
		offered[i] = e.withLoss(loss)
	}
	return offered
}

// directPace lets direct loss get away from the frame scores, which it starts
// with, and which end with a small share of the weight.
const directPace = 8

// descend returns one learner's weights, at unit length.
func (r *run) descend(ctx context.Context, examples []*example, l Learner, start []float64, progress func(done, total int)) (w []float64, err error) {
	if l.Method == learn.Probit || l.Method == learn.RandomMAP { // which see only losses, and so are slow to find their own way
		first := Learner{learn.Direct, l.Loss}
		if l.Loss == alignment.IoU {
			first.Loss = alignment.Insensitive
		}
		if start, err = r.descend(ctx, examples, first, start, nil); err != nil {
			return nil, err
		}
	}
	s := learn.Settings{Method: l.Method, Prior: r.Prior, Seed: r.Seed, Progress: progress}
	// Every feature is signed as evidence for a path. Left free, the spectral
	// distances, which are much alike, take large weights of opposite signs.
	s.NonNegative = slices.Repeat([]bool{true}, len(start))
	if r.leanedOn() != nil {
		s.Shrinkage = slices.Repeat([]float64{firstModelWorth}, len(start))
	}
	if r.Recipe == Paper {
		s.Epochs = paperEpochs(len(examples))
	} else if l.Method == learn.Direct || l.Method == learn.DirectAway {
		s.Pace = directPace
	}
	w, err = learn.Train(ctx, withLoss(examples, alignment.Loss{Kind: l.Loss, Tau: r.model.FrontEnd.Frames(r.Tau.Seconds())}), start, s)
	if err != nil {
		return nil, err
	}
	floats.Scale(1/floats.Norm(w, 2), w)
	return w, nil
}

// learnWeights returns weights, starting from the frame scores alone or from
// those of the model being adapted, and their temperature.
func (r *run) learnWeights(ctx context.Context, examples []*example, progress func(done, total int)) (w []float64, temperature float64, err error) {
	w = frameWeights()
	if base := r.leanedOn(); base != nil {
		for i, weight := range base.Weights {
			w[i] = max(weight, 0)
		}
	}
	if w, err = r.descend(ctx, examples, Learner{r.Method, r.Loss}, w, progress); err != nil {
		return nil, 0, err
	}
	temperature = fitTemperature(examples, w)
	if base := r.leanedOn(); base != nil {
		// Its optimum is so shallow that a few utterances may put it anywhere. A network
		// that has learnt minutes by heart is about twice as sure as it was.
		temperature = math.Exp(blend(math.Log(2*base.Calibration.Temperature), math.Log(temperature), examples))
	}
	return w, temperature, nil
}

// learnFrom fits the weights and the calibration. To report an accuracy that is
// not flattered, it also learns on each half of the examples and scores the other.
func (r *run) learnFrom(ctx context.Context, examples []*example) (result learnt, err error) {
	sets := [][]*example{examples}
	if halves := halve(examples); len(halves[1]) > 0 {
		sets = append(sets, halves[:]...)
	}
	weights, temperatures := make([][]float64, len(sets)), make([]float64, len(sets))
	err = parallel.Try(len(sets), r.Jobs, func(i int) (err error) {
		var progress func(done, total int)
		if i == 0 {
			progress = func(done, total int) { r.progress("learning the weights", done, total) }
		}
		weights[i], temperatures[i], err = r.learnWeights(ctx, sets[i], progress)
		return err
	})
	if err != nil {
		return result, err
	}
	result.Weights = weights[0]
	result.Calibration = r.calibrate(examples, weights[0], temperatures[0])
	result.Margins = fitMargins(examples, result.Weights, result.Calibration)
	if len(sets) > 1 {
		at := func(temperature float64) modelfile.Calibration {
			return modelfile.Calibration{Temperature: temperature}
		}
		before := outcomes(examples, frameWeights(), at(fitTemperature(examples, frameWeights())))
		after := append(outcomes(sets[1], weights[2], at(temperatures[2])), outcomes(sets[2], weights[1], at(temperatures[1]))...)
		result.Validation = &Validation{Utterances: min(len(examples), mostCalibrated), Boundaries: len(after), Before: accuracy(before), After: accuracy(after)}
	}
	return result, nil
}

// halve parts examples by speaker, or alternately if there is only one.
func halve(examples []*example) (halves [2][]*example) {
	order := map[string]int{}
	for _, e := range examples {
		if _, seen := order[e.speaker]; !seen {
			order[e.speaker] = len(order)
		}
	}
	for i, e := range examples {
		if len(order) > 1 {
			i = order[e.speaker]
		}
		halves[i%2] = append(halves[i%2], e)
	}
	return halves
}

func accuracy(outcomes []outcome) (a Accuracy) {
	for i := range a {
		for _, o := range outcomes {
			if math.Abs(o.late) <= 0.01*float64(i+1) {
				a[i]++
			}
		}
		a[i] *= 100 / float64(max(len(outcomes), 1))
	}
	return a
}
