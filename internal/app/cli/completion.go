package cli

// Each shell's script hands the words typed so far to a hidden command, and
// completes file names if that offers nothing. So a script never goes stale.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

const bashScript = `_taualign() {
	local IFS=$'\n'
	COMPREPLY=($("$1" __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _taualign taualign
`

const zshScript = `#compdef taualign
_taualign() {
	local -a offered=(${(f)"$(${(Q)words[1]} __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
	if (( $#offered )); then compadd -a offered; else _files; fi
}
if [[ $funcstack[1] == _taualign ]]; then _taualign "$@"; else compdef _taualign taualign; fi
`

const fishScript = `function __taualign_offers
	set -l typed (commandline -opc)
	set -l current (commandline -ct)
	$typed[1] __complete $typed[2..-1] "$current" 2>/dev/null | string match -r '.+'
end
complete -c taualign -f -n '__taualign_offers >/dev/null' -a '(__taualign_offers)'
`

func completionCommand() *cli.Command {
	command := &cli.Command{
		Name:      "completion",
		Usage:     "print a shell's script for completion with the Tab key",
		UsageText: "taualign completion bash|zsh|fish",
		Description: `Examples:
  source <(taualign completion bash)       in ~/.bashrc
  source <(taualign completion zsh)        in ~/.zshrc, after compinit
  taualign completion fish | source        in ~/.config/fish/config.fish`,
	}
	for _, shell := range [][2]string{{"bash", bashScript}, {"zsh", zshScript}, {"fish", fishScript}} {
		command.Subcommands = append(command.Subcommands, &cli.Command{
			Name: shell[0], Usage: "print the script for " + shell[0], UsageText: "taualign completion " + shell[0],
			Action: func(c *cli.Context) error { return printText(c, shell[1]) },
		})
	}
	return command
}

func completeCommand() *cli.Command {
	return &cli.Command{
		Name: "__complete", Hidden: true, SkipFlagParsing: true, HideHelp: true,
		Action: func(c *cli.Context) error {
			if words := c.Args().Slice(); len(words) > 0 {
				for _, offer := range offers(rootCommand(c.App), words[:len(words)-1], words[len(words)-1]) {
					fmt.Fprintln(c.App.Writer, offer)
				}
			}
			return nil
		},
	}
}

// offers lists the ways to finish current, which follows the words before.
func offers(root *cli.Command, before []string, current string) []string {
	command, rest := descend(root, before)
	var all []string
	var previous cli.Flag
	if len(rest) > 0 && isFlag(rest[len(rest)-1]) {
		previous = findFlag(command, strings.TrimLeft(rest[len(rest)-1], "-"))
	}
	switch choice, hasChoices := previous.(choiceFlag); {
	case slices.Contains(rest, "--"):
	case hasChoices:
		all = slices.Clone(choice.choices)
	case takesValue(previous):
	case strings.HasPrefix(current, "-"):
		for _, f := range append(command.VisibleFlags(), cli.HelpFlag) {
			all = append(all, "--"+f.Names()[0])
		}
	case len(rest) == 0:
		all = commandNames(command)
	}
	return slices.DeleteFunc(all, func(offer string) bool { return !strings.HasPrefix(offer, current) })
}
