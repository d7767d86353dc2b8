package eval

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Summary is the main table: accuracy, errors, their intervals and the notes.
func (r *Report) Summary() Table {
	speakers := count(len(r.Speakers), "speaker") + ", "
	if len(r.Speakers) == 1 && r.Speakers[0].Name == "" {
		speakers = ""
	}
	t := Table{
		Title:   r.title("Per cent of boundaries within τ"),
		Caption: count(len(r.Files), "file") + ", " + speakers + count(r.Boundaries, "boundary"),
		Header:  r.header("", "mean ms", "median ms"),
		Notes:   r.Notes,
	}
	if r.Data != "" {
		t.Caption = r.Data + ": " + t.Caption
	}
	name := "all"
	if r.Unmatched > 0 {
		name = "matched"
	}
	t.Rows = append(t.Rows, r.Stats.row(name, r.MeanMs, r.MedianMs))
	if r.Intervals != nil {
		t.Rows = append(t.Rows, r.Intervals.row("%.1f–%.1f"))
	}
	if r.Unmatched > 0 {
		row := []string{"unmatched as misses"}
		for _, within := range r.Within {
			row = append(row, fmt.Sprintf("%.1f", within*(1-r.UnmatchedShare()/100)))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// Breakdowns returns each table beyond the summary that has something to show. Those
// of classes and files stop after the worst ten rows, and that of speakers after thirty.
func (r *Report) Breakdowns() []Table {
	const limit = 10
	classes := r.groupTable("By boundary class, most misses first", "class", r.Classes, limit)
	classes.Notes = append(classes.Notes, "A miss is over 20 ms off. Bias is the median signed error, positive when late.")
	tables := []Table{r.curveTable(), classes}
	if len(r.Speakers) > 1 {
		title, speakers := "By speaker", r.Speakers
		if len(speakers) > 3*limit {
			title, speakers = "Worst speakers", slices.SortedStableFunc(slices.Values(speakers), worseFirst)
		}
		tables = append(tables, r.groupTable(title, "speaker", speakers, 3*limit))
	}
	if worst := r.WorstFiles(); len(worst) > 1 {
		tables = append(tables, r.groupTable("Worst files", "file", worst, limit))
	}
	if r.Calibration != nil {
		tables = append(tables, r.calibrationTable())
	}
	if len(r.FailedFiles) > 0 {
		tables = append(tables, r.problemTable("Failed files, counted as misses", r.FailedFiles, limit))
	}
	if len(r.Unscored) > 0 {
		tables = append(tables, r.problemTable("Files left out", r.Unscored, limit))
	}
	return tables
}

func (r *Report) title(subject string) string { return subject + " (" + r.Counting() + ")" }

// header puts the tolerances after the first column.
func (r *Report) header(first string, rest ...string) []string {
	header := []string{first}
	for _, toleranceMs := range r.TolerancesMs {
		header = append(header, fmt.Sprintf("≤ %g ms", toleranceMs))
	}
	return append(header, rest...)
}

// row gives the accuracies and then some errors, with a dash for a share of nothing.
func (s Stats) row(name string, errorsMs ...float64) []string {
	row := []string{name}
	for i, value := range slices.Concat(s.Within, errorsMs) {
		if s.Boundaries == 0 || i >= len(s.Within) && s.Boundaries == s.Failed {
			row = append(row, "-")
		} else {
			row = append(row, fmt.Sprintf("%.1f", value))
		}
	}
	return row
}

func (in *Intervals) row(format string) []string {
	row := []string{"  95 % interval"}
	for _, r := range append(slices.Clone(in.Within), in.MeanMs) {
		row = append(row, fmt.Sprintf(format, r.Low, r.High))
	}
	return row
}

func (r *Report) curveTable() Table {
	t := Table{Title: r.title("Accuracy against τ"), Header: []string{"τ, ms"}, Rows: [][]string{{"per cent"}}}
	for _, p := range r.Curve {
		if slices.Contains([]float64{5, 10, 15, 20, 25, 30, 40, 50, 70, 100}, p.ToleranceMs) {
			t.Header = append(t.Header, fmt.Sprint(p.ToleranceMs))
			t.Rows[0] = append(t.Rows[0], fmt.Sprintf("%.1f", p.Within))
		}
	}
	return t
}

func (r *Report) groupTable(subject, noun string, groups []Group, limit int) Table {
	t := Table{Title: r.title(subject), Header: r.header(noun, "mean ms", "bias ms", "misses", "of")}
	if r.Unmatched > 0 {
		t.Header = append(t.Header, "unmatched")
	}
	for _, g := range groups[:min(limit, len(groups))] {
		row := g.row(cmp.Or(g.Name, "(unknown)"), g.MeanMs, g.MedianSignedMs)
		row = append(row, fmt.Sprint(g.Misses), fmt.Sprint(g.Boundaries), fmt.Sprint(g.Unmatched))
		t.Rows = append(t.Rows, row[:len(t.Header)])
	}
	return t.notingRest(len(groups))
}

func (t Table) notingRest(total int) Table {
	if total > len(t.Rows) {
		t.Notes = append(t.Notes, fmt.Sprintf("%d of %d; the JSON report has them all.", len(t.Rows), total))
	}
	return t
}

func (r *Report) calibrationTable() Table {
	t := Table{
		Title:  r.title("By confidence"),
		Header: []string{"confidence", "claimed %", "≤ 20 ms", "boundaries"},
		Notes:  []string{fmt.Sprintf("Claim and outcome differ by %.1f points on average.", r.Calibration.Error)},
	}
	for _, bin := range r.Calibration.Bins {
		t.Rows = append(t.Rows, []string{
			fmt.Sprintf("%.1f–%.1f", bin.From, bin.To), fmt.Sprintf("%.1f", bin.Claimed),
			fmt.Sprintf("%.1f", bin.Within), fmt.Sprint(bin.Boundaries),
		})
	}
	return t
}

func (r *Report) problemTable(subject string, problems []Problem, limit int) Table {
	t := Table{Title: r.title(subject), Header: []string{"file", "reason"}, Prose: true}
	for _, p := range problems[:min(limit, len(problems))] {
		t.Rows = append(t.Rows, []string{p.ID, p.Reason})
	}
	return t.notingRest(len(problems))
}

// System is a named report, for comparison with others.
type System struct {
	Name   string
	Report *Report
}

// Tabulate returns a table with a row for each system, and one of each later
// system's paired difference from the first, which has no rows if there is only
// one. All must come from the same references and options.
func Tabulate(systems []System) (accuracy, differences Table, err error) {
	if len(systems) == 0 {
		return Table{}, Table{}, errors.New("there are no systems to compare")
	}
	base := systems[0].Report
	accuracy = base.Summary()
	accuracy.Header[0], accuracy.Rows, accuracy.Notes = "system", nil, nil
	differences = Table{
		Title:  base.title("Points gained over " + systems[0].Name + ", paired by speaker"),
		Header: base.header("system", "mean ms"),
		Notes:  base.intervalCautions(),
	}
	for i, s := range systems {
		accuracy.Rows = append(accuracy.Rows, s.Report.Stats.row(s.Name, s.Report.MeanMs, s.Report.MedianMs))
		for _, note := range s.Report.Notes {
			if slices.ContainsFunc(systems, func(other System) bool { return !slices.Contains(other.Report.Notes, note) }) {
				accuracy.Notes = append(accuracy.Notes, s.Name+": "+note)
			} else if i == 0 && !slices.Contains(differences.Notes, note) {
				accuracy.Notes = append(accuracy.Notes, note)
			}
		}
		if i == 0 {
			continue
		}
		d, err := Compare(s.Report, base)
		if err != nil {
			return Table{}, Table{}, fmt.Errorf("%s against %s: %w", s.Name, systems[0].Name, err)
		}
		row := []string{s.Name}
		for _, gain := range append(slices.Clone(d.Within), d.MeanMs) {
			row = append(row, fmt.Sprintf("%+.1f", gain))
		}
		differences.Rows = append(differences.Rows, row)
		if d.Intervals != nil {
			differences.Rows = append(differences.Rows, d.Intervals.row("%+.1f to %+.1f"))
		}
	}
	return accuracy, differences, nil
}
