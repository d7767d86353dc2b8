package eval

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/audio"
)

func writeTree(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, content := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func mustPair(t *testing.T, root, reference, hypothesis string) *Pairs {
	t.Helper()
	pairs, err := Pair(filepath.Join(root, reference), filepath.Join(root, hypothesis), "")
	if err != nil {
		t.Fatal(err)
	}
	return pairs
}

const (
	refPhones = "0 1600 s\n1600 3200 iy\n"
	hypJSON   = `{"duration": 0.2, "words": [{"label": "see", "start": 0, "end": 0.25}],
		"phones": [{"label": "S", "start": 0, "end": 0.115}, {"label": "IY1", "start": 0.115, "end": 0.2}]}`
)

func TestPairFolders(t *testing.T) {
	root := writeTree(t, map[string]string{
		"anna/one.phn": refPhones, "anna/one.wrd": "0 3200 see\n", "anna/one.lab": "see", "anna/._one.phn": "litter",
		"anna/two.PHN": refPhones, "ben/one.phn": refPhones, "ben/text.lab": "only a transcript", "ben/bad.phn": "0 1 s\nnonsense",
		"out/anna/one.json": hypJSON, "out/ben/one.json": "{", "out/stray.json": hypJSON,
	})
	pairs := mustPair(t, root, ".", "out")
	r := mustScore(t, Options{}, pairs.Cases...)
	if len(r.Files) != 3 || len(r.FailedFiles) != 2 || len(r.Unscored) != 1 || !near(r.MeanMs, 15) || r.Speakers[1].Name != "ben" {
		t.Errorf("report = %+v", r)
	}
	if !slices.Equal(pairs.Extra, []string{"stray"}) {
		t.Errorf("extra = %v", pairs.Extra)
	}
	if got := errorsOf(mustScore(t, Options{Unit: Words}, pairs.Cases...)); got != "0 50" {
		t.Errorf("word errors are %s", got)
	}
}

func TestPairManyRecordingsInOneFile(t *testing.T) {
	root := writeTree(t, map[string]string{
		"ref/anna/one.phn": refPhones, "ref/ben/one.phn": refPhones,
		"all.ctm": "anna_one 1 0 0.11 S_B\nanna_one 1 0.11 0.09 IY_E\nben-one 1 0 0.13 S_B\nben-one 1 0.13 0.07 IY_E\n",
		"all.mlf": "#!MLF!#\n\"*/anna/one.rec\"\n0 1100000 s\n1100000 2000000 iy\n.\n\"*/ben/one.rec\"\n0 1300000 s\n1300000 2000000 iy\n.\n",
	})
	for _, name := range []string{"all.ctm", "all.mlf"} {
		for _, pairs := range []*Pairs{mustPair(t, root, "ref", name), mustPair(t, root, name, "ref")} {
			if r := mustScore(t, Options{}, pairs.Cases...); !near(r.MeanMs, 20) || r.Boundaries != 2 || len(r.Speakers) != 2 {
				t.Errorf("%s: %+v", name, r)
			}
		}
	}
}

func TestPairCountsSamplesOfTheAudio(t *testing.T) {
	root := writeTree(t, map[string]string{"ref/a.phn": "0 800 s\n800 1600 iy\n", "out/b.phn": "0 880 s\n880 1600 iy\n"})
	if err := audio.WriteWAV(filepath.Join(root, "ref/a.wav"), &audio.Clip{Samples: make([]float32, 1600), Rate: 8000}); err != nil {
		t.Fatal(err)
	}
	if got := errorsOf(mustScore(t, Options{}, mustPair(t, root, "ref/a.phn", "out/b.phn").Cases...)); got != "10" {
		t.Errorf("80 samples at 8 kHz gave %s ms", got)
	}
}

func TestPairAudacitysLabels(t *testing.T) {
	root := writeTree(t, map[string]string{
		"ref/a.txt": "0.000000\t0.100000\ts\n0.100000\t0.200000\tiy\n", "ref/notes.txt": "see", "out/a.json": hypJSON,
	})
	if got := errorsOf(mustScore(t, Options{}, mustPair(t, root, "ref", "out").Cases...)); got != "15" {
		t.Errorf("the errors are %s", got)
	}
}

func TestPairErrors(t *testing.T) {
	root := writeTree(t, map[string]string{"ref/a.phn": refPhones, "other/b.phn": refPhones, "none/a.txt": "see", "bad.json": "{"})
	for _, c := range [][3]string{
		{"ref", "other", "same names"}, {"ref", "none", "holds no labels"}, {"ref", "absent", "absent"}, {"ref/a.phn", "bad.json", "bad.json"},
	} {
		if _, err := Pair(filepath.Join(root, c[0]), filepath.Join(root, c[1]), ""); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s against %s: %v", c[0], c[1], err)
		}
	}
}

func TestPairNames(t *testing.T) {
	got := pairNames(
		[]string{"DR1/FVMH0/SI836", "a/sx26", "b/sx26", "c/take", "d/one", "same", "two"},
		[]string{"fvmh0_si836", "sx26", "bad_take", "e/one", "same", "SAME", "deep/two"})
	want := map[string]string{"DR1/FVMH0/SI836": "fvmh0_si836", "same": "same", "two": "deep/two"}
	if !maps.Equal(got, want) {
		t.Errorf("pairs = %v", got)
	}
}
