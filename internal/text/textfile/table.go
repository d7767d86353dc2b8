package textfile

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Row is one record of a table.
type Row struct {
	Line  int // where it starts, from 1
	Cells []string
}

// Cell returns the cell in a column without surrounding space, and "" if the
// row has no such column.
func (r Row) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return strings.TrimSpace(r.Cells[column])
}

// Header holds the names of a table's columns, reduced to lower-case letters
// and digits: "Start time (s)" is "starttimes".
type Header []string

// Column returns the position of the first of names that h has, or -1.
func (h Header) Column(names ...string) int {
	for _, name := range names {
		if column := slices.Index(h, name); column >= 0 {
			return column
		}
	}
	return -1
}

// Check reports a row that has more cells than h has columns, which means
// that a separator in one of them was not quoted.
func (h Header) Check(r Row) error {
	for column := len(h); column < len(r.Cells); column++ {
		if r.Cell(column) != "" {
			return fmt.Errorf("it has %d cells but the header has %d; put quotes around a cell that holds the separator", len(r.Cells), len(h))
		}
	}
	return nil
}

// Table finds the first row that isHeader accepts, trying commas, tabs,
// semicolons and bars as the separator and passing over a title. It returns
// that header and the rows below it, or nil and nil.
func Table(text string, isHeader func(Header) bool) (Header, iter.Seq[Row]) {
	const longestTitle = 20 // lines
	for _, separator := range ",\t;|" {
		for row := range Rows(text, separator) {
			if row.Line > longestTitle {
				break
			}
			header := HeaderOf(row)
			if !isHeader(header) {
				continue
			}
			return header, func(yield func(Row) bool) {
				for next := range Rows(text, separator) {
					// Joined files repeat the header.
					repeated := len(next.Cells) > 0 && next.Cells[0] == row.Cells[0] && slices.Equal(HeaderOf(next), header)
					if next.Line > row.Line && !repeated && !yield(next) {
						return
					}
				}
			}
		}
	}
	return nil, nil
}

// HeaderOf takes a row for the names of columns.
func HeaderOf(row Row) Header {
	header := make(Header, len(row.Cells))
	for i, cell := range row.Cells {
		header[i] = strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return unicode.ToLower(r)
			}
			return -1
		}, cell)
	}
	for len(header) > 0 && header[len(header)-1] == "" {
		header = header[:len(header)-1]
	}
	return header
}

// Rows yields the rows of text that are not blank. Speech corpora put quotation
// marks in cells without escaping them, so a line that is not valid CSV stands
// for itself, and swallows none of those below it.
func Rows(text string, separator rune) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		buffer := bufio.NewReader(nil)
		parser := func(text string) *csv.Reader {
			buffer.Reset(strings.NewReader(text))
			r := csv.NewReader(buffer)
			r.Comma = separator
			return r
		}
		for rest, number := text, 1; rest != ""; {
			line, _, _ := strings.Cut(rest, "\n")
			row, size := Row{number, strings.Split(line, string(separator))}, min(len(line)+1, len(rest))
			if strings.Contains(line, `"`) {
				r := parser(rest)
				if cells, err := r.Read(); err == nil && !spansRows(cells, separator) {
					row.Cells, size = cells, int(r.InputOffset())
				} else if errors.Is(err, csv.ErrBareQuote) && (separator == ',' || separator == ';') {
					r = parser(line)
					r.LazyQuotes, r.TrimLeadingSpace = true, true
					row.Cells, _ = r.Read() // which now finds no fault
				}
			}
			if slices.ContainsFunc(row.Cells, func(cell string) bool { return strings.TrimSpace(cell) != "" }) && !yield(row) {
				return
			}
			number, rest = number+strings.Count(rest[:size], "\n"), rest[size:]
		}
	}
}

// spansRows reports a quotation that opens in one row and closes in another. Prose has no tabs or bars.
func spansRows(cells []string, separator rune) bool {
	return (separator == '\t' || separator == '|') && slices.ContainsFunc(cells, func(cell string) bool {
		_, below, _ := strings.Cut(cell, "\n")
		return strings.ContainsRune(below, separator)
	})
}

// Unquote undoes a spreadsheet's quotes around a whole cell.
func Unquote(cell string) string {
	if len(cell) < 2 || cell[0] != '"' || cell[len(cell)-1] != '"' || strings.Contains(strings.ReplaceAll(cell[1:len(cell)-1], `""`, ""), `"`) {
		return cell
	}
	return strings.ReplaceAll(cell[1:len(cell)-1], `""`, `"`)
}

// Number reads a finite decimal number, written with a point or a comma.
func Number(text string) (float64, bool) {
	text = strings.Replace(strings.Replace(text, ",", ".", 1), "\u2212", "-", 1)
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) || strings.ContainsAny(text, "xX_") {
		return 0, false
	}
	return value + 0, true // the sum is never −0
}

// IsNumber reports whether [Number] reads a text.
func IsNumber(text string) bool {
	_, ok := Number(text)
	return ok
}

// Seconds reads a time in seconds or in the form of a clock, [h:]m:s.
func Seconds(text string) (float64, error) {
	parts := strings.SplitN(text, ":", 3)
	total := 0.0
	for i, part := range parts {
		value, ok := Number(part)
		if !ok || len(parts) > 1 && (value < 0 || value > math.MaxInt32 || i > 0 && value >= 60) {
			return 0, fmt.Errorf("%.40q is not a time; write seconds, such as 1.25", text)
		}
		total = total*60 + value
	}
	return total, nil
}

// Escape keeps a spreadsheet from running a cell as a formula, by putting an
// apostrophe before it.
func Escape(cell string) string {
	if isFormula(cell) {
		return "'" + cell
	}
	return cell
}

// Unescape undoes Escape.
func Unescape(cell string) string {
	if isFormula(cell) {
		return strings.TrimPrefix(cell, "'")
	}
	return cell
}

// isFormula looks past apostrophes, so that a cell which only looks escaped is escaped too.
func isFormula(cell string) bool {
	cell = strings.TrimLeft(strings.TrimLeft(cell, "'"), " ")
	return cell != "" && strings.IndexByte("=+-@\t\r\n", cell[0]) >= 0
}

// Channel reads a channel's number, or a telephone's two sides, A and B.
func Channel(name string) (channel int, ok bool) {
	if side := strings.Index("AB", strings.ToUpper(name)); side >= 0 && len(name) == 1 {
		return side + 1, true
	}
	number, ok := Number(name)
	return int(number), ok && number >= 0 && float64(int(number)) == number
}
