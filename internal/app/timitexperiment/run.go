// Package timitexperiment repeats the papers' experiment on TIMIT. For each recipe and
// each round of a [Design] it trains one network, lets every learner find
// weights on speech that the network has not heard, and aligns the test
// speakers with each. [Result] lays the figures beside the published ones.
package timitexperiment

import (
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

// Settings choose the rows. No recipes, or no protocols, means all.
type Settings struct {
	recipe.Settings // of each training
	Recipes         []recipe.Name
	Protocols       []eval.Protocol
	Learners        []recipe.Learner
}

// Learners pairs methods with losses. With no methods it takes all that suit
// each loss. With no losses it takes the τ-insensitive one, and adds the
// papers' own pairs: direct with the τ-alignment loss, and random MAP with IoU.
func Learners(methods []learn.Method, losses []alignment.LossKind) (learners []recipe.Learner, err error) {
	usual := map[learn.Method][]alignment.LossKind{learn.Direct: {alignment.Misalignment}, learn.RandomMAP: {alignment.IoU}}
	for _, method := range orElse(methods, learn.Methods()...) {
		for _, loss := range orElse(losses, slices.Insert(usual[method], 0, alignment.Insensitive)...) {
			if err := method.Check(loss != alignment.IoU, true); err == nil {
				learners = append(learners, recipe.Learner{Method: method, Loss: loss})
			} else if len(methods) > 0 {
				return nil, fmt.Errorf("with the %s loss: %w", loss, err)
			}
		}
	}
	return learners, nil
}

func orElse[T any](chosen []T, usual ...T) []T {
	if len(chosen) == 0 {
		return usual
	}
	return chosen
}

type experiment struct {
	Settings
	*Design
	Result
	folder string // for folded labels
}

// Run trains and scores everything.
func Run(ctx context.Context, d *Design, s Settings) (_ *Result, err error) {
	e := &experiment{Settings: s, Design: d, Result: Result{Note: d.Description}}
	if s.From != nil {
		e.Recipes = orElse(s.Recipes, recipe.Name(s.From.Info().Recipe))
		e.Note += " Each network started from a model that had heard other speech, which the published aligners had not."
		for _, test := range d.Tests {
			if heard := timit.Overlap(test.Utterances, s.From.Info().Speakers); len(heard) > 0 {
				return nil, fault.Remedy(fmt.Errorf("the first model was trained on %d of the test speakers, such as %s", len(heard), heard[0]), "start from another", "--from")
			}
		}
	}
	if e.folder, err = os.MkdirTemp("", "taualign-table-"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(e.folder)
	for _, protocol := range orElse(s.Protocols, eval.Exact, eval.Paper) {
		byTest := make([][][]Row, len(d.Tests)) // and then by recipe
		for _, name := range orElse(e.Recipes, recipe.Paper, recipe.Neural) {
			rows, err := e.rows(ctx, name, protocol)
			if err != nil {
				return nil, err
			}
			for test := range byTest {
				byTest[test] = append(byTest[test], rows[test])
			}
		}
		for test, byRecipe := range byTest {
			if err := e.add(d.Tests[test], byRecipe); err != nil {
				return nil, err
			}
		}
	}
	return &e.Result, nil
}

// rows returns, for each test, the row of the frame scores alone and then each learner's.
func (e *experiment) rows(ctx context.Context, name recipe.Name, protocol eval.Protocol) ([][]Row, error) {
	type cell struct{ test, system int }
	reports, s := map[cell][]*eval.Report{}, e.Settings.Settings
	for i, round := range e.Rounds {
		s.Recipe, s.Progress = name, func(stage string, done, total int) {
			if e.Progress != nil {
				e.Progress(fmt.Sprintf("%s recipe, %s protocol, round %d of %d: %s", name, protocol, i+1, len(e.Rounds), stage), done, total)
			}
		}
		models, training, err := recipe.Compare(ctx, e.labelled(round.Network, protocol), e.labelled(round.Weights, protocol), e.Learners, s)
		if err != nil {
			return nil, err
		}
		e.Skipped = addNew(e.Skipped, training.Skipped, func(p corpus.Problem) string { return p.Path })
		for system, m := range models {
			for test, utterances := range round.Tests {
				report, err := timit.Evaluate(ctx, utterances, timit.Options{Protocol: protocol, Seed: e.Seed, Jobs: e.Jobs}, Aligner(m))
				if err != nil {
					return nil, err
				}
				reports[cell{test, system}] = append(reports[cell{test, system}], report)
			}
			s.Progress("aligning", system+1, len(models))
		}
	}
	rows := make([][]Row, len(e.Tests))
	for test, selection := range e.Tests {
		for system, learner := range slices.Concat([]recipe.Learner{{}}, e.Learners) {
			pooled, err := eval.Pool(reports[cell{test, system}]...)
			if err != nil {
				return nil, err
			}
			pooled.Data = selection.Description
			rows[test] = append(rows[test], Row{Recipe: name, Method: learner.Method, Loss: learner.Loss, Stats: pooled.Stats, Intervals: pooled.Intervals, report: pooled})
		}
	}
	return rows, nil
}

// labelled gives utterances the phone set that a protocol gives the aligner: for the paper's,
// copies of their labels in its 39 phones. What cannot be copied is left for training to report.
func (e *experiment) labelled(utterances []corpus.Utterance, protocol eval.Protocol) []corpus.Utterance {
	if protocol != eval.Paper {
		return utterances
	}
	folded := slices.Clone(utterances)
	for i, u := range utterances {
		task, noLabels := timit.Prepare(u, timit.Options{Phones: timit.Set39})
		if info, noAudio := audio.Probe(u.Audio); noLabels == nil && noAudio == nil {
			folded[i].TranscriptFile = filepath.Join(e.folder, u.Speaker+"-"+filepath.Base(u.ID)+".phn")
			_ = annotation.WriteFile(folded[i].TranscriptFile, task.Reference, annotation.PHN, annotation.Options{SampleRate: info.Rate})
		}
	}
	return folded
}

// Aligner aligns on one core, since the utterances are spread over them all.
func Aligner(m *model.Model) timit.Aligner {
	return func(ctx context.Context, u corpus.Utterance, t annotation.Annotation) (*annotation.Annotation, error) {
		u.TranscriptFile, u.Text = "", t.Text
		return m.AlignUtterance(ctx, u, model.Options{Input: t.Input, Jobs: 1})
	}
}
