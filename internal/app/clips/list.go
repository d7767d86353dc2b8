package clips

// metadata.csv, which Hugging Face's audiofolder reads.

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/taualign/taualign/internal/system/atomicfile"
	"github.com/taualign/taualign/internal/text/textfile"
)

const listName = "metadata.csv"

var (
	// ownColumns open every list of ours. The times are not named "start" and
	// "end", so that the list is a manifest of whole clips.
	ownColumns = []string{"file_name", "text", "confidence", "speaker", "warnings", "source", "source_start", "source_end", "language"}
	// addedColumns go after those, and after any of the user's own.
	addedColumns = []string{"normalized_text", "least_fit"}
)

type list struct {
	columns []string
	rows    []row
}

// A row has its cells by column.
type row map[string]string

func (r row) name() string { return strings.TrimPrefix(r["file_name"], "./") }

// text undoes what keeps a spreadsheet from running a cell.
func (r row) text(column string) string { return textfile.Unescape(r[column]) }

func (r row) seconds() float64 {
	start, _ := strconv.ParseFloat(r["source_start"], 64)
	end, _ := strconv.ParseFloat(r["source_end"], 64)
	return end - start
}

func readList(dir string) (list, error) {
	l, path := list{columns: slices.Concat(ownColumns, addedColumns)}, filepath.Join(dir, listName)
	text, err := textfile.Encoding("").Read(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && text == "" {
		return l, nil
	}
	in := csv.NewReader(strings.NewReader(text))
	in.FieldsPerRecord = -1
	records, parseErr := in.ReadAll()
	if err != nil || parseErr != nil || len(records) == 0 || !slices.Equal(records[0][:min(len(records[0]), len(ownColumns))], ownColumns) {
		return l, fmt.Errorf("%s is not a list of clips that can be added to; move it away, or give --clips another folder", path)
	}
	l.columns = records[0]
	for _, cells := range records[1:] {
		r := row{}
		for i, cell := range cells[:min(len(cells), len(l.columns))] {
			r[l.columns[i]] = cell
		}
		l.rows = append(l.rows, r)
	}
	for _, column := range addedColumns {
		if !slices.Contains(l.columns, column) {
			l.columns = append(l.columns, column)
		}
	}
	return l, nil
}

// merge gives each source that was cut since the last merge its new rows, in the place of its old ones.
func (l *list) merge(j journal) {
	l.rows = slices.DeleteFunc(l.rows, func(r row) bool {
		s := j.sources[r.text("source")]
		return s != nil && !s.Merged
	})
	for _, s := range j.sources {
		for _, c := range s.Clips {
			if s.Listed && !s.Merged {
				l.rows = append(l.rows, s.rowOf(c))
			}
		}
		s.Merged = true
	}
	slices.SortStableFunc(l.rows, func(a, b row) int { return strings.Compare(a["file_name"], b["file_name"]) })
}

func (s *source) rowOf(c clip) row {
	if textfile.Escape(c.Name) != c.Name {
		c.Name = "./" + c.Name // no formula, and still its path
	}
	number := func(value float64) string { return strconv.FormatFloat(value, 'f', 3, 64) }
	return row{
		"file_name": c.Name, "text": textfile.Escape(c.Text), "normalized_text": textfile.Escape(c.Said),
		"confidence": number(c.Confidence), "least_fit": number(c.LeastFit), "warnings": strings.Join(c.Warnings, " "),
		"speaker": textfile.Escape(c.Speaker), "language": textfile.Escape(s.Language),
		"source": textfile.Escape(s.ID), "source_start": number(s.Offset + c.Start), "source_end": number(s.Offset + c.End),
	}
}

func (l *list) write(dir string) error {
	records := [][]string{l.columns}
	for _, r := range l.rows {
		cells := make([]string, len(l.columns))
		for i, column := range l.columns {
			cells[i] = r[column]
		}
		records = append(records, cells)
	}
	return atomicfile.Write(filepath.Join(dir, listName), func(w io.Writer) error { return csv.NewWriter(w).WriteAll(records) })
}

// Summary says what became of the seconds of all the recordings that a folder's list has clips of.
type Summary struct {
	Clips int     // without a warning
	Kept  float64 // in those
	// LeftOut has the rest by its reason.
	LeftOut map[string]float64
}

func summarise(l list, j journal) *Summary {
	const rest = "pauses and words in no clip"
	summary := &Summary{LeftOut: map[string]float64{}}
	for _, s := range j.inOrder() {
		if s.Listed {
			summary.LeftOut["speech that the text lacks"] += s.Untranscribed
			summary.LeftOut[rest] += s.Seconds - s.Untranscribed
		}
	}
	for _, r := range l.rows {
		if kind, _, _ := strings.Cut(r["warnings"], " "); kind != "" {
			summary.LeftOut["clips warned of "+kind] += r.seconds()
		} else {
			summary.Clips++
			summary.Kept += r.seconds()
		}
		summary.LeftOut[rest] -= r.seconds()
	}
	return summary
}
