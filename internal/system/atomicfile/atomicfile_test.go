package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func failing(text string, result error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return errors.Join(err, result)
	}
}

func TestFailureKeepsTheOldFileAndLeavesNoLitter(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a.txt")
	if err := Write(path, failing("old", nil)); err != nil {
		t.Fatal(err)
	}
	full := errors.New("disk full")
	if err := Write(path, failing(strings.Repeat("new", 1e4), full)); !errors.Is(err, full) {
		t.Fatalf("got %v, want the writer's error", err)
	}
	content, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(dir)
	if string(content) != "old" || len(entries) != 1 {
		t.Errorf("the folder has %d files and the content is %.10q", len(entries), content)
	}
}

func TestErrorNamesTheFileAskedFor(t *testing.T) {
	path := filepath.Join(t.TempDir(), "missing", "a.txt")
	err := Write(path, failing("x", nil))
	if err == nil || !strings.Contains(err.Error(), path) || strings.Contains(err.Error(), partSuffix) {
		t.Errorf("got %v", err)
	}
}
