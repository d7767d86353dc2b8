// Package walk finds the files of a tree of recordings.
package walk

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Folder is a folder and the names in it, in order and without litter.
type Folder struct {
	Path   string // as the user would write it
	Real   string // absolute, without links
	ID     string // slash-separated, from the root
	Files  []string
	Broken []string // links to nothing
	Others []string // pipes and devices
	Err    error    // why it could not be listed

	below, linked []string
}

// List lists one folder.
func List(dir string) *Folder { return list(dir, RealPath(dir), "") }

func list(dir, real, id string) *Folder {
	f := &Folder{Path: dir, Real: real, ID: id}
	entries, err := os.ReadDir(dir)
	f.Err = err
	for _, entry := range entries {
		name, mode := entry.Name(), entry.Type()
		isLink := mode&(fs.ModeSymlink|fs.ModeIrregular) != 0
		if isLink {
			if info, err := os.Stat(f.Join(name)); err == nil {
				mode = info.Mode().Type()
			}
		}
		switch {
		case isLitter(name):
		case mode.IsDir() && isLink:
			f.linked = append(f.linked, name)
		case mode.IsDir():
			f.below = append(f.below, name)
		case mode&^fs.ModeIrregular == 0:
			f.Files = append(f.Files, name)
		case mode&fs.ModeSymlink != 0:
			f.Broken = append(f.Broken, name)
		default:
			f.Others = append(f.Others, name)
		}
	}
	return f
}

// Join returns the path of a file in f.
func (f *Folder) Join(name string) string { return filepath.Join(f.Path, name) }

// Tree lists root and then each folder below it, but for those excluded. A
// folder comes once, and by way of a link only if there is no other way to it.
func Tree(root string, exclude ...string) []*Folder {
	entered := map[string]bool{}
	for _, dir := range exclude {
		entered[RealPath(dir)] = true
	}
	var folders []*Folder
	var enter func(*Folder)
	enter = func(f *Folder) {
		entered[f.Real] = true
		folders = append(folders, f)
		for _, name := range f.below {
			if real := filepath.Join(f.Real, name); !entered[real] {
				enter(list(f.Join(name), real, path.Join(f.ID, name)))
			}
		}
	}
	enter(List(root))
	for i := 0; i < len(folders); i++ {
		f := folders[i]
		for _, name := range f.linked {
			// A link to a folder above the root would pull in all that lies beside it.
			real := RealPath(f.Join(name))
			if up, err := filepath.Rel(real, folders[0].Real); !entered[real] && (err != nil || !filepath.IsLocal(up)) {
				enter(list(f.Join(name), real, path.Join(f.ID, name)))
			}
		}
	}
	return folders
}

// RealPath is absolute and without links, as far as the path exists.
func RealPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(RealPath(dir), filepath.Base(path))
	}
	return path
}

// isLitter reports whether an operating system or an editor made a file or folder.
func isLitter(name string) bool {
	switch strings.ToLower(name) {
	case "__macosx", "$recycle.bin", "system volume information", "lost+found", "@eadir":
		return true
	}
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$")
}
