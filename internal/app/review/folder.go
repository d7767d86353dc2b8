package review

// Keeping reads and writes under the folders that the user named.

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/taualign/taualign/internal/system/atomicfile"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/internal/system/walk"
)

// stateFolder is hidden, so that no scan of the corpus takes its files for transcripts.
const stateFolder = ".taualign"

var errOutside = errors.New("it leads out of the folder under review; put the file itself there, or review a folder that holds both")

// folder is the path, absolute and without links, of a tree that nothing may lead out of. Names are relative to it.
type folder string

func openFolder(path string) (folder, error) {
	_, err := os.ReadDir(path)
	return folder(walk.RealPath(path)), err
}

func (f folder) join(name ...string) string { return filepath.Join(string(f), filepath.Join(name...)) }

// shorten returns a path as the user knows it.
func (f folder) shorten(path string) string {
	if name, err := filepath.Rel(string(f), path); err == nil && filepath.IsLocal(name) {
		return filepath.ToSlash(name)
	}
	return path
}

// check follows the links in a path, as far as it exists. It must be asked before a path is opened.
func (f folder) check(path string) error {
	if filepath.IsAbs(f.shorten(walk.RealPath(path))) {
		return fault.In(path, errOutside)
	}
	return nil
}

// read returns a file's content, or nil if there is no such file.
func (f folder) read(name string) ([]byte, error) {
	const mostBytes = 512 << 20
	path := f.join(name)
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err := errors.Join(err, f.check(path)); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() || info.Size() > mostBytes {
		return nil, fmt.Errorf("%s: it is not a file of at most %d MB", name, mostBytes>>20)
	}
	return os.ReadFile(path)
}

// makeRoom makes the folders that a file is to lie in.
func (f folder) makeRoom(path string) error {
	if err := f.check(path); err != nil {
		return err
	}
	return os.MkdirAll(filepath.Dir(path), 0o777)
}

func (f folder) write(name string, content []byte) error {
	if err := f.makeRoom(f.join(name)); err != nil {
		return fmt.Errorf("cannot write %s: %w", filepath.ToSlash(name), err)
	}
	return atomicfile.WriteBytes(f.join(name), content)
}

func (f folder) writeJSON(name string, value any) error {
	content, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return f.write(name, content)
}

// workFolder makes a folder in the state folder, which the caller removes. Its name says whose it is.
func (f folder) workFolder(purpose string) (folder, error) {
	work := folder(f.join(stateFolder, fmt.Sprintf("%s-%d-%s", purpose, os.Getpid(), rand.Text())))
	return work, f.makeRoom(work.join("any"))
}

// removeLeftWork removes the work folders of runs that were killed.
func (f folder) removeLeftWork() {
	entries, _ := os.ReadDir(f.join(stateFolder)) // there is none at first
	for _, entry := range entries {
		purpose, rest, _ := strings.Cut(entry.Name(), "-")
		path, pid := f.join(stateFolder, entry.Name()), 0
		_, err := fmt.Sscanf(rest, "%d-", &pid)
		if (purpose == "learning" || purpose == "upload") && f.check(path) == nil && (err != nil || !isAnothersProcess(pid)) {
			os.RemoveAll(path)
		}
	}
}

func isAnothersProcess(pid int) bool {
	process, err := os.FindProcess(pid)
	return err == nil && pid != os.Getpid() && !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

// explain words an error with names relative to the user's folders.
func (s *Server) explain(err error) string {
	const separator = string(filepath.Separator)
	return strings.NewReplacer(string(s.grids)+separator, "", string(s.home)+separator, "").Replace(err.Error())
}
