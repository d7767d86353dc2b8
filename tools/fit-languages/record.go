package main

// Keeping the measured figures, which the command "languages" prints.

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/pronounce/languages"
)

// record replaces some languages' rows in a table of figures.
func (s sources) record(name string, figures map[string]string) error {
	if s.errors > 0 {
		return nil
	}
	old, _ := os.ReadFile(filepath.Join(s.output, name))
	rows := map[string]string{}
	for line := range strings.Lines(string(old)) {
		code, rest, _ := strings.Cut(strings.TrimSpace(line), "\t")
		rows[code] = rest
	}
	maps.Copy(rows, figures)
	var table strings.Builder
	for _, code := range slices.Sorted(maps.Keys(rows)) {
		table.WriteString(code + "\t" + rows[code] + "\n")
	}
	return s.write(name, []byte(table.String()))
}

// writeTable replaces the table that ends the manual's page.
func (s sources) writeTable() error {
	const page = "../../docs/reference/languages.md"
	text, err := os.ReadFile(filepath.Join(s.output, page))
	if err != nil {
		return err
	}
	before, _, _ := strings.Cut(string(text), "| Code |")
	table := []byte(before + "| Code | Language | Read by | Tried on | Phone error | Right text believed | Wrong text doubted |\n|---|---|---|---|---|---|---|\n")
	for _, d := range languages.Describe() {
		table = fmt.Appendf(table, "| %s |\n", strings.Join(d.Cells(), " | "))
	}
	return s.write(page, table)
}
