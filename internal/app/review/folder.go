package review

// Keeping reads and writes under the folders that the user named.

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/taualign/taualign/internal/system/atomicfile"
)

// stateFolder is hidden, so that no scan of the corpus takes its files for transcripts.
const stateFolder = ".taualign"

// maxFileBytes bounds the TextGrids and records that are read whole.
const maxFileBytes = 512 << 20

var errOutside = errors.New("it leads out of the folder under review; put the file itself there, or review a folder that holds both")

// folder is a tree that nothing may lead out of. Names are relative to it.
type folder struct {
	path string // absolute, without links
	root *os.Root
}

func openFolder(path string) (*folder, error) {
	real, err := filepath.Abs(path)
	if err == nil {
		real, err = filepath.EvalSymlinks(real)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w; name a folder of recordings or alignments", path, causeOf(err))
	}
	root, err := os.OpenRoot(real)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; name a folder of recordings or alignments", path, causeOf(err))
	}
	return &folder{real, root}, nil
}

func causeOf(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func (f *folder) join(name string) string { return filepath.Join(f.path, name) }

// nameOf follows the links in an existing path, and returns where it ends up.
// It must be asked before a path goes to a package that opens files itself.
func (f *folder) nameOf(path string) (string, error) {
	real, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	if name, err := filepath.Rel(f.path, real); err == nil && filepath.IsLocal(name) {
		return name, nil
	}
	return "", fmt.Errorf("%s: %w", f.shorten(path), errOutside)
}

// shorten returns a path as the user knows it.
func (f *folder) shorten(path string) string {
	if name, err := filepath.Rel(f.path, path); err == nil && filepath.IsLocal(name) {
		return filepath.ToSlash(name)
	}
	return path
}

// stamp returns a file's size and time, or "" if it is not there.
func (f *folder) stamp(path string) string {
	if name, err := f.nameOf(path); err == nil {
		if info, err := f.root.Stat(name); err == nil {
			return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
		}
	}
	return ""
}

// read returns a file's content, or nil if there is no such file.
func (f *folder) read(name string) ([]byte, error) {
	real, err := f.nameOf(f.join(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if info, err := f.root.Stat(real); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return nil, fmt.Errorf("%s: it is not a file of at most %d MB", name, maxFileBytes>>20)
	}
	return f.root.ReadFile(real)
}

// write replaces a file atomically, and follows no link out of the folder.
func (f *folder) write(name string, content []byte) error {
	_, err := f.nameOf(f.join(name))
	if errors.Is(err, fs.ErrNotExist) {
		err = f.root.MkdirAll(filepath.Dir(name), 0o777)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", filepath.ToSlash(name), causeOf(err))
	}
	return atomicfile.WriteBytes(f.join(name), content)
}

func (f *folder) writeJSON(name string, value any) error {
	content, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return f.write(name, content)
}

// spool copies a stream into a new file.
func (f *folder) spool(name string, r io.Reader) error {
	out, err := f.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, r)
	return cmp.Or(err, out.Close())
}

// workFolder makes a folder in the state folder, which the caller removes. Its name says whose it is.
func (f *folder) workFolder(purpose string) (string, error) {
	name := filepath.Join(stateFolder, fmt.Sprintf("%s-%d-%s", purpose, os.Getpid(), rand.Text()))
	return name, f.root.MkdirAll(name, 0o777)
}

// removeLeftWork removes the work folders of runs that were killed.
func (f *folder) removeLeftWork() {
	entries, _ := fs.ReadDir(f.root.FS(), stateFolder) // there is none at first
	for _, entry := range entries {
		parts := strings.Split(entry.Name(), "-")
		if len(parts) < 2 || parts[0] != "learning" && parts[0] != "upload" {
			continue
		}
		if pid, err := strconv.Atoi(parts[1]); err != nil || pid == os.Getpid() || !isRunning(pid) {
			f.root.RemoveAll(filepath.Join(stateFolder, entry.Name()))
		}
	}
}

func isRunning(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer process.Release()
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

// linksOut lists the links that lead out of the folder.
func (f *folder) linksOut() (paths []string) {
	// A folder that cannot be read is reported by the scan that follows.
	_ = filepath.WalkDir(f.path, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == f.path:
		case entry.Name()[0] == '.' && entry.IsDir():
			return filepath.SkipDir
		case entry.Name()[0] != '.' && entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0:
			if _, err := f.nameOf(path); errors.Is(err, errOutside) {
				paths = append(paths, path)
			}
		}
		return nil
	})
	return paths
}
