package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/taualign/taualign/audio"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"taualign": main})
}

// TestScripts runs testdata/script. In a script, $DATA is the testdata folder.
func TestScripts(t *testing.T) {
	data, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("DATA", data)
			env.Setenv("WHISPER", os.Getenv("TAUALIGN_WHISPER"))
			return nil
		},
		Condition: func(name string) (bool, error) { return name == "whisper" && os.Getenv("TAUALIGN_WHISPER") != "", nil },
		Cmds:      map[string]func(*testscript.TestScript, bool, []string){"status": status, "resample": resample, "seconds": seconds, "zip": zipFolder},
	})
}

// status N ARGS... runs taualign, which must end with exit status N.
func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if err := ts.Exec("taualign", args[1:]...); err != nil {
		exit, ok := err.(*exec.ExitError)
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("the exit status is %d, want %s", got, args[0])
	}
}

// resample FROM TO RATE copies a recording at another sample rate.
func resample(ts *testscript.TestScript, _ bool, args []string) {
	rate, err := strconv.Atoi(args[2])
	ts.Check(err)
	clip, err := audio.ReadFile(ts.MkAbs(args[0]), audio.Options{Rate: rate})
	ts.Check(err)
	ts.Check(audio.WriteWAV(ts.MkAbs(args[1]), clip))
}

// seconds FILE prints a recording's length and sample rate.
func seconds(ts *testscript.TestScript, _ bool, args []string) {
	info, err := audio.Probe(ts.MkAbs(args[0]))
	ts.Check(err)
	fmt.Fprintf(ts.Stdout(), "%.3f s at %d Hz\n", info.Duration, info.Rate)
}

// zip FOLDER FILE packs a folder, such as a book's.
func zipFolder(ts *testscript.TestScript, _ bool, args []string) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	ts.Check(errors.Join(archive.AddFS(os.DirFS(ts.MkAbs(args[0]))), archive.Close()))
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), packed.Bytes(), 0o666))
}

func TestAStoppedRunCarriesOn(t *testing.T) {
	const files = 80
	dir := t.TempDir()
	corpus := filepath.Join(dir, "corpus")
	must(t, os.Mkdir(corpus, 0o777))
	for _, extension := range []string{".wav", ".txt"} {
		content, err := os.ReadFile(filepath.Join("testdata", "austen"+extension))
		must(t, err)
		for i := range files {
			must(t, os.WriteFile(filepath.Join(corpus, strconv.Itoa(i)+extension), content, 0o666))
		}
	}
	align := func(out string) *exec.Cmd { return exec.Command("taualign", "align", corpus, "-o", out, "--jobs", "1") }
	must(t, align(filepath.Join(dir, "whole")).Run())
	want := visibleFiles(t, filepath.Join(dir, "whole"))

	for signal, status := range map[syscall.Signal]int{syscall.SIGKILL: -1, syscall.SIGINT: 130, syscall.SIGTERM: 143} {
		t.Run(signal.String(), func(t *testing.T) {
			if runtime.GOOS == "windows" {
				t.Skip("Windows has no such signals")
			}
			out := filepath.Join(dir, signal.String())
			if got := stopEarly(t, align, out, signal); got != status {
				t.Errorf("the exit status is %d, want %d", got, status)
			}
			left := visibleFiles(t, out)
			for name, content := range left {
				if content != want[name] {
					t.Errorf("%s was left half written", name)
				}
			}
			must(t, os.WriteFile(filepath.Join(out, ".taualign-0123456789abcdef.part"), []byte("File type"), 0o666))
			said, err := align(out).CombinedOutput()
			if err != nil || !bytes.Contains(said, fmt.Appendf(nil, "An earlier run had aligned %d of them", len(left))) {
				t.Errorf("carrying on from %d outputs: %v\n%s", len(left), err, said)
			}
			if !maps.Equal(visibleFiles(t, out), want) {
				t.Error("the outputs or the report differ from those of a run that was not stopped")
			}
		})
	}
}

// stopEarly signals a run after its first output and before its report, and returns its exit status.
func stopEarly(t *testing.T, align func(out string) *exec.Cmd, out string, signal os.Signal) int {
	for range 5 {
		must(t, os.RemoveAll(out))
		run := align(out)
		must(t, run.Start())
		for deadline := time.Now().Add(time.Minute); !exists(filepath.Join(out, "1.TextGrid")) && time.Now().Before(deadline); {
			time.Sleep(time.Millisecond)
		}
		run.Process.Signal(signal)
		run.Wait()
		if !exists(filepath.Join(out, "taualign-report.tsv")) {
			return run.ProcessState.ExitCode()
		}
	}
	t.Fatal("the run finished every time, despite the signal")
	return 0
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func visibleFiles(t *testing.T, dir string) map[string]string {
	entries, err := os.ReadDir(dir)
	must(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			content, err := fs.ReadFile(os.DirFS(dir), entry.Name())
			must(t, err)
			files[entry.Name()] = string(content)
		}
	}
	return files
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
