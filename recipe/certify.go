package recipe

// The PAC-Bayes certificate. Its sample leaves the corpus before anything is
// fitted, the phone set included, and is next looked at when the model is final.

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/learn"
	"github.com/taualign/taualign/timit"
)

const (
	// The sample is a tenth of the utterances, within these limits, and never over half.
	smallestSample, largestSample = 48, 500
	// longestCertified, in seconds, keeps to utterances that are aligned in one block.
	longestCertified = 60
	// drawChange is how much a draw of the weights should change an utterance's loss.
	drawChange = 0.02
)

var errNoSample = errors.New("a bound needs at least two utterances of up to a minute with timed phones, from speakers that the model has not heard")

// sample is the utterances that a certificate rests on.
type sample struct {
	sources   []*source
	bySpeaker bool
}

// setAside draws the sample: whole speakers, if they can make it up.
func (r *run) setAside(sources []*source) (rest []*source, aside sample, err error) {
	var heard []string
	if r.base != nil {
		utterances := make([]corpus.Utterance, len(sources))
		for i, s := range sources {
			utterances[i] = s.Utterance
		}
		heard = timit.Overlap(utterances, r.base.Training.Speakers)
	}
	pool := slices.DeleteFunc(slices.Clone(sources), func(s *source) bool {
		return !s.labelled() || s.extent.seconds() > longestCertified || slices.Contains(heard, s.Speaker)
	})
	if len(pool) < 2 {
		return nil, aside, fault.Remedy(errNoSample, "add some, or ask for no bound", "leave out --bound")
	}
	half := len(pool) / 2
	wanted := min(max(len(pool)/10, smallestSample), largestSample, half)

	rng := rand.New(rand.NewPCG(r.Seed, 3))
	rng.Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
	bySpeaker := map[string][]*source{}
	for _, s := range pool {
		bySpeaker[s.Speaker] = append(bySpeaker[s.Speaker], s)
	}
	speakers, chosen := slices.Sorted(maps.Keys(bySpeaker)), map[string]bool{}
	for _, i := range rng.Perm(len(speakers)) {
		if own := bySpeaker[speakers[i]]; len(aside.sources) < wanted && len(aside.sources)+len(own) <= min(half, 2*largestSample) {
			aside.sources, chosen[speakers[i]] = append(aside.sources, own...), true
		}
	}
	aside.bySpeaker = 2*len(aside.sources) > wanted
	if !aside.bySpeaker {
		aside.sources, chosen = pool[:wanted], nil
	}
	rest = slices.DeleteFunc(slices.Clone(sources), func(s *source) bool { return chosen[s.Speaker] || slices.Contains(aside.sources, s) })
	detectNotations(rest)
	r.key = r.key.with("bound")
	return rest, aside, nil
}

// certify takes the prior, and the posterior with it, from the speech that taught the weights.
func (r *run) certify(ctx context.Context, aside sample) (*Certificate, error) {
	m := r.model
	loss := alignment.Loss{Kind: alignment.Misalignment, Tau: m.FrontEnd.Frames(engine.ToleranceSeconds)}
	notes := r.report.Notes
	held, err := r.examples(ctx, r.held)
	r.report.Notes = notes
	if err != nil {
		return nil, err
	}
	widths, err := learn.FitWidth(ctx, withLoss(held, loss), m.Weights, drawChange, r.Seed)
	if err != nil {
		return nil, err
	}
	c := &Certificate{Posterior: learn.Gaussian{Centre: slices.Clone(m.Weights), Width: widths}, UnseenSpeakers: aside.bySpeaker}
	if r.Prior == learn.L1 {
		c.Posterior = learn.Laplace{Centre: slices.Clone(m.Weights), Width: widths}
	}

	examples := make([]learn.Example[[]int], len(aside.sources))
	err = r.each(ctx, "certifying", len(examples), func(i int) error {
		samples, err := r.store.samples(aside.sources[i].extent)
		if err != nil {
			return err
		}
		examples[i] = unalignable{}
		// Nothing but the loss may depend on the true times.
		if e, err := timedExample(m, samples, aside.sources[i].timed()); err == nil {
			examples[i] = alignment.NewExample(e.blind, e.truth, loss)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, s := range aside.sources {
		c.Speakers = append(c.Speakers, s.Speaker)
	}
	c.Speakers = slices.Compact(slices.Sorted(slices.Values(c.Speakers)))
	settings := learn.BoundSettings{Seed: r.Seed}
	if r.Recipe == Paper {
		const draws = 1000 // each is an exact decoding with no band
		settings.Draws = (draws + len(examples) - 1) / len(examples)
	}
	c.Certificate, err = learn.Certify(ctx, examples, m.Weights, c.Posterior, settings)
	return c, err
}

// unalignable stands for an utterance that the aligner fails on. Leaving it out would flatter the bound.
type unalignable struct{}

func (unalignable) Predict([]float64) []int  { return nil }
func (unalignable) Features([]int) []float64 { return nil }
func (unalignable) Loss([]int) float64       { return 1 }
