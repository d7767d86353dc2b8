package cli

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/eval"
	"github.com/taualign/taualign/internal/app/plot"
	"github.com/taualign/taualign/internal/app/timitexperiment"
	"github.com/taualign/taualign/internal/system/atomicfile"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/learn"
	"github.com/taualign/taualign/recipe"
)

func timitTableCommand() *cli.Command {
	return &cli.Command{
		Name:      "table",
		Usage:     "train with each learner, and print the paper's tables",
		UsageText: "taualign timit table ROOT [OPTIONS]",
		Description: `With the whole of TIMIT it trains on the paper's splits, and scores the core and
the complete test set. With a part, it cross-validates by speaker. The published
rows are printed beside ours. Each LIST is separated by commas.

Examples:
  taualign timit table TIMIT/ --plot curves.png
  taualign timit table TIMIT/ --recipe paper --protocol paper --method direct,pa`,
		Flags: []cli.Flag{
			newChoiceFlag("recipe", "a `LIST` of recipes", "both", recipe.Paper, recipe.Neural),
			newChoiceFlag("protocol", "a `LIST` of protocols", "both", eval.Exact, eval.Paper),
			newChoiceFlag("method", "a `LIST` of methods, which are compared with the first", "all", learn.Methods()...),
			newChoiceFlag("loss", "a `LIST` of losses", "insensitive, and the papers' own", alignment.Insensitive, alignment.Misalignment, alignment.IoU),
			&cli.StringFlag{Name: "from", Usage: "start each network from `MODEL`, such as english or large", DefaultText: "from scratch", TakesFile: true},
			whisperFlag(),
			&cli.Float64Flag{Name: "effort", Value: 1, Usage: "train each network `X` times as long as suits the corpus"},
			&cli.Uint64Flag{Name: "seed", Usage: "the same `N` and data give the same tables"},
			newChoiceFlag("format", "the output's `FORMAT`", string(eval.Text), eval.Text, eval.Markdown, eval.JSON),
			switchFlag("json", "the same as --format json"),
			&cli.StringFlag{Name: "plot", Usage: "draw the first table's accuracy against τ in `FILE.png` or .svg", TakesFile: true},
			switchFlag("overwrite", "replace the plot if it is there already"),
			jobsFlag(),
		},
		Action: withOperands(1, 1, runTimitTable),
	}
}

// listOf makes a parser of one name take several, separated by commas.
func listOf[T comparable](parse func(string) (T, error)) func(string) ([]T, error) {
	return func(text string) (values []T, err error) {
		for name := range strings.SplitSeq(text, ",") {
			value, err := parse(strings.TrimSpace(name))
			if err != nil {
				return nil, err
			}
			if !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
		return values, nil
	}
}

func runTimitTable(c *cli.Context, args []string) error {
	p := &flagParser{c: c}
	s := timitexperiment.Settings{
		Recipes: parsed(p, "recipe", listOf(recipe.ParseName)), Protocols: parsed(p, "protocol", listOf(eval.ParseProtocol)),
		Effort: c.Float64("effort"), Seed: c.Uint64("seed"), Jobs: c.Int("jobs"),
	}
	var err error
	s.Learners, err = timitexperiment.Learners(parsed(p, "method", listOf(learn.ParseMethod)), parsed(p, "loss", listOf(alignment.ParseLossKind)))
	picture, format := parsed(p, "plot", plot.FormatOf), outputFormat(p)
	switch {
	case p.err != nil:
		return p.err
	case err != nil:
		return usagef(c, "%w", err)
	case !(s.Effort > 0 && s.Effort <= 1000):
		return usagef(c, "--effort must be above 0 and at most 1000")
	}
	found, err := findTimit(c, args[0])
	if err != nil {
		return err
	}
	if from := c.String("from"); from != "" {
		if s.From, err = openModel(c, from); err != nil {
			return err
		}
	}
	design, err := timitexperiment.NewDesign(found, s.Seed)
	if err != nil {
		return fault.In(args[0], err)
	}
	if picture != "" {
		if err := prepareOutput(c, c.String("plot")); err != nil {
			return err
		}
	}

	bar := newProgress(c)
	bar.logStages, s.Progress = true, bar.update
	result, err := timitexperiment.Run(c.Context, design, s)
	bar.clear()
	if err != nil {
		return err
	}
	if err := result.Write(c.App.Writer, format); err != nil {
		return err
	}
	if picture != "" {
		if err := atomicfile.Write(c.String("plot"), func(w io.Writer) error { return plot.Curves(w, picture, result.Curves()) }); err != nil {
			return err
		}
		notef(c, "Wrote %s.", c.String("plot"))
	}
	failures := result.Failures()
	for _, failure := range failures {
		notef(c, "failed in the test: %s: %s", failure.ID, failure.Reason)
	}
	return outcome(nil, listSkipped(c, result.Skipped)+len(failures))
}

// outputFormat reads --format and --json.
func outputFormat(p *flagParser) eval.Format {
	format := parsed(p, "format", eval.ParseFormat)
	if !p.c.Bool("json") {
		return cmp.Or(format, eval.Text)
	}
	if format != "" && format != eval.JSON {
		p.err = cmp.Or(p.err, usagef(p.c, "give --json or --format %s, not both", format))
	}
	return eval.JSON
}
