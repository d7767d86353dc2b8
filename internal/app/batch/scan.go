package batch

// Finding a corpus's inputs when outputs may lie among them.

import (
	"errors"
	"fmt"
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
	if below, err := filepath.Rel(walk.RealPath(root), walk.RealPath(outDir)); outDir != "" && err == nil && filepath.IsLocal(below) {
		// A folder for outputs that has recordings in it is also a part of the corpus.
		if recordings, _ := Recordings(outDir, o.Exclude...); len(recordings) == 0 {
			o.Exclude = append(slices.Clip(o.Exclude), outDir)
		}
	}
	written := writtenFiles{}
	o.IsOutput = func(path string) bool { return written.has(root, path) }
	c, err := corpus.Scan(root, o)
	if err != nil {
		return nil, err
	}
	c.Problems = slices.DeleteFunc(c.Problems, func(p corpus.Problem) bool {
		_, isAnnotation := annotation.FormatOf(p.Path)
		return isAnnotation && statusOf(p) == NoAudio && o.IsOutput(p.Path)
	})
	return c, nil
}

// writtenFiles holds the journals of each folder that has been looked at.
type writtenFiles map[string][]entries

// has reports whether a journal, in a folder from root down to path's, lists path.
func (w writtenFiles) has(root, path string) bool {
	for dir := filepath.Dir(path); ; dir = filepath.Dir(dir) {
		if _, known := w[dir]; !known {
			w[dir] = loadOthers(filepath.Join(dir, journalDir), Shard{-1, -1})
		}
		if slices.ContainsFunc(w[dir], func(all entries) bool { return all[key(relative(dir, path))] != nil }) {
			return true
		} else if dir == filepath.Clean(root) || dir == filepath.Dir(dir) {
			return false
		}
	}
}

// Recordings lists a file, or the recordings below a folder but for those in exclude. It is an error if there are none.
func Recordings(root string, exclude ...string) (paths []string, err error) {
	if info, err := os.Stat(root); err == nil && !info.IsDir() {
		return []string{root}, nil
	}
	for _, dir := range walk.Tree(root, exclude...) {
		if dir.Err != nil {
			return nil, dir.Err
		}
		for _, name := range slices.Concat(dir.Files, dir.Broken) {
			if audio.HasExtension(name) {
				paths = append(paths, dir.Join(name))
			}
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s: there are no recordings here", root)
	}
	return paths, nil
}

// statusOf tells a file that lacks its partner from one that is faulty.
func statusOf(p corpus.Problem) Status {
	switch {
	case errors.Is(p.Err, corpus.ErrNoTranscript):
		return NoTranscript
	case errors.Is(p.Err, corpus.ErrNoAudio):
		return NoAudio
	}
	return Failed
}

// relative gives path from dir with slashes, or as it is if it lies elsewhere.
func relative(dir, path string) string {
	if rel, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(rel) {
		path = rel
	}
	return filepath.ToSlash(path)
}

// folderOf returns root, or the folder that holds it if it is a file.
func folderOf(root string) string {
	if info, err := os.Stat(root); err == nil && !info.IsDir() {
		return filepath.Dir(root)
	}
	return filepath.Clean(root)
}
