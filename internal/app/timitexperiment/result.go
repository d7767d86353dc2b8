package timitexperiment

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/eval"
	"github.com/taualign/taualign/learn"
	"github.com/taualign/taualign/recipe"
	"github.com/taualign/taualign/timit"
)

// Result is all that was measured: the figures, and the tables that print them.
type Result struct {
	Note         string       `json:"design"` // on who was trained on
	Sections     []Section    `json:"results"`
	TolerancesMs []float64    `json:"tolerances_ms"`
	Tables       []eval.Table `json:"tables"`
	// Skipped could not be trained on. Failures could not be scored, or some aligner failed on them.
	Skipped  []corpus.Problem `json:"-"`
	Failures []eval.Problem   `json:"-"`
}

// Section is one test set under one protocol.
type Section struct {
	Data     string        `json:"data"`
	Protocol eval.Protocol `json:"protocol"`
	// Rows has, for each recipe, the frame scores alone and then the learners.
	Rows []Row `json:"rows"`
}

// Row is one aligner. Method and Loss are empty for the frame scores alone.
type Row struct {
	Recipe recipe.Name        `json:"recipe"`
	Method learn.Method       `json:"method"`
	Loss   alignment.LossKind `json:"loss"`
	eval.Stats
	Intervals *eval.Intervals `json:"intervals"`
	// Difference is this row less its recipe's first learner, and nil for that learner.
	Difference *eval.Difference `json:"difference"`

	report *eval.Report
}

func systemsOf(rows []Row) (systems []eval.System) {
	losses := map[alignment.LossKind]string{alignment.Misalignment: ", τ-alignment", alignment.IoU: ", IoU"}
	for _, r := range rows {
		systems = append(systems, eval.System{Name: fmt.Sprintf("%s: %s%s", r.Recipe, cmp.Or(r.Method, "frame scores alone"), losses[r.Loss]), Report: r.report})
	}
	return systems
}

// add enters a section: its accuracies with the published rows, and each recipe's paired differences.
func (r *Result) add(test *timit.Selection, byRecipe [][]Row) (err error) {
	const firstLearner = 1
	var differences []eval.Table
	for _, rows := range byRecipe {
		base := rows[firstLearner]
		for i, row := range rows {
			r.Failures = addNew(r.Failures, slices.Concat(row.report.FailedFiles, row.report.Unscored), func(p eval.Problem) string { return p.ID })
			if i != firstLearner && err == nil {
				rows[i].Difference, err = eval.Compare(row.report, base.report)
			}
		}
		_, table, unlike := eval.Tabulate(systemsOf(slices.Concat([]Row{base}, rows[:firstLearner], rows[firstLearner+1:])))
		table.Caption = test.Description
		differences, err = append(differences, table), cmp.Or(err, unlike)
	}
	rows := slices.Concat(byRecipe...)
	accuracy, _, unlike := eval.Tabulate(systemsOf(rows))
	accuracy.Notes = append(accuracy.Notes, r.Note, "The loss is τ-insensitive unless a row names another, and τ is 10 ms.")
	r.Tables = slices.Concat(r.Tables, []eval.Table{test.WithPublished(accuracy, rows[0].report)}, differences)
	r.Sections, r.TolerancesMs = append(r.Sections, Section{test.Description, rows[0].report.Protocol, rows}), rows[0].report.TolerancesMs
	return cmp.Or(err, unlike)
}

// addNew appends those of more whose key is not there yet.
func addNew[T any](list, more []T, key func(T) string) []T {
	for _, item := range more {
		if !slices.ContainsFunc(list, func(old T) bool { return key(old) == key(item) }) {
			list = append(list, item)
		}
	}
	return list
}

// Curves returns the first section's systems for a plot. Where they are too
// many to tell apart, it keeps each recipe's frame scores alone, its first
// learner, and the learner of the 2007 aligner.
func (r *Result) Curves() []eval.System {
	const mostCurves = 7
	rows := slices.Clone(r.Sections[0].Rows)
	if len(rows) > mostCurves {
		rows = slices.DeleteFunc(rows, func(row Row) bool {
			return row.Method != "" && row.Difference != nil && (row.Method != learn.PassiveAggressive || row.Loss != alignment.Insensitive)
		})
	}
	return systemsOf(rows)
}
