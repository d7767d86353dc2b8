package main

// Timing whole processes, through taskset and GNU time. Started from here, a
// child would have this program's memory counted in its peak.

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

const module = "github.com/taualign/taualign"

// usage is what one process took.
type usage struct{ seconds, cpuSeconds, megabytes float64 }

// job is a command on some cores, and a file or folder to clear before each run.
type job struct {
	name         string
	cores        int
	audioSeconds float64
	command      []string
	output       string
}

func (b *bench) time(j job) usage {
	var user, system, kilobytes float64
	report := filepath.Join(b.dir, "usage")
	b.fail(os.RemoveAll(j.output))
	began := time.Now()
	b.execute("taskset", slices.Concat([]string{"-c", fmt.Sprint("0-", j.cores-1), "time", "-o", report, "-f", "%U %S %M"}, j.command)...)
	seconds := time.Since(began).Seconds()
	printed, err := os.ReadFile(report)
	_, scanErr := fmt.Sscan(string(printed), &user, &system, &kilobytes)
	b.fail(err, scanErr)
	return usage{seconds, user + system, kilobytes * 1024 / 1e6}
}

// measure runs the jobs in turn, so that a busy moment harms them alike, and
// returns the run of each with the median time.
func (b *bench) measure(jobs []job) (medians []usage) {
	usages := make([][]usage, len(jobs))
	for range b.runs {
		for i, j := range jobs {
			usages[i] = append(usages[i], b.time(j))
		}
	}
	for _, all := range usages {
		slices.SortFunc(all, func(a, b usage) int { return cmp.Compare(a.seconds, b.seconds) })
		medians = append(medians, all[b.runs/2])
	}
	return medians
}

func (b *bench) execute(program string, args ...string) {
	command := exec.CommandContext(b.ctx, program, args...)
	if printed, err := command.CombinedOutput(); err != nil {
		b.fail(fmt.Errorf("%s: %w: %s", command, err, printed))
	}
}

// program returns the one to time, which it builds if there is none.
func (b *bench) program() string {
	if b.binary == "" {
		b.binary = filepath.Join(b.dir, "taualign")
		b.execute("go", "build", "-o", b.binary, module)
	}
	return b.binary
}
