package cli

// The man page is written here because urfave/cli's leaves out the commands'
// descriptions and examples.

import (
	"io"
	"strings"

	"github.com/urfave/cli/v2"
)

func manCommand() *cli.Command {
	return &cli.Command{
		Name:      "man",
		Usage:     "print the man page",
		UsageText: "taualign man",
		Description: `Examples:
  taualign man > ~/.local/share/man/man1/taualign.1`,
		Action: func(c *cli.Context) error { return printText(c, manPage(c.App)) },
	}
}

// printText is the whole work of a command that takes no operands.
func printText(c *cli.Context, text string) error {
	_, err := operands(c, 0, 0)
	if err == nil {
		_, err = io.WriteString(c.App.Writer, text)
	}
	return err
}

func manPage(app *cli.App) string {
	var page roff
	page.request(`.TH TAUALIGN 1 "" "taualign ` + app.Version + `"`)
	page.request(".nh\n.ad l\n.SH NAME")
	page.text(app.Name + " - " + app.Usage)
	page.request(".SH SYNOPSIS")
	page.verbatim(app.UsageText)
	page.request(".SH DESCRIPTION")
	page.paragraphs(app.Description)
	page.request(".SH COMMANDS")
	walkCommands(app.VisibleCommands(), app.Name, func(command *cli.Command, name string) {
		if command.Description == "" {
			return
		}
		page.request(".SS " + name)
		page.verbatim(command.UsageText)
		page.paragraphs(strings.ToUpper(command.Usage[:1]) + command.Usage[1:] + ".\n\n" + command.Description)
		for _, f := range command.VisibleFlags() {
			names, usage, _ := strings.Cut(f.String(), "\t")
			page.request(".TP\n.B")
			page.text(names)
			page.text(usage)
		}
	})
	return page.String()
}

type roff struct{ strings.Builder }

func (r *roff) request(line string) { r.WriteString(line + "\n") }

func (r *roff) text(lines string) {
	escapes := strings.NewReplacer(`\`, `\e`, "-", `\-`, "~", `\(ti`, "'", `\(aq`, "`", `\(ga`)
	for line := range strings.SplitSeq(lines, "\n") {
		if strings.HasPrefix(line, ".") {
			r.WriteString(`\&`)
		}
		r.WriteString(escapes.Replace(line) + "\n")
	}
}

func (r *roff) verbatim(lines string) {
	r.request(".nf")
	r.text(lines)
	r.request(".fi")
}

// paragraphs keeps the line breaks of those that have indented lines.
func (r *roff) paragraphs(text string) {
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		if r.request(".PP"); strings.Contains(paragraph, "\n  ") {
			r.verbatim(paragraph)
		} else {
			r.text(paragraph)
		}
	}
}
