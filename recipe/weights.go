package recipe

// The weights, learnt on speech that the network has not seen, since it is
// overconfident on its own training data.

import (
	"context"
	"errors"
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

func (r *run) lessons(ctx context.Context, held, all []*clip) ([]lesson, error) {
	lessons := make([]lesson, len(held))
	err := parallel.Try(len(held), r.Jobs, func(i int) error {
		c := held[i]
		samples, err := r.store.samples(c.extent)
		if err != nil {
			return err
		}
		var wrong []engine.Label
		if other := all[(i*7919+len(all)/2)%len(all)]; other != c {
			wrong = slices.DeleteFunc(slices.Clone(other.labels), func(l engine.Label) bool { return l.Start > c.extent.seconds() })
		}
		lessons[i].speaker = c.speaker
		if lessons[i].Lesson, lessons[i].wrongFit, err = r.model.Lesson(samples, c.labels, wrong); errors.Is(err, alignment.ErrNoRoom) {
			return ctx.Err()
		}
		return errors.Join(err, ctx.Err())
	})
	lessons = slices.DeleteFunc(lessons, func(l lesson) bool { return l.Lesson == nil })
	if err == nil && len(lessons) == 0 {
		err = errors.New("no held-out utterance has room for its phones; check the labels' times")
	}
	return lessons, err
}

// learnWeights returns weights, starting from the frame scores alone, and their temperature.
func (r *run) learnWeights(ctx context.Context, lessons []lesson, progress func(done, total int)) ([]float64, float64, error) {
	loss := alignment.Loss{Kind: r.Loss, Tau: r.model.FrontEnd.Frames(r.Tau.Seconds())}
	examples := make([]learn.Example[[]int], len(lessons))
	for i, l := range lessons {
		examples[i] = alignment.NewExample(l.Chain, l.Truth, loss)
	}
	w, err := learn.Train(ctx, examples, engine.FrameWeights(), learn.Settings{Method: r.Method, Seed: r.Seed, Progress: progress})
	if err != nil {
		return nil, 0, err
	}
	size := 0.0
	for _, weight := range w {
		size = math.Hypot(size, weight)
	}
	for i := range w {
		w[i] /= size
	}
	return w, fitTemperature(lessons, w), nil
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
	result.Calibration = calibrate(lessons, weights[0], temperatures[0])
	if len(sets) > 1 {
		before := outcomes(lessons, engine.FrameWeights(), fitTemperature(lessons, engine.FrameWeights()))
		after := append(outcomes(sets[1], weights[2], temperatures[2]), outcomes(sets[2], weights[1], temperatures[1])...)
		result.Validation = &Validation{Utterances: len(lessons), Boundaries: len(after), Before: accuracy(before), After: accuracy(after)}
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

func outcomes(lessons []lesson, w []float64, temperature float64) (all []engine.Outcome) {
	for _, l := range lessons {
		all = append(all, l.Outcomes(w, temperature)...)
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
