package cli

// urfave/cli takes everything after the first operand for an operand, and
// answers some mistakes on standard output. So the arguments are checked and
// put in order before it sees them.

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"github.com/xrash/smetrics"
)

// arrange returns the command's names, its flags, "--" and its operands.
func arrange(app *cli.App, args []string) ([]string, error) {
	if len(args) > 0 && args[0] == "help" {
		args = append(slices.Clone(args[1:]), "--help")
	} else if len(args) == 1 && args[0] == "version" {
		args = []string{"--version"}
	}
	command, rest := descend(rootCommand(app), args)
	names, args := slices.Clone(args[:len(args)-len(rest)]), rest
	if len(command.Subcommands) > 0 && len(args) > 0 && !isFlag(args[0]) {
		return nil, usageError{command.HelpName, fmt.Errorf("there is no command %q; %s", args[0], suggestCommand(command, args[0]))}
	}
	if command.SkipFlagParsing {
		return append(names, args...), nil
	}
	flags, operands, err := separate(command, args)
	switch {
	case errors.Is(err, errWantsHelp):
		return append(names, "--help"), nil
	case len(command.Subcommands) > 0 && (err != nil || len(flags) == 0 || len(operands) > 0):
		return nil, usageError{command.HelpName, fmt.Errorf("name a command first: %s", orList(commandNames(command)))}
	case err != nil:
		return nil, usageError{command.HelpName, err}
	}
	return slices.Concat(names, flags, []string{"--"}, operands), nil
}

func rootCommand(app *cli.App) *cli.Command {
	return &cli.Command{HelpName: app.Name, Subcommands: app.Commands, Flags: []cli.Flag{cli.VersionFlag}}
}

// descend returns the command that the first of args name, and the rest of them.
func descend(command *cli.Command, args []string) (*cli.Command, []string) {
	for len(args) > 0 && command.Command(args[0]) != nil {
		command, args = command.Command(args[0]), args[1:]
	}
	return command, args
}

func findFlag(command *cli.Command, name string) cli.Flag {
	for _, f := range command.Flags {
		if slices.Contains(f.Names(), name) {
			return f
		}
	}
	return nil
}

var errWantsHelp = errors.New("help was asked for")

func isFlag(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

func separate(command *cli.Command, args []string) (flags, operands []string, err error) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" {
			return flags, append(operands, args[i+1:]...), nil
		} else if !isFlag(arg) {
			operands = append(operands, arg)
			continue
		}
		typed, _, hasValue := strings.Cut(arg, "=")
		name := strings.TrimPrefix(typed[1:], "-")
		f := findFlag(command, name)
		if name == "help" || name == "h" {
			return nil, nil, errWantsHelp
		} else if f == nil {
			return nil, nil, fmt.Errorf("there is no option %s%s", typed, suggestFlag(command, name))
		}
		if flags = append(flags, arg); takesValue(f) && !hasValue {
			if i++; i == len(args) {
				return nil, nil, fmt.Errorf("%s needs a value", typed)
			}
			flags = append(flags, args[i])
		}
	}
	return flags, operands, nil
}

func takesValue(f cli.Flag) bool {
	described, ok := f.(cli.DocGenerationFlag)
	return ok && described.TakesValue()
}

func commandNames(parent *cli.Command) (names []string) {
	for _, command := range parent.VisibleCommands() {
		names = append(names, command.Name)
	}
	return names
}

func suggestCommand(parent *cli.Command, typed string) string {
	names := commandNames(parent)
	if name := nearest(typed, names); name != "" {
		return fmt.Sprintf("did you mean %q?", name)
	}
	return "choose " + orList(names)
}

func suggestFlag(command *cli.Command, typed string) string {
	var names []string
	for _, f := range command.Flags {
		names = append(names, f.Names()[0])
	}
	if name := nearest(typed, names); name != "" {
		return "; did you mean --" + name + "?"
	}
	return ""
}

// nearest returns the name that is most like typed, or "" if none is much like it.
func nearest(typed string, names []string) (best string) {
	likeness := 0.8
	for _, name := range names {
		if score := smetrics.JaroWinkler(strings.ToLower(typed), name, 0.7, 4); score > likeness {
			best, likeness = name, score
		}
	}
	return best
}

// withOperands is the action of a command that takes from least to most operands.
func withOperands(least, most int, run func(c *cli.Context, args []string) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		args, err := operands(c, least, most)
		if err != nil {
			return err
		}
		return run(c, args)
	}
}

// operands returns the command's operands, of which there must be from least to most.
func operands(c *cli.Context, least, most int) ([]string, error) {
	switch args := c.Args().Slice(); {
	case len(args) < least:
		return nil, usagef(c, "something is missing; the usage is\n  %s", strings.ReplaceAll(c.Command.UsageText, "\n", "\n  "))
	case len(args) > most:
		return nil, usagef(c, "%q is one operand too many; the usage is\n  %s", args[most], strings.ReplaceAll(c.Command.UsageText, "\n", "\n  "))
	case slices.Contains(args, ""):
		return nil, usagef(c, "an operand is empty")
	default:
		return args, nil
	}
}
