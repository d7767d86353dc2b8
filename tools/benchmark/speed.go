package main

// Speed and memory of the built program.

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/eval"
)

// save writes recordings as one WAV file and its transcript, and returns the first's path.
func (b *bench) save(base string, s spelling, recordings ...recording) string {
	b.fail(
		os.MkdirAll(filepath.Dir(base), 0o755),
		audio.WriteWAV(base+".wav", join(recordings)),
		os.WriteFile(base+".txt", []byte(text(s, recordings...)+"\n"), 0o644),
	)
	return base + ".wav"
}

func (b *bench) alignJob(cores int, input, output string, s spelling) job {
	output = filepath.Join(b.dir, output)
	return job{cores, []string{b.program(), "align", input, "-o", output, "--input", s.tier(), "--model", b.modelName}, output}
}

// trial is a row of a speed table.
type trial struct {
	name         string
	audioSeconds float64
	job          job
}

// timeTrials returns a table of the trials, and their times by name.
func (b *bench) timeTrials(title, what string, runs int, trials ...trial) (eval.Table, map[string]float64) {
	t := eval.Table{
		Title: title, Caption: fmt.Sprintf("%s Whole processes, from start to exit, with the files in the page cache; the median of %d runs.", what, runs),
		Header: []string{"Run", "Seconds", "CPU seconds", "Times real time", "Peak MB"},
	}
	var jobs []job
	for _, trial := range trials {
		jobs = append(jobs, trial.job)
	}
	usages, err := b.measure(runs, jobs...)
	b.fail(err)
	times := map[string]float64{}
	for i, u := range usages {
		memory := "unknown"
		if times[trials[i].name] = u.Seconds; u.Megabytes > 0 {
			memory = fmt.Sprintf("%.0f", u.Megabytes)
		}
		t.Rows = append(t.Rows, []string{
			trials[i].name, fmt.Sprintf("%.3f", u.Seconds), fmt.Sprintf("%.3f", u.CPUSeconds), fmt.Sprintf("%.0f", trials[i].audioSeconds/u.Seconds), memory,
		})
	}
	return t, times
}

// noteRatio adds a sentence about two times, if both were measured.
func noteRatio(t *eval.Table, format string, slower, faster float64) {
	if slower > 0 && faster > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf(format, slower/faster))
	}
}

func (b *bench) folder() error {
	const one, peer = "taualign, one core", "PocketSphinx, one core"
	folder, total := filepath.Join(b.dir, "corpus"), seconds(b.speech)
	for _, r := range b.speech {
		b.save(filepath.Join(folder, r.name()), arpabet, r)
	}
	sphinx, err := b.sphinxJob(folder)
	b.fail(err)
	trials := []trial{{one, total, b.alignJob(1, folder, "aligned", arpabet)}}
	if hasSphinx() {
		trials = append(trials, trial{peer, total, sphinx})
	}
	t, times := b.timeTrials("A folder", fmt.Sprintf("%d WAV files, %.0f s in all, from ARPAbet to TextGrids.", len(b.speech), total), b.runs, trials...)
	if !hasSphinx() {
		t.Notes = append(t.Notes, "PocketSphinx is left out: it needs Debian's pocketsphinx and pocketsphinx-en-us.")
	} else {
		b.fail(b.checkSphinx(sphinx))
	}
	noteRatio(&t, "On one core taualign is %.1f times as fast as PocketSphinx.", times[peer], times[one])
	return b.print(t)
}

func (b *bench) cold() error {
	r := slices.MinFunc(b.speech, func(a, b recording) int {
		return cmp.Compare(math.Abs(a.clip.Duration()-3), math.Abs(b.clip.Duration()-3))
	})
	file := b.save(filepath.Join(b.dir, "short"), words, r)
	t, _ := b.timeTrials("One short file", fmt.Sprintf("%.1f s, from words to a TextGrid.", r.clip.Duration()), 7*b.runs,
		trial{"one core", r.clip.Duration(), b.alignJob(1, file, "short.TextGrid", words)})
	return b.print(t)
}

func (b *bench) sixMinutes() (joined []recording) {
	for i := 0; seconds(joined) < 360; i++ {
		joined = append(joined, b.speech[i%len(b.speech)])
	}
	return joined
}

func (b *bench) long() error {
	const short, one = "six minutes, one core", "an hour, one core"
	tenth := b.sixMinutes()
	six := b.save(filepath.Join(b.dir, "six"), words, tenth...)
	hour := b.save(filepath.Join(b.dir, "hour"), words, slices.Repeat(tenth, 10)...)
	t, times := b.timeTrials("Long recordings", "The utterances joined and repeated in one WAV file, from words to a TextGrid.", b.runs,
		trial{short, seconds(tenth), b.alignJob(1, six, "long.TextGrid", words)},
		trial{one, 10 * seconds(tenth), b.alignJob(1, hour, "long.TextGrid", words)})
	noteRatio(&t, "An hour takes %.1f times as long as six minutes.", times[one], times[short])
	return b.print(t)
}
