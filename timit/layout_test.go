package timit

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/eval"
)

const (
	phnFile = "0 1600 h#\n1600 2400 bcl\n2400 2720 b\n2720 4800 ao\n4800 5600 tcl\n5600 6400 t\n6400 8000 h#\n"
	wrdFile = "1600 6400 bought\n"
)

// writeSpeaker writes short SPHERE files with labels. spell sets the letter case.
func writeSpeaker(t *testing.T, root, folder string, spell func(string) string, sentences ...string) {
	t.Helper()
	dir := filepath.Join(root, spell(folder))
	if err := os.MkdirAll(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	sphere := fmt.Sprintf("%-1024s", "NIST_1A\n   1024\nchannel_count -i 1\nsample_count -i 8\nsample_rate -i 16000\n"+
		"sample_n_bytes -i 2\nsample_byte_format -s2 01\nend_head\n") + strings.Repeat("\x00", 16)
	for _, sentence := range sentences {
		for extension, content := range map[string]string{".wav": sphere, ".phn": phnFile, ".wrd": wrdFile} {
			if err := os.WriteFile(filepath.Join(dir, spell(sentence+extension)), []byte(content), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func mustSelect(t *testing.T, root string, split Split, withSA bool) *Selection {
	t.Helper()
	c, err := Find(root)
	if err != nil {
		t.Fatal(err)
	}
	s, err := c.Select(split, withSA)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestLDCLayout(t *testing.T) {
	for _, spell := range []func(string) string{strings.ToUpper, strings.ToLower} {
		root := t.TempDir()
		for speaker := range strings.FieldsSeq(coreSpeakers) {
			writeSpeaker(t, root, "timit/test/dr1/"+speaker, spell, strings.Fields("sa1 sa2 si1 si2 si3 sx1 sx2 sx3 sx4 sx5")...)
		}
		writeSpeaker(t, root, "timit/train/dr1/fvmh0", spell, "sa1", "si836")
		twin := filepath.Join(root, spell("timit/test/dr1/felc0/si1.wav")+".wav")
		if err := os.WriteFile(twin, nil, 0o644); err != nil {
			t.Fatal(err)
		}

		core := mustSelect(t, root, "", false)
		if len(core.Utterances) != 192 || !core.Standard || core.Description != "TIMIT's core test set, without SA" {
			t.Errorf("%d utterances: %s", len(core.Utterances), core.Description)
		}
		if slices.ContainsFunc(core.Utterances, func(u corpus.Utterance) bool { return u.Audio == twin }) {
			t.Error("the twin was taken for the original")
		}
		if task, err := Prepare(core.Utterances[0], Options{Words: true}); err != nil || task.Transcript.Text != "bought" {
			t.Errorf("task = %+v, %v", task, err)
		}
		if s := mustSelect(t, root, Core, true); len(s.Utterances) != 240 || s.Standard {
			t.Errorf("with SA: %d utterances, standard %v", len(s.Utterances), s.Standard)
		}
		if s := mustSelect(t, root, All, false); len(s.Utterances) != 193 || !strings.Contains(s.Description, "a sample") {
			t.Errorf("all: %d utterances: %s", len(s.Utterances), s.Description)
		}

		if err := os.Remove(filepath.Join(root, spell("timit/test/dr1/felc0/sx5.phn"))); err != nil {
			t.Fatal(err)
		}
		if s := mustSelect(t, root, Core, false); s.Standard || !strings.Contains(s.Description, "191 of its 192") {
			t.Errorf("with a file lost: %s", s.Description)
		}
		c, _ := Find(root)
		if len(c.Problems) != 1 {
			t.Errorf("problems = %v", c.Problems)
		}
		for split, want := range map[Split]string{Test: "24 of the 168", Train: "1 of the 462", Dev: "0 of the 50"} {
			if _, err := c.Select(split, false); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: %v", split, err)
			}
		}
	}
}

func TestCompleteTestSetFromItsOwnFolder(t *testing.T) {
	root := t.TempDir()
	speakers := strings.Fields(coreSpeakers + " " + devSpeakers)
	for i := 0; len(speakers) < 168; i++ {
		speakers = append(speakers, fmt.Sprintf("mzz%c%d", 'a'+i/10, i%10))
	}
	for _, speaker := range speakers {
		writeSpeaker(t, root, "test/dr2/"+speaker, strings.ToUpper, "sx1")
	}
	for split, want := range map[Split]int{Test: 168, Dev: 50, Core: 24} {
		if s := mustSelect(t, filepath.Join(root, "TEST"), split, false); len(s.Utterances) != want {
			t.Errorf("%s has %d utterances, want %d", split, len(s.Utterances), want)
		}
	}
}

func TestSampleIsNeverCalledStandard(t *testing.T) {
	root := t.TempDir()
	writeSpeaker(t, root, "dr1-fvmh0", strings.ToLower, "sa1", "si836")
	writeSpeaker(t, root, "copy/FVMH0", strings.ToLower, "si836")
	s := mustSelect(t, root, "", false)
	if len(s.Utterances) != 1 || s.Standard || !strings.HasPrefix(s.Description, "a sample of TIMIT, 1 of") {
		t.Errorf("selection = %+v", s)
	}
	if _, err := Find(t.TempDir()); err == nil {
		t.Error("an empty folder was accepted")
	}
}

func TestPublishedRows(t *testing.T) {
	for _, c := range []struct {
		selection  Selection
		protocol   eval.Protocol
		rows       int
		comparable bool
	}{
		{Selection{Split: Core, Standard: true}, eval.Paper, 3, true},
		{Selection{Split: Test, Standard: true}, eval.Exact, 4, false},
		{Selection{Split: Core}, eval.Paper, 7, false},
	} {
		r := &eval.Report{Unit: eval.Phones, Protocol: c.protocol, Cropped: true, TolerancesMs: []float64{5, 20}}
		table := c.selection.WithPublished(eval.Table{}, r)
		warned := strings.Contains(strings.Join(table.Notes, " "), "not comparable")
		last := table.Rows[len(table.Rows)-1]
		if len(table.Rows) != c.rows || warned == c.comparable || !strings.HasPrefix(last[0], "published") ||
			last[1] != "" || last[2] != "94.48" && last[2] != "94.21" {
			t.Errorf("%+v: %+v", c, table)
		}
	}
}

func speakersOf(utterances []corpus.Utterance) string {
	names, _ := bySpeaker(utterances)
	return strings.Join(names, " ")
}

func TestFolds(t *testing.T) {
	var all []corpus.Utterance
	for speaker := range strings.FieldsSeq("e d c b a a") {
		all = append(all, corpus.Utterance{Speaker: speaker})
	}
	folds, err := Folds(all, 3)
	if err != nil || speakersOf(folds[0].Test) != "a d" || speakersOf(folds[0].Train) != "b c e" || speakersOf(folds[2].Test) != "c" {
		t.Errorf("folds = %v, %v", folds, err)
	}
	if _, err := Folds(all, 6); err == nil {
		t.Error("a fold without a speaker was accepted")
	}
}

func TestPaperSplit(t *testing.T) {
	var all []corpus.Utterance
	for i := range 3696 {
		all = append(all, corpus.Utterance{ID: fmt.Sprint(i), Speaker: fmt.Sprint(i / 8)})
	}
	classifier, weights, validation := PaperSplit(all, 1)
	ids := map[string]bool{}
	for _, u := range slices.Concat(classifier, weights, validation) {
		ids[u.ID] = true
	}
	if len(classifier) != 1500 || len(weights) != 1796 || len(validation) != 400 || len(ids) != len(all) {
		t.Errorf("%d, %d and %d of %d utterances", len(classifier), len(weights), len(validation), len(ids))
	}
}

func TestOverlap(t *testing.T) {
	tested := []corpus.Utterance{{Speaker: "dr1-fvmh0"}, {Speaker: "dr1-mcpm0"}}
	if got := Overlap(tested, []string{"TRAIN/DR1/FVMH0", "1088"}); !slices.Equal(got, []string{"dr1-fvmh0"}) {
		t.Errorf("overlap = %v", got)
	}
}
