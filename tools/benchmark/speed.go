package main

// Speed and memory of the built program.

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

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

func (b *bench) alignJob(name string, cores int, input string, audioSeconds float64, s spelling) job {
	output := filepath.Join(b.dir, "aligned")
	if filepath.Ext(input) != "" {
		output += ".TextGrid"
	}
	return job{name, cores, audioSeconds, []string{b.program(), "align", input, "-o", output, "--input", s.tier(), "--model", b.modelName}, output}
}

func (b *bench) speed() error {
	folder, total := filepath.Join(b.dir, "corpus"), seconds(b.speech)
	var hour []recording
	for _, r := range b.speech {
		b.save(filepath.Join(folder, r.name()), arpabet, r)
	}
	for seconds(hour) < 3600 {
		hour = append(hour, b.speech[len(hour)%len(b.speech)])
	}
	short, long := b.save(filepath.Join(b.dir, "short"), words, hour[0]), b.save(filepath.Join(b.dir, "hour"), words, hour...)
	jobs := []job{b.alignJob("one sentence, from words", 1, short, seconds(hour[:1]), words)}
	for cores := 1; cores <= min(runtime.NumCPU(), 2); cores++ {
		jobs = append(jobs,
			b.alignJob("an hour in one file, from words", cores, long, seconds(hour), words),
			b.alignJob(fmt.Sprintf("a folder of %d sentences, from ARPAbet", len(b.speech)), cores, folder, total, arpabet))
	}
	t := eval.Table{
		Title: "Speed", Caption: fmt.Sprintf("WAV to TextGrids. Whole processes, from start to exit, with the files in the page cache; the median of %d runs.", b.runs),
		Header: []string{"Job", "Cores", "Seconds", "CPU seconds", "Times real time", "Peak MB"},
	}
	if hasSphinx() {
		jobs = append(jobs, b.sphinxJob(folder))
	} else {
		t.Notes = []string{"PocketSphinx is left out: it needs Debian's pocketsphinx and pocketsphinx-en-us."}
	}
	usages := b.measure(jobs)
	if hasSphinx() {
		b.fail(b.checkSphinx(jobs[len(jobs)-1]))
	}
	for i, u := range usages {
		figures := fmt.Sprintf("%d %.3f %.2f %.0f %.0f", jobs[i].cores, u.seconds, u.cpuSeconds, jobs[i].audioSeconds/u.seconds, u.megabytes)
		t.Rows = append(t.Rows, append([]string{jobs[i].name}, strings.Fields(figures)...))
	}
	return b.print(t)
}
