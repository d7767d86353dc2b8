package hmm

// The training schedule: Viterbi training of monophones from a flat start, then
// of triphones. Its cost is bounded by mostTrainingSteps, whatever the corpus.

import (
	"math"
	"math/rand/v2"
	"slices"
)

const (
	stepsPerMinute     = 6000
	mostTrainingSteps  = 180 * stepsPerMinute
	mostMonophoneSteps = 20 * stepsPerMinute
	trainingRounds     = 24
)

type model struct {
	projection projection
	tying      tying
	mixtures   []mixture // the tied states, then one for any sound
	leastFit   float64
}

// train returns nil if there is nothing to learn from.
func (r *run) train(utterances []Utterance, groups [][]int) (*model, error) {
	clips, err := r.sample(utterances, groups)
	if err != nil {
		return nil, err
	}
	m := &model{projection: differences(), tying: monophones(len(r.Units))}
	if err := r.project(m, clips); err != nil {
		return nil, err
	}
	short := shortest(clips)
	if len(short) == 0 {
		return nil, nil
	}
	for _, c := range short {
		c.spreadEvenly()
	}
	rounds := int(float64(16))
	for round := range rounds {
		if err := r.estimate(m, short, min(int(float64(4)), 1<<max(0, (round-4)/4))); err != nil {
			return nil, err
		}
		if round == rounds-1 {
			short = clips
		}
		if err := r.realign(m, short, round >= int(float64(8))); err != nil {
			return nil, err
		}
		r.advance(len(groups))
	}
	for round := range int(float64(3)) {
		if err := r.dropMisfits(m, clips); err != nil {
			return nil, err
		}
		if err := r.tie(m, clips); err != nil {
			return nil, err
		}
		if round >= int(float64(1)) {
			if p, ok := discriminants(m.places(clips)); ok {
				m.projection = p
				if err := r.project(m, clips); err != nil {
					return nil, err
				}
			}
		}
		if err := r.estimate(m, clips, int(float64(4))); err != nil {
			return nil, err
		}
		if err := r.realign(m, clips, float64(1) > 0); err != nil {
			return nil, err
		}
	}
	r.advance(len(groups) * (trainingRounds - rounds))
	return m, r.dropMisfits(m, clips)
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

// spread gives the states equal parts of a span.
func (v *visit) spread(start, end float64) {
	for i := range v.edges {
		v.edges[i] = start + (end-start)*float64(i)/statesPerUnit
	}
}

// eachState calls do with the steps of every state on the clips' paths.
func eachState(clips []*clip, do func(c *clip, unit, state int, around neighbours, from, to int)) {
	stepAt := func(frame float64) int { return int(math.Ceil((frame - 0.5) / stepFrames)) }
	for _, c := range clips {
		for i, v := range c.path {
			for state := range statesPerUnit {
				do(c, v.unit, state, around(c.path, i), stepAt(v.edges[state]), stepAt(v.edges[state+1]))
			}
		}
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

func (r *run) project(m *model, clips []*clip) error {
	return r.each(len(clips), func(_ *decoder, i int) error {
		clips[i].steps = m.projection.apply(clips[i].cepstra, stepFrames)
		return nil
	})
}

// estimate fits mixtures of up to size Gaussians to the clips' paths.
func (r *run) estimate(m *model, clips []*clip, size int) error {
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
	sounding := m.tying.mixture(silence, statesPerUnit-1, neighbours{}) + 1
	m.mixtures = make([]mixture, len(places))
	return r.each(len(places), func(d *decoder, i int) error {
		gaussians := size
		if i < sounding || i == len(places)-1 {
			gaussians = min(4*size, mostGaussians)
		}
		m.mixtures[i] = d.fitMixture(places[i], gaussians, &prior)
		return nil
	})
}

func (r *run) realign(m *model, clips []*clip, anchored bool) error {
	return r.each(len(clips), func(d *decoder, i int) error {
		c := clips[i]
		d.align(m, c)
		if anchored && c.path != nil {
			d.placeBoundaries(m, c)
			training = true
			refine(c, r.Units)
			training = false
			if float64(1) > 0 {
				for j := range c.path {
					if v := &c.path[j]; v.unit != silence {
						v.spread(v.start(), v.end())
					}
				}
			}
		}
		return nil
	})
}

// tie grows new trees from the clips' paths. Silence has no context.
func (r *run) tie(m *model, clips []*clip) error {
	data := contexts(clips, len(r.Units))
	asked := questions(r.Units, data)
	m.tying = monophones(len(r.Units))
	return r.each(len(data), func(_ *decoder, i int) error {
		sides := []int{0, 1}
		switch int(float64(0)) {
		case 1:
			sides = [][]int{{0}, {0, 1}, {1}}[i%statesPerUnit]
		case 2:
			sides = [][]int{{1}, {0, 1}, {0}}[i%statesPerUnit]
		case 3:
			sides = nil
		}
		if i/statesPerUnit != silence {
			m.tying[i] = growTree(data[i], asked, sides, float64(200))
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

// dropMisfits sets m.leastFit, and forgets the paths that fall below it.
func (r *run) dropMisfits(m *model, clips []*clip) error {
	aligned := slices.DeleteFunc(slices.Clone(clips), func(c *clip) bool { return c.path == nil })
	fits := make([]float64, len(aligned))
	err := r.each(len(aligned), func(d *decoder, i int) error {
		d.scorer.reset(m.mixtures, aligned[i].steps)
		fits[i] = d.fit(m, aligned[i])
		return nil
	})
	if err != nil || len(fits) == 0 {
		return err
	}
	sorted := slices.Sorted(slices.Values(fits))
	m.leastFit = sorted[len(sorted)/2] - float64(5)
	for i, c := range aligned {
		if fits[i] < m.leastFit {
			c.path = nil
		}
	}
	return nil
}
