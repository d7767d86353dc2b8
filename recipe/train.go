package recipe

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/kernel"
	"github.com/taualign/taualign/internal/pronounce/lexicon"
	"github.com/taualign/taualign/internal/system/parallel"
	"github.com/taualign/taualign/learn"
	"github.com/taualign/taualign/model"
)

// run is the state of one call of Train.
type run struct {
	Settings
	base     *engine.Model // nil when training from scratch
	model    *engine.Model
	phones   *phoneSet
	plan     plan
	teachers teachers
	report   Report
	held     []*clip // those that the weights are learnt on
	// baseGlides come from the first model, to which all the given clips are new.
	baseGlides []glide

	work  workDir
	store store
	noise []float32
	// key grows to cover all that the work so far depends on.
	key fingerprint
}

// Train makes an aligner from utterances. Those that it cannot use are listed
// in the report, which is returned with an error too.
func Train(ctx context.Context, utterances []corpus.Utterance, s Settings) (*model.Model, *Report, error) {
	r, err := newRun(s)
	if err != nil {
		return nil, new(Report), err
	}
	err = r.train(ctx, utterances)
	r.finish(err)
	if err != nil {
		return nil, &r.report, err
	}
	m, err := publish(r.model.Contents)
	return m, &r.report, err
}

// publish and open pass a model through its file, so what training returns is what will be stored.
func publish(c modelfile.Contents) (*model.Model, error) {
	file, err := c.Marshal()
	if err != nil {
		return nil, err
	}
	return model.Read(bytes.NewReader(file))
}

func open(m *model.Model) (*engine.Model, error) {
	file, err := m.MarshalBinary()
	if err != nil {
		return nil, err
	}
	c, err := modelfile.Unmarshal(file)
	if err != nil {
		return nil, err
	}
	return engine.New(*c), nil
}

// finish clears the work folder, unless the same run could get further from it.
func (r *run) finish(err error) {
	r.store.file.Close()
	hopeless := errors.Is(err, errNothingUsable) || errors.Is(err, errNoFlatStart) || errors.Is(err, errNoBoundaries) ||
		errors.Is(err, errNoSample) || errors.Is(err, errNoJudge) || errors.Is(err, learn.ErrNoTruth)
	if err == nil || r.work.temporary || hopeless {
		r.work.remove()
	}
}

func newRun(s Settings) (r *run, err error) {
	if s, err = s.checked(); err != nil {
		return nil, err
	}
	r = &run{Settings: s, model: &engine.Model{Contents: modelfile.Contents{
		Recipe: modelfile.Recipe(s.Recipe), Weights: frameWeights(), Calibration: unfitted,
		Training: modelfile.Training{Method: string(s.Method), Loss: string(s.Loss), TauMS: s.Tau.Seconds() * 1000, Seed: s.Seed, Adapted: s.From != nil},
	}}}
	if s.From != nil {
		r.base, err = open(s.From)
		if err != nil {
			return nil, err
		}
		r.model.Dictionary, r.model.Language, r.model.Bursts = r.base.Dictionary, r.base.Language, r.base.Bursts
	}
	if r.model.Judge, err = r.parentJudge(); err != nil {
		return nil, err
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
		r.model.Dictionary.TrainG2P()
	}
	if err := r.loadNoise(); err != nil {
		return nil, err
	}
	r.work, err = openWorkDir(s.WorkDir)
	return r, err
}

var errNothingUsable = errors.New("there is nothing to train on: give recordings with .phn files or TextGrids of phones, or with transcripts")

func (r *run) train(ctx context.Context, utterances []corpus.Utterance) error {
	if r.AddEncoder || r.base != nil && r.base.Network.Shape.Encoded > 0 {
		if err := (model.Encoder{}).Load(ctx); err != nil {
			return err
		}
	}
	if err := r.keepLanguage(utterances); err != nil {
		return err
	}
	sources, err := r.readSources(ctx, utterances)
	if err != nil {
		return err
	}
	if r.JudgeOnly {
		return r.refitJudge(ctx, sources)
	}
	var aside sample
	if r.Bound {
		if sources, aside, err = r.setAside(sources); err != nil {
			return err
		}
	}
	if err := r.vetWordTimes(sources); err != nil {
		return err
	}
	r.reserve(sources)
	if r.WeightsOnly {
		err = r.reweigh(ctx, sources)
	} else if clips, failure := r.prepare(ctx, sources); failure != nil {
		err = failure
	} else if r.AddEncoder {
		err = r.addEncoder(ctx, clips)
	} else {
		err = r.teach(ctx, clips)
	}
	if err == nil && !r.WeightsOnly {
		_, err = r.fitJudge(ctx, reservedOf(sources), sources)
	}
	if err == nil && r.Bound {
		r.report.Certificate, err = r.certify(ctx, aside)
	}
	return err
}

