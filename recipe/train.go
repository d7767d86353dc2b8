package recipe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/engine"
	"github.com/taualign/taualign/internal/lexicon"
	"github.com/taualign/taualign/learn"
	"github.com/taualign/taualign/model"
)

// run is the state of one call of Train.
type run struct {
	Settings
	base   *engine.Model // nil when training from scratch
	model  *engine.Model
	phones *phoneSet
	plan   plan
	report Report

	work  workDir
	store store
	// key grows to cover all that the work so far depends on.
	key           fingerprint
	progressMutex sync.Mutex
}

// Train makes an aligner from utterances. Those that it cannot use are listed
// in the report, which is returned with an error too.
func Train(ctx context.Context, utterances []corpus.Utterance, s Settings) (*model.Model, *Report, error) {
	r, err := newRun(s)
	if err != nil {
		return nil, new(Report), err
	}
	err = r.train(ctx, utterances)
	r.store.file.Close()
	if (err == nil || r.work.temporary || errors.Is(err, errNothingUsable)) && knob("keep", 0) == 0 {
		r.work.remove()
	}
	if err != nil {
		return nil, &r.report, err
	}
	return (*model.Model)(engine.Wrap(r.model)), &r.report, nil
}

func newRun(s Settings) (r *run, err error) {
	s.Method, s.Loss = cmp.Or(s.Method, learn.Direct), cmp.Or(s.Loss, alignment.Insensitive)
	s.Tau, s.Effort = cmp.Or(s.Tau, 10*time.Millisecond), cmp.Or(s.Effort, 1)
	if _, err := alignment.ParseLossKind(string(s.Loss)); err != nil {
		return nil, err
	}
	if err := s.Method.Check(s.Loss != alignment.IoU, true); err != nil {
		return nil, err
	}
	if s.Tau < 0 || s.Tau > time.Second || !(s.Effort > 0 && s.Effort <= 1000) {
		return nil, errors.New("τ must be from 0 to 1 s, and the effort above 0 and at most 1000")
	}
	r = &run{Settings: s, model: &engine.Model{
		FrontEnd: engine.Mel, Weights: engine.FrameWeights(), Calibration: unfitted,
		Training: engine.Training{
			Recipe: "neural", Method: string(s.Method), Loss: string(s.Loss), TauMS: s.Tau.Seconds() * 1000, Seed: s.Seed, Adapted: s.From != nil,
		},
	}}
	if s.From != nil {
		r.base = engine.Unwrap((*engine.Handle)(s.From))
		r.model.Dictionary, r.model.Bursts = r.base.Dictionary, r.base.Bursts
	}
	if s.Dictionary != nil {
		// A copy, since it is about to be given a guesser.
		raw, err := (*lexicon.Dictionary)(s.Dictionary).MarshalBinary()
		if err != nil {
			return nil, err
		}
		if r.model.Dictionary, err = lexicon.UnmarshalDictionary(raw); err != nil {
			return nil, err
		}
		r.model.Dictionary.TrainGuesser()
	}
	r.work, err = openWorkDir(s.WorkDir)
	return r, err
}

var errNothingUsable = errors.New("there is nothing to train on: give recordings with .phn files or TextGrids of phones, or with transcripts")

func (r *run) train(ctx context.Context, utterances []corpus.Utterance) error {
	sources, err := r.readSources(ctx, utterances)
	if err != nil {
		return err
	}
	if len(sources) == 0 {
		return errNothingUsable
	}
	if r.phones, err = newPhoneSet(sources, r.base); err != nil {
		return err
	}
	r.model.Units = r.phones.units
	if r.key = r.key.with(r.Seed * uint64(knob("labelseed", 1))); r.base != nil {
		r.key = r.key.with(r.base.Network.Params)
	}
	clips, err := r.label(ctx, sources)
	if err != nil {
		return err
	}
	if len(clips) == 0 {
		return errNothingUsable
	}
	clips = debugClips(r, clips)
	r.plan = newPlan(totalSeconds(clips), r.Effort, r.base != nil)
	r.key = r.key.with(r.plan, r.Method, r.Loss, r.Tau, knobKey())
	if err := r.newNetwork(); err != nil {
		return err
	}
	measureUnits(r.model, clips)
	r.record(clips)
	return r.teach(ctx, clips)
}

// teach trains the network without the held-out clips, learns the weights on
// those, and then trains the network on them all.
func (r *run) teach(ctx context.Context, clips []*clip) error {
	m := r.model
	rest, held, bySpeaker := holdOut(clips, rand.New(rand.NewPCG(r.Seed, 1)))
	var saved checkpoint
	if r.work.load(networkFile, r.key, &saved) {
		copy(m.Network.Params, saved.Params)
		r.report.Notes = append(r.report.Notes, fmt.Sprintf("resumed from the checkpoint in %s", r.work.path))
	} else {
		saved = checkpoint{}
	}
	if len(held) == 0 {
		held = rest
		r.report.Notes = append(r.report.Notes, "one short utterance leaves nothing to hold out, so the confidences will be too high")
	}
	if saved.Phase == 0 {
		if err := r.fit(ctx, "training the network", rest, r.plan.firstSteps, r.plan.rate, &saved); err != nil {
			return err
		}
		lessons, err := r.lessons(ctx, held, clips)
		if err != nil {
			return err
		}
		if saved.Learnt, err = r.learnFrom(ctx, lessons); err != nil {
			return err
		}
		saved.Phase++
	}
	m.Weights, m.Calibration = saved.Learnt.Weights, saved.Learnt.Calibration
	if v := saved.Learnt.Validation; v != nil {
		v.Speakers, v.UnseenSpeakers, v.ModelLabelled = speakersOf(held), bySpeaker, !held[0].given
		r.report.Validation = v
	}
	return r.fit(ctx, "training on all the speech", clips, r.plan.lastSteps, r.plan.rate*r.plan.lastRate, &saved)
}

// record notes in the model what it is trained on.
func (r *run) record(clips []*clip) {
	t := &r.model.Training
	t.Steps, t.Speakers = r.plan.firstSteps+r.plan.lastSteps, speakersOf(clips)
	t.Seconds, t.LabelledSeconds = totalSeconds(clips), totalSeconds(givenOnly(clips))
	if r.base != nil {
		t.Speakers = slices.Compact(slices.Sorted(slices.Values(append(t.Speakers, r.base.Training.Speakers...))))
	}
	r.model.Bursts = r.model.Bursts || slices.ContainsFunc(clips, func(c *clip) bool { return len(c.bursts) > 0 })
}

func (r *run) progress(stage string, done, total int) {
	if r.Progress != nil {
		r.Progress(stage, done, total)
	}
}

// stage returns a function that any goroutine may call when one of total tasks is done.
func (r *run) stage(name string, total int) func() {
	done := 0
	return func() {
		r.progressMutex.Lock()
		defer r.progressMutex.Unlock()
		done++
		r.progress(name, done, total)
	}
}
