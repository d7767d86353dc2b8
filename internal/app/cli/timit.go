package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/eval"
	"github.com/taualign/taualign/internal/app/timitexperiment"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/model"
	"github.com/taualign/taualign/timit"
)

func timitCommand() *cli.Command {
	return &cli.Command{
		Name:        "timit",
		Usage:       "measure accuracy on your copy of the TIMIT corpus",
		UsageText:   "taualign timit COMMAND ROOT [OPTIONS]",
		Subcommands: []*cli.Command{timitEvalCommand(), timitTableCommand()},
	}
}

func timitEvalCommand() *cli.Command {
	return &cli.Command{
		Name:      "eval",
		Usage:     "align TIMIT with a model, and score the result",
		UsageText: "taualign timit eval ROOT [OPTIONS]",
		Description: `ROOT is laid out as LDC's discs are, or as the free sample is. A split whose
speakers are not all there is refused.

Examples:
  taualign timit eval TIMIT/
  taualign timit eval TIMIT/ --model my.tau --split test --protocol paper
  taualign timit eval TIMIT/ --input words --breakdown`,
		Flags: append([]cli.Flag{
			modelFlag(), whisperFlag(),
			newChoiceFlag("split", "the `SPLIT` to score", "core if it is there, or else all", timit.Core, timit.Test, timit.Dev, timit.Train, timit.All),
			switchFlag("sa", "include the two SA sentences, which every speaker reads"),
			newChoiceFlag("input", "the `KIND` of transcript to align and score", "phones", "phones", "words"),
			newChoiceFlag("phones", "the `SET` to spell phones in", "the model's own, or else arpabet", timit.Set61, timit.Set48, timit.Set39, timit.ARPAbet),
			jobsFlag(),
		}, scoringFlags()...),
		Action: withOperands(1, 1, runTimitEval),
	}
}

func runTimitEval(c *cli.Context, args []string) error {
	p := &flagParser{c: c}
	split, phones, unit := parsed(p, "split", timit.ParseSplit), parsed(p, "phones", timit.ParsePhoneSet), eval.Phones
	if parsed(p, "input", annotation.ParseInput) == corpus.Words {
		unit = eval.Words
	}
	s, err := readScoring(p, unit, c.String("model"))
	if err != nil {
		return err
	}
	found, err := findTimit(c, args[0])
	if err != nil {
		return err
	}
	selection, err := found.Select(split, c.Bool("sa"))
	if err != nil {
		return err
	}
	m, err := openModel(c, c.String("model"))
	if err != nil {
		return err
	}
	defer collectLess()()
	info, bar := m.Info(), newProgress(c)
	r, err := timit.Evaluate(c.Context, selection.Utterances, timit.Options{
		Protocol: s.Protocol, Phones: cmp.Or(phones, phoneSetOf(info)), Words: unit == eval.Words,
		TolerancesMs: s.TolerancesMs, Seed: s.Seed, Jobs: c.Int("jobs"), Progress: bar.of("aligning"),
	}, timitexperiment.Aligner(m))
	bar.clear()
	if err != nil {
		return err
	}
	r.Data = selection.Description
	if heard := timit.Overlap(selection.Utterances, info.Speakers); len(heard) > 0 {
		caution := fmt.Sprintf("The model was trained on %d of these speakers (%s), so the figures are too good.", len(heard), firstFew(heard, 5))
		r.Notes = append(r.Notes, caution)
		notef(c, "warning: %s", caution)
	}
	return s.show(c, r, selection.WithPublished(r.Summary(), r))
}

// findTimit warns of the files that are left out.
func findTimit(c *cli.Context, root string) (*timit.Corpus, error) {
	found, err := timit.Find(root)
	if err != nil {
		return nil, err
	}
	for _, p := range found.Problems {
		notef(c, "warning: leaving out %v", fault.In(p.Path, p.Err))
	}
	return found, nil
}

// phoneSetOf tells which spelling of TIMIT a model learnt, by the commonest phones that set each apart.
func phoneSetOf(info model.Info) timit.PhoneSet {
	has := func(symbol string) bool { return slices.Contains(info.Phones, symbol) }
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
