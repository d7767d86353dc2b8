// Package testenv lets a test ask for what a fresh machine may lack.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Data returns a path under the folder that TAUALIGN_DATA names, and skips the
// test if it is not there.
func Data(t testing.TB, elements ...string) string {
	t.Helper()
	root, name := os.Getenv("TAUALIGN_DATA"), filepath.Join(elements...)
	path := filepath.Join(root, name)
	if _, err := os.Stat(path); root == "" || err != nil {
		t.Skipf("needs %s, which the project cannot ship: set TAUALIGN_DATA to a folder that holds it", name)
	}
	return path
}

// Program returns the path of a program, and skips the test if it is not installed.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Skipf("needs %s on PATH", name)
	}
	return path
}

// Whisper returns the folder that holds the large model's encoder, and skips the test if there is none.
func Whisper(t testing.TB) string {
	t.Helper()
	folder := os.Getenv("TAUALIGN_WHISPER")
	if folder == "" {
		t.Skip("needs Whisper's encoder: set TAUALIGN_WHISPER to a folder, and run taualign model fetch large")
	}
	return folder
}
