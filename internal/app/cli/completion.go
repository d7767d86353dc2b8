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

var completionCommand = &cli.Command{
	Name:      "completion",
	Usage:     "print a shell's script for completion with the Tab key",
	UsageText: "taualign completion bash|zsh|fish",
	Description: `Examples:
  source <(taualign completion bash)       in ~/.bashrc
  source <(taualign completion zsh)        in ~/.zshrc, after compinit
  taualign completion fish | source        in ~/.config/fish/config.fish`,
	Subcommands: []*cli.Command{shellCommand("bash", bashScript), shellCommand("zsh", zshScript), shellCommand("fish", fishScript)},
}

func shellCommand(shell, script string) *cli.Command {
	return &cli.Command{
		Name: shell, Usage: "print the script for " + shell, UsageText: "taualign completion " + shell,
		Action: action(0, 0, func(c *call) error { return c.writeText(script) }),
	}
}

var completeCommand = &cli.Command{
	Name: "__complete", Hidden: true, SkipFlagParsing: true, HideHelp: true,
	Action: func(c *cli.Context) error {
		if words := c.Args().Slice(); len(words) > 0 {
			for _, offer := range offers(c.App, words[:len(words)-1]) {
				if current := words[len(words)-1]; strings.HasPrefix(offer, current) && (current != "" || !isFlag(offer)) {
					fmt.Println(offer)
				}
			}
		}
		return nil
	},
}

// offers lists all that may follow some words.
func offers(app *cli.App, before []string) []string {
	command, rest := descend(app, before)
	if len(rest) == 0 {
		return append(commandNames(command), flagNames(command)...)
	}
	previous := findFlag(command, rest[len(rest)-1])
	if option, ok := previous.(interface{ offers() []string }); ok {
		return option.offers()
	} else if takesValue(previous) || slices.Contains(rest, "--") {
		return nil
	}
	return flagNames(command)
}
