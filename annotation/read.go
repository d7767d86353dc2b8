package annotation

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/text/textfile"
)

// ErrUntimed is the cause of the error for a file that holds text without
// times, as a .lab file for the Montreal Forced Aligner does.
var ErrUntimed = errors.New("it has no times, so it cannot serve as labels")

// recordings holds a file's annotations by name; "" where the file gives none.
type recordings = map[string]*Annotation

// ReadFile reads one recording's annotation, in the format that the file's
// extension names. Under any other name, such as the .txt of Audacity's
// labels, the content decides: see [Detect].
func ReadFile(path string, o Options) (*Annotation, error) {
	all, err := parseFile(path, o)
	if err != nil {
		return nil, err
	}
	a, err := pick(all, o.Name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return a, nil
}

// ReadAll reads every recording of an MLF, a CTM or a CSV file with a "file"
// column, by name. Names are slash-separated and have no extension. A file
// that names no recording gives one, named after the file.
func ReadAll(path string, o Options) (map[string]*Annotation, error) {
	all, err := parseFile(path, o)
	if a := all[""]; a != nil && len(all) == 1 {
		return recordings{stem(path): a}, nil
	}
	return all, err
}

// Read reads one recording's annotation. If r holds several recordings,
// o.Name must pick one.
func Read(r io.Reader, f Format, o Options) (*Annotation, error) {
	raw, err := textfile.ReadAll(r)
	if err != nil {
		return nil, err
	}
	all, err := parse(raw, f, o)
	if err != nil {
		return nil, err
	}
	return pick(all, o.Name)
}

func parseFile(path string, o Options) (recordings, error) {
	raw, err := textfile.ReadBytes(path)
	if err != nil {
		return nil, err
	}
	f, ok := FormatOf(path)
	if !ok {
		f, err = formatByContent(path, raw, o)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	all, err := parse(raw, f, o)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return all, nil
}

func formatByContent(path string, raw []byte, o Options) (Format, error) {
	text, err := textfile.Encoding(o.Encoding).Decode(raw)
	switch f, found := Detect(text); {
	case found:
		return f, nil
	case bytes.HasPrefix(raw, []byte(binaryMagic)), isTextGrid(raw) && bytes.Contains(raw, []byte{'"'}):
		return TextGrid, nil
	case err != nil:
		return "", err
	case strings.EqualFold(filepath.Ext(path), ".txt"):
		return "", ErrUntimed
	}
	return "", errors.New("its name does not tell its format; use .TextGrid, .eaf, .json, .csv, .tsv, .phn, .wrd, .lab, .mlf or .ctm")
}

func parse(raw []byte, f Format, o Options) (recordings, error) {
	if f == TextGrid && bytes.HasPrefix(raw, []byte(binaryMagic)) {
		return one(readBinaryTextGrid(raw))
	}
	text, err := textfile.Encoding(o.Encoding).Decode(raw)
	if err != nil {
		return nil, err
	}
	if !f.Readable() {
		return nil, fmt.Errorf("the format %q cannot be read; use a TextGrid, JSON or CSV", f)
	}
	return f.codec().read(text, o)
}

func one(a *Annotation, err error) (recordings, error) {
	if err != nil {
		return nil, err
	}
	return recordings{"": a}, nil
}

// pick finds a recording by its name, or failing that by the end of its path.
func pick(all recordings, name string) (*Annotation, error) {
	names := slices.Sorted(maps.Keys(all))
	switch {
	case len(names) == 0:
		return nil, errors.New("it holds no recording")
	case len(names) == 1:
		return all[names[0]], nil
	case name == "":
		return nil, fmt.Errorf("it holds %d recordings (%.40q, %.40q, ...) where one is needed; split it by recording", len(names), names[0], names[1])
	case all[name] != nil:
		return all[name], nil
	}
	wanted := "/" + oneField(name)
	names = slices.DeleteFunc(names, func(other string) bool {
		other = "/" + oneField(other)
		return !strings.HasSuffix(other, wanted) && !strings.HasSuffix(wanted, other)
	})
	if len(names) != 1 {
		return nil, fmt.Errorf("%d of its %d recordings go by the name %q, where one is needed", len(names), len(all), name)
	}
	return all[names[0]], nil
}

func atLine(number int, err error) error { return fmt.Errorf("line %d: %w", number, err) }