// prepare labels the sources, and gives the model its phones and a network to train.
func (r *run) prepare(ctx context.Context, sources []*source) (clips []*clip, err error) {
	if r.phones, err = newPhoneSet(sources, r.base, r.MostPhones); err != nil {
		return nil, err
	}
	r.key = r.key.with(r.Seed, r.phones.index)
	if r.base != nil {
		r.key = r.key.with(r.base.Network.Params)
	}
	if clips, err = r.label(ctx, sources); err != nil {
		return nil, err
	}
	if len(clips) == 0 {
		return nil, errNothingUsable
	}
	r.teachers = teachersOf(clips)
	r.plan = newPlan(totalSeconds(clips), totalSeconds(givenOnly(clips)), r.Effort, r.base != nil && !r.AddEncoder)
	if r.Recipe == Paper {
		r.plan = r.plan.forPaper(totalSeconds(clips), r.Effort)
	}
	if len(r.Noise) > 0 {
		r.plan = r.plan.hardened()
		r.key = r.key.with(kernel.Dot(r.noise, r.noise))
	}
	if r.base == nil && slices.ContainsFunc(clips, func(c *clip) bool { return c.reserved }) {
		r.plan = r.plan.withReserve()
	}
	r.key = r.key.with(r.plan, r.AddEncoder, r.Method, r.Loss, r.Prior, r.Tau)
	for _, s := range sources {
		r.key = r.key.with(s.timedWords)
	}
	if err := r.newNetwork(clips); err != nil {
		return nil, err
	}
	measureUnits(r.model, clips)
	r.record(clips)
	return clips, nil
}

// teach trains the network without the held-out clips, and learns the weights on those.
// Then, except in the paper's recipe, it trains the network on all that is not reserved.
func (r *run) teach(ctx context.Context, all []*clip) error {
	m := r.model
	clips := only(all, func(c *clip) bool { return !c.reserved })
	rest, held := holdOut(all, rand.New(rand.NewPCG(r.Seed, 1)))
	first := slices.Clone(m.Network.Params)
	saved := r.resume()
	unseen := len(held) > 0 && !slices.Contains(speakersOf(rest), held[0].speaker)
	if len(held) == 0 {
		held = rest
		r.notef("one short utterance leaves nothing to hold out, so the confidences will be too high")
	}
	if saved.Phase == 0 {
		err := r.fit(ctx, "training the network", rest, r.plan.firstSteps, r.plan.rate, &saved)
		if err != nil {
			return err
		}
		r.interpolate(first)
		if saved.Learnt, err = r.learnOn(ctx, held); err != nil {
			return err
		}
		saved.Phase++
	}
	r.adopt(saved.Learnt, held, unseen)
	if r.Recipe == Paper {
		r.recordUnheard(rest)
		return nil
	}
	r.recordUnheard(clips)
	if r.base != nil {
		return r.averageRuns(ctx, clips, first, &saved)
	}
	r.plan = r.plan.forLastSteps()
	err := r.fit(ctx, "training on all the speech", clips, r.plan.lastSteps, r.plan.rate*r.plan.lastRate, &saved)
	if err != nil || len(clips) == len(all) {
		return err
	}
	return r.learnOnReserved(ctx, all, held, unseen)
}

// adopt gives the model what was learnt on the held clips.
func (r *run) adopt(l learnt, held []*clip, unseenSpeakers bool) {
	r.held, r.model.Weights, r.model.Calibration = held, l.Weights, l.Calibration
	r.model.Margins = l.Margins
	if r.base != nil && !slices.ContainsFunc(held, func(c *clip) bool { return c.inIPA }) {
		r.model.Margins = r.base.Margins
	}
	if v := l.Validation; v != nil {
		v.Speakers, v.UnseenSpeakers, v.ModelLabelled = speakersOf(held), unseenSpeakers, !held[0].given && !held[0].hasWordTimes()
		r.report.Validation = v
	}
}

// recordUnheard notes the speakers who are neither in these clips nor known to the first model's network.
func (r *run) recordUnheard(heard []*clip) {
	t, known := &r.model.Training, slices.Concat(speakersOf(heard), r.heardByBase())
	slices.Sort(known)
	for _, speaker := range t.Speakers {
		if _, found := slices.BinarySearch(known, speaker); !found {
			t.Unheard = append(t.Unheard, speaker)
		}
	}
}

func (r *run) heardByBase() []string {
	if r.base == nil {
		return nil
	}
	t := r.base.Training
	return slices.DeleteFunc(slices.Clone(t.Speakers), func(speaker string) bool { return slices.Contains(t.Unheard, speaker) })
}

func (r *run) notef(format string, values ...any) {
	r.report.Notes = append(r.report.Notes, fmt.Sprintf(format, values...))
}

// record notes in the model what it is trained on.
func (r *run) record(clips []*clip) {
	t := &r.model.Training
	t.Steps, t.Speakers = r.plan.firstSteps+r.plan.lastRuns*r.plan.lastSteps, speakersOf(clips)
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

// each does a stage's tasks on all jobs, and reports its progress.
func (r *run) each(ctx context.Context, stage string, count int, task func(i int) error) error {
	return parallel.Each(ctx, count, r.Jobs, func(done, total int) { r.progress(stage, done, total) }, task)
}
