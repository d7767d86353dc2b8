package cli

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/internal/app/batch"
)

var checkCommand = &cli.Command{
	Name:      "check",
	Usage:     "find what would go wrong in a corpus, without aligning it",
	UsageText: "taualign check DIR|MANIFEST",
	Description: `Examples:
  taualign check corpus/
  taualign check corpus/ --model swahili.tau --strict --json`,
	Flags:  []cli.Flag{languageFlag, inputFlag, speechTiersFlag, modelFlag, dictFlag, encodingFlag, strictFlag, channelFlag, jobsFlag, jsonFlag},
	Action: action(1, 1, runCheck),
}

func runCheck(c *call) error {
	found, err := c.scan(c.args[0], "", c.finding())
	if err != nil {
		return err
	}
	m, options, err := c.load(found.Dictionary)
	if err != nil {
		return err
	}
	result, err := batch.Check(c.ctx, found, m, options, c.bar.of("checking"))
	if err != nil {
		return err
	}
	c.failed = len(result.Errors) > 0
	if c.Bool("json") {
		return printJSON(result)
	}
	for _, f := range result.Errors {
		printLine(os.Stdout, "error: %s: %s", f.Path, f.Message)
	}
	for _, f := range result.Warnings {
		printLine(os.Stdout, "warning: %s: %s", f.Path, f.Message)
	}
	for _, word := range result.UnknownWords {
		printLine(os.Stdout, "unknown word: %s (%s, first in %s)", word.Word, counted(word.Count, "time"), word.Path)
	}
	if len(result.UnknownWords) > 0 {
		printLine(os.Stdout, "Unknown words will be guessed from their spelling; --dict adds your own.")
	}
	printLine(os.Stdout, "%d of %s ready (%s of audio): %s, %s, %s.", result.Ready, counted(result.Inputs, "input"), lengthOfTime(result.Seconds),
		counted(len(result.Errors), "error"), counted(len(result.Warnings), "warning"), counted(len(result.UnknownWords), "unknown word"))
	return nil
}
