package hmm

// The training schedule: Viterbi training of monophones from a flat start, then
// of triphones. Its cost is bounded by mostTrainingSteps, whatever the corpus.

import (
	"math/rand/v2"
	"slices"
)

const (
	stepsPerMinute     = 6000
	mostTrainingSteps  = 120 * stepsPerMinute
	mostMonophoneSteps = 20 * stepsPerMinute

	// Monophones first find the phones unaided. In every later round their
	// boundaries are moved to landmarks before the model is fitted again.
	freeRounds      = 8
	monophoneRounds = 16
	trainingRounds  = monophoneRounds + 3
	stateGaussians  = 4
)

type model struct {
	tying     tying
	mixtures  []mixture // the tied states, then one for any sound
	durations []duration
	leastFit  float64 // see decoder.fit
}

// train returns nil if there is nothing to learn from.
func (r *run) train(utterances []Utterance, groups [][]int) (*model, error) {
	clips, err := r.sample(utterances, groups)
	if err != nil {
		return nil, err
	}
	if len(clips) == 0 {
		return nil, nil
	}
	m := &model{tying: monophones(len(r.Units))}
	active := shortest(clips)
	for _, c := range active {
		c.spreadEvenly()
	}
	for round := range trainingRounds {
		if round >= monophoneRounds {
			if err := r.tie(m, active); err != nil {
				return nil, err
			}
		}
		// One Gaussian a state until the phones are found, then two, then all.
		if err := r.estimate(m, active, min(stateGaussians, 1<<max(0, round/4-1))); err != nil {
			return nil, err
		}
		if round == monophoneRounds-1 {
			active = clips
		}
		if err := r.realign(m, active, round >= freeRounds); err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(active, func(c *clip) bool { return c.path != nil }) {
			return nil, nil
		}
		r.advance(len(groups))
	}
	return m, nil
}

// sample loads groups in a seeded order until it has mostTrainingSteps.
func (r *run) sample(utterances []Utterance, groups [][]int) ([]*clip, error) {
	const batch = 8 // fixed, so that the subset does not depend on the number of jobs
	var clips []*clip
	steps := 0
	for part := range slices.Chunk(rand.New(rand.NewPCG(r.Seed, 0)).Perm(len(groups)), batch) {
		loaded := make([][]*clip, len(part))
		err := r.each(len(part), func(_ *decoder, i int) (err error) {
			loaded[i], err = r.front.load(utterances, groups[part[i]])
			return err
		})
		if err != nil {
			return nil, err
		}
		for _, c := range slices.Concat(loaded...) {
			if phoneCount(c.words)*statesPerUnit > c.stepCount() {
				continue
			}
			clips = append(clips, c)
			if steps += c.stepCount(); steps >= mostTrainingSteps {
				return clips, nil
			}
		}
	}
	return clips, nil
}

// shortest picks the clips on which an even segmentation is least wrong.
func shortest(clips []*clip) []*clip {
	sorted := slices.SortedStableFunc(slices.Values(clips), func(a, b *clip) int { return a.frames() - b.frames() })
	steps := 0
	for i, c := range sorted {
		if steps += c.stepCount(); steps >= mostMonophoneSteps {
			return sorted[:i+1]
		}
	}
	return sorted
}

// spreadEvenly is the flat start: long or outer quiet stretches are silence,
// and the phones share the rest equally. A phone may span a pause; the result
// serves only to train context-free states.
func (c *clip) spreadEvenly() {
	const leastPauseFrames = 40
	c.path = nil
	add := func(unit, from, to int) {
		v := visit{unit: unit}
		v.spread(float64(from), float64(to))
		c.path = append(c.path, v)
	}
	var speech []int
	for from, to := 0, 0; from < len(c.loud); from = to {
		for to < len(c.loud) && c.loud[to] == c.loud[from] {
			to++
		}
		if !c.loud[from] && (to-from >= leastPauseFrames || from == 0 || to == len(c.loud)) {
			add(silence, from, to)
			continue
		}
		for t := from; t < to; t++ {
			speech = append(speech, t)
		}
	}
	var units []int
	for _, word := range c.words {
		units = append(units, word[0]...)
	}
	units = slices.DeleteFunc(units, func(unit int) bool { return unit == silence })
	for i, unit := range units {
		from, to := i*len(speech)/len(units), (i+1)*len(speech)/len(units)
		add(unit, speech[from], speech[from]+to-from)
	}
}

