package recipe

// The weights, learnt on speech that the network has not seen, since it is
// overconfident on its own training data.

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/internal/engine"
	"github.com/taualign/taualign/internal/parallel"
	"github.com/taualign/taualign/learn"
)

// learnt is all that comes from the held-out speech.
type learnt struct {
	Weights     []float64
	Calibration engine.Calibration
	Validation  *Validation
}

// lesson is a held-out clip, scored.
type lesson struct {
	*engine.Lesson
	speaker string
	// wrongFit is the fit of another clip's transcript, or NaN.
	wrongFit float64
}

// mostCalibrated is how many lessons the calibration and the validation use.
const mostCalibrated = 1000

func (r *run) lessons(ctx context.Context, held, all []*clip) ([]lesson, error) {
	lessons, failures := make([]lesson, len(held)), make([]error, len(held))
	foreign := teachersOf(all) == givenForeign
	err := parallel.Try(len(held), r.Jobs, func(i int) error {
		c, l := held[i], &lessons[i]
		samples, err := r.store.samples(c.extent)
		if err != nil {
			return err
		}
		other := all[(i*7919+len(all)/2)%len(all)]
		if other == c {
			other = new(clip)
		}
		if l.speaker = c.speaker; len(c.timed.Intervals) > 0 {
			l.Lesson, l.wrongFit, failures[i] = r.model.TimedLesson(samples, c.timed, other.timed.Within(0, c.extent.seconds()))
		} else {
			wrong := slices.DeleteFunc(slices.Clone(other.labels), func(l engine.Label) bool { return l.Start > c.extent.seconds() })
			l.Lesson, l.wrongFit, failures[i] = r.model.Lesson(samples, c.labels, wrong)
			if foreign && l.Lesson != nil {
				r.ignoreHabits(l.Lesson, c.labels)
			}
		}
		if l.Lesson != nil && i >= mostCalibrated {
			l.Lighten()
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	lessons = slices.DeleteFunc(lessons, func(l lesson) bool { return l.Lesson == nil })
	if len(lessons) == 0 {
		return nil, fmt.Errorf("no utterance can teach the weights; check the labels and their times: %w", cmp.Or(failures...))
	}
	if len(lessons) < len(held) {
		r.notef("%d of the %d pieces of speech for the weights were left out, the first because %v", len(held)-len(lessons), len(held), cmp.Or(failures...))
	}
	if slices.ContainsFunc(held, (*clip).hasWordTimes) {
		r.notef("where only the words have times, the weights are learnt and validated on word boundaries, with the pronunciations hidden")
	}
	return lessons, nil
}

// ignoreHabits keeps the weights from the boundaries that the detectors were
// kept from. At those the frame scores would seem the better witness.
func (r *run) ignoreHabits(l *engine.Lesson, labels []engine.Label) {
	for i := 1; i < len(labels); i++ {
		if isHabitual(r.model.Side(labels[i-1].Unit), r.model.Side(labels[i].Unit)) {
			l.Ignore(i)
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

// forerunner returns the learner whose result this one starts from, if it sees
// only losses and so is slow to find its own way.
func (l Learner) forerunner() (Learner, bool) {
	if l.Loss == alignment.IoU {
		l.Loss = alignment.Insensitive
	}
	return Learner{learn.Direct, l.Loss}, l.Method == learn.Probit || l.Method == learn.RandomMAP
}

func examplesOf(lessons []lesson, loss alignment.Loss) []learn.Example[[]int] {
	examples := make([]learn.Example[[]int], len(lessons))
	for i, l := range lessons {
		examples[i] = l.Example(loss)
	}
	return examples
}

// directPace lets direct loss get away from the frame scores, which it starts
// with, and which end with a small share of the weight.
const directPace = 8

// descend returns one learner's weights, at unit length.
func (r *run) descend(ctx context.Context, lessons []lesson, l Learner, start []float64, progress func(done, total int)) ([]float64, error) {
	s := learn.Settings{Method: l.Method, Prior: r.Prior, Seed: r.Seed, Progress: progress}
	// Every feature is signed as evidence for a path. Left free, the spectral
	// distances, which are much alike, take large weights of opposite signs.
	s.NonNegative = slices.Repeat([]bool{true}, len(start))
	if r.leanedOn() != nil {
		s.Shrinkage = slices.Repeat([]float64{firstModelWorth}, len(start))
	}
	if r.Recipe == Paper {
		s.Epochs = paperEpochs(len(lessons))
	} else if l.Method == learn.Direct || l.Method == learn.DirectAway {
		s.Pace = directPace
	}
	w, err := learn.Train(ctx, examplesOf(lessons, alignment.Loss{Kind: l.Loss, Tau: r.model.FrontEnd.Frames(r.Tau.Seconds())}), start, s)
	if err != nil {
		return nil, err
	}
	size := 0.0
	for _, weight := range w {
		size = math.Hypot(size, weight)
	}
	for i := range w {
		w[i] /= size
	}
	return w, nil
}

// learnWeights returns weights, starting from the frame scores alone or from
// those of the model being adapted, and their temperature.
func (r *run) learnWeights(ctx context.Context, lessons []lesson, progress func(done, total int)) (w []float64, temperature float64, err error) {
	learner := Learner{r.Method, r.Loss}
	w = engine.FrameWeights()
	if base := r.leanedOn(); base != nil {
		for i, weight := range base.Weights {
			w[i] = max(weight, 0)
		}
	}
	if first, has := learner.forerunner(); has {
		if w, err = r.descend(ctx, lessons, first, w, nil); err != nil {
			return nil, 0, err
		}
	}
	if w, err = r.descend(ctx, lessons, learner, w, progress); err != nil {
		return nil, 0, err
	}
	temperature = fitTemperature(lessons, w)
	if base := r.leanedOn(); base != nil {
		// Its optimum is so shallow that a few utterances may put it anywhere.
		share := float64(len(lessons)) / float64(len(lessons)+4*firstModelWorth)
		temperature = base.Calibration.Temperature * math.Pow(temperature/base.Calibration.Temperature, share)
	}
	return w, temperature, nil
}

// learnFrom fits the weights and the calibration. To report an accuracy that is
// not flattered, it also learns on each half of the lessons and scores the other.
func (r *run) learnFrom(ctx context.Context, lessons []lesson) (result learnt, err error) {
	sets := [][]lesson{lessons}
	if halves := halve(lessons); len(halves[1]) > 0 {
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
	result.Calibration = r.calibrate(lessons, weights[0], temperatures[0])
	if len(sets) > 1 {
		at := func(temperature float64) engine.Calibration { return engine.Calibration{Temperature: temperature} }
		before := outcomes(lessons, engine.FrameWeights(), at(fitTemperature(lessons, engine.FrameWeights())))
		after := append(outcomes(sets[1], weights[2], at(temperatures[2])), outcomes(sets[2], weights[1], at(temperatures[1]))...)
		result.Validation = &Validation{Utterances: min(len(lessons), mostCalibrated), Boundaries: len(after), Before: accuracy(before), After: accuracy(after)}
	}
	return result, nil
}

// halve parts lessons by speaker, or alternately if there is only one.
func halve(lessons []lesson) (halves [2][]lesson) {
	order := map[string]int{}
	for _, l := range lessons {
		if _, seen := order[l.speaker]; !seen {
			order[l.speaker] = len(order)
		}
	}
	for i, l := range lessons {
		if len(order) > 1 {
			i = order[l.speaker]
		}
		halves[i%2] = append(halves[i%2], l)
	}
	return halves
}

func outcomes(lessons []lesson, w []float64, c engine.Calibration) (all []engine.Outcome) {
	for _, l := range lessons {
		all = append(all, l.Outcomes(w, c)...)
	}
	return all
}

func accuracy(outcomes []engine.Outcome) (a Accuracy) {
	for i := range a {
		for _, o := range outcomes {
			if math.Abs(o.Error) <= 0.01*float64(i+1) {
				a[i]++
			}
		}
		a[i] *= 100 / float64(max(len(outcomes), 1))
	}
	return a
}
