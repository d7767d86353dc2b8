package recipe

// The network's size and its training, as they grow with the corpus.

import (
	"math"
	"slices"

	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// plan is how to train the network.
type plan struct {
	shape                acoustic.Shape
	batch                int
	rate, dropout, decay float64
	conditions           conditions
	// hardShare is the share of examples that get hardConditions instead, and loneShare that of words said alone.
	hardShare, loneShare float64
	// givenShare is the least share of examples that have given boundaries, in a mixed corpus.
	givenShare float64
	// The steps with some speech held out, and then with all of it.
	firstSteps, lastSteps int
	// lastRuns is how many times an adaptation takes the last steps; at most 3.
	lastRuns int
	// lastRate is the share of the rate at which the last steps start.
	lastRate float64
	// boundaryWeight is how many frames a boundary counts as.
	boundaryWeight float32
	// interpolation is the share of the way that an adapted network goes back to the
	// first model's: 8 % with a minute of speech, and 1 % with ten.
	interpolation float32
}

// The sizes of corpus, in seconds, between which the settings are interpolated.
const smallCorpus, largeCorpus = 240, 8 * 3600

// newPlan suits training to the seconds of speech. Minutes of it are soon
// learnt by heart, so they get a small network, much dropout and much noise.
func newPlan(seconds, givenSeconds, effort float64, adapting bool) plan {
	size := min(max(math.Log(seconds/smallCorpus)/math.Log(largeCorpus/smallCorpus), 0), 1)
	between := func(small, large float64) float64 { return small * math.Pow(large/small, size) }
	p := plan{
		shape: acoustic.Shape{
			Inputs: features.Bands, InputTaps: 5, Fine: 64, Coarse: 128,
			CoarseDilations: []int{1, 2, 4}, FineDilations: []int{1, 2}, States: 3, Classes: phone.NumClasses,
		},
		batch: 8, rate: 3e-3, dropout: between(0.3, 0.05), decay: between(0.5, 0.06),
		conditions: conditions{reverb: 0.2, noise: between(0.6, 0.4), narrowBand: between(0.2, 0.15), noSpeech: 0.01},
		lastRuns:   1, lastRate: between(1, 0.3), boundaryWeight: 8, givenShare: 0.15,
	}
	if seconds > 3600 {
		p.batch = 16
	}
	// Labels made from text are too rough to repay a larger network.
	if givenSeconds > 3600 {
		p.shape.Coarse, p.shape.CoarseDilations, p.shape.FineDilations = 192, []int{1, 2, 4, 1}, []int{1, 2, 1}
	}
	// Four minutes are heard 130 times, and eight hours 25 times. Most of that
	// comes before the weights are learnt, so that they suit the final network.
	usual := effort * 26400 * math.Pow(seconds/smallCorpus, 0.69)
	heard, lastShare := usual*between(1.2, 1), between(0.33, 0.15)
	if adapting {
		// Under a minute of speech should not undo much of what the model knows.
		heard, lastShare = 0.28*usual, 0.62
		p.rate, p.dropout, p.decay = 1.2e-3*min(seconds/60, 1), between(0.25, 0.05), 0.15
		p.boundaryWeight, p.interpolation = 24, float32(0.15*60/(60+seconds))
		if seconds < 900 {
			p.lastRuns = 3
		}
		p.conditions = conditions{reverb: 0.05, noise: 0.25, narrowBand: 0.05, noSpeech: 0.01}
	}
	steps := heard / features.Seconds(float64(p.batch*exampleFrames), features.Hop)
	p.firstSteps, p.lastSteps = int(steps*(1-lastShare))+1, int(steps*lastShare)+1
	return p
}

// withReserve is for a corpus whose weights are learnt again at the end, so that most steps can come last.
func (p plan) withReserve() plan {
	const enoughFirstSteps = 13000 // for clean speech, which gains little from more
	steps := p.firstSteps + p.lastSteps
	p.firstSteps = min(steps*3/10, enoughFirstSteps)
	p.lastSteps, p.lastRate = steps-p.firstSteps, 0.7
	return p
}

// hardened is for a corpus that comes with noise. A voice is told from what is
// behind it only over several syllables, so a new network gets a wider reach.
func (p plan) hardened() plan {
	p.hardShare = 0.35
	p.conditions.reverb, p.conditions.noise, p.conditions.narrowBand = 0.1, 0.3, 0.1
	p.shape.CoarseDilations = append(slices.Clone(p.shape.CoarseDilations), 8)
	return p
}

// forLastSteps asks more of a hardened network once it knows clean, running speech.
func (p plan) forLastSteps() plan {
	if p.hardShare > 0 {
		p.hardShare, p.loneShare = 0.5, 0.15
	}
	return p
}
