package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/system/atomicfile"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/internal/text/textfile"
)

// standardStream is the operand that stands for standard input or output.
const standardStream = "-"

func isStandard(output string) bool { return output == "" || output == standardStream }

// prepareOutput makes path's folder and finds out, before any long work, whether
// path may and can be written. It may never replace one of inputs, an operand or a flag's file.
func (c *call) prepareOutput(path string, inputs ...string) error {
	switch info, err := os.Stat(path); {
	case isStandard(path):
		return nil
	case err != nil:
	case info.IsDir():
		return fmt.Errorf("%s is a folder; name a file to write", path)
	case !info.Mode().IsRegular():
		return nil // a device or a pipe
	case isAnyOf(path, c.inputs(inputs...)):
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

// inputs adds to some files the operands, and every one that a flag has the command read.
func (c *call) inputs(files ...string) []string {
	for _, flag := range []string{"language", "rules", "model", "from", "reference"} {
		files = append(files, c.String(flag))
	}
	return slices.Concat(files, c.args, c.StringSlice("dict"))
}

// save writes to an output that has been prepared.
func save(path string, write func(io.Writer) error) error {
	if isStandard(path) {
		return write(os.Stdout)
	}
	return atomicfile.Write(path, write)
}

// write prepares an output, and saves it.
func (c *call) write(path string, write func(io.Writer) error, inputs ...string) error {
	if err := c.prepareOutput(path, inputs...); err != nil {
		return err
	}
	return save(path, write)
}

func (c *call) writeText(text string) error {
	return c.write(c.String("output"), func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

func (c *call) pipedText() (text string, err error) {
	raw, err := textfile.ReadAll(os.Stdin)
	if err == nil {
		text, err = encodingFlag.of(c).Decode(raw)
	}
	return text, fault.In("standard input", err)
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

func isCorpus(path string) bool {
	return namesFolder(path) || slices.Contains([]string{".csv", ".tsv", ".scp", ".txt", ".json", ".jsonl", ".ndjson"}, strings.ToLower(filepath.Ext(path)))
}

// stem names the outputs of an operand.
func stem(path string) string {
	if path == standardStream {
		return "stdin"
	}
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}
