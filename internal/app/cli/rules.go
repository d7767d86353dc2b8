package cli

import (
	"crypto/sha256"
	"encoding/csv"
	"errors"
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/app/tokens"
	"github.com/taualign/taualign/internal/pronounce/variation"
	"github.com/taualign/taualign/model"
)

func asSpokenFlag() cli.Flag {
	return switchFlag("as-spoken", "let the phones of words be dropped, flapped or reduced as they were said")
}

func rulesFlag() cli.Flag {
	return &cli.StringFlag{Name: "rules", Usage: "add the rules of running speech in `FILE`; implies --as-spoken", TakesFile: true}
}

// loadRules reads --as-spoken and --rules into o.
func loadRules(c *cli.Context, o *model.Options) (err error) {
	o.AsSpoken = c.Bool("as-spoken")
	if c.IsSet("rules") {
		o.Rules, err = model.ReadRules(c.String("rules"), c.String("encoding"))
	}
	return err
}

// rulesStamp stands for the user's rules, if any, in a batch's fingerprint.
func rulesStamp(rules *model.Rules) string {
	if rules == nil {
		return "as spoken"
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(rules.String())))
}

func rulesCommand() *cli.Command {
	writing := func() []cli.Flag {
		return []cli.Flag{outputFlag("write to `FILE`"), switchFlag("overwrite", "replace the output if it is there already")}
	}
	return &cli.Command{
		Name:      "rules",
		Usage:     "show, count or learn the rules of align --as-spoken",
		UsageText: "taualign rules show|count|learn [OPERANDS] [OPTIONS]",
		Subcommands: []*cli.Command{{
			Name:      "show",
			Usage:     "print the built-in English rules",
			UsageText: "taualign rules show [-o FILE]",
			Description: `They are in the form that align --rules reads.

Examples:
  taualign rules show -o my.rules`,
			Flags: writing(),
			Action: withOperands(0, 0, func(c *cli.Context, _ []string) error {
				return writeText(c, variation.Of("en").String())
			}),
		}, {
			Name:      "count",
			Usage:     "count how often each speaker applied each rule",
			UsageText: "taualign rules count AUDIO ALIGNMENT [-o FILE.csv]\ntaualign rules count DIR|MANIFEST [ALIGNMENTS] [-o FILE.csv]",
			Description: `It reads the tier of rules that align --as-spoken writes, with any corrections.

Examples:
  taualign align corpus/ -o aligned/ --as-spoken
  taualign rules count corpus/ aligned/`,
			Flags:  append(writing(), encodingFlag()),
			Action: runRulesCount,
		}, {
			Name:      "learn",
			Usage:     "print the rules with costs learnt from a corpus",
			UsageText: "taualign rules learn DIR|MANIFEST [-o FILE] [OPTIONS]",
			Description: `The corpus has recordings of up to a minute, with their words. If they also have
timed phones, the costs are learnt from those by direct loss.

Examples:
  taualign rules learn corpus/ --rules my.rules -o learnt.rules`,
			Flags:  append(writing(), rulesFlag(), languageFlag(), modelFlag(), whisperFlag(), dictionariesFlag(), encodingFlag(), channelFlag(), jobsFlag()),
			Action: withOperands(1, 1, runRulesLearn),
		}},
	}
}

func runRulesCount(c *cli.Context) error {
	found, problems, err := findAligned(c)
	if err != nil {
		return err
	}
	counts, inputs := tokens.Counts{}, []string{c.Args().First()}
	for _, r := range found {
		inputs = append(inputs, r.Audio, r.path, r.TranscriptFile)
		if a, err := r.read(); err != nil {
			problems = append(problems, corpus.Problem{Path: r.Audio, Err: err})
		} else {
			counts.Add(a, r.Speaker)
		}
	}
	failures := listSkipped(c, problems)
	if len(counts) == 0 {
		return errors.New("no alignment has a tier of rules; make them with align --as-spoken")
	}
	err = writeOutput(c, c.String("output"), inputs, func(w io.Writer) error { return csv.NewWriter(w).WriteAll(counts.Table()) })
	return outcome(err, failures)
}

func runRulesLearn(c *cli.Context, args []string) error {
	found, err := scanCorpus(c, args[0], "", corpus.Options{Input: corpus.Words})
	if err != nil {
		return err
	}
	p := &flagParser{c: c}
	options, dictionaries := transcriptOptions(p), dictionaryPaths(c, found)
	if p.err != nil {
		return p.err
	}
	m, err := loadModel(c, dictionaries, &options)
	if err != nil {
		return err
	}
	failures := 0
	err = writeOutput(c, c.String("output"), append(dictionaries, args[0], c.String("rules"), c.String("model")), func(w io.Writer) error {
		learnt, problems, err := m.LearnRules(c.Context, found.Utterances, options)
		failures = listSkipped(c, append(found.Problems, problems...))
		if err == nil {
			_, err = fmt.Fprint(w, learnt)
		}
		return err
	})
	return outcome(err, failures)
}
