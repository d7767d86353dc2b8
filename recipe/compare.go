package recipe

// Several learners on one network.

import (
	"context"
	"errors"
	"slices"

	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/model"
)

// Compare trains one network on forNetwork, and lets each learner find weights
// for it on forWeights, which it never hears. It returns a model that uses the
// frame scores alone, and then one for each learner. The learners take the place
// of s.Method and s.Loss. There is no validation, and no resuming.
func Compare(ctx context.Context, forNetwork, forWeights []corpus.Utterance, learners []Learner, s Settings) ([]*model.Model, *Report, error) {
	if s.WeightsOnly || s.Bound {
		return nil, new(Report), errors.New("a comparison trains its own network, and gives no bound")
	}
	learners = slices.Clone(learners)
	for i, l := range learners {
		s.Method, s.Loss = l.Method, l.Loss
		if err := s.Check(); err != nil {
			return nil, new(Report), err
		}
		learners[i], _ = l.checked()
	}
	s.WorkDir = ""
	r, err := newRun(s)
	if err != nil {
		return nil, new(Report), err
	}
	models, err := r.compare(ctx, forNetwork, forWeights, learners)
	r.finish(err)
	return models, &r.report, err
}

func (r *run) compare(ctx context.Context, forNetwork, forWeights []corpus.Utterance, learners []Learner) ([]*model.Model, error) {
	sources, err := r.readSources(ctx, slices.Concat(forNetwork, forWeights))
	if err != nil {
		return nil, err
	}
	clips, err := r.prepare(ctx, sources)
	if err != nil {
		return nil, err
	}
	isHeld := map[origin]bool{}
	for _, u := range forWeights {
		isHeld[origin{u.ID, u.Audio}] = true
	}
	rest, held := only(clips, func(c *clip) bool { return !isHeld[c.origin] }), only(clips, func(c *clip) bool { return isHeld[c.origin] })
	if len(rest) == 0 || len(held) == 0 {
		return nil, errors.New("a comparison needs usable utterances for the network, and others for the weights")
	}
	first := slices.Clone(r.model.Network.Params)
	if err := r.fit(ctx, "training the network", rest, r.plan.firstSteps+r.plan.lastSteps, r.plan.rate, new(checkpoint)); err != nil {
		return nil, err
	}
	r.interpolate(first)
	r.recordUnheard(rest)
	examples, err := r.examples(ctx, r.someOf(held))
	if err != nil {
		return nil, err
	}
	models := make([]*model.Model, 1+len(learners))
	return models, r.each(ctx, "learning the weights", len(models), func(i int) (err error) {
		l, w := Learner{}, frameWeights()
		if i > 0 {
			l = learners[i-1]
			if w, err = r.descend(ctx, examples, l, w, nil); err != nil {
				return err
			}
		}
		c := r.model.Contents
		c.Weights, c.Calibration = w, r.calibrate(examples, w, fitTemperature(examples, w))
		c.Training.Method, c.Training.Loss = string(l.Method), string(l.Loss)
		models[i], err = publish(c)
		return err
	})
}
