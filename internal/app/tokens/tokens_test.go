package tokens

import (
	"encoding/csv"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/system/testenv"
)

func span(label string, start, end float64) annotation.Interval {
	return annotation.Interval{Label: label, Start: start, End: end}
}

func tier(name string, intervals ...annotation.Interval) annotation.Tier {
	return annotation.Tier{Name: name, Points: strings.HasSuffix(name, "bursts"), Intervals: intervals}
}

func dialogue() *annotation.Annotation {
	return &annotation.Annotation{Duration: 2, Tiers: []annotation.Tier{
		tier("Ann - words", span("top", 0.1, 0.4), span("a", 0.6, 0.7)),
		tier("Ann - phones", span("T", 0.1, 0.2), span("AA1", 0.2, 0.35), span("P", 0.35, 0.4), span("sil", 0.4, 0.6), span("AH0", 0.6, 0.7)),
		tier("Ann - bursts", span("T", 0.14, 0.14), span("P", 0.39, 0.39)),
		tier("Ann - sentences", span("“Top,” she\nsaid \"no\".", 0.1, 0.7)),
		tier("Ann - rules", span("flap=0 weak-form=1 flap=1", 0.6, 0.7)),
		tier("Ben - words", span("=oh", 0.35, 0.6)),
		tier("Ben - phones", span("OW1", 0.35, 0.6)),
	}}
}

func column(header []string, rows [][]string, name string) string {
	var cells []string
	for _, row := range rows {
		cells = append(cells, row[slices.Index(header, name)])
	}
	return strings.Join(cells, "|")
}

func TestRows(t *testing.T) {
	rows := Rows(corpus.Utterance{ID: "talk", Start: 10}, dialogue())
	for name, want := range map[string]string{
		"speaker":         "Ann|Ann|Ann|Ben|Ann",
		"word":            "top|top|top|'=oh|a",
		"word_number":     "1|1|1|1|2",
		"sentence_number": "1|1|1||1",
		"phone":           "T|AA1|P|OW1|AH0",
		"base":            "T|AA|P|OW|AH",
		"stress":          "|1||1|0",
		"class":           "stop|vowel|stop|vowel|vowel",
		"place":           "initial|medial|final|only|only",
		"previous":        "sil|T|AA1|sil|sil",
		"next":            "AA1|P|sil|sil|sil",
		"start":           "10.1|10.2|10.35|10.35|10.6",
		"duration":        "0.1|0.15|0.05|0.25|0.1",
		"rate":            "10|10|10|4|10",
		"overlap":         "FALSE|FALSE|TRUE|TRUE|FALSE",
		"burst":           "10.14||10.39||",
		"vot_ms":          "60||||",
		"fit":             "||||",
		"rules":           "||||flap=0 weak-form=1 flap=1",
	} {
		if got := column(Header(), rows, name); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestCounts(t *testing.T) {
	counts := Counts{}
	counts.Add(dialogue(), "folder")
	counts.Add(dialogue(), "folder")
	want := [][]string{{"Ann", "flap", "2", "4", "50"}, {"Ann", "weak-form", "2", "2", "100"}}
	if got := counts.Table()[1:]; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v", got)
	}
}

// vowel is a pulse train at 125 Hz through resonators.
func vowel(formants ...float64) *audio.Clip {
	const rate, bandwidth = 16000, 80
	wave := make([]float64, rate)
	for i := 0; i < len(wave); i += rate / 125 {
		wave[i] = 1
	}
	for i := 1; i < len(wave); i++ {
		wave[i] += 0.98 * wave[i-1] // a voice falls by 6 dB an octave
	}
	for _, hertz := range formants {
		radius := math.Exp(-math.Pi * bandwidth / rate)
		for i := 2; i < len(wave); i++ {
			wave[i] += 2*radius*math.Cos(2*math.Pi*hertz/rate)*wave[i-1] - radius*radius*wave[i-2]
		}
	}
	clip, peak := &audio.Clip{Rate: rate}, max(slices.Max(wave), -slices.Min(wave))
	for _, sample := range wave {
		clip.Samples = append(clip.Samples, float32(0.5*sample/peak))
	}
	return clip
}

// runPraat measures a steady vowel in a file of that name, and returns the table that went in.
func runPraat(t *testing.T, dir, name string) (rows [][]string, printed []byte, err error) {
	praat, sound := testenv.Program(t, "praat_nogui"), filepath.Join(dir, name)
	rows = slices.Insert(Rows(corpus.Utterance{ID: "talk", Audio: sound}, dialogue()), 0, Header())
	var table strings.Builder
	for _, err := range []error{
		csv.NewWriter(&table).WriteAll(rows),
		audio.WriteWAV(sound, vowel(700, 1200, 2600, 3500, 4500)),
		os.WriteFile(filepath.Join(dir, "tokens.csv"), []byte(table.String()), 0o666),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	script, _ := filepath.Abs("formants.praat")
	command := exec.Command(praat, "--no-pref-files", "--run", script, "tokens.csv", "vowels.csv", "5500", "Ben, Omar")
	command.Dir = dir
	printed, err = command.CombinedOutput()
	return rows, printed, err
}

func TestPraatRefusesMP3(t *testing.T) {
	if _, printed, err := runPraat(t, t.TempDir(), "one.mp3"); err == nil || !strings.Contains(string(printed), "Convert it to WAV") {
		t.Errorf("got %v: %s", err, printed)
	}
}

func TestPraatAddsFormants(t *testing.T) {
	dir := t.TempDir()
	rows, printed, err := runPraat(t, dir, `Zoë, "one".wav`)
	if err != nil {
		t.Fatalf("%v: %s", err, printed)
	}
	text, _ := os.ReadFile(filepath.Join(dir, "vowels.csv"))
	got, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil || !slices.EqualFunc(got, rows, func(a, b []string) bool { return slices.Equal(a[:len(b)], b) }) {
		t.Fatalf("the table changed: %v\n%s", err, text)
	}
	for name, want := range map[string]float64{"f0": 125, "f1": 700, "f2": 1200, "f3": 2600, "f1_20": 700, "f2_80": 1200} {
		for i, cell := range strings.Split(column(got[0], got[1:], name), "|") {
			hertz, _ := strconv.ParseFloat(cell, 64)
			if isVowel := slices.Contains(got[1+i], "vowel"); isVowel && math.Abs(hertz/want-1) > 0.07 || !isVowel && cell != "" {
				t.Errorf("row %d has %s = %q, want %g in a vowel", i+1, name, cell, want)
			}
		}
	}
}

func TestRestoreSurvivesCorrections(t *testing.T) {
	const text = "Ann: Where were you born? This was never said.\nBen: In a town by the sea [laughs].\nAnn: Which one was that?"
	for labels, want := range map[string][2]string{
		"Where were you born In a village by the sea Which one was that": {"Ann|Ann|Ann|Ann|Ben|Ben|Ben|Ben|Ben|Ben|Ann|Ann|Ann|Ann", "Where were you born?"},
		"some other words": {"||", ""},
	} {
		a := &annotation.Annotation{Tiers: []annotation.Tier{tier("words"), tier("phones")}}
		for i, label := range strings.Fields(labels) {
			a.Tiers[0].Intervals = append(a.Tiers[0].Intervals, span(label, float64(i), float64(i+1)))
			a.Tiers[1].Intervals = append(a.Tiers[1].Intervals, span("AH0", float64(i), float64(i+1)))
		}
		Restore(a, text)
		rows := Rows(corpus.Utterance{}, a)
		if got := [2]string{column(Header(), rows, "speaker"), column(Header(), rows[:1], "sentence")}; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
