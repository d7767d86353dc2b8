package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"
)

var manCommand = &cli.Command{
	Name:      "man",
	Usage:     "print the man page",
	UsageText: "taualign man",
	Description: `Examples:
  taualign man > ~/.local/share/man/man1/taualign.1`,
	Action: action(0, 0, func(c *call) error { return c.writeText(manPage(c.App)) }),
}

// manPage is written here because urfave/cli's leaves out the commands' descriptions and examples.
func manPage(app *cli.App) string {
	roff := strings.NewReplacer(`\`, `\e`, "-", `\-`, "~", `\(ti`, "'", `\(aq`, "`", `\(ga`, "\n.", "\n\\&.").Replace
	var page strings.Builder
	fmt.Fprintf(&page, ".TH TAUALIGN 1 \"\" \"taualign %s\"\n.nh\n.ad l\n.SH NAME\n%s \\- %s\n", app.Version, app.Name, app.Usage)
	fmt.Fprintf(&page, ".SH SYNOPSIS\n%s\n.SH DESCRIPTION\n.nf\n%s\n.fi\n.SH COMMANDS\n", app.UsageText, roff(app.Description))
	walkCommands(app.VisibleCommands(), app.Name, func(command *cli.Command, name string) {
		if command.Description == "" {
			return
		}
		fmt.Fprintf(&page, ".SS %s \\- %s\n.nf\n%s\n.fi\n", name, roff(command.Usage), roff(command.UsageText+"\n\n"+command.Description))
		for _, f := range command.VisibleFlags() {
			fmt.Fprintf(&page, ".TP\n.B\n%s\n", roff(strings.Replace(f.String(), "\t", "\n", 1)))
		}
	})
	return page.String()
}
