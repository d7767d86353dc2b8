// Package atomicfile writes files so that a reader, a kill or a power cut sees the old
// content or the new and never a part.
package atomicfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// Write replaces path with what write produces, keeping the permissions of a
// file that is already there and following a symbolic link to it. If anything
// fails, path is left as it was.
func Write(path string, write func(io.Writer) error) error {
	return plainly(path, replace(path, true, write))
}

// WriteBytes is Write for content that is ready.
func WriteBytes(path string, content []byte) error { return Write(path, writing(content)) }

// WriteRepeatable is WriteBytes for a caller that can make the content again, and
// will if a power cut leaves it blank. It waits for the disk only where an older file
// could be lost: for a sentence's alignment that is a fifth of all the work.
func WriteRepeatable(path string, content []byte) error {
	return plainly(path, replace(path, false, writing(content)))
}

func writing(content []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}
}

const partSuffix = ".part"

// plainly keeps the temporary name, which would only confuse, out of an error.
func plainly(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && filepath.Ext(pathErr.Path) == partSuffix {
		return fmt.Errorf("cannot write %s: %w", path, pathErr.Err)
	}
	return err
}

func replace(path string, durable bool, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	exists := err == nil
	if exists && !old.Mode().IsRegular() {
		// A device or a pipe, such as /dev/stdout, must not be renamed over.
		device, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(fill(device, write), device.Close())
	}
	if exists {
		durable = true
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	part := filepath.Join(filepath.Dir(path), fmt.Sprintf(".taualign-%016x%s", rand.Uint64(), partSuffix))
	file, err := os.OpenFile(part, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if exists {
		err = file.Chmod(old.Mode().Perm())
	}
	if err == nil {
		err = fill(file, write)
	}
	if err == nil && durable {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(part, path)
	}
	if err != nil {
		os.Remove(part)
	} else if durable {
		syncFolder(filepath.Dir(path))
	}
	return err
}

// syncFolder makes a new name last. Windows and some network file systems cannot, and the file is whole all the same.
func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		folder.Close()
	}
}

func fill(file *os.File, write func(io.Writer) error) error {
	buffered := bufio.NewWriter(file)
	if err := write(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}

// Stamp changes when a file does, and is "" if it is not there.
func Stamp(path string) string {
	if info, err := os.Stat(path); err == nil {
		return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
	return ""
}
