package main

// The peer for speed: PocketSphinx, aligning the same audio with the same
// phones, each file's given to it as a grammar of one path.

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const (
	sphinxProgram = "pocketsphinx_batch"
	sphinxModel   = "/usr/share/pocketsphinx/model/en-us/en-us"
)

func hasSphinx() bool {
	_, programErr := exec.LookPath(sphinxProgram)
	_, modelErr := os.Stat(sphinxModel)
	return programErr == nil && modelErr == nil
}

// sphinxJob aligns the WAV files that the folder has for the recordings.
func (b *bench) sphinxJob(folder string) job {
	dir := b.dir
	files, vocabulary := map[string]string{}, map[string]bool{}
	for _, r := range b.speech {
		phones := slices.DeleteFunc(strings.Fields(strings.ToUpper(text(arpabet, r))), func(p string) bool { return p == "SIL" })
		lines := []string{"FSG_BEGIN phones", fmt.Sprint("N ", len(phones)+1), "S 0", fmt.Sprint("F ", len(phones))}
		for state, p := range phones {
			lines, vocabulary[p+" "+p] = append(lines, fmt.Sprintf("T %d %d 1 %s", state, state+1, p)), true
		}
		files[r.name()+".fsg"] = strings.Join(lines, "\n") + "\nFSG_END\n"
		files["names"] += r.name() + "\n"
	}
	files["vocabulary"] = strings.Join(slices.Sorted(maps.Keys(vocabulary)), "\n") + "\n"
	for name, content := range files {
		b.fail(os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	names, segments := filepath.Join(dir, "names"), filepath.Join(dir, "segments")
	return job{name: "the folder, by PocketSphinx", cores: 1, audioSeconds: seconds(b.speech), output: segments, command: []string{
		sphinxProgram, "-hmm", sphinxModel, "-dict", filepath.Join(dir, "vocabulary"), "-logfn", os.DevNull,
		"-ctl", names, "-cepdir", folder, "-cepext", ".wav", "-adcin", "yes", "-adchdr", "44", "-remove_silence", "no",
		"-fsgctl", names, "-fsgdir", dir, "-fsgext", ".fsg", "-bestpath", "no", "-hypseg", segments,
	}}
}

// checkSphinx makes sure that the timed job went through every file.
func (b *bench) checkSphinx(j job) error {
	segments, err := os.ReadFile(j.output)
	if count := strings.Count(string(segments), "\n"); err == nil && count != len(b.speech) {
		return fmt.Errorf("PocketSphinx aligned %d of the %d files", count, len(b.speech))
	}
	return err
}
