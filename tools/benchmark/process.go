package main

// Timing whole processes. Each is started by a fresh copy of this program,
// because Linux counts a parent's memory in the peak of its child.

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

const (
	launchArgument = "-launch"
	module         = "github.com/taualign/taualign"
)

// usage is what one process took. Megabytes is NaN where the system does not say.
type usage struct{ Seconds, CPUSeconds, Megabytes float64 }

// launch takes a number of cores and a command, runs it, and prints its usage.
func launch(args []string, out io.Writer) error {
	if len(args) < 2 {
		return fmt.Errorf("%s takes a number of cores and a command", launchArgument)
	}
	cores, err := strconv.Atoi(args[0])
	if err = cmp.Or(err, confine(cores)); err != nil {
		return err
	}
	command := exec.Command(args[1], args[2:]...)
	command.Env, command.Stderr = append(os.Environ(), "GOMAXPROCS="+args[0]), os.Stderr
	began := time.Now()
	if err := command.Run(); err != nil {
		return err
	}
	state := command.ProcessState
	return json.NewEncoder(out).Encode(usage{time.Since(began).Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), peakMegabytes(state)})
}

// job is a command on some cores, and a file or folder to clear before each run.
type job struct {
	name         string
	cores        int
	audioSeconds float64
	command      []string
	output       string
}

// measure runs the jobs in turn, so that a busy moment harms them alike, and
// returns the run of each with the median time.
func (b *bench) measure(jobs []job) ([]usage, error) {
	self, err := os.Executable()
	if err := cmp.Or(b.err, err); err != nil {
		return nil, err
	}
	usages := make([][]usage, len(jobs))
	for range b.runs {
		for i, j := range jobs {
			if err := os.RemoveAll(j.output); err != nil {
				return nil, err
			}
			printed, err := b.output(self, append([]string{launchArgument, strconv.Itoa(j.cores)}, j.command...)...)
			if err != nil {
				return nil, err
			}
			var u usage
			if err := json.Unmarshal(printed, &u); err != nil {
				return nil, err
			}
			usages[i] = append(usages[i], u)
		}
	}
	medians := make([]usage, len(jobs))
	for i, all := range usages {
		slices.SortFunc(all, func(a, b usage) int { return cmp.Compare(a.Seconds, b.Seconds) })
		medians[i] = all[b.runs/2]
	}
	return medians, nil
}

func (b *bench) output(program string, args ...string) ([]byte, error) {
	var complaint bytes.Buffer
	command := exec.CommandContext(b.ctx, program, args...)
	command.Stderr = &complaint
	printed, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %s", command, err, bytes.TrimSpace(complaint.Bytes()))
	}
	return printed, nil
}

// program returns the one to time, which it builds if there is none.
func (b *bench) program() string {
	if b.binary == "" {
		b.binary = filepath.Join(b.dir, "taualign.exe") // Windows needs the ending, and others ignore it
		_, err := b.output("go", "build", "-o", b.binary, module)
		b.fail(err)
	}
	return b.binary
}
