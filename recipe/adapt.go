package recipe

// Where adaptation starts: each new phone, class and weight as the likest thing
// that the first model has.

import (
	"slices"

	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/engine"
	"github.com/taualign/taualign/internal/phone"
)

// inheritNetwork copies the first model's network for the new phone set.
func (r *run) inheritNetwork(clips []*clip) (err error) {
	m, origins := r.model, r.phones.origins
	if err := r.listenForOrigins(clips); err != nil {
		return err
	}
	if m.Network, err = r.base.Network.WithUnits(origins); err != nil {
		return err
	}
	m.Shape = m.Network.Shape
	var known [phone.NumClasses]bool
	for unit := range r.base.Units {
		known[m.Side(unit).Class] = true
	}
	newClosures := !known[phone.Closure]
	for unit, origin := range origins {
		if class := m.Side(unit).Class; !known[class] && class != int(phone.Unknown) {
			m.Network.CopyClass(class, m.Side(origin).Class)
			known[class] = true
		}
	}
	if newClosures && r.base.Bursts {
		m.Network.PartAtBurst(r.releases(clips, phone.Stop))
		m.Network.PartAtBurst(r.releases(clips, phone.Affricate))
	}
	return nil
}

// releases lists the boundaries from a closure to a phone of some class.
func (r *run) releases(clips []*clip, class phone.Class) (events []acoustic.Event) {
	for _, c := range clips {
		for i := 1; i < len(c.labels); i++ {
			e := acoustic.Event{Left: r.model.Side(c.labels[i-1].Unit), Right: r.model.Side(c.labels[i].Unit)}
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
	likeness, heard := make([][]float64, len(r.model.Units)), make([]int, len(r.model.Units))
	for unit := len(r.base.Units); unit < len(likeness); unit++ {
		if phone.Notation(r.model.Units[unit].Notation) == phone.Other {
			likeness[unit] = make([]float64, len(r.base.Units))
		}
	}
	for _, c := range clips {
		if !slices.ContainsFunc(c.labels, func(l engine.Label) bool { return likeness[l.Unit] != nil && heard[l.Unit] < enoughExamples }) {
			continue
		}
		samples, err := r.store.samples(c.extent)
		if err != nil {
			return err
		}
		r.base.AddLikeness(likeness, samples, c.labels)
		for _, label := range c.labels {
			heard[label.Unit]++
		}
	}
	for unit, scores := range likeness {
		if scores != nil && heard[unit] > 0 {
			r.phones.origins[unit] = 1 + slices.Index(scores[1:], slices.Max(scores[1:])) // never silence
		}
	}
	return nil
}

// leanedOn returns the model whose weights and calibration a few held-out
// utterances should only nudge, or nil.
func (r *run) leanedOn() *engine.Model {
	if r.WeightsOnly {
		return nil
	}
	return r.base
}

// firstModelWorth is how many held-out utterances the first model's weights count as.
const firstModelWorth = 10
