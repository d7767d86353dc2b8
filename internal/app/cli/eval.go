package cli

import (
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/eval"
	"github.com/taualign/taualign/internal/app/batch"
)

func evalCommand() *cli.Command {
	return &cli.Command{
		Name:      "eval",
		Usage:     "score any aligner's output against reference labels",
		UsageText: "taualign eval REFERENCE HYPOTHESIS [OPTIONS]",
		Description: `Each side is a file or a folder of TextGrid, .phn, .wrd, .lab, MLF, CTM, CSV or
JSON files, which are paired by name. A reference without a hypothesis counts as
misses, and makes the exit status 1.

Examples:
  taualign eval corrected/ aligned/
  taualign eval corrected/ aligned/ --tier words --tolerances 20,50,100
  taualign eval corrected/ aligned/ --breakdown --report scores.html`,
		Flags:  append([]cli.Flag{newChoiceFlag("tier", "the `TIER` to score", "phones, if both sides have them", eval.Phones, eval.Words), encodingFlag()}, scoringFlags()...),
		Action: withOperands(2, 2, runEval),
	}
}

func runEval(c *cli.Context, args []string) error {
	p := &flagParser{c: c}
	s, err := readScoring(p, parsed(p, "tier", eval.ParseUnit), args...)
	if err != nil {
		return err
	}
	pairs, err := eval.Pair(args[0], args[1], c.String("encoding"))
	if err != nil {
		return err
	}
	pairs.Cases = slices.DeleteFunc(pairs.Cases, func(found eval.Case) bool { return batch.IsReport(found.ID) })
	pairs.Extra = slices.DeleteFunc(pairs.Extra, batch.IsReport)
	r, err := eval.Score(pairs.Cases, s.Options)
	if err != nil {
		return err
	}
	if len(pairs.Extra) > 0 {
		notef(c, "note: not scored, for want of a reference: %s", firstFew(pairs.Extra, 5))
	}
	r.Data = fmt.Sprintf("%s against %s", args[1], args[0])
	return s.show(c, r, r.Summary())
}
