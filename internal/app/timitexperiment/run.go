package timitexperiment

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/eval"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/learn"
	"github.com/taualign/taualign/model"
	"github.com/taualign/taualign/recipe"
	"github.com/taualign/taualign/timit"
)

// Settings choose the rows. An empty list means all.
type Settings struct {
	Recipes   []recipe.Name
	Protocols []eval.Protocol
	// Learners, if empty, is what Learners gives for no methods and no losses.
	Learners []recipe.Learner
	// From, if not nil, is the model that each network starts from.
	From     *model.Model
	Effort   float64
	Seed     uint64
	Jobs     int
	Progress func(stage string, done, total int)
}

// Learners pairs methods with losses. With no methods it takes all that suit
// each loss. With no losses it takes the τ-insensitive one, and adds the
// papers' own pairs: direct with the τ-alignment loss, and random MAP with IoU.
func Learners(methods []learn.Method, losses []alignment.LossKind) (learners []recipe.Learner, err error) {
	chosen := len(methods) > 0
	if !chosen {
		methods = learn.Methods()
	}
	usual := map[learn.Method][]alignment.LossKind{learn.Direct: {alignment.Misalignment}, learn.RandomMAP: {alignment.IoU}}
	for _, method := range methods {
		own := losses
		if len(own) == 0 {
			own = append([]alignment.LossKind{alignment.Insensitive}, usual[method]...)
		}
		for _, loss := range own {
			if err := method.Check(loss != alignment.IoU, true); err == nil {
				learners = append(learners, recipe.Learner{Method: method, Loss: loss})
			} else if chosen {
				return nil, fmt.Errorf("with the %s loss: %w", loss, err)
			}
		}
	}
	return learners, nil
}

// Run trains and scores everything.
func Run(ctx context.Context, d *Design, s Settings) (*Result, error) {
	if len(s.Recipes) == 0 {
		s.Recipes = []recipe.Name{recipe.Paper, recipe.Neural}
		if s.From != nil {
			s.Recipes = []recipe.Name{recipe.Name(s.From.Info().Recipe)}
		}
	}
	if len(s.Protocols) == 0 {
		s.Protocols = []eval.Protocol{eval.Exact, eval.Paper}
	}
	if len(s.Learners) == 0 {
		s.Learners, _ = Learners(nil, nil)
	}
	if s.From != nil {
		for _, test := range d.Tests {
			if heard := timit.Overlap(test.Utterances, s.From.Info().Speakers); len(heard) > 0 {
				return nil, fault.Remedy(fmt.Errorf("the first model was trained on %d of the test speakers, such as %s", len(heard), heard[0]), "start from another", "--from")
			}
		}
	}
	folder, err := os.MkdirTemp("", "taualign-table-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	e := &experiment{Settings: s, design: d, folder: folder, result: &Result{Design: d.Description}}
	if s.From != nil {
		e.result.Design += " Each network started from a model that had heard other speech, which the published aligners had not."
	}
	for _, protocol := range s.Protocols {
		sections := make([]Section, len(d.Tests))
		for _, name := range s.Recipes {
			rows, err := e.rows(ctx, name, protocol)
			if err != nil {
				return nil, err
			}
			for t, test := range d.Tests {
				sections[t] = Section{Data: test.Description, Protocol: protocol, Rows: append(sections[t].Rows, rows[t]...), test: test}
			}
		}
		e.result.Sections = append(e.result.Sections, sections...)
	}
	return e.result, nil
}

type experiment struct {
	Settings
	design *Design
	folder string // for folded labels
	result *Result
}

// rows returns, for each test, the row of the frame scores alone and then each learner's.
func (e *experiment) rows(ctx context.Context, name recipe.Name, protocol eval.Protocol) ([][]Row, error) {
	type cell struct{ test, system int }
	reports := map[cell][]*eval.Report{}
	for i, round := range e.design.Rounds {
		progress := func(stage string, done, total int) {
			if e.Progress != nil {
				e.Progress(fmt.Sprintf("%s recipe, %s protocol, round %d of %d: %s", name, protocol, i+1, len(e.design.Rounds), stage), done, total)
			}
		}
		models, err := e.train(ctx, round, protocol, recipe.Settings{Recipe: name, From: e.From, Effort: e.Effort, Seed: e.Seed, Jobs: e.Jobs, Progress: progress})
		if err != nil {
			return nil, err
		}
		for system, m := range models {
			for test, utterances := range round.Tests {
				report, err := timit.Evaluate(ctx, utterances, timit.Options{Protocol: protocol, Seed: e.Seed, Jobs: e.Jobs}, Aligner(m))
				if err != nil {
					return nil, err
				}
				reports[cell{test, system}] = append(reports[cell{test, system}], report)
			}
			progress("aligning", system+1, len(models))
		}
	}
	rows := make([][]Row, len(e.design.Tests))
	for test, selection := range e.design.Tests {
		for system, learner := range slices.Concat([]recipe.Learner{{}}, e.Learners) {
			pooled, err := eval.Pool(reports[cell{test, system}]...)
			if err != nil {
				return nil, err
			}
			pooled.Data = selection.Description
			rows[test] = append(rows[test], Row{Recipe: name, Method: learner.Method, Loss: learner.Loss, Stats: pooled.Stats, Intervals: pooled.Intervals, report: pooled})
		}
		if err := compareWithFirstLearner(rows[test]); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

func compareWithFirstLearner(rows []Row) (err error) {
	for i := range rows {
		if i != firstLearner && err == nil {
			rows[i].Difference, err = eval.Compare(rows[i].report, rows[firstLearner].report)
		}
	}
	return err
}

// train uses the phone set that the protocol gives the aligner.
func (e *experiment) train(ctx context.Context, round Round, protocol eval.Protocol, s recipe.Settings) ([]*model.Model, error) {
	parts := [2][]corpus.Utterance{round.Network, round.Weights}
	if protocol == eval.Paper {
		for i := range parts {
			parts[i] = slices.Clone(parts[i])
			for j := range parts[i] {
				if err := e.fold(&parts[i][j]); err != nil {
					return nil, err
				}
			}
		}
	}
	models, report, err := recipe.Compare(ctx, parts[0], parts[1], e.Learners, s)
	for _, p := range report.Skipped {
		if !slices.ContainsFunc(e.result.Skipped, func(old corpus.Problem) bool { return old.Path == p.Path }) {
			e.result.Skipped = append(e.result.Skipped, p)
		}
	}
	return models, err
}

// fold points an utterance to a copy of its labels in the paper's 39 phones. One
// that cannot be read is left for training to report.
func (e *experiment) fold(u *corpus.Utterance) error {
	task, noLabels := timit.Prepare(*u, timit.Options{Phones: timit.Set39})
	info, noAudio := audio.Probe(u.Audio)
	if cmp.Or(noLabels, noAudio) != nil {
		return nil
	}
	u.TranscriptFile = filepath.Join(e.folder, u.Speaker+"-"+filepath.Base(u.ID)+".phn")
	return annotation.WriteFile(u.TranscriptFile, task.Reference, annotation.PHN, annotation.Options{SampleRate: info.Rate})
}

// Aligner aligns on one core, since the utterances are spread over them all.
func Aligner(m *model.Model) timit.Aligner {
	return func(ctx context.Context, u corpus.Utterance, t corpus.Transcript) (*annotation.Annotation, error) {
		u.TranscriptFile, u.Text = "", t.Text
		return m.AlignUtterance(ctx, u, model.Options{Input: t.Input, Jobs: 1})
	}
}
