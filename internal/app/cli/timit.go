package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/app/timitexperiment"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/timit"
)

var (
	splitFlag    = oneOf("split", "the `SPLIT` to score", "core if it is there, or all", timit.Core, timit.Test, timit.Dev, timit.Train, timit.All)
	phoneSetFlag = oneOf("phones", "the `SET` to spell phones in", "the model's own, or arpabet", timit.Set61, timit.Set48, timit.Set39, timit.ARPAbet)
)

var timitCommand = &cli.Command{
	Name:      "timit",
	Usage:     "measure accuracy on your copy of the TIMIT corpus",
	UsageText: "taualign timit COMMAND ROOT",
	Subcommands: []*cli.Command{{
		Name:      "eval",
		Usage:     "align TIMIT's phones, or its words, and score the result",
		UsageText: "taualign timit eval ROOT",
		Description: `Examples:
  taualign timit eval TIMIT/
  taualign timit eval TIMIT/ --model my.tau --split test --protocol paper
  taualign timit eval TIMIT/ --input words --breakdown`,
		Flags: append([]cli.Flag{
			splitFlag, switchFlag("sa", "include the two sentences that every speaker reads"), phoneSetFlag, inputFlag, modelFlag, whisperFlag, jobsFlag,
		}, scoringFlags...),
		Action: action(1, 1, runTimitEval),
	}, timitTableCommand},
}

func runTimitEval(c *call) error {
	format, err := c.prepareScores("report")
	if err != nil {
		return err
	}
	found, err := c.findTimit()
	if err != nil {
		return err
	}
	selection, err := found.Select(splitFlag.of(c), c.Bool("sa"))
	if err != nil {
		return err
	}
	m, options, err := c.load("")
	if err != nil {
		return err
	}
	defer collectLess()()
	r, err := timit.Evaluate(c.ctx, selection.Utterances, timit.Options{
		Protocol: protocolFlag.of(c), Phones: cmp.Or(phoneSetFlag.of(c), phoneSetOf(m.Info().Phones)), Words: options.Input == annotation.Words,
		TolerancesMs: tolerancesFlag.of(c), Seed: c.Uint64("seed"), Jobs: options.Jobs, Progress: c.bar.of("aligning"),
	}, timitexperiment.Aligner(m))
	if err != nil {
		return err
	}
	r.Data = selection.Description
	if heard := timit.Overlap(selection.Utterances, m.Info().Speakers); len(heard) > 0 {
		caution := fmt.Sprintf("The model was trained on %d of these speakers (%s), so the figures are too good.", len(heard), firstFew(heard, 5))
		r.Notes = append(r.Notes, caution)
		c.notef("warning: %s", caution)
	}
	return c.showScores(r, selection.WithPublished(r.Summary(), r), format)
}

// findTimit warns of the files that are left out.
func (c *call) findTimit() (*timit.Corpus, error) {
	found, err := timit.Find(c.args[0])
	if err != nil {
		return nil, err
	}
	for _, p := range found.Problems {
		c.notef("warning: leaving out %v", fault.In(p.Path, p.Err))
	}
	return found, nil
}

// phoneSetOf tells which spelling of TIMIT a model learnt, by the commonest phones that set each apart.
func phoneSetOf(phones []string) timit.PhoneSet {
	has := func(symbol string) bool { return slices.Contains(phones, symbol) }
	switch {
	case has("ix") && has("tcl"):
		return timit.Set61
	case has("ix") && has("cl"):
		return timit.Set48
	case has("dx") && !has("ao") && !has("ix"):
		return timit.Set39
	}
	return timit.ARPAbet
}
