package batch

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/taualign/taualign/internal/system/atomicfile"
)

const reportStem, reportExtension = "taualign-report", ".tsv"

// No column is named as a manifest's would be, so that a report inside a corpus is not read as one.
var columns = [...]string{"status", "confidence", "seconds", "input", "output", "warnings", "details", "guessed", "worst_word", "worst_fit", "worst_start"}

// olderColumns is how many a report had before it gave the worst word.
const olderColumns = 8

// Report accounts for every input of a run.
type Report struct {
	Path string
	Rows []Row // worst first
	// Resumed is how many of the aligned rows are an earlier run's work.
	Resumed int
}

// IsReport reports whether a slash-separated name, with or without its extension, is a report's.
func IsReport(name string) bool { return strings.HasPrefix(path.Base(name), reportStem) }

func reportPath(outDir string, s Shard) string {
	return filepath.Join(outDir, reportStem+s.suffix()+reportExtension)
}

func (r *Report) save(order Order) error {
	for i := range r.Rows {
		row := &r.Rows[i]
		row.Input, row.Output, row.Details = asUTF8(row.Input), asUTF8(row.Output), asUTF8(row.Details)
	}
	sortWorstFirst(r.Rows, order)
	return atomicfile.Write(r.Path, func(w io.Writer) error { return writeRows(w, r.Rows) })
}

// asUTF8 spells the stray bytes of a file's name as \xe9, as a shell takes them.
func asUTF8(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	var valid strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&valid, `\x%02x`, text[0])
		} else {
			valid.WriteRune(r)
		}
		text = text[size:]
	}
	return valid.String()
}

func writeRows(w io.Writer, rows []Row) error {
	out := csv.NewWriter(w)
	out.Comma = '\t'
	out.Write(columns[:])
	for _, r := range rows {
		var confidence, seconds string
		if r.Status.isAligned() {
			confidence, seconds = strconv.FormatFloat(r.Confidence, 'f', 3, 64), strconv.FormatFloat(r.Seconds, 'f', 2, 64)
		}
		worst := make([]string, 3)
		if w := r.Worst; w != nil {
			worst = []string{asText(w.Label), strconv.FormatFloat(w.Fit, 'f', 3, 64), strconv.FormatFloat(w.Start, 'f', 2, 64)}
		}
		out.Write(append([]string{
			string(r.Status), confidence, seconds, asText(r.Input), asText(r.Output),
			asText(strings.Join(r.Warnings, " ")), asText(r.Details), asText(strings.Join(r.Guessed, " ")),
		}, worst...))
	}
	out.Flush()
	return out.Error()
}

// asText puts an apostrophe before a cell that a spreadsheet would run as a
// formula, and before one that has its own, so that the change can be undone.
func asText(cell string) string {
	if cell != "" && strings.IndexByte("=+-@'\t\r\n ", cell[0]) >= 0 {
		return "'" + cell
	}
	return cell
}

func readRows(content []byte) ([]Row, error) {
	in := csv.NewReader(bytes.NewReader(content))
	in.Comma = '\t'
	if header, err := in.Read(); err != nil || !slices.Equal(header, columns[:]) && !slices.Equal(header, columns[:olderColumns]) {
		return nil, errors.New("its first line is not a report's")
	}
	var rows []Row
	for cells, err := in.Read(); err != io.EOF; cells, err = in.Read() {
		if err != nil {
			return nil, err
		}
		for i := range cells {
			cells[i] = strings.TrimPrefix(cells[i], "'")
		}
		row := Row{
			Status: Status(cells[0]), Input: cells[3], Output: cells[4],
			Warnings: strings.Fields(cells[5]), Details: cells[6], Guessed: strings.Fields(cells[7]),
		}
		sound := slices.Contains(statuses[:], row.Status)
		number := func(column int) float64 {
			value, err := strconv.ParseFloat(cells[column], 64)
			sound = sound && err == nil
			return value
		}
		if row.Status.isAligned() {
			row.Confidence, row.Seconds = number(1), number(2)
		}
		if len(cells) > olderColumns && cells[9] != "" {
			row.Worst = &Worst{cells[8], number(9), number(10)}
		}
		if !sound {
			line, _ := in.FieldPos(0)
			return nil, fmt.Errorf("line %d is damaged", line)
		}
		rows = append(rows, row)
	}
	return rows, nil
}
