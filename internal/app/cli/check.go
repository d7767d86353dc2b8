package cli

import (
	"bufio"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/app/batch"
)

func checkCommand() *cli.Command {
	return &cli.Command{
		Name:      "check",
		Usage:     "find what would go wrong in a corpus, without aligning it",
		UsageText: "taualign check DIR|MANIFEST [OPTIONS]",
		Description: `Lists files without a partner, unreadable audio, unknown words and phones, and
texts whose length does not suit their audio. It reads only the audio's headers,
and writes nothing. The exit status is 1 if it finds an error.

Examples:
  taualign check corpus/
  taualign check corpus/ --model swahili.tau --strict --json`,
		Flags:  []cli.Flag{languageFlag(), inputFlag(), speechTiersFlag(), modelFlag(), dictionariesFlag(), encodingFlag(), strictFlag(), channelFlag(), jobsFlag(), jsonFlag()},
		Action: withOperands(1, 1, runCheck),
	}
}

func speechTiersFlag() cli.Flag {
	return &cli.StringFlag{Name: "speech-tiers", Usage: "take only the tiers `A,B` of a TextGrid or ELAN file for speech", DefaultText: "all but notes and dependent tiers"}
}

func runCheck(c *cli.Context, args []string) error {
	p := &flagParser{c: c}
	options := transcriptOptions(p)
	if p.err != nil {
		return p.err
	}
	found, err := scanCorpus(c, args[0], "", corpus.Options{Input: options.Input, SpeechTiers: c.String("speech-tiers")})
	if err != nil {
		return err
	}
	m, err := loadModel(c, dictionaryPaths(c, found), &options)
	if err != nil {
		return err
	}
	bar := newProgress(c)
	result, err := batch.Check(c.Context, found, m, options, bar.of("checking"))
	bar.clear()
	if err != nil {
		return err
	}
	if c.Bool("json") {
		err = writeJSON(c.App.Writer, result)
	} else {
		err = printCheckup(bufio.NewWriter(c.App.Writer), result)
	}
	return outcome(err, len(result.Errors))
}

func printCheckup(w *bufio.Writer, result *batch.Checkup) error {
	line := func(format string, values ...any) { fmt.Fprintln(w, printable(fmt.Sprintf(format, values...))) }
	for _, f := range result.Errors {
		line("error: %s: %s", f.Path, f.Message)
	}
	for _, f := range result.Warnings {
		line("warning: %s: %s", f.Path, f.Message)
	}
	for _, word := range result.UnknownWords {
		line("unknown word: %s (%s, first in %s)", word.Word, counted(word.Count, "time"), word.Path)
	}
	if len(result.UnknownWords) > 0 {
		line("Unknown words will be guessed from their spelling; --dict adds your own.")
	}
	line("%d of %s ready (%s of audio): %s, %s, %s.", result.Ready, counted(result.Inputs, "input"), lengthOfTime(result.Seconds),
		counted(len(result.Errors), "error"), counted(len(result.Warnings), "warning"), counted(len(result.UnknownWords), "unknown word"))
	return w.Flush()
}
