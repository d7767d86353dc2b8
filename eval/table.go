package eval

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Format is a way of printing tables; "" is Text.
type Format string

const (
	Text     Format = "text"
	Markdown Format = "markdown"
)

// Table is a titled table of text. Its first column names the row.
type Table struct {
	Title   string     `json:"title"`
	Caption string     `json:"caption,omitempty"` // what was scored
	Header  []string   `json:"header"`
	Rows    [][]string `json:"rows"` // a row may be shorter than the header
	Notes   []string   `json:"notes,omitempty"`
	Prose   bool       `json:"-"` // the cells are sentences, not figures
}

// Write prints the table.
func (t Table) Write(w io.Writer, f Format) error { return WriteTables(w, f, []Table{t}) }

// WriteTables prints tables one after another, with a blank line between.
func WriteTables(w io.Writer, f Format, tables []Table) error {
	var printed []string
	for _, t := range tables {
		if f == Markdown {
			printed = append(printed, t.markdown())
		} else {
			printed = append(printed, t.text())
		}
	}
	_, err := io.WriteString(w, strings.Join(printed, "\n"))
	return err
}

// printable keeps a file's name from breaking a line or steering a terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, s)
}

// cells returns the header and the rows, all as long as the header.
func (t Table) cells(escape func(string) string) [][]string {
	var cells [][]string
	for _, row := range append([][]string{t.Header}, t.Rows...) {
		line := make([]string, len(t.Header))
		for i := range min(len(row), len(line)) {
			line[i] = escape(row[i])
		}
		cells = append(cells, line)
	}
	return cells
}

func (t Table) text() string {
	cells, widths := t.cells(printable), make([]int, len(t.Header))
	for _, row := range cells {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	var lines []string
	for _, row := range cells {
		line := ""
		for i, cell := range row {
			if i == 0 || t.Prose {
				line += fmt.Sprintf("  %-*s", widths[i], cell)
			} else {
				line += fmt.Sprintf("  %*s", widths[i], cell)
			}
		}
		lines = append(lines, strings.TrimRight(line, " "))
	}
	return t.frame(printable(t.Title), strings.Join(lines, "\n"), printable, "\n")
}

func (t Table) markdown() string {
	special := regexp.MustCompile("[\\\\`*_\\[\\]<>|&~]")
	escape := func(s string) string { return special.ReplaceAllString(printable(s), `\$0`) }
	var lines []string
	for _, row := range t.cells(escape) {
		lines = append(lines, "| "+strings.Join(row, " | ")+" |")
	}
	rule := "---:|"
	if t.Prose {
		rule = "---|"
	}
	lines = slices.Insert(lines, 1, "|---|"+strings.Repeat(rule, max(0, len(t.Header)-1)))
	return t.frame("**"+escape(t.Title)+"**", strings.Join(lines, "\n"), escape, "\n\n")
}

// frame puts the title and the caption before a table's body, and the notes after it.
func (t Table) frame(title, body string, escape func(string) string, gap string) string {
	parts := []string{title, escape(t.Caption), body}
	for _, note := range t.Notes {
		parts = append(parts, escape(note))
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), gap) + "\n"
}
