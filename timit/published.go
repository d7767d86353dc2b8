package timit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/taualign/taualign/eval"
)

// published has the two tables of David McAllester's talk "Some PAC-Bayesian Theorems", which
// reports work with Tamir Hazan and Joseph Keshet. None of it was measured by this project. The
// rows of Keshet's aligner were very probably counted as eval.Paper counts.
var published = []struct {
	system string
	split  Split
	within [4]float64 // per cent within 10, 20, 30 and 40 ms
}{
	{"Keshet et al. 2007", Core, [4]float64{79.7, 92.1, 96.2, 98.1}},
	{"Direct loss, τ-alignment", Core, [4]float64{85.83, 94.05, 97.04, 98.17}},
	{"Direct loss, τ-insensitive", Core, [4]float64{86.00, 94.48, 97.20, 98.47}},
	{"Hosom 2009", Test, [4]float64{79.30, 93.36, 96.74, 98.22}},
	{"Keshet et al. 2007", Test, [4]float64{80.0, 92.3, 96.4, 98.2}},
	{"Direct loss, τ-alignment", Test, [4]float64{86.01, 94.08, 97.08, 98.44}},
	{"Direct loss, τ-insensitive", Test, [4]float64{85.72, 94.21, 97.21, 98.60}},
}

// WithPublished adds the published rows, marked as such, to a table of results
// on the selection, with a note on whether they can be compared. t comes from
// r.Summary, or from eval.Tabulate with r among its systems. For words there are
// no published rows.
func (s *Selection) WithPublished(t eval.Table, r *eval.Report) eval.Table {
	columns := make([]int, len(r.TolerancesMs))
	for i, toleranceMs := range r.TolerancesMs {
		columns[i] = slices.Index([]float64{10, 20, 30, 40}, toleranceMs)
	}
	if r.Unit != eval.Phones || !slices.ContainsFunc(columns, func(column int) bool { return column >= 0 }) {
		return t
	}
	onTestSet := s.Standard && (s.Split == Core || s.Split == Test)
	t.Rows, t.Notes = slices.Clone(t.Rows), slices.Clone(t.Notes)
	for _, result := range published {
		if onTestSet && result.split != s.Split {
			continue
		}
		set := "core test"
		if result.split == Test {
			set = "complete test"
		}
		row := []string{fmt.Sprintf("published: %s, %s", result.system, set)}
		for _, column := range columns {
			cell := ""
			if column >= 0 {
				cell = strings.TrimSuffix(fmt.Sprintf("%.2f", result.within[column]), "0") // unrounded
			}
			row = append(row, cell)
		}
		t.Rows = append(t.Rows, row)
	}
	t.Notes = append(t.Notes, `Rows marked "published" are from McAllester's "Some PAC-Bayesian Theorems", and were not measured here.`)
	switch {
	case !onTestSet:
		t.Notes = append(t.Notes, "They are not comparable with the other rows, which are not on the same test set.")
	case r.Protocol != eval.Paper || !r.Cropped:
		t.Notes = append(t.Notes, "They are not comparable with the other rows: they were very probably counted by the paper protocol.")
	}
	return t
}
