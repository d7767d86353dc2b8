package review

// Adapting the model to the checked files, and testing it on some that it did not hear.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/eval"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/model"
	"github.com/taualign/taualign/recipe"
)

// outcome is what learning gave.
type outcome struct {
	Model          string    `json:"model"` // its file, in the folder
	From           string    `json:"from"`  // the model that it started from, and that Before is of
	TrainedOn      int       `json:"trained_on"`
	HeldOut        []string  `json:"held_out"`
	UnseenSpeakers bool      `json:"unseen_speakers"`
	Boundaries     int       `json:"boundaries"`
	TolerancesMs   []float64 `json:"tolerances_ms"`
	Before         []float64 `json:"before"`
	After          []float64 `json:"after"`
}

// sample is a checked file, as a copy that only its saved TextGrid lies beside.
// Training would prefer a .phn file beside the real recording to the corrections.
type sample struct {
	corpus.Utterance
	labels *version
}

func (s *Server) checkedFiles() []*file {
	return slices.DeleteFunc(s.library.all(), func(f *file) bool { return !f.summary.Load().Checked })
}

// learn always starts from the model that the server was given. One that was
// learnt here earlier may have heard the files that are now held out.
func (s *Server) learn(ctx context.Context, checked []*file) error {
	work, err := s.home.workFolder("learning")
	if err != nil {
		return err
	}
	defer s.home.root.RemoveAll(work)
	var samples []sample
	for i, f := range checked {
		s.learning.progress("reading the checked files", i, len(checked))
		if copied, err := f.copyTo(s.home.join(filepath.Join(work, strconv.Itoa(i)))); err != nil {
			s.learning.note("%s was left out: %s", f.id, s.explain(err))
		} else {
			samples = append(samples, copied)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	if len(samples) < 2 {
		return errors.New("fewer than two of the checked files could be read")
	}
	taught, held, unseen := holdOut(samples)
	var utterances []corpus.Utterance
	for _, one := range taught {
		utterances = append(utterances, one.Utterance)
	}
	learnt, report, err := recipe.Train(ctx, utterances, recipe.Settings{
		From: s.settings.Model, Language: s.settings.Options.Language,
		Effort: s.settings.Effort, WorkDir: s.home.join(filepath.Join(work, "train")), Progress: s.learning.progress,
	})
	skipped := map[string]bool{}
	for _, p := range report.Skipped {
		if i := slices.IndexFunc(taught, func(one sample) bool { return one.Audio == p.Path }); i >= 0 {
			skipped[p.Path] = true
			s.learning.note("%s was left out: %s", taught[i].ID, s.explain(p.Err))
		}
	}
	if err != nil {
		return err
	}
	result := &outcome{TrainedOn: len(taught) - len(skipped), UnseenSpeakers: unseen, From: s.startName()}
	untested := s.compare(ctx, learnt, held, result)
	if err := ctx.Err(); err != nil {
		return err
	}
	result.Model, err = s.saveModel(learnt)
	if err != nil {
		return err
	}
	if untested != nil {
		return fmt.Errorf("%s was saved, but could not be tested: %w", result.Model, untested)
	}
	if s.settings.Model.Info().Adapted {
		s.learning.note("The starting model was adapted before. If it heard the held-out files then, both figures are too high.")
	}
	return s.learning.keep(func(l *ledger) {
		l.Rounds = append(l.Rounds, result)
		l.Offered = result.Model
	})
}

func (f *file) copyTo(stem string) (sample, error) {
	if err := f.open(); err != nil {
		return sample{}, err
	}
	saved, checked := f.record.Saved, f.summarise().Checked
	f.release()
	if !checked {
		return sample{}, errors.New("its TextGrid was replaced after it was checked")
	}
	one := sample{corpus.Utterance{ID: f.id, Speaker: f.utterance().Speaker, Audio: stem + ".wav", TranscriptFile: stem + gridExtension}, saved.asSounds()}
	path, err := f.audioPath()
	if err != nil {
		return one, err
	}
	clip, err := audio.ReadFile(path, f.part(0, 0, features.Rate))
	if err != nil {
		return one, err
	}
	grid, err := one.labels.textGrid()
	return one, errors.Join(err, audio.WriteWAV(one.Audio, clip), os.WriteFile(one.TranscriptFile, grid, 0o666))
}

// holdOut sets about a fifth of the samples aside, as whole speakers if there
// are four or more. The order is that of a hash of the names, so that it owes
// nothing to the order of checking and changes little as more are checked.
func holdOut(samples []sample) (taught, held []sample, unseenSpeakers bool) {
	groups := map[string]int{}
	for _, one := range samples {
		groups[one.Speaker]++
	}
	want := (len(samples) + 4) / 5
	pick := func(key func(sample) string, size func(string) int) (taught, held []sample) {
		chosen, count := map[string]bool{}, 0
		for _, one := range slices.SortedFunc(slices.Values(samples), func(a, b sample) int {
			return cmp.Or(cmp.Compare(digest([]byte(" "+key(a))), digest([]byte(" "+key(b)))), cmp.Compare(a.ID, b.ID))
		}) {
			if name := key(one); !chosen[name] && count < want && count+size(name) <= max(want, len(samples)/3) {
				chosen[name], count = true, count+size(name)
			}
			if chosen[key(one)] {
				held = append(held, one)
			} else {
				taught = append(taught, one)
			}
		}
		return taught, held
	}
	if len(groups) >= 4 {
		taught, held = pick(func(one sample) string { return one.Speaker }, func(name string) int { return groups[name] })
		if len(held) > 0 {
			return taught, held, true
		}
	}
	taught, held = pick(func(one sample) string { return one.ID }, func(string) int { return 1 })
	return taught, held, false
}

// compare has both models align the held-out files' own phones, without their times or pins.
func (s *Server) compare(ctx context.Context, learnt *model.Model, held []sample, result *outcome) error {
	var reports []*eval.Report
	for round, m := range []*model.Model{s.settings.Model, learnt} {
		var cases []eval.Case
		for i, one := range held {
			s.learning.progress("testing on the held-out files", round*len(held)+i, 2*len(held))
			c := eval.Case{ID: one.ID, Speaker: one.Speaker, Reference: &one.labels.Annotation}
			c.Hypothesis, c.Err = m.AlignUtterance(ctx, one.Utterance, model.Options{Input: annotation.Phones})
			if ctx.Err() != nil {
				return ctx.Err()
			} else if c.Err != nil {
				c.Hypothesis = nil
				s.learning.note("The %s model could not align %s, which counts as all misses.", []string{"starting", "new"}[round], one.ID)
			} else if lanes := len(one.labels.lanes()); lanes > 1 {
				// The result of turns repeats the tiers that they came from.
				c.Hypothesis.Tiers = c.Hypothesis.Tiers[max(0, len(c.Hypothesis.Tiers)-lanes):]
			}
			cases = append(cases, c)
		}
		report, err := eval.Score(cases, eval.Options{Protocol: eval.Exact, Unit: eval.Phones})
		if err != nil {
			return err
		}
		reports = append(reports, report)
	}
	for _, one := range held {
		result.HeldOut = append(result.HeldOut, one.ID)
	}
	result.Boundaries, result.TolerancesMs = reports[1].Boundaries, reports[1].TolerancesMs
	result.Before, result.After = reports[0].Within, reports[1].Within
	return nil
}
