//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	"github.com/taualign/taualign/internal/system/testenv"
)

// BenchmarkBook makes a data set from a book and its tracks, each of which is the same 20.6 minutes.
// The CPU for a track must not grow with their number, nor the memory pass 500 MB.
func BenchmarkBook(b *testing.B) {
	chapter, book := testenv.Data(b, "long", "chapter.opus"), testenv.Data(b, "long", "book.txt")
	var before float64
	for _, tracks := range []int{3, 30} {
		b.Run(fmt.Sprint(tracks/3, "h"), func(b *testing.B) {
			dir := b.TempDir()
			for i := range tracks {
				must(b, os.Symlink(chapter, filepath.Join(dir, fmt.Sprint(i+1, ".opus"))))
			}
			for b.Loop() {
				run := exec.Command("taualign", "align", dir, book, "-o", b.TempDir(), "--jobs", "2", "--clips", b.TempDir(), "--clip-length", "2-15", "--manifest", "nemo,kaldi,lhotse")
				if said, err := run.CombinedOutput(); err != nil {
					b.Fatalf("%v: %s", err, said)
				}
				seconds := (run.ProcessState.UserTime() + run.ProcessState.SystemTime()).Seconds() / float64(tracks)
				megabytes := float64(run.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1000
				if runtime.GOOS == "darwin" { // which counts bytes
					megabytes /= 1000
				}
				b.ReportMetric(seconds, "CPU-s/track")
				b.ReportMetric(megabytes, "MB")
				if megabytes > 500 || before > 0 && seconds > 1.25*before {
					b.Errorf("%.0f MB, and %.1f CPU-s a track after %.1f", megabytes, seconds, before)
				}
				before = seconds
			}
		})
	}
}
