// Package report writes an evaluation as one HTML page that needs no script,
// network or other file.
package report

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"strings"

	"github.com/taualign/taualign/eval"
	"github.com/taualign/taualign/internal/app/plot"
)

//go:embed page.html
var pageSource string

// The most rows that a table shows.
const (
	maxClasses  = 25
	maxSpeakers = 700
	maxFiles    = 25
)

type page struct {
	*eval.Report
	Main       eval.Table
	Plot       template.HTML
	BreakDowns []breakDown
}

type breakDown struct {
	Title, Counting, Noun, Note string
	TolerancesMs                []float64
	Rows                        []row
	HasUnmatched                bool
}

type row struct {
	eval.Group
	Name     string
	Measured bool // some boundary has an error
	// The bars, in per cent of their cells. That of the bias starts from the middle.
	MissWidth, BiasLeft, BiasWidth float64
}

// Write writes the page for r. Its first table is summary, which is r.Summary()
// or that with more rows.
func Write(w io.Writer, r *eval.Report, summary eval.Table) error {
	t, err := template.New("page").Parse(pageSource)
	if err != nil {
		return err
	}
	var picture strings.Builder
	if err := plot.Curves(&picture, plot.SVG, []eval.System{{Report: r}}); err != nil {
		return err
	}
	_, svg, _ := strings.Cut(picture.String(), "<svg") // an XML declaration has no place in HTML
	rows := make([][]string, len(summary.Rows))
	for i, cells := range summary.Rows {
		rows[i] = make([]string, len(summary.Header))
		copy(rows[i], cells)
	}
	summary.Rows = rows
	return t.Execute(w, page{
		Report: r, Main: summary,
		Plot: template.HTML("<svg" + svg), // package plot escapes the text in it
		BreakDowns: []breakDown{
			newBreakDown(r, "Errors by boundary class", "class", "Most misses first.", r.Classes, maxClasses),
			newBreakDown(r, "Errors by speaker", "speaker", "", r.Speakers, maxSpeakers),
			newBreakDown(r, "Worst files", "file", "Largest share of misses first.", r.WorstFiles(), maxFiles),
		},
	})
}

func newBreakDown(r *eval.Report, title, noun, note string, groups []eval.Group, limit int) breakDown {
	b := breakDown{
		Title: title, Counting: r.Counting(), Noun: noun, Note: note,
		TolerancesMs: r.TolerancesMs, HasUnmatched: r.Unmatched > 0,
	}
	const fullBiasMs = 30
	for _, g := range groups[:min(limit, len(groups))] {
		share := 100 * float64(g.Misses) / float64(max(g.Boundaries, 1))
		bias := 50 * min(1, max(-1, g.MedianSignedMs/fullBiasMs))
		b.Rows = append(b.Rows, row{
			Group: g, Name: cmp.Or(g.Name, "(unknown)"), Measured: g.Boundaries > g.Failed,
			MissWidth: math.Round(share), BiasLeft: math.Round(50 + min(0, bias)), BiasWidth: math.Round(math.Abs(bias)),
		})
	}
	if len(b.Rows) < len(groups) {
		b.Note += fmt.Sprintf(" These are %d of %d; the JSON report has them all.", len(b.Rows), len(groups))
	}
	return b
}
