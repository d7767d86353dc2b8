package cli

import (
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/eval"
	"github.com/taualign/taualign/internal/app/plot"
	"github.com/taualign/taualign/internal/app/timitexperiment"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/learn"
	"github.com/taualign/taualign/recipe"
)

var (
	recipesFlag   = someOf("recipe", "a `LIST` of recipes", "both", recipe.Paper, recipe.Neural)
	protocolsFlag = someOf("protocol", "a `LIST` of protocols", "both", eval.Exact, eval.Paper)
	methodsFlag   = someOf("method", "a `LIST` of methods, compared with the first", "all", learn.Methods()...)
	lossesFlag    = someOf("loss", "a `LIST` of losses", "insensitive, and the papers' own", losses...)
	curvesFlag    = newOption("plot", "draw accuracy against τ in `FILE.png` or .svg", "", plot.FormatOf)
)

var timitTableCommand = &cli.Command{
	Name:      "table",
	Usage:     "train with each learner, and print the paper's tables",
	UsageText: "taualign timit table ROOT",
	Description: `Examples:
  taualign timit table TIMIT/ --plot curves.png
  taualign timit table TIMIT/ --recipe paper --protocol paper --method direct,pa
  taualign timit table TIMIT/ --from large --method direct`,
	Flags: []cli.Flag{
		recipesFlag, protocolsFlag, methodsFlag, lossesFlag, curvesFlag,
		fromFlag, whisperFlag, effortFlag, seedFlag, tableFormatFlag, jsonFlag, overwriteFlag, jobsFlag,
	},
	Action: action(1, 1, runTimitTable),
}

func runTimitTable(c *call) (err error) {
	s := timitexperiment.Settings{Recipes: recipesFlag.of(c), Protocols: protocolsFlag.of(c)}
	s.Effort, s.Seed, s.Jobs, s.Progress = effortFlag.of(c), c.Uint64("seed"), c.Int("jobs"), c.bar.staged
	if s.Learners, err = timitexperiment.Learners(methodsFlag.of(c), lossesFlag.of(c)); err != nil {
		return usageError{err}
	}
	format, err := c.prepareScores("plot")
	if err != nil {
		return err
	}
	found, err := c.findTimit()
	if err != nil {
		return err
	}
	if s.From, err = c.openModel(c.String("from")); err != nil {
		return err
	}
	design, err := timitexperiment.NewDesign(found, s.Seed)
	if err != nil {
		return fault.In(c.args[0], err)
	}
	result, err := timitexperiment.Run(c.ctx, design, s)
	if err != nil {
		return err
	}
	c.listProblems("failed in the test", result.Failures)
	c.listSkipped(result.Skipped)
	if format == jsonFormat {
		err = printJSON(result)
	} else {
		err = eval.WriteTables(os.Stdout, format, result.Tables)
	}
	if err != nil || !c.IsSet("plot") {
		return err
	}
	return save(c.String("plot"), func(w io.Writer) error { return plot.Curves(w, curvesFlag.of(c), result.Curves()) })
}
