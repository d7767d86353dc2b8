package timitexperiment

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/eval"
	"github.com/taualign/taualign/learn"
	"github.com/taualign/taualign/recipe"
	"github.com/taualign/taualign/timit"
)

// Result is all that was measured.
type Result struct {
	Design   string    `json:"design"`
	Sections []Section `json:"results"`
	// Skipped are the utterances that could not be trained on.
	Skipped []corpus.Problem `json:"-"`
}

// Section is one test set under one protocol.
type Section struct {
	Data     string        `json:"data"`
	Protocol eval.Protocol `json:"protocol"`
	// Rows has, for each recipe, the frame scores alone and then the learners.
	Rows []Row `json:"rows"`

	test *timit.Selection
}

// firstLearner is the index, among a recipe's rows, of the one that the others are compared with.
const firstLearner = 1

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

func (r Row) system() eval.System {
	learner := string(r.Method)
	switch {
	case r.Method == "":
		learner = "frame scores alone"
	case r.Loss == alignment.Misalignment:
		learner += ", τ-alignment"
	case r.Loss == alignment.IoU:
		learner += ", IoU"
	}
	return eval.System{Name: fmt.Sprintf("%s: %s", r.Recipe, learner), Report: r.report}
}

func systemsOf(rows []Row) (systems []eval.System) {
	for _, row := range rows {
		systems = append(systems, row.system())
	}
	return systems
}

// tables returns the accuracies with the published rows, and each recipe's paired differences.
func (s Section) tables(design string) ([]eval.Table, error) {
	accuracy, _, err := eval.Tabulate(systemsOf(s.Rows))
	if err != nil {
		return nil, err
	}
	accuracy.Notes = append(accuracy.Notes, design, "The loss is τ-insensitive unless a row names another, and τ is 10 ms.")
	tables := []eval.Table{s.test.WithPublished(accuracy, s.Rows[0].report)}
	for _, base := range s.Rows {
		if base.Difference != nil {
			continue
		}
		others := slices.DeleteFunc(slices.Clone(s.Rows), func(r Row) bool { return r.Recipe != base.Recipe || r.Difference == nil })
		_, differences, err := eval.Tabulate(systemsOf(slices.Insert(others, 0, base)))
		if err != nil {
			return nil, err
		}
		differences.Caption = s.Data
		tables = append(tables, differences)
	}
	return tables, nil
}

// Write prints the tables. JSON has the figures, and the tables as they would be printed.
func (r *Result) Write(w io.Writer, f eval.Format) error {
	var tables []eval.Table
	for _, s := range r.Sections {
		own, err := s.tables(r.Design)
		if err != nil {
			return err
		}
		tables = append(tables, own...)
	}
	if f == eval.JSON {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(struct {
			*Result
			TolerancesMs []float64    `json:"tolerances_ms"`
			Tables       []eval.Table `json:"tables"`
		}{r, r.Sections[0].Rows[0].report.TolerancesMs, tables})
	}
	return eval.WriteTables(w, f, tables)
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

// Failures lists the test utterances that some aligner failed on, or that could not be scored.
func (r *Result) Failures() (problems []eval.Problem) {
	seen := map[string]bool{}
	for _, s := range r.Sections {
		for _, row := range s.Rows {
			for _, p := range slices.Concat(row.report.FailedFiles, row.report.Unscored) {
				if !seen[p.ID] {
					seen[p.ID], problems = true, append(problems, p)
				}
			}
		}
	}
	return problems
}
