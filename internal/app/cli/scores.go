package cli

// The flags and the printing that eval and timit eval share.

import (
	"io"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/eval"
	"github.com/taualign/taualign/internal/app/report"
	"github.com/taualign/taualign/internal/system/atomicfile"
)

func scoringFlags() []cli.Flag {
	return []cli.Flag{
		newChoiceFlag("protocol", "the `PROTOCOL` that counts boundaries", string(eval.Exact), eval.Exact, eval.Paper),
		&cli.StringFlag{Name: "tolerances", Usage: "count errors within each of `LIST`, in ms", DefaultText: "10,20,30,40"},
		switchFlag("breakdown", "also show errors by speaker, by class of boundary and by file"),
		newChoiceFlag("format", "the output's `FORMAT`", string(eval.Text), eval.Text, eval.Markdown, eval.JSON),
		switchFlag("json", "the same as --format json, which always has the break-downs"),
		&cli.StringFlag{Name: "report", Usage: "also write a page with tables and plots to `FILE.html`", TakesFile: true},
		&cli.Uint64Flag{Name: "seed", Usage: "resample speakers, for the confidence intervals, by seed `N`"},
		switchFlag("overwrite", "replace the page if it is there already"),
	}
}

// scoring is what scoringFlags ask for.
type scoring struct {
	eval.Options
	format eval.Format
	page   string
}

// readScoring is the last of a command's flag parsing. It also makes sure that the page can be written.
func readScoring(p *flagParser, unit eval.Unit, inputs ...string) (scoring, error) {
	c := p.c
	s := scoring{
		Options: eval.Options{
			Unit: unit, Protocol: parsed(p, "protocol", eval.ParseProtocol),
			TolerancesMs: parsed(p, "tolerances", listOf(parseMilliseconds)), Seed: c.Uint64("seed"),
		},
		format: outputFormat(p), page: c.String("report"),
	}
	switch err := s.Check(); {
	case p.err != nil:
		return s, p.err
	case err != nil:
		return s, usagef(c, "%w", err)
	}
	if s.page == "" {
		return s, nil
	}
	return s, prepareOutput(c, s.page, inputs...)
}

// show prints r, headed by summary. It returns errReported if any file failed.
func (s scoring) show(c *cli.Context, r *eval.Report, summary eval.Table) error {
	if err := s.print(c.App.Writer, r, summary, c.Bool("breakdown")); err != nil {
		return err
	}
	if s.page != "" {
		if err := atomicfile.Write(s.page, func(w io.Writer) error { return report.Write(w, r, summary) }); err != nil {
			return err
		}
		notef(c, "Wrote %s.", s.page)
	}
	listProblems(c, "counted as misses", r.FailedFiles)
	listProblems(c, "not scored", r.Unscored)
	return outcome(nil, len(r.FailedFiles)+len(r.Unscored))
}

func (s scoring) print(w io.Writer, r *eval.Report, summary eval.Table, breakdown bool) error {
	const worstRows = 10
	if s.format == eval.JSON {
		return r.Write(w, s.format)
	}
	tables := []eval.Table{summary}
	if breakdown {
		tables = append(tables, r.Tables(worstRows)[1:]...)
	}
	return eval.WriteTables(w, s.format, tables)
}

func listProblems(c *cli.Context, fate string, problems []eval.Problem) {
	for _, p := range problems[:min(len(problems), failuresShown)] {
		notef(c, "%s: %s: %s", fate, p.ID, p.Reason)
	}
	if more := len(problems) - failuresShown; more > 0 {
		notef(c, "... and %d more, which --json lists.", more)
	}
}
