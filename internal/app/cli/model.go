package cli

import (
	"cmp"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/model"
)

var modelCommand = &cli.Command{
	Name:      "model",
	Usage:     "look into a model, or download what the large one needs",
	UsageText: "taualign model info|fetch [MODEL]",
	Subcommands: []*cli.Command{{
		Name:      "info",
		Usage:     "show a model's phones, size and training",
		UsageText: "taualign model info [MODEL]",
		Description: `Examples:
  taualign model info
  taualign model info my.tau --json`,
		Flags:  []cli.Flag{jsonFlag},
		Action: action(0, 1, runModelInfo),
	}, {
		Name:      "fetch",
		Usage:     "download the large model's encoder ahead of its first use, and print its path",
		UsageText: "taualign model fetch large",
		Description: `It is 82 MB of OpenAI's whisper-base, from the Hugging Face hub or HF_ENDPOINT.
Nothing else in taualign goes online.

Examples:
  taualign model fetch large
  taualign model fetch large --whisper /media/stick/whisper`,
		Flags:  []cli.Flag{whisperFlag},
		Action: action(1, 1, runModelFetch),
	}},
}

func runModelFetch(c *call) error {
	m, err := model.Load(c.args[0])
	if err != nil {
		return err
	}
	if m.Info().Encoder == "" {
		c.remarkf("The model %s needs no download.", c.args[0])
		return nil
	}
	path, err := c.encoder().Fetch(c.ctx)
	if err != nil {
		return err
	}
	return c.writeText(path + "\n")
}

func runModelInfo(c *call) error {
	name := cmp.Or(c.Args().First(), model.BuiltIn)
	m, err := model.Load(name)
	if err != nil {
		return err
	}
	info := m.Info()
	if c.Bool("json") {
		return printJSON(info)
	}
	dictionary, start := "the built-in English one", "from scratch"
	if info.DictionaryWords > 0 {
		dictionary = "its own, of " + counted(info.DictionaryWords, "word")
	} else if info.Language != "" && info.Language != "en" {
		dictionary = "none"
	}
	if info.Adapted {
		start = "adapted from another model"
	}
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	printLine(w, "Model\t%s (file format %d)", name, info.FormatVersion)
	printLine(w, "Front end\t%s", info.FrontEnd)
	printLine(w, "Network\t%d parameters, %.0f MFLOP for each second of audio", info.Parameters, info.MFLOP)
	if info.Encoder != "" {
		printLine(w, "Encoder\t%s, which does nearly all of that work; its training data is not published", info.Encoder)
	}
	printLine(w, "Phones\t%d: %s", len(info.Phones), strings.Join(info.Phones, " "))
	if info.Language != "" {
		printLine(w, "Language\t%s", info.Language)
	}
	printLine(w, "Dictionary\t%s", dictionary)
	printLine(w, "Training\t%s recipe, %s, %d steps, seed %d", info.Recipe, start, info.Steps, info.Seed)
	printLine(w, "Weights\t%d, learnt by method %s with the %s loss, τ = %.4g ms", len(info.Weights), info.Method, info.Loss, info.TauMs)
	printLine(w, "Data\t%s, %s, of which %s came with boundaries", counted(info.Utterances, "utterance"), lengthOfTime(info.Seconds), lengthOfTime(info.LabelledSeconds))
	printLine(w, "Speakers\t%d: %s", len(info.Speakers), firstFew(info.Speakers, 12))
	return w.Flush()
}
