package recipe_test

// A language of chords, whose boundaries are known exactly.

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/model"
)

const toneRate = 16000

// chords are each sound's frequencies. The last is in none of toneWords, and is like the one before.
var chords = [][]float64{{300, 2400}, {750, 1200}, {400, 800}, {200}, {4500, 5500, 6500}, {4200, 5200, 6200}}

var toneWords = [][]int{{3, 1}, {4, 0}, {1, 3, 2}, {2, 4, 1}, {0, 2, 3}, {3, 0, 4}, {4, 2}}

// A toneSet spells the chords.
type toneSet []string

var (
	ownSet = toneSet{"A", "a", "V3", "Zork", "zork"} // no notation that we know, and case matters
	ipaSet = toneSet{"i", "ɑ", "u", "m", "s", "ʃ"}
)

func (set toneSet) spell(word []int) (symbols []string) {
	for _, sound := range word {
		symbols = append(symbols, set[sound])
	}
	return symbols
}

func wordName(word []int) string {
	return strings.Join(toneSet{"i", "a", "u", "m", "s", "x"}.spell(word), "")
}

// sentence is words of chords between two pauses.
type sentence struct {
	clip   audio.Clip
	words  []string
	phones []annotation.Interval
}

func (s sentence) phoneText() string {
	var symbols []string
	for _, p := range s.phones {
		symbols = append(symbols, p.Label)
	}
	return strings.Join(symbols, " ")
}

// speak makes a sentence of random words. Each speaker has a pitch.
func speak(set toneSet, vocabulary [][]int, speaker, take int) sentence {
	rng := rand.New(rand.NewPCG(uint64(speaker), uint64(take)))
	s, pitch := sentence{clip: audio.Clip{Rate: toneRate}}, 0.96+0.02*float64(speaker%5)
	play := func(chord []float64, least, most float64) {
		for i := range int(toneRate * (least + (most-least)*rng.Float64())) {
			sample := 0.001 * rng.NormFloat64()
			for _, hz := range chord {
				sample += 0.1 * math.Sin(2*math.Pi*hz*pitch*float64(i)/toneRate)
			}
			s.clip.Samples = append(s.clip.Samples, float32(sample))
		}
	}
	play(nil, 0.1, 0.25)
	for last := -1; len(s.words) < 5; {
		word := vocabulary[rng.IntN(len(vocabulary))]
		if word[0] == last {
			continue // equal neighbours have no boundary to find
		}
		s.words, last = append(s.words, wordName(word)), word[len(word)-1]
		for _, sound := range word {
			start := s.clip.Duration()
			play(chords[sound], 0.05, 0.17)
			s.phones = append(s.phones, annotation.Interval{Label: set[sound], Start: start, End: s.clip.Duration()})
		}
	}
	play(nil, 0.1, 0.25)
	return s
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func putText(t *testing.T, path, text string) {
	t.Helper()
	succeed(t, os.WriteFile(path, []byte(text), 0o666))
}

// save writes the audio, and beside it what the extension calls for.
func (s sentence) save(t *testing.T, stem, extension string) {
	t.Helper()
	succeed(t, os.MkdirAll(filepath.Dir(stem), 0o777))
	succeed(t, audio.WriteWAV(stem+".wav", &s.clip))
	format, timed := annotation.FormatOf(stem + extension)
	switch {
	case extension == ".txt":
		putText(t, stem+extension, strings.Join(s.words, " "))
	case !timed:
		putText(t, stem+extension, s.phoneText())
	default:
		a := &annotation.Annotation{Duration: s.clip.Duration(), Tiers: []annotation.Tier{{Name: annotation.PhoneTier, Intervals: s.phones}}}
		succeed(t, annotation.WriteFile(stem+extension, a, format, annotation.Options{}))
	}
}

const toneSpeakers, toneTakes = 4, 3

// toneCorpus returns a folder of about 20 seconds, whose files take the extensions in turn.
func toneCorpus(t *testing.T, set toneSet, extensions ...string) string {
	root := t.TempDir()
	for i := range toneSpeakers * toneTakes {
		speaker, take := i/toneTakes, i%toneTakes
		speak(set, toneWords, speaker, take).save(t, filepath.Join(root, fmt.Sprint("speaker", speaker), fmt.Sprint("take", take)), extensions[i%len(extensions)])
	}
	return root
}

func utterancesIn(t *testing.T, root string) []corpus.Utterance {
	t.Helper()
	found, err := corpus.Scan(root, corpus.Options{})
	succeed(t, err)
	return found.Utterances
}

// alignsTones checks that a new speaker's phones come back as typed, and that 90 % of them start within 20 ms.
func alignsTones(t *testing.T, m *model.Model, set toneSet, vocabulary [][]int, input annotation.Input) {
	t.Helper()
	within, total := 0, 0
	for take := range 6 {
		s := speak(set, vocabulary, toneSpeakers, take)
		transcript := annotation.Annotation{Text: s.phoneText(), Input: input}
		if input == annotation.Words {
			transcript.Text = strings.Join(s.words, " ")
		}
		a, err := m.Align(t.Context(), s.clip.Reader(), transcript, model.Options{})
		succeed(t, err)
		if got := (sentence{phones: a.Phones()}).phoneText(); got != s.phoneText() {
			t.Fatalf("the phones are %q, want %q", got, s.phoneText())
		}
		for i, p := range a.Phones() {
			if total++; math.Abs(p.Start-s.phones[i].Start) <= 0.020 {
				within++
			}
		}
	}
	t.Logf("%d of %d phones start within 20 ms", within, total)
	if within < total*90/100 {
		t.Error("that is too few")
	}
}
