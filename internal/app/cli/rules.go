package cli

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/app/tokens"
	"github.com/taualign/taualign/internal/pronounce/variation"
	"github.com/taualign/taualign/internal/system/fault"
)

var rulesCommand = &cli.Command{
	Name:      "rules",
	Usage:     "show, count or learn the rules of align --as-spoken",
	UsageText: "taualign rules show|count|learn [OPERANDS]",
	Subcommands: []*cli.Command{{
		Name:      "show",
		Usage:     "print the built-in English rules, as --rules reads them",
		UsageText: "taualign rules show",
		Description: `Examples:
  taualign rules show -o my.rules`,
		Flags:  []cli.Flag{outputFlag, overwriteFlag},
		Action: action(0, 0, func(c *call) error { return c.writeText(variation.Of("en").String()) }),
	}, {
		Name:      "count",
		Usage:     "count how often each speaker applied each rule of align --as-spoken",
		UsageText: "taualign rules count AUDIO ALIGNMENT\ntaualign rules count DIR|MANIFEST [ALIGNMENTS]",
		Description: `Examples:
  taualign align corpus/ -o aligned/ --as-spoken
  taualign rules count corpus/ aligned/ -o counts.csv`,
		Flags:  []cli.Flag{outputFlag, overwriteFlag, encodingFlag},
		Action: action(1, 2, runRulesCount),
	}, {
		Name:      "learn",
		Usage:     "print the rules with costs learnt from a corpus",
		UsageText: "taualign rules learn DIR|MANIFEST",
		Description: `Recordings last up to a minute. Any timed phones teach by direct loss.

Examples:
  taualign rules learn corpus/ --rules my.rules -o learnt.rules`,
		Flags:  []cli.Flag{outputFlag, overwriteFlag, rulesFlag, languageFlag, modelFlag, whisperFlag, dictFlag, encodingFlag, channelFlag, jobsFlag},
		Action: action(1, 1, runRulesLearn),
	}},
}

func runRulesCount(c *call) error {
	found, inputs, err := c.findAligned()
	if err != nil {
		return err
	}
	counts := tokens.Counts{}
	for _, r := range found {
		if a, err := c.readAligned(r); err != nil {
			c.failf("skipped: %v", fault.In(r.Audio, err))
		} else {
			counts.Add(a, r.Speaker)
		}
	}
	if len(counts) == 0 {
		return errors.New("no alignment has a tier of rules; make them with align --as-spoken")
	}
	return c.write(c.String("output"), func(w io.Writer) error { return csv.NewWriter(w).WriteAll(counts.Table()) }, inputs...)
}

func runRulesLearn(c *call) error {
	found, err := c.scan(c.args[0], "", corpus.Options{Input: annotation.Words, Encoding: c.String("encoding")})
	if err != nil {
		return err
	}
	m, options, err := c.load(found.Dictionary)
	if err != nil {
		return err
	}
	return c.write(c.String("output"), func(w io.Writer) error {
		learnt, problems, err := m.LearnRules(c.ctx, found.Utterances, options)
		c.listSkipped(append(found.Problems, problems...))
		if err == nil {
			_, err = fmt.Fprint(w, learnt)
		}
		return err
	}, filesOf(found)...)
}

// filesOf lists all that a corpus reads.
func filesOf(found *corpus.Corpus) []string {
	files := []string{found.Dictionary}
	for _, u := range found.Utterances {
		files = append(files, u.Audio, u.TranscriptFile)
	}
	return files
}