// places lists the steps that belong to each tied state.
func (m *model) places(clips []*clip) [][]place {
	places := make([][]place, m.tying.number())
	eachState(clips, func(c *clip, unit, state int, around neighbours, from, to int) {
		mixture := m.tying.mixture(unit, state, around)
		for step := from; step < to; step++ {
			places[mixture] = append(places[mixture], place{c, step})
		}
	})
	return places
}

// estimate fits mixtures of up to size Gaussians to the clips' paths.
func (r *run) estimate(m *model, clips []*clip, size int) error {
	m.durations = durations(clips, len(r.Units))
	places := m.places(clips)
	var anySound []place
	var prior moments
	for _, c := range clips {
		for step := 0; step < c.stepCount(); step += 7 {
			anySound = append(anySound, place{c, step})
			prior.addFrame(place{c, step}.input())
		}
	}
	places = append(places, anySound)
	m.mixtures = make([]mixture, len(places))
	return r.each(len(places), func(d *decoder, i int) error {
		gaussians := size
		// Silence, whose states come first, and any sound are the most varied.
		if i < statesPerUnit || i == len(places)-1 {
			gaussians = min(4*size, mostGaussians)
		}
		m.mixtures[i] = d.fitMixture(places[i], gaussians, &prior)
		return nil
	})
}

// realign finds new paths. If anchored, it also moves their boundaries to
// landmarks, sets m.leastFit, and forgets the paths that fall below it.
func (r *run) realign(m *model, clips []*clip, anchored bool) error {
	fits := make([]float64, len(clips))
	err := r.each(len(clips), func(d *decoder, i int) error {
		c := clips[i]
		if d.align(m, c); c.path == nil || !anchored {
			return nil
		}
		fits[i] = d.fit(m, c)
		d.placeBoundaries(m, c)
		refine(c, r.Units, 1)
		for j := range c.path {
			if v := &c.path[j]; v.unit != silence {
				v.spread(v.start(), v.end())
			}
		}
		return nil
	})
	if err != nil || !anchored {
		return err
	}
	m.leastFit = leastFit(fits)
	for i, c := range clips {
		if fits[i] < m.leastFit {
			c.path = nil
		}
	}
	return nil
}

// tie grows new trees from the clips' paths. Silence has no context, and an
// outer state depends only on the neighbour that it touches.
func (r *run) tie(m *model, clips []*clip) error {
	data := contexts(clips, len(r.Units))
	sides := [statesPerUnit][]int{{0}, {0, 1}, {1}}
	asked := questions(r.Units, data)
	m.tying = monophones(len(r.Units))
	return r.each(len(data), func(_ *decoder, i int) error {
		if i/statesPerUnit != silence {
			m.tying[i] = growTree(data[i], asked, sides[i%statesPerUnit])
		}
		return nil
	})
}

// fit is how much better, in nats a step of speech, c's path explains it than
// the mixture for any sound does. The scorer must hold c's steps.
func (d *decoder) fit(m *model, c *clip) float64 {
	gain, steps := 0.0, 0
	eachState([]*clip{c}, func(_ *clip, unit, state int, around neighbours, from, to int) {
		mixture := m.tying.mixture(unit, state, around)
		for step := from; step < to; step++ {
			if unit != silence || c.loud[step*stepFrames] {
				gain += float64(d.scorer.at(mixture, step) - d.scorer.at(len(m.mixtures)-1, step))
				steps++
			}
		}
	})
	return gain / float64(max(steps, 1))
}

// leastFit draws the line under which a transcript counts as wrong. Those fit
// about as well as any sound does, near 0; the line rises towards half the
// typical fit when the corpus is uniform enough to allow it.
func leastFit(fits []float64) float64 {
	sorted := slices.Sorted(slices.Values(fits))
	n := len(sorted)
	typical, spread := sorted[n/2], sorted[3*n/4]-sorted[n/4]
	return min(max(typical/5, typical-2.5*spread), typical/2, typical-2)
}
