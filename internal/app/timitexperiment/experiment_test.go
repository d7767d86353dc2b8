package timitexperiment

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/eval"
	"github.com/taualign/taualign/internal/app/plot"
	"github.com/taualign/taualign/learn"
	"github.com/taualign/taualign/recipe"
	"github.com/taualign/taualign/timit"
)

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// speak writes some tones, labelled as TIMIT would. Their pause keeps them alike once the outer silence is cropped.
func speak(t *testing.T, stem string, rng *rand.Rand) {
	succeed(t, os.MkdirAll(filepath.Dir(stem), 0o777))
	clip, labels := audio.Clip{Rate: 16000}, ""
	for _, symbol := range []string{"h#", "ao", "s", "pau", "ix", "h#"} {
		start, hz := len(clip.Samples), map[string]float64{"ao": 600, "s": 5000, "ix": 2000}[symbol]
		for i := range cmp.Or(map[string]int{"h#": 400, "pau": 3000}[symbol], 800) + rng.IntN(400) {
			clip.Samples = append(clip.Samples, float32(0.3*math.Sin(2*math.Pi*hz*float64(i)/16000)+0.002*rng.NormFloat64()))
		}
		labels += fmt.Sprintln(start, len(clip.Samples), symbol)
	}
	succeed(t, os.WriteFile(stem+".phn", []byte(labels), 0o666))
	succeed(t, audio.WriteWAV(stem+".wav", &clip))
}

func speakerNumber(i int) string { return fmt.Sprintf("mz%c%c%d", 'a'+i/260, 'a'+i/10%26, i%10) }

func designOf(t *testing.T, root string) *Design {
	found, err := timit.Find(root)
	succeed(t, err)
	d, err := NewDesign(found, 0)
	succeed(t, err)
	for _, round := range d.Rounds {
		trained := speakersOf(slices.Concat(round.Network, round.Weights))
		if slices.ContainsFunc(slices.Concat(round.Tests...), func(u corpus.Utterance) bool { return trained[u.Speaker] || strings.Contains(u.ID, "/sa") }) {
			t.Fatal("a training speaker or an SA sentence is tested on")
		}
		if slices.ContainsFunc(round.Weights, func(u corpus.Utterance) bool { return speakersOf(round.Network)[u.Speaker] }) {
			t.Fatal("the network has heard a speaker who teaches the weights")
		}
	}
	return d
}

func TestTheWholeCorpusTakesThePapersSplits(t *testing.T) {
	const core = `mdab0 mwbt0 felc0 mtas1 mwew0 fpas0 mjmp0 mlnt0 fpkt0 mlll0 mtls0 fjlm0
		mbpm0 mklt0 fnlp0 mcmj0 mjdh0 fmgd0 mgrt0 mnjm0 fdhc0 mjln0 mpam0 fmld0`
	root, rng, speakers := t.TempDir(), rand.New(rand.NewPCG(1, 1)), strings.Fields(core)
	speak(t, filepath.Join(root, "one"), rng)
	for i := range 630 {
		if i >= len(speakers) {
			speakers = append(speakers, speakerNumber(i))
		}
		folder := filepath.Join(root, map[bool]string{true: "TEST", false: "TRAIN"}[i < 168], "DR1", strings.ToUpper(speakers[i]))
		succeed(t, os.MkdirAll(folder, 0o777))
		for _, extension := range []string{".wav", ".phn"} {
			succeed(t, os.Link(filepath.Join(root, "one"+extension), filepath.Join(folder, "SI1"+strings.ToUpper(extension))))
		}
	}
	d := designOf(t, root)
	r := d.Rounds[0]
	if got := []int{len(d.Rounds), len(r.Network), len(r.Weights), len(r.Tests[0]), len(r.Tests[1])}; !slices.Equal(got, []int{1, 187, 225, 24, 168}) {
		t.Fatalf("the rounds and the four parts number %v", got)
	}
	result, err := Run(t.Context(), d, Settings{
		Recipes: []recipe.Name{recipe.Paper}, Protocols: []eval.Protocol{eval.Paper}, Learners: []recipe.Learner{{Method: learn.Direct}}, Settings: recipe.Settings{Effort: 0.2},
	})
	succeed(t, err)
	if s := result.Sections; len(s) != 2 || !strings.Contains(s[0].Data, "core test") || !strings.Contains(s[1].Data, "complete test") || s[1].Rows[1].Boundaries != 168*4 {
		t.Errorf("the sections are %+v", s)
	}
}

func TestASampleIsCrossValidated(t *testing.T) {
	root, rng := t.TempDir(), rand.New(rand.NewPCG(2, 2))
	for i := range 6 {
		for _, sentence := range []string{"sa1", "si1"} {
			speak(t, filepath.Join(root, "dr1-"+speakerNumber(i), sentence), rng)
		}
	}
	learners, err := Learners([]learn.Method{learn.Direct, learn.Perceptron}, []alignment.LossKind{alignment.Insensitive})
	succeed(t, err)
	result, err := Run(t.Context(), designOf(t, root), Settings{Recipes: []recipe.Name{recipe.Paper}, Learners: learners, Settings: recipe.Settings{Effort: 10}})
	succeed(t, err)

	var text, raw bytes.Buffer
	succeed(t, errors.Join(eval.WriteTables(&text, eval.Text, result.Tables), json.NewEncoder(&raw).Encode(result), plot.Curves(io.Discard, plot.SVG, result.Curves())))
	for _, want := range []string{
		"exact protocol", "paper protocol", "paper: frame scores alone", "published: Keshet", "not comparable", "Points gained over paper: direct", "95 % interval",
	} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("no %q in\n%s", want, &text)
		}
	}
	var read Result
	succeed(t, json.Unmarshal(raw.Bytes(), &read))
	for i, boundaries := range []int{6 * 5, 6 * 4} {
		rows := read.Sections[i].Rows
		if len(rows) != 3 || rows[1].Boundaries != boundaries || rows[1].Within[1] < 80 || rows[1].Difference != nil || rows[2].Difference == nil {
			t.Errorf("the rows are %+v, and the failures %v", rows, result.Failures)
		}
	}
}

func TestLearners(t *testing.T) {
	if all, err := Learners(nil, nil); err != nil || len(all) != len(learn.Methods())+2 || all[0].Method != learn.Direct {
		t.Errorf("by default: %v, %v", all, err)
	}
	if suited, err := Learners(nil, []alignment.LossKind{alignment.IoU}); err != nil || len(suited) != 3 {
		t.Errorf("for IoU: %v, %v", suited, err)
	}
	if _, err := Learners([]learn.Method{learn.Hinge}, []alignment.LossKind{alignment.IoU}); !errors.Is(err, learn.ErrNotAdjustable) {
		t.Errorf("the hinge with IoU: %v", err)
	}
}
