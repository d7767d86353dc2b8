package clips

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/taualign/taualign/internal/system/atomicfile"
)

const journalName = ".taualign-clips"

// A source is an utterance that was cut, and a line of the journal.
type source struct {
	ID             string
	Place, Content string // see identify
	// Listed says that its clips belong in metadata.csv, and Merged that they have been put there.
	Listed, Merged                 bool
	Offset, Seconds, Untranscribed float64
	Language                       string
	Rate                           int
	Clips                          []clip
	// Manifests are those that the folder keeps, on a line of their own.
	Manifests []Manifest `json:",omitempty"`
}

// key tells a recording's words from its sentences, whose names never meet.
func (s *source) key() string {
	if s.Listed {
		return s.ID
	}
	return s.ID + "/"
}

func (s *source) names() (names []string) {
	for _, c := range s.Clips {
		names = append(names, c.Name)
	}
	return names
}

type journal struct {
	sources   map[string]*source
	manifests []Manifest
}

// readJournal passes over a line that a kill cut short.
func readJournal(dir string) journal {
	j := journal{sources: map[string]*source{}}
	content, _ := os.ReadFile(filepath.Join(dir, journalName)) // a new folder has none
	for line := range bytes.Lines(content) {
		if s := new(source); json.Unmarshal(line, s) == nil {
			if j.manifests = append(j.manifests, s.Manifests...); s.ID != "" {
				j.sources[s.key()] = s
			}
		}
	}
	return j
}

func appendToJournal(dir string, s *source) error {
	file, err := os.OpenFile(filepath.Join(dir, journalName), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString("\n") // a kill may have cut the last line short
	return errors.Join(err, json.NewEncoder(file).Encode(s), file.Close())
}

func (j journal) inOrder() (sources []*source) {
	for _, key := range slices.Sorted(maps.Keys(j.sources)) {
		sources = append(sources, j.sources[key])
	}
	return sources
}

func (j journal) write(dir string) error {
	return atomicfile.Write(filepath.Join(dir, journalName), func(w io.Writer) error {
		return writeLines(w, append(j.inOrder(), &source{Manifests: j.manifests}))
	})
}

func writeLines[T any](w io.Writer, values []T) error {
	lines := json.NewEncoder(w)
	lines.SetEscapeHTML(false)
	for _, value := range values {
		if err := lines.Encode(value); err != nil {
			return err
		}
	}
	return nil
}

// locked keeps other processes out, where the file system has locks.
func locked(dir string, change func() error) error {
	lock := flock.New(filepath.Join(dir, ".taualign-lock"), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	if lock.Lock() == nil {
		defer lock.Close()
	}
	return change()
}
