// Manifests with a JSON object on each line, as NeMo and Hugging Face have
// them, or with a list of such objects. The keys are a table's columns.

package corpus

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/text/textfile"
)

// maxRowBytes is several times the text of the longest book.
const maxRowBytes = 16 << 20

func (s *scanner) readJSONLines(manifest file, text string) error {
	seen := stretches{}
	isManifest := false
	problems := len(s.Problems)
	for line, object := range jsonObjects(text) {
		header, row, err := jsonRow(object)
		row.Line = line
		c := findColumns(header, s.options.Input)
		isManifest = isManifest || c.audio >= 0 && c.text >= 0
		if err != nil {
			s.lineProblem(manifest.path(), line, "%w", err)
		} else {
			s.addRow(manifest, c, row, seen)
		}
	}
	if !isManifest {
		s.Problems = s.Problems[:problems]
		return errNotManifest
	}
	return nil
}

// jsonObjects yields each object with the line that it starts on. In a file of
// lines, one that is damaged spoils no other.
func jsonObjects(text string) iter.Seq2[int, string] {
	decoder := json.NewDecoder(strings.NewReader(text))
	if token, _ := decoder.Token(); token != json.Delim('[') || !json.Valid([]byte(text)) {
		return textfile.Lines(text)
	}
	return func(yield func(int, string) bool) {
		line, counted := 1, 0
		for object := (json.RawMessage{}); decoder.More() && decoder.Decode(&object) == nil; {
			start := int(decoder.InputOffset()) - len(object)
			line += strings.Count(text[counted:start], "\n")
			counted = start
			if !yield(line, string(object)) {
				return
			}
		}
	}
}

func jsonRow(object string) (textfile.Header, textfile.Row, error) {
	if len(object) > maxRowBytes {
		return nil, textfile.Row{}, fmt.Errorf("it is longer than the limit of %d MiB; give the path of the transcript instead", maxRowBytes>>20)
	}
	decoder := json.NewDecoder(strings.NewReader(textfile.WithoutNonFinite(object)))
	decoder.UseNumber()
	var values map[string]any
	err := decoder.Decode(&values)
	if _, end := decoder.Token(); err != nil || end != io.EOF {
		return nil, textfile.Row{}, errors.New("it is not one whole JSON object; put each on a line of its own")
	}
	var names, row textfile.Row
	for _, key := range slices.Sorted(maps.Keys(values)) {
		value := values[key]
		if inner, ok := value.(map[string]any); ok {
			value = inner["path"] // Hugging Face's audio
		}
		if cell := textfile.Scalar(value); cell != "" || value == "" {
			names.Cells = append(names.Cells, key)
			row.Cells = append(row.Cells, cell)
		}
	}
	return textfile.HeaderOf(names), row, nil
}
