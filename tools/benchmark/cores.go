package main

// Two cores against one.

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/taualign/taualign/eval"
)

// workload is a file or a folder to align, and where its result goes.
type workload struct{ name, input, output string }

func (b *bench) cores() error {
	if runtime.NumCPU() < 2 {
		b.note("Two cores are left out: this machine has one.")
		return nil
	}
	t := eval.Table{
		Title: "Two cores against one", Caption: fmt.Sprintf("From words to TextGrids. Whole processes, run in turn; the median of %d runs.", b.runs),
		Header: []string{"Job", "One core, seconds", "Two cores, seconds", "Ratio", "Two cores, peak MB"},
	}
	for _, w := range b.workloads() {
		u, err := b.measure(b.runs, b.alignJob(1, w.input, w.output, words), b.alignJob(2, w.input, w.output, words))
		if err != nil {
			return err
		}
		figures := fmt.Sprintf("%.2f %.2f %.2f %.0f", u[0].Seconds, u[1].Seconds, u[0].Seconds/u[1].Seconds, u[1].Megabytes)
		t.Rows = append(t.Rows, append([]string{w.name}, strings.Fields(figures)...))
	}
	return b.print(t)
}

func (b *bench) workloads() []workload {
	const files = 1000
	folder, tenth := filepath.Join(b.dir, "many"), b.sixMinutes()
	for i := range files {
		b.save(filepath.Join(folder, fmt.Sprint(i)), words, b.speech[i%len(b.speech)])
	}
	hour := b.save(filepath.Join(b.dir, "hour"), words, slices.Repeat(tenth, 10)...)
	part := b.save(filepath.Join(b.dir, "part"), words, slices.Repeat(tenth, 3)...)
	workloads := []workload{{"1,000 sentences", folder, "aligned"}, {"an hour of WAV", hour, "long.TextGrid"}, {"18 minutes of WAV", part, "long.TextGrid"}}
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		b.note("Opus and MP3 are left out: making them needs ffmpeg.")
		return workloads
	}
	for _, format := range []string{"Opus", "MP3"} {
		encoded := strings.TrimSuffix(part, "wav") + strings.ToLower(format)
		_, err := b.output("ffmpeg", "-v", "error", "-i", part, "-b:a", "24k", encoded)
		b.fail(err)
		workloads = append(workloads, workload{"18 minutes of " + format, encoded, "long.TextGrid"})
	}
	return workloads
}
