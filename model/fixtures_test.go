package model_test

// Recordings made from the five clips, and what must hold of every result.

import (
	"bytes"
	"context"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/model"
)

const (
	rate         = 16000
	austenPhones = "HH IY1 W AH0 Z N AA1 T AH0 N IH1 L D IH0 S P OW1 Z D Y AH1 NG M AE1 N"
)

// speech is samples at 16 kHz and what they say.
type speech struct {
	samples []float32
	text    string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func english() *model.Model { return must(model.English()) }

var clips = sync.OnceValue(func() (all []speech) {
	for _, name := range []string{"austen.wav", "clips/amiable.flac", "clips/leisure.flac", "clips/married.flac", "clips/selfish.flac"} {
		path := filepath.Join("..", "testdata", name)
		text := must(os.ReadFile(strings.TrimSuffix(path, filepath.Ext(path)) + ".txt"))
		all = append(all, speech{must(audio.ReadFile(path, audio.Options{Rate: rate})).Samples, strings.TrimSpace(string(text))})
	}
	return all
})

func austen() speech { return clips()[0] }

func (s speech) seconds() float64 { return float64(len(s.samples)) / rate }

func (s speech) reader() audio.Reader { return (&audio.Clip{Samples: s.samples, Rate: rate}).Reader() }

func (s speech) saying(text string) speech { return speech{s.samples, text} }

func (s speech) cut(start, end float64) speech {
	return speech{s.samples[int(start*rate):int(end*rate)], s.text}
}

func (s speech) mapped(change func(float32) float32) speech {
	s.samples = slices.Clone(s.samples)
	for i, sample := range s.samples {
		s.samples[i] = change(sample)
	}
	return s
}

func (s speech) peak() float32 { return max(slices.Max(s.samples), -slices.Min(s.samples)) }

func silence(seconds float64) speech { return speech{samples: make([]float32, int(seconds*rate))} }

// roomNoise is a low rumble and hiss, some 45 dB under the speech's peak.
func roomNoise(seconds float64) speech {
	random, level, rumble := rand.New(rand.NewPCG(1, 1)), austen().peak()/300, float32(0)
	return silence(seconds).mapped(func(float32) float32 {
		rumble = 0.9*rumble + 2*random.Float32() - 1
		return level * rumble
	})
}

func join(parts ...speech) (whole speech) {
	var texts []string
	for _, part := range parts {
		whole.samples, texts = append(whole.samples, part.samples...), append(texts, part.text)
	}
	return whole.saying(strings.TrimSpace(strings.Join(texts, " ")))
}

// phrases are all the runs of three words in the clips, cut out where the model
// finds them, with a pause after each. Their lengths are whole multiples of 20 ms.
var phrases = sync.OnceValue(func() (all []speech) {
	for _, clip := range clips() {
		words := must(clip.try(model.Options{})).Words()
		for i := 0; i+3 <= len(words); i++ {
			phrase := clip.cut(words[i].Start, words[i+2].End).saying(strings.Join(labels(words[i:i+3]), " "))
			phrase = join(phrase, roomNoise(0.2))
			all = append(all, speech{phrase.samples[:len(phrase.samples)/320*320], phrase.text})
		}
	}
	return all
})

// ramble returns phrases in a random order, which makes a long text that does not repeat itself.
func ramble(seed uint64, seconds float64, from []speech) (parts []speech) {
	for random := rand.New(rand.NewPCG(seed, 0)); seconds > 0; seconds -= parts[len(parts)-1].seconds() {
		parts = append(parts, from[random.IntN(len(from))])
	}
	return parts
}

// inPhones respells speech in the phones that its words are aligned with.
func inPhones(s speech) speech {
	return s.saying(strings.Join(labels(must(s.try(model.Options{})).Phones()), " "))
}

const unrelatedText = "Purple giraffes keep jumping through sixty yellow kitchens."

func (s speech) try(o model.Options) (*annotation.Annotation, error) {
	return english().Align(context.Background(), s.reader(), annotation.Annotation{Text: s.text}, o)
}

// align requires a sound result.
func align(t testing.TB, s speech, o model.Options) *annotation.Annotation {
	t.Helper()
	a, err := s.try(o)
	if err != nil {
		t.Fatal(err)
	}
	checkSound(t, a)
	return a
}

// clean requires a sound result with no warning.
func clean(t testing.TB, s speech) *annotation.Annotation {
	t.Helper()
	a := align(t, s, model.Options{})
	if len(a.Warnings) > 0 {
		t.Errorf("warnings: %+v", a.Warnings)
	}
	return a
}

// checkSound checks what every alignment promises: intervals in order, inside
// the audio and of positive length unless skipped, and word edges on phone edges.
func checkSound(t testing.TB, a *annotation.Annotation) {
	t.Helper()
	starts, ends := map[float64]bool{}, map[float64]bool{}
	for _, p := range a.Phones() {
		starts[p.Start], ends[p.End] = true, true
	}
	for _, tier := range a.Tiers {
		now := 0.0
		for _, i := range tier.Intervals {
			switch {
			case tier.Kind() == "":
			case !(now <= i.Start && i.Start <= i.End && i.End <= a.Duration), (i.Start == i.End) != (i.Skipped || tier.Points):
				t.Fatalf("%s: %+v follows %g in %g s", tier.Name, i, now, a.Duration)
			case !(0 <= i.Confidence && i.Confidence <= 1):
				t.Fatalf("%s: %+v has no probability", tier.Name, i)
			case tier.Kind() == annotation.WordTier && !i.Skipped && !(starts[i.Start] && ends[i.End]):
				t.Fatalf("the edges of %+v are not those of phones", i)
			}
			now = i.End
		}
	}
	for _, w := range a.Warnings {
		if !(0 <= w.Start && w.Start <= w.End && w.End <= a.Duration) || w.Message == "" {
			t.Fatalf("warning %+v in %g s", w, a.Duration)
		}
	}
	if !(0 <= a.Confidence && a.Confidence <= 1) {
		t.Fatalf("confidence %g", a.Confidence)
	}
}

func labels(intervals []annotation.Interval) (all []string) {
	for _, interval := range intervals {
		all = append(all, interval.Label)
	}
	return all
}

func checkLabels(t testing.TB, intervals []annotation.Interval, want string) {
	t.Helper()
	if got := labels(intervals); !slices.Equal(got, strings.Fields(want)) {
		t.Fatalf("got %.200q, want %.200q", strings.Join(got, " "), want)
	}
}

// shareWithin is the share of edges that lie within a tolerance of those wanted, plus an offset.
func shareWithin(t testing.TB, got, want []annotation.Interval, offset, tolerance float64) float64 {
	t.Helper()
	if len(got) != len(want) || len(got) == 0 {
		t.Fatalf("%d intervals, want %d", len(got), len(want))
	}
	near := 0
	for i := range got {
		for _, shift := range []float64{got[i].Start - want[i].Start, got[i].End - want[i].End} {
			if math.Abs(shift-offset) <= tolerance {
				near++
			}
		}
	}
	return float64(near) / float64(2*len(got))
}

// checkSameTimes requires three edges in four within 15 ms, and all within 150 ms.
func checkSameTimes(t testing.TB, got, want []annotation.Interval, offset float64) {
	t.Helper()
	if shareWithin(t, got, want, offset, 0.015) < 0.75 || shareWithin(t, got, want, offset, 0.15) < 1 {
		t.Errorf("got %v\nwant, %g s later, %v", got, offset, want)
	}
}

func checkError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got the error %v, want one with %q", err, part)
		}
	}
}

func warningsOf(a *annotation.Annotation, kind string) []annotation.Warning {
	return slices.DeleteFunc(slices.Clone(a.Warnings), func(w annotation.Warning) bool { return w.Kind != kind })
}

func written(a *annotation.Annotation, f annotation.Format) []byte {
	var out bytes.Buffer
	return must(&out, annotation.Write(&out, a, f, annotation.Options{})).Bytes()
}

func writeFile(t testing.TB, name string, content []byte) string {
	path := filepath.Join(t.TempDir(), name)
	return must(path, os.WriteFile(path, content, 0o644))
}

func dictionaryOf(t testing.TB, entries string) *model.Dictionary {
	return must(model.ReadDictionary(writeFile(t, "a.dict", []byte(entries)), ""))
}

func rulesOf(t testing.TB, text string) *model.Rules {
	return must(model.ReadRules(writeFile(t, "a.rules", []byte(text)), ""))
}
