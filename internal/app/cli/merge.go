package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/internal/app/batch"
)

func mergeCommand() *cli.Command {
	return &cli.Command{
		Name:      "merge",
		Usage:     "join the reports of a corpus that was aligned in shards",
		UsageText: "taualign merge OUTDIR [--shards N]",
		Description: `Writes the report that a single run would have written. It refuses if a shard
has not finished, and says which.

Examples:
  taualign align corpus/ -o aligned/ --shard 1/2
  taualign align corpus/ -o aligned/ --shard 2/2
  taualign merge aligned/`,
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "shards", Usage: "expect `N` shards", DefaultText: "as the reports' names say", Action: atLeast("shards", 1)},
			sortFlag(),
		},
		Action: withOperands(1, 1, func(c *cli.Context, args []string) error {
			p := &flagParser{c: c}
			order := parsed(p, "sort", oneOf("order", orders))
			if p.err != nil {
				return p.err
			}
			report, err := batch.Merge(args[0], c.Int("shards"), order)
			if err != nil {
				return err
			}
			return summarise(c, report, "")
		}),
	}
}

var orders = []batch.Order{batch.ByConfidence, batch.ByFit}

func sortFlag() cli.Flag {
	return newChoiceFlag("sort", "the `ORDER` of a corpus's report, where fit is that of each file's worst word", string(batch.ByConfidence), orders...)
}
