package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/eval"
	"github.com/taualign/taualign/internal/app/batch"
	"github.com/taualign/taualign/internal/app/report"
)

// jsonFormat is the figures themselves, in place of tables.
const jsonFormat eval.Format = "json"

var (
	unitFlag        = oneOf("tier", "the `TIER` to score", "phones, if both sides have them", eval.Phones, eval.Words)
	protocolFlag    = oneOf("protocol", "the `PROTOCOL` that counts boundaries", "exact", eval.Exact, eval.Paper)
	tolerancesFlag  = newOption("tolerances", "count errors within each of `LIST`, in ms", "10,20,30,40", listOf(parseMilliseconds))
	tableFormatFlag = oneOf("format", "the tables' `FORMAT`", "text", eval.Text, eval.Markdown, jsonFormat)
	scoringFlags    = []cli.Flag{
		protocolFlag, tolerancesFlag, tableFormatFlag, jsonFlag, seedFlag, overwriteFlag,
		switchFlag("breakdown", "also show errors by speaker, class of boundary and file"),
		&cli.StringFlag{Name: "report", Usage: "also write a page with tables and plots to `FILE.html`"},
	}
)

var evalCommand = &cli.Command{
	Name:      "eval",
	Usage:     "score any aligner's output against reference labels",
	UsageText: "taualign eval REFERENCE HYPOTHESIS",
	Description: `Each side is a file or a folder, paired by name.

Examples:
  taualign eval corrected/ aligned/
  taualign eval corrected/ aligned/ --tier words --tolerances 20,50,100
  taualign eval corrected/ aligned/ --breakdown --report scores.html`,
	Flags:  append([]cli.Flag{unitFlag, encodingFlag}, scoringFlags...),
	Action: action(2, 2, runEval),
}

func runEval(c *call) error {
	format, err := c.prepareScores("report")
	if err != nil {
		return err
	}
	pairs, err := eval.Pair(c.args[0], c.args[1], c.String("encoding"))
	if err != nil {
		return err
	}
	cases := slices.DeleteFunc(pairs.Cases, func(found eval.Case) bool { return batch.IsReport(found.ID) })
	r, err := eval.Score(cases, eval.Options{Unit: unitFlag.of(c), Protocol: protocolFlag.of(c), TolerancesMs: tolerancesFlag.of(c), Seed: c.Uint64("seed")})
	if err != nil {
		return err
	}
	if extra := slices.DeleteFunc(pairs.Extra, batch.IsReport); len(extra) > 0 {
		c.remarkf("Not scored, for want of a reference: %s.", firstFew(extra, 5))
	}
	r.Data = fmt.Sprintf("%s against %s", c.args[1], c.args[0])
	return c.showScores(r, r.Summary(), format)
}

// prepareScores reads --format and --json, and makes sure that the file of a flag can be written.
func (c *call) prepareScores(fileFlag string) (eval.Format, error) {
	format := tableFormatFlag.of(c)
	if c.Bool("json") {
		if format = cmp.Or(format, jsonFormat); format != jsonFormat {
			return "", usagef("give --json or --format %s, not both", format)
		}
	}
	return format, c.prepareOutput(c.String(fileFlag))
}

// showScores prints r, headed by summary.
func (c *call) showScores(r *eval.Report, summary eval.Table, format eval.Format) (err error) {
	switch {
	case format == jsonFormat:
		err = printJSON(r)
	case c.Bool("breakdown"):
		err = eval.WriteTables(os.Stdout, format, append([]eval.Table{summary}, r.Breakdowns()...))
	default:
		err = summary.Write(os.Stdout, format)
	}
	if err != nil {
		return err
	}
	c.listProblems("counted as misses", r.FailedFiles)
	c.listProblems("not scored", r.Unscored)
	if page := c.String("report"); page != "" {
		return save(page, func(w io.Writer) error { return report.Write(w, r, summary) })
	}
	return nil
}

func (c *call) listProblems(fate string, problems []eval.Problem) {
	var lines []string
	for _, p := range problems {
		lines = append(lines, fmt.Sprintf("%s: %s: %s", fate, p.ID, p.Reason))
		c.failed = true
	}
	c.noteFew(lines, failuresShown, "--json")
}
