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

func (m *manifest) readJSONLines(text string) error {
	isManifest, problems := false, len(m.Problems)
	for line, object := range jsonObjects(text) {
		if header, cells, err := jsonRow(object); err != nil {
			m.lineProblem(m.path(), line, "%w", err)
		} else {
			isManifest = isManifest || isManifestHeader(header)
			m.addRow(m.path(), header, textfile.Row{Line: line, Cells: cells})
		}
	}
	if !isManifest {
		m.Problems = m.Problems[:problems]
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

func jsonRow(object string) (header textfile.Header, cells []string, err error) {
	if len(object) > maxRowBytes {
		return nil, nil, fmt.Errorf("it is longer than the limit of %d MiB; give the path of the transcript instead", maxRowBytes>>20)
	}
	decoder := json.NewDecoder(strings.NewReader(textfile.WithoutNonFinite(object)))
	decoder.UseNumber()
	var values map[string]any
	err = decoder.Decode(&values)
	if _, end := decoder.Token(); err != nil || end != io.EOF {
		return nil, nil, errors.New("it is not one whole JSON object; put each on a line of its own")
	}
	var names textfile.Row
	for _, key := range slices.Sorted(maps.Keys(values)) {
		value := values[key]
		if inner, ok := value.(map[string]any); ok {
			value = inner["path"] // Hugging Face's audio
		}
		if cell := textfile.Scalar(value); cell != "" || value == "" {
			names.Cells, cells = append(names.Cells, key), append(cells, cell)
		}
	}
	return textfile.HeaderOf(names), cells, nil
}
