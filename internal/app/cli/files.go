package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// standardStream is the operand that stands for standard input or output.
const standardStream = "-"

// prepareOutput makes path's folder and finds out, before any long work, whether
// path may and can be written. It may never replace one of inputs, or a flag's file.
func prepareOutput(c *cli.Context, path string, inputs ...string) error {
	switch info, err := os.Stat(path); {
	case err != nil:
	case info.IsDir():
		return fmt.Errorf("%s is a folder; name a file to write", path)
	case !info.Mode().IsRegular():
		return nil // a device or a pipe
	case isAnyOf(path, inputsOf(c, inputs...)):
		return fmt.Errorf("%s is an input, so it is never replaced; name another file to write", path)
	case !c.Bool("overwrite"):
		return fmt.Errorf("%s is there already; use --overwrite to replace it", path)
	}
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	if err == nil {
		var trial *os.File
		if trial, err = os.CreateTemp(filepath.Dir(path), ".taualign-*.part"); err == nil {
			err = errors.Join(trial.Close(), os.Remove(trial.Name()))
		}
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s: %w", path, pathErr.Err)
	}
	return err
}

// inputsOf adds to some files every one that a flag has the command read.
func inputsOf(c *cli.Context, files ...string) []string {
	for _, flag := range []string{"language", "rules", "model", "from"} {
		files = append(files, c.String(flag))
	}
	return append(files, c.StringSlice("dict")...)
}

// isAnyOf reports whether path is the same file as one of others, under whatever name.
func isAnyOf(path string, others []string) bool {
	info, err := os.Stat(path)
	return err == nil && slices.ContainsFunc(others, func(other string) bool {
		otherInfo, err := os.Stat(other)
		return err == nil && os.SameFile(info, otherInfo)
	})
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return path != standardStream && errors.Is(err, fs.ErrNotExist)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// namesFolder reports whether path is a folder, or is written as one.
func namesFolder(path string) bool {
	return path != "" && os.IsPathSeparator(path[len(path)-1]) || isDir(path)
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }
