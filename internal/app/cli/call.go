package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"
)

// A call is one run of a command.
type call struct {
	*cli.Context
	ctx     context.Context
	args    []string
	began   time.Time
	bar     *progress
	remarks []string
	failed  bool // some input did, and that has been said
}

// action is that of a command that takes from least to most operands.
func action(least, most int, run func(*call) error) cli.ActionFunc {
	return func(parsed *cli.Context) error {
		c := &call{Context: parsed, ctx: parsed.Context, args: parsed.Args().Slice(), began: time.Now(), bar: newProgress()}
		switch usage := strings.ReplaceAll(c.Command.UsageText, "\n", "\n  "); {
		case len(c.args) < least:
			return usagef("something is missing; the usage is\n  %s", usage)
		case len(c.args) > most:
			return usagef("%q is one operand too many; the usage is\n  %s", c.args[most], usage)
		case slices.Contains(c.args, ""):
			return usagef("an operand is empty")
		}
		err := run(c)
		c.bar.clear()
		if len(c.remarks) > 0 {
			c.notef("%s", strings.Join(c.remarks, " "))
		}
		if err == nil && c.failed {
			return errReported
		}
		return err
	}
}

// notef prints a line that needs the user's attention.
func (c *call) notef(format string, values ...any) {
	c.bar.clear()
	printLine(os.Stderr, format, values...)
}

// failf says that an input failed. The command goes on, and its exit status is 1.
func (c *call) failf(format string, values ...any) {
	c.failed = true
	c.notef(format, values...)
}

// noteFew prints the first of many lines, and where the rest are.
func (c *call) noteFew(lines []string, limit int, rest string) {
	for _, line := range lines[:min(len(lines), limit)] {
		c.notef("%s", line)
	}
	if len(lines) > limit {
		c.notef("... and %d more, which %s lists.", len(lines)-limit, rest)
	}
}

// remarkf adds a sentence to the one line with which a command ends.
func (c *call) remarkf(format string, values ...any) {
	c.remarks = append(c.remarks, fmt.Sprintf(format, values...))
}

func (c *call) took() string { return lengthOfTime(time.Since(c.began).Seconds()) }
