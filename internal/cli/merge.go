package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/internal/batch"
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
		},
		Action: func(c *cli.Context) error {
			args, err := operands(c, 1, 1)
			if err != nil {
				return err
			}
			report, err := batch.Merge(args[0], c.Int("shards"))
			if err != nil {
				return err
			}
			return summarise(c, report, "")
		},
	}
}
