package tokens

import (
	"encoding/csv"
	"math"
	"math/rand/v2"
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

const rate = 16000

// A man's first five formants; those of other voices are scaled.
var vowels = map[string][]float64{
	"IY1": {310, 2250, 2950, 3600, 4500}, "EH1": {530, 1840, 2480, 3500, 4500}, "AA1": {730, 1090, 2440, 3500, 4500},
	"AO1": {570, 840, 2410, 3400, 4500}, "UW1": {340, 900, 2240, 3400, 4500},
}

var voices = map[string]struct{ pitch, scale float64 }{"Ben": {110, 1}, "Zoë": {195, 1.17}}

// vowel is a pulse train through resonators.
func vowel(pitch float64, formants []float64) (samples []float32) {
	wave := make([]float64, rate/5)
	for at := 0.0; at < float64(len(wave)); at += rate / pitch {
		wave[int(at)] = 1
	}
	for i := 1; i < len(wave); i++ {
		wave[i] += 0.98 * wave[i-1] // a voice falls by 6 dB an octave
	}
	for _, hertz := range formants {
		radius := math.Exp(-math.Pi * (60 + hertz/30) / rate)
		for i := 2; i < len(wave); i++ {
			wave[i] += 2*radius*math.Cos(2*math.Pi*hertz/rate)*wave[i-1] - radius*radius*wave[i-2]
		}
	}
	peak := max(slices.Max(wave), -slices.Min(wave))
	for _, sample := range wave {
		samples = append(samples, float32(0.5*sample/peak))
	}
	return samples
}

// telephone keeps 300 to 3,400 Hz, by a windowed sinc.
func telephone(samples []float32) []float32 {
	const reach = 80
	taps, out := make([]float32, 2*reach+1), make([]float32, len(samples))
	for i := range taps {
		x := math.Pi * (float64(i-reach) + 1e-9)
		taps[i] = float32((math.Sin(2*3400*x/rate) - math.Sin(2*300*x/rate)) / x * (0.42 + 0.5*math.Cos(x/reach) + 0.08*math.Cos(2*x/reach)))
	}
	for i := reach; i < len(samples)-reach; i++ {
		for j, tap := range taps {
			out[i] += tap * samples[i-reach+j]
		}
	}
	return out
}

// interview returns two voices' vowels, and the true formants of each.
func interview() (samples []float32, a *annotation.Annotation, truth [][]float64) {
	random, a := rand.New(rand.NewPCG(1, 1)), &annotation.Annotation{}
	for _, name := range []string{"Ben", "Zoë"} {
		own := annotation.NewTier(annotation.PhoneTier, name)
		for i := range 20 {
			label := []string{"IY1", "EH1", "AA1", "AO1", "UW1"}[i%5]
			formants := slices.Clone(vowels[label])
			for f := range formants {
				formants[f] *= voices[name].scale * (1 + 0.03*random.NormFloat64())
			}
			start := float64(len(samples)) / rate
			samples, truth = append(samples, vowel(voices[name].pitch*(1+0.05*random.NormFloat64()), formants)...), append(truth, formants)
			own.Intervals = append(own.Intervals, span(label, start, float64(len(samples))/rate))
		}
		a.Tiers = append(a.Tiers, own)
	}
	a.Link()
	return samples, a, truth
}

// runPraat measures a recording of that name, from a table in another folder than the shell's.
func runPraat(t *testing.T, name string, samples []float32, a *annotation.Annotation, ceiling string) (table [][]string, printed []byte, err error) {
	praat, dir, clip := testenv.Program(t, "praat_nogui"), t.TempDir(), &audio.Clip{Samples: samples, Rate: rate}
	hertz, err := bandwidth(clip.Reader())
	rows := slices.Insert(Rows(corpus.Utterance{ID: "talk", Audio: "../" + name}, a, hertz), 0, Header())
	var text strings.Builder
	for _, err := range []error{
		err, csv.NewWriter(&text).WriteAll(rows), audio.WriteWAV(filepath.Join(dir, name), clip),
		os.Mkdir(filepath.Join(dir, "tables"), 0o777), os.WriteFile(filepath.Join(dir, "tables", "tokens.csv"), []byte(text.String()), 0o666),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	script, _ := filepath.Abs("formants.praat")
	command := exec.Command(praat, "--no-pref-files", "--run", script, "tables/tokens.csv", "vowels.csv", ceiling, "Ben, Omar")
	command.Dir = dir
	if printed, err = command.CombinedOutput(); err != nil {
		return nil, printed, err
	}
	written, _ := os.ReadFile(filepath.Join(dir, "vowels.csv"))
	table, err = csv.NewReader(strings.NewReader(string(written))).ReadAll()
	if err != nil || !slices.EqualFunc(table, rows, func(a, b []string) bool { return slices.Equal(a[:len(b)], b) }) {
		t.Fatalf("the table changed: %v\n%s", err, written)
	}
	return table, printed, nil
}

func TestPraatFindsTheFormantsInAnyBand(t *testing.T) {
	samples, a, truth := interview()
	for band, samples := range map[string][]float32{"wide": samples, "telephone": telephone(samples)} {
		table, printed, err := runPraat(t, `Zoë, "one".wav`, samples, a, "0")
		if err != nil {
			t.Fatalf("%v: %s", err, printed)
		}
		for f, name := range []string{"f1", "f2"} {
			cells := strings.Split(column(table[0], table[1:], name), "|")
			for _, from := range []int{0, len(cells) / 2} {
				var misses []float64
				for i := from; i < from+len(cells)/2; i++ {
					hertz, _ := strconv.ParseFloat(cells[i], 64)
					misses = append(misses, math.Abs(hertz/truth[i][f]-1))
				}
				slices.Sort(misses)
				report := t.Logf
				if misses[len(misses)/2] > 0.08 || name == "f2" && slices.Max(misses) > 0.15 {
					report = t.Errorf
				}
				report("%s, %s: %s is %.1f %% off at the median and %.1f at most, with %q", band, table[1+from][1], name, 100*misses[len(misses)/2], 100*slices.Max(misses), table[1+from][len(table[0])-2:])
			}
		}
	}
}

func TestAGivenCeilingWins(t *testing.T) {
	samples, _, _ := interview()
	for i := range samples {
		samples[i] += 0.003 * float32(math.Sin(float64(i*i))) // fills the band
	}
	table, printed, err := runPraat(t, "a.wav", samples, dialogue(), "6000")
	if err != nil {
		t.Fatalf("%v: %s", err, printed)
	} else if got := column(table[0], table[1:], "ceiling"); got != "|6000||5500|6000" {
		t.Errorf("the ceilings are %s", got)
	}
}

func TestPraatRefusesMP3(t *testing.T) {
	if _, printed, err := runPraat(t, "one.mp3", make([]float32, rate), dialogue(), "0"); err == nil || !strings.Contains(string(printed), "Convert it to WAV") {
		t.Errorf("got %v: %s", err, printed)
	}
}

func TestBandwidth(t *testing.T) {
	speech, err := audio.ReadFile("../../../testdata/austen.wav", audio.Options{})
	if err != nil {
		t.Fatal(err)
	}
	line := &audio.Clip{Samples: telephone(speech.Samples), Rate: rate}
	for _, c := range []struct {
		audio.Reader
		least, most int
	}{{speech.Reader(), 6800, 8000}, {line.Reader(), 3200, 3500}, {audio.Resample(line.Reader(), 8000), 3200, 3500}, {audio.Resample(speech.Reader(), 44100), 6800, 8000}} {
		if got, err := bandwidth(c.Reader); err != nil || got < c.least || got > c.most {
			t.Errorf("at %d Hz: got %d, %v; want %d to %d", c.Rate(), got, err, c.least, c.most)
		}
	}
}
