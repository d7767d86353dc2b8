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
		Usage:     "look into a model, or download what the large one needs",
		UsageText: "taualign model info|fetch [MODEL] [OPTIONS]",
		Subcommands: []*cli.Command{{
			Name:      "info",
			Usage:     "show a model's phones, size and training",
			UsageText: "taualign model info [MODEL] [--json]",
			Description: `Without MODEL it describes english. The JSON also has the learnt weights
and every speaker.

Examples:
  taualign model info
  taualign model info my.tau --json`,
			Flags:  []cli.Flag{jsonFlag()},
			Action: withOperands(0, 1, runModelInfo),
		}, {
			Name:      "fetch",
			Usage:     "download the encoder that the large model needs, ahead of its first use",
			UsageText: "taualign model fetch large [--whisper DIR]",
			Description: `It is 82 MB of OpenAI's whisper-base, from the Hugging Face hub or from HF_ENDPOINT.
Its path is printed. Nothing else in taualign goes online.

Examples:
  taualign model fetch large
  taualign model fetch large --whisper /media/stick/whisper`,
			Flags:  []cli.Flag{whisperFlag()},
			Action: withOperands(1, 1, runModelFetch),
		}},
	}
}

func whisperFlag() cli.Flag {
	return &cli.StringFlag{Name: "whisper", Usage: "the large model's encoder is in the folder `DIR`", DefaultText: "TAUALIGN_WHISPER, or else your cache", TakesFile: true}
}

// encoderOf returns the encoder that the flags name, and the bar that shows its download.
func encoderOf(c *cli.Context) (model.Encoder, *progress) {
	bar := newProgress(c)
	bar.logStages = true
	return model.Encoder{Folder: c.String("whisper"), Progress: bar.of("downloading Whisper's encoder, MB")}, bar
}

// openModel also loads any encoder, in the commands that listen, so that its lack is reported once and before any work.
func openModel(c *cli.Context, name string) (*model.Model, error) {
	m, err := model.Load(name)
	if listens := c.Value("whisper") != nil; err != nil || !listens || m.Info().Encoder == "" && !c.Bool("add-encoder") {
		return m, err
	}
	encoder, bar := encoderOf(c)
	defer bar.clear()
	return m, encoder.Load(c.Context)
}

func runModelFetch(c *cli.Context, args []string) error {
	m, err := model.Load(args[0])
	if err != nil {
		return err
	}
	if m.Info().Encoder == "" {
		notef(c, "The model %s needs no download.", args[0])
		return nil
	}
	encoder, bar := encoderOf(c)
	path, err := encoder.Fetch(c.Context)
	if bar.clear(); err == nil {
		_, err = fmt.Fprintln(c.App.Writer, path)
	}
	return err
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
	if info.Encoder != "" {
		line("Encoder\t%s, which does nearly all of that work; its training data is not published", info.Encoder)
	}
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
