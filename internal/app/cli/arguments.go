package cli

// urfave/cli takes everything after the first operand for an operand, and
// answers some mistakes on standard output. So the arguments are checked and
// put in order before it sees them.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"github.com/xrash/smetrics"
)

// arrange returns the command's names, its flags, "--" and its operands.
func arrange(app *cli.App, args []string) ([]string, error) {
	if args[0] == "help" {
		args = append(slices.Clone(args[1:]), "--help")
	} else if len(args) == 1 && (args[0] == "version" || args[0] == "--version" || args[0] == "-v") {
		return []string{"--version"}, nil
	}
	command, rest := descend(app, args)
	arranged := slices.Clone(args[:len(args)-len(rest)])
	switch names := commandNames(command); {
	case command.SkipFlagParsing:
		return args, nil
	case len(names) == 0:
	case len(rest) > 0 && !isFlag(rest[0]):
		return nil, usagef("there is no command %q%s", rest[0], suggest("%q", rest[0], names, "; choose "+orList(names)))
	case len(rest) == 0 || !asksForHelp(rest[0]):
		return nil, usagef("name a command first: %s", orList(names))
	}
	var operands []string
	for len(rest) > 0 {
		arg := rest[0]
		rest = rest[1:]
		typed, _, hasValue := strings.Cut(arg, "=")
		switch f := findFlag(command, typed); {
		case arg == "--":
			operands, rest = append(operands, rest...), nil
		case !isFlag(arg):
			operands = append(operands, arg)
		case asksForHelp(typed):
			return append(strings.Fields(command.HelpName)[1:], "--help"), nil
		case f == nil:
			return nil, usagef("there is no option %s%s", typed, suggest("%s", typed, flagNames(command), ""))
		case hasValue || !takesValue(f):
			arranged = append(arranged, arg)
		case len(rest) == 0:
			return nil, usagef("%s needs a value", typed)
		default:
			arranged, rest = append(arranged, arg, rest[0]), rest[1:]
		}
	}
	return slices.Concat(arranged, []string{"--"}, operands), nil
}

// descend returns the command that the first of args name, and the rest of them.
func descend(app *cli.App, args []string) (*cli.Command, []string) {
	command := &cli.Command{HelpName: app.Name, Subcommands: app.Commands, Flags: []cli.Flag{cli.VersionFlag}}
	for len(args) > 0 && command.Command(args[0]) != nil {
		command, args = command.Command(args[0]), args[1:]
	}
	return command, args
}

func isFlag(arg string) bool      { return len(arg) > 1 && arg[0] == '-' }
func asksForHelp(arg string) bool { return arg == "--help" || arg == "-help" || arg == "-h" }

func findFlag(command *cli.Command, typed string) cli.Flag {
	for _, f := range command.Flags {
		if isFlag(typed) && slices.Contains(f.Names(), strings.TrimPrefix(typed[1:], "-")) {
			return f
		}
	}
	return nil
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

func flagNames(command *cli.Command) (names []string) {
	for _, f := range append(command.VisibleFlags(), cli.HelpFlag) {
		names = append(names, "--"+f.Names()[0])
	}
	return names
}

// suggest asks after the name that is most like typed, if any is much like it.
func suggest(verb, typed string, names []string, otherwise string) string {
	suggestion, likeness := otherwise, 0.8
	for _, name := range names {
		if score := smetrics.JaroWinkler(strings.ToLower(strings.TrimLeft(typed, "-")), strings.TrimLeft(name, "-"), 0.7, 4); score > likeness {
			suggestion, likeness = fmt.Sprintf("; did you mean "+verb+"?", name), score
		}
	}
	return suggestion
}
