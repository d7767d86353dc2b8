package recipe

// Adaptation. Each new phone, class and weight starts as the likest thing that
// the first model has, and a little speech is kept from undoing what it knows.

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/kernel"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/system/parallel"
)

// inheritNetwork copies the first model's network for the new phone set.
func (r *run) inheritNetwork(clips []*clip) error {
	if err := r.listenForOrigins(clips); err != nil {
		return err
	}
	origins := r.phones.origins
	network, err := r.base.Network.WithUnits(origins)
	if err != nil {
		return err
	}
	m := r.setNetwork(network)
	var known [phone.NumClasses]bool
	for unit := range r.base.Units {
		known[m.Phones.Side(unit).Class] = true
	}
	newClosures := !known[phone.Closure]
	for unit, origin := range origins {
		if class := m.Phones.Side(unit).Class; !known[class] && class != int(phone.Unknown) {
			m.Network.CopyClass(class, m.Phones.Side(origin).Class)
			known[class] = true
		}
	}
	if newClosures && r.base.Bursts {
		m.Network.PartAtBurst(r.releases(clips, phone.Stop))
		m.Network.PartAtBurst(r.releases(clips, phone.Affricate))
	}
	return r.soften(givenOnly(clips))
}

// soften moves given boundaries between vowel-like sounds part of the way to the
// first model's. People place these loosely, so a few of them would teach more
// noise than habit. The share is about 40 % with a minute of labels, and 10 % with ten.
func (r *run) soften(clips []*clip) error {
	const mostShare, halfAt, leastShare = 0.6, 200, 0.05
	const farthest, shortest = 0.05, 0.005 // seconds: of a disagreement worth splitting, and of a phone
	gliding := func(c *clip, i int) bool {
		return engine.Gliding(r.model.Phones.Side(c.labels[i-1].Unit), r.model.Phones.Side(c.labels[i].Unit))
	}
	count := 0.0
	for _, c := range clips {
		for i := 1; i < len(c.labels); i++ {
			if gliding(c, i) {
				count++
			}
		}
	}
	share := mostShare * halfAt / (halfAt + count)
	if count == 0 || share < leastShare {
		return nil
	}
	glides := make([][]glide, len(clips))
	err := parallel.Try(len(clips), r.Jobs, func(n int) error {
		c := clips[n]
		samples, err := r.store.samples(c.extent)
		if err != nil {
			return err
		}
		asHeard := slices.Clone(c.labels)
		for i := range asHeard {
			asHeard[i].Unit = r.phones.origins[asHeard[i].Unit]
		}
		e, err := labelledExample(r.base, samples, asHeard)
		if err != nil {
			return nil // the first model has no opinion, so the labels stand
		}
		errors, own := e.medianErrors(r.base.Weights, r.base.Calibration.Temperature)
		glides[n] = own
		c.softened = slices.Clone(c.labels)
		for before, late := range errors {
			left, right := &c.softened[before], &c.softened[before+1]
			moved := right.Start + share*late
			if gliding(c, before+1) && math.Abs(late) < farthest && left.Start+shortest < moved && moved < right.End-shortest {
				left.End, right.Start = moved, moved
			}
		}
		return nil
	})
	r.baseGlides = slices.Concat(glides...)
	return err
}

// averageRuns adapts the network several times from its first parameters, and
// keeps their mean, which is steadier than any one run on little speech.
func (r *run) averageRuns(ctx context.Context, clips []*clip, first []float32, saved *checkpoint) error {
	params := r.model.Network.Params
	for ; saved.Phase <= r.plan.lastRuns; saved.Phase++ {
		if saved.Step == 0 {
			copy(params, first)
		}
		stage := fmt.Sprintf("training on all the speech, run %d of %d", saved.Phase, r.plan.lastRuns)
		if err := r.fit(ctx, stage, clips, r.plan.lastSteps, r.plan.rate, saved); err != nil {
			return err
		}
		if saved.Mean == nil {
			saved.Mean = make([]float32, len(params))
		}
		kernel.Axpy(saved.Mean, 1/float32(r.plan.lastRuns), params)
	}
	copy(params, saved.Mean)
	r.interpolate(first)
	return nil
}

// interpolate takes an adapted network part of the way back to its first
// parameters. It keeps the labellers' habits, and forgets their slips.
func (r *run) interpolate(first []float32) {
	if params := r.model.Network.Params; r.base != nil {
		kernel.Affine(params, params, 1-r.plan.interpolation, 0)
		kernel.Axpy(params, r.plan.interpolation, first)
	}
}

// releases lists the boundaries from a closure to a phone of some class.
func (r *run) releases(clips []*clip, class phone.Class) (events []acoustic.Event) {
	for _, c := range clips {
		for i := 1; i < len(c.labels); i++ {
			e := acoustic.Event{Left: r.model.Phones.Side(c.labels[i-1].Unit), Right: r.model.Phones.Side(c.labels[i].Unit)}
			if e.Left.Class == int(phone.Closure) && e.Right.Class == int(class) {
				events = append(events, e)
			}
		}
	}
	return events
}

// listenForOrigins starts each phone of an unknown notation as the unit that
// the first model hears in it, since its spelling says little or misleads.
func (r *run) listenForOrigins(clips []*clip) error {
	const enoughExamples = 20
	likeness, heard := make([][]float64, len(r.phones.units)), make([]int, len(r.phones.units))
	for unit := len(r.base.Units); unit < len(likeness); unit++ {
		if r.phones.units[unit].Notation == phone.Other {
			likeness[unit] = make([]float64, len(r.base.Units))
		}
	}
	for _, c := range clips {
		if !slices.ContainsFunc(c.labels, func(l label) bool { return likeness[l.Unit] != nil && heard[l.Unit] < enoughExamples }) {
			continue
		}
		samples, err := r.store.samples(c.extent)
		if err != nil {
			return err
		}
		addLikeness(likeness, r.base, samples, c.labels)
		for _, l := range c.labels {
			heard[l.Unit]++
		}
	}
	for unit, scores := range likeness {
		if scores != nil && heard[unit] > 0 {
			r.phones.origins[unit] = 1 + slices.Index(scores[1:], slices.Max(scores[1:])) // never silence
		}
	}
	return nil
}

// addLikeness adds to likeness[l.Unit], if that is not nil, how well each of
// the model's own units fits the frames of label l.
func addLikeness(likeness [][]float64, m *engine.Model, samples []float32, labels []label) {
	f := m.ScoreAll(samples)
	for _, l := range labels {
		from, to := min(m.FrontEnd.WholeFrames(l.Start), f.Len()), min(m.FrontEnd.WholeFrames(l.End), f.Len())
		for unit := range likeness[l.Unit] {
			for t := from; t < to; t++ {
				likeness[l.Unit][unit] += float64(f.Sum(m.Phones.Column(unit, 3*(t-from)/(to-from)), t, t+1))
			}
		}
	}
}

// leanedOn returns the model whose weights and calibration a few held-out
// utterances should only nudge, or nil.
func (r *run) leanedOn() *engine.Model {
	if r.WeightsOnly {
		return nil
	}
	return r.base
}

// firstModelWorth is how many held-out utterances the first model's weights and
// calibration count as.
const firstModelWorth = 10
