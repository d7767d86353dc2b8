package cli

import "github.com/urfave/cli/v2"

// commands lists the commands in the order in which the help shows them.
func commands() []*cli.Command {
	return []*cli.Command{
		alignCommand(),
		checkCommand(),
		languagesCommand(),
		pronounceCommand(),
		mergeCommand(),
		convertCommand(),
		tokensCommand(),
		rulesCommand(),
		plotCommand(),
		reviewCommand(),
		trainCommand(),
		evalCommand(),
		timitCommand(),
		modelCommand(),
		completionCommand(),
		completeCommand(),
		manCommand(),
	}
}
