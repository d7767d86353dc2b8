package recipe

// The work folder. Each saved stage carries a fingerprint of all that it
// depends on, and is used again only if that still holds.

import (
	"bufio"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/taualign/taualign/internal/system/atomicfile"
)

// The files that training keeps in the work folder.
const (
	samplesFile = "samples.pcm"
	indexFile   = "samples.index"
	labelsFile  = "labels.stage"
	networkFile = "network.stage"
)

type workDir struct {
	path      string
	temporary bool
}

func openWorkDir(path string) (workDir, error) {
	if path == "" {
		path, err := os.MkdirTemp("", "taualign-train-")
		return workDir{path, true}, err
	}
	if err := os.MkdirAll(path, 0o777); err != nil {
		return workDir{}, fmt.Errorf("cannot make the folder for checkpoints: %w", err)
	}
	return workDir{path: path}, nil
}

func (w workDir) file(name string) string { return filepath.Join(w.path, name) }

// remove deletes training's own files, and the folder if that empties it.
func (w workDir) remove() {
	for _, name := range []string{samplesFile, indexFile, labelsFile, networkFile} {
		os.Remove(w.file(name))
	}
	os.Remove(w.path)
}

type fingerprint [sha256.Size]byte

// with returns a fingerprint that also depends on values, which hold no pointers.
func (f fingerprint) with(values ...any) fingerprint {
	hash := sha256.New()
	fmt.Fprintln(hash, f, values)
	return fingerprint(hash.Sum(nil))
}

func (w workDir) save(name string, key fingerprint, value any) error {
	if w.temporary {
		return nil
	}
	return atomicfile.Write(w.file(name), func(out io.Writer) error {
		encoder := gob.NewEncoder(out)
		if err := encoder.Encode(key); err != nil {
			return err
		}
		return encoder.Encode(value)
	})
}

// load reports whether value was saved under this key. A file that cannot be
// read only means that its stage is run again.
func (w workDir) load(name string, key fingerprint, value any) bool {
	file, err := os.Open(w.file(name))
	if err != nil {
		return false
	}
	defer file.Close()
	var saved fingerprint
	decoder := gob.NewDecoder(bufio.NewReader(file))
	return decoder.Decode(&saved) == nil && saved == key && decoder.Decode(value) == nil
}
