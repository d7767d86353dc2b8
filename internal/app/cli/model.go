package cli

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/model"
)

func modelCommand() *cli.Command {
	return &cli.Command{
		Name:      "model",
		Usage:     "look into a model",
		UsageText: "taualign model info [MODEL] [--json]",
		Subcommands: []*cli.Command{{
			Name:      "info",
			Usage:     "show a model's phones, size and training",
			UsageText: "taualign model info [MODEL] [--json]",
			Description: `Without MODEL it describes the built-in one. The JSON also has the learnt weights
and every speaker.

Examples:
  taualign model info
  taualign model info my.tau --json`,
			Flags:  []cli.Flag{jsonFlag()},
			Action: withOperands(0, 1, runModelInfo),
		}},
	}
}

func runModelInfo(c *cli.Context, _ []string) error {
	name := cmp.Or(c.Args().First(), model.BuiltIn)
	m, err := model.Load(name)
	if err != nil {
		return err
	}
	info := m.Info()
	if c.Bool("json") {
		return writeJSON(c.App.Writer, info)
	}
	dictionary, start := "the built-in English one", "from scratch"
	if info.Language != "" && info.Language != "en" {
		dictionary = "none"
	}
	if info.DictionaryWords > 0 {
		dictionary = "its own, of " + counted(info.DictionaryWords, "word")
	}
	if info.Adapted {
		start = "adapted from another model"
	}
	w := tabwriter.NewWriter(c.App.Writer, 0, 0, 2, ' ', 0)
	line := func(format string, values ...any) { fmt.Fprintln(w, printable(fmt.Sprintf(format, values...))) }
	line("Model\t%s (file format %d)", name, info.FormatVersion)
	line("Front end\t%s", info.FrontEnd)
	line("Network\t%d parameters, %.0f MFLOP for each second of audio", info.Parameters, info.MFLOP)
	line("Phones\t%d: %s", len(info.Phones), strings.Join(info.Phones, " "))
	if info.Language != "" {
		line("Language\t%s", info.Language)
	}
	line("Dictionary\t%s", dictionary)
	line("Training\t%s recipe, %s, %d steps, seed %d", info.Recipe, start, info.Steps, info.Seed)
	line("Weights\t%d, learnt by method %s with the %s loss, τ = %.4g ms", len(info.Weights), info.Method, info.Loss, info.TauMs)
	line("Data\t%s, %s, of which %s came with boundaries", counted(info.Utterances, "utterance"), lengthOfTime(info.Seconds), lengthOfTime(info.LabelledSeconds))
	line("Speakers\t%d: %s", len(info.Speakers), firstFew(info.Speakers, 12))
	return w.Flush()
}
