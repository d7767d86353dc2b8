package cli

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

var update = flag.Bool("update", false, "write docs/reference/commands.md from the commands' help")

const root = "../../.."

const commandsOpening = `# Commands

This page is made from ` + "`taualign COMMAND --help`" + `, which also has examples and short forms. An option is described where it first appears.

Options may stand before or after operands, and all after ` + "`--`" + ` is an operand. Standard output carries only the result. A file is written whole or not at all, is replaced only with ` + "`--overwrite`" + `, and is never an input. The exit status is 0 when done, 1 if some input failed, 2 for wrong usage, and 130 or 143 after Ctrl-C or SIGTERM, which stop the work cleanly.
`

func commandsPage() string {
	var page strings.Builder
	page.WriteString(commandsOpening)
	described := map[string]bool{}
	walkCommands(newApp("v0").VisibleCommands(), "taualign", func(command *cli.Command, name string) {
		if command.Description == "" {
			return
		}
		about, _, _ := strings.Cut(command.Description, "Examples:")
		fmt.Fprintf(&page, "\n## %s\n\n    %s\n\n%s\n", strings.TrimPrefix(name, "taualign "), strings.ReplaceAll(command.UsageText, "\n", "\n    "),
			strings.Join(strings.Fields(strings.ToUpper(command.Usage[:1])+command.Usage[1:]+". "+about), " "))
		var rows, again []string
		for _, f := range command.VisibleFlags() {
			names, usage, _ := strings.Cut(f.String(), "\t")
			names, _, _ = strings.Cut(strings.Split(names, ", ")[0], " [") // without its short form
			if described[f.String()] {
				again = append(again, "`--"+f.Names()[0]+"`")
			} else if f.Names()[0] != "help" {
				rows, described[f.String()] = append(rows, fmt.Sprintf("- `%s`: %s\n", names, strings.ReplaceAll(usage, "(default: ", "(default "))), true
			}
		}
		if len(again) > 0 {
			rows = append(rows, "- "+strings.Join(again, ", ")+"\n")
		}
		if len(rows) > 0 {
			page.WriteString("\n" + strings.Join(rows, ""))
		}
	})
	return page.String()
}

func TestTheCommandsPageIsCurrent(t *testing.T) {
	const path = root + "/docs/reference/commands.md"
	if *update {
		if err := os.WriteFile(path, []byte(commandsPage()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if page, err := os.ReadFile(path); err != nil || string(page) != commandsPage() {
		t.Errorf("%s is out of date (%v); run: go test ./internal/app/cli -update", path, err)
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages := []string{root + "/README.md", root + "/CHANGELOG.md"}
	filepath.WalkDir(root+"/docs", func(path string, _ fs.DirEntry, _ error) error {
		if filepath.Ext(path) == ".md" {
			pages = append(pages, path)
		}
		return nil
	})
	links, headings, unwanted := regexp.MustCompile(`\]\(([^)#:\s]*)(?:#([^)]*))?\)`), regexp.MustCompile(`(?m)^#+ (.*)`), regexp.MustCompile(`[^\pL\pN _-]`)
	for _, page := range pages {
		text, _ := os.ReadFile(page)
		for _, link := range links.FindAllStringSubmatch(regexp.MustCompile("`[^`\n]*`").ReplaceAllString(string(text), ""), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			_, err := os.Stat(target)
			content, _ := os.ReadFile(target)
			found := link[2] == ""
			for _, heading := range headings.FindAllStringSubmatch(string(content), -1) {
				found = found || link[2] == strings.ReplaceAll(unwanted.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-")
			}
			if err != nil || !found {
				t.Errorf("%s: %s leads nowhere", page, link[0][1:])
			}
		}
	}
}
