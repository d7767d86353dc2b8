package review

// Adapting the model to the checked files, and testing it on some that it did not hear.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/eval"
	"github.com/taualign/taualign/internal/system/atomicfile"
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

// learn always starts from the model that the server was given. One that was
// learnt here earlier may have heard the files that are now held out.
func (s *Server) learn(ctx context.Context, checked []*file) error {
	work, err := s.home.workFolder("learning")
	if err != nil {
		return err
	}
	defer os.RemoveAll(string(work))
	var samples []sample
	for i, f := range checked {
		s.learning.progress("reading the checked files", i, len(checked))
		if copied, err := f.copyTo(work.join(strconv.Itoa(i))); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			s.learning.note("%s was left out: %s", f.id, s.explain(err))
		} else {
			samples = append(samples, copied)
		}
	}
	if len(samples) < 2 {
		return errors.New("fewer than two of the checked files could be read")
	}
	taught, held, unseen := holdOut(samples)
	learnt, report, err := recipe.Train(ctx, mapped(taught, func(one sample) corpus.Utterance { return one.Utterance }), recipe.Settings{
		From: s.settings.Model, Language: s.settings.Options.Language, Effort: s.settings.Effort, WorkDir: work.join("train"), Progress: s.learning.progress,
	})
	result := &outcome{TrainedOn: len(taught), UnseenSpeakers: unseen, From: s.startName(), HeldOut: mapped(held, func(one sample) string { return one.ID })}
	for _, one := range taught {
		if i := slices.IndexFunc(report.Skipped, func(p corpus.Problem) bool { return p.Path == one.Audio }); i >= 0 {
			result.TrainedOn--
			s.learning.note("%s was left out: %s", one.ID, s.explain(report.Skipped[i].Err))
		}
	}
	if err != nil {
		return err
	}
	before, beforeErr := s.test(ctx, "starting", s.settings.Model, held)
	after, afterErr := s.test(ctx, "new", learnt, held)
	if err := ctx.Err(); err != nil {
		return err
	}
	for n := 1; result.Model == "" || atomicfile.Stamp(s.home.join(result.Model)) != ""; n++ {
		result.Model = fmt.Sprintf("learnt-%d.tau", n)
	}
	if err := learnt.Save(s.home.join(result.Model)); err != nil {
		return err
	} else if err := cmp.Or(beforeErr, afterErr); err != nil {
		return fmt.Errorf("%s was saved, but could not be tested: %w", result.Model, err)
	}
	if s.settings.Model.Info().Adapted {
		s.learning.note("The starting model was adapted before. If it heard the held-out files then, both figures are too high.")
	}
	result.Boundaries, result.TolerancesMs, result.Before, result.After = after.Boundaries, after.TolerancesMs, before.Within, after.Within
	return s.changeLedger(func(l *ledger) { l.Rounds, l.Offered = append(l.Rounds, result), result.Model })
}

func (f *file) copyTo(stem string) (sample, error) {
	r, err := f.look()
	if err != nil || !f.summary.Load().Checked {
		return sample{}, cmp.Or(err, errors.New("its TextGrid was replaced after it was checked"))
	}
	one := sample{corpus.Utterance{ID: f.id, Speaker: f.utterance().Speaker, Audio: stem + ".wav", TranscriptFile: stem + gridExtension}, r.Saved.asSounds()}
	clip, err := f.clip(0, 0)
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
	groups, alone := map[string][]sample{}, map[string][]sample{}
	for _, one := range samples {
		speaker := digest([]byte(" " + one.Speaker))
		groups[speaker], alone[digest([]byte(" "+one.ID))] = append(groups[speaker], one), []sample{one}
	}
	if unseenSpeakers = len(groups) >= 4; !unseenSpeakers {
		groups = alone
	}
	want := (len(samples) + 4) / 5
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		if len(held) < want && len(held)+len(groups[key]) <= max(want, len(samples)/3) {
			held = append(held, groups[key]...)
		} else {
			taught = append(taught, groups[key]...)
		}
	}
	return taught, held, unseenSpeakers
}

// test has a model align the held-out files' own phones, without their times or pins.
func (s *Server) test(ctx context.Context, which string, m *model.Model, held []sample) (*eval.Report, error) {
	var cases []eval.Case
	for i, one := range held {
		s.learning.progress("testing the "+which+" model on the held-out files", i, len(held))
		c := eval.Case{ID: one.ID, Speaker: one.Speaker, Reference: &one.labels.Annotation}
		c.Hypothesis, c.Err = m.AlignUtterance(ctx, one.Utterance, model.Options{Input: annotation.Phones})
		if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if c.Err != nil {
			c.Hypothesis = nil
			s.learning.note("The %s model could not align %s, which counts as all misses.", which, one.ID)
		} else if lanes := len(one.labels.lanes()); lanes > 1 {
			// The result of turns repeats the tiers that they came from.
			c.Hypothesis.Tiers = c.Hypothesis.Tiers[max(0, len(c.Hypothesis.Tiers)-lanes):]
		}
		cases = append(cases, c)
	}
	return eval.Score(cases, eval.Options{Protocol: eval.Exact, Unit: eval.Phones})
}
