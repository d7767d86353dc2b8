package batch

// Finding a corpus's inputs when outputs may lie among them.

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/system/walk"
)

// Scan is [corpus.Scan] without what runs of this package wrote. outDir, which
// may be "", is where one is about to write.
func Scan(root, outDir string, o corpus.Options) (*corpus.Corpus, error) {
	// A folder for outputs that has recordings in it is also a part of the corpus.
	if outDir != "" && Within(root, outDir) && !holdsAudio(outDir, o.Exclude) {
		o.Exclude = append(slices.Clip(o.Exclude), outDir)
	}
	written := writtenFiles{}
	o.IsOutput = func(path string) bool { return written.has(root, path) }
	c, err := corpus.Scan(root, o)
	if err != nil {
		return nil, err
	}
	c.Problems = slices.DeleteFunc(c.Problems, func(p corpus.Problem) bool {
		_, isAnnotation := annotation.FormatOf(p.Path)
		return isAnnotation && StatusOf(p) == NoAudio && written.has(root, p.Path)
	})
	return c, nil
}

// writtenFiles holds the journals of each folder that has been looked at.
type writtenFiles map[string][]entries

// has reports whether a journal, in a folder from root down to path's, lists path.
func (w writtenFiles) has(root, path string) bool {
	for dir := filepath.Dir(path); ; dir = filepath.Dir(dir) {
		journals, known := w[dir]
		if !known {
			journals = loadOthers(filepath.Join(dir, journalDir), Shard{-1, -1})
			w[dir] = journals
		}
		output := key(relative(dir, path))
		if slices.ContainsFunc(journals, func(all entries) bool { return all[output] != nil }) {
			return true
		}
		if dir == filepath.Clean(root) || dir == filepath.Dir(dir) {
			return false
		}
	}
}

func holdsAudio(dir string, exclude []string) (found bool) {
	filepath.WalkDir(walk.RealPath(dir), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && slices.ContainsFunc(exclude, func(other string) bool { return walk.RealPath(other) == path }):
			return fs.SkipDir
		case !entry.IsDir() && audio.HasExtension(path):
			found = true
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// StatusOf tells a file that lacks its partner from one that is faulty.
func StatusOf(p corpus.Problem) Status {
	switch {
	case errors.Is(p.Err, corpus.ErrNoTranscript):
		return NoTranscript
	case errors.Is(p.Err, corpus.ErrNoAudio):
		return NoAudio
	}
	return Failed
}

// Within reports whether path is dir or lies below it.
func Within(dir, path string) bool {
	rel, err := filepath.Rel(walk.RealPath(dir), walk.RealPath(path))
	return err == nil && filepath.IsLocal(rel)
}

// relative gives path from dir with slashes, or as it is if it lies elsewhere.
func relative(dir, path string) string {
	if rel, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(rel) {
		path = rel
	}
	return filepath.ToSlash(path)
}

// folderOf returns root, or the folder that holds it if it is a manifest.
func folderOf(root string) string {
	if info, err := os.Stat(root); err == nil && !info.IsDir() {
		return filepath.Dir(root)
	}
	return filepath.Clean(root)
}
