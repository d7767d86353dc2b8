package model_test

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/system/testenv"
	"github.com/taualign/taualign/model"
)

func TestAMovedPassageCostsOnlyItself(t *testing.T) {
	t.Parallel()
	opening, rest := clips()[2], join(ramble(6, 65, otherPhrases())...)
	want := align(t, rest, model.Options{}).Words()
	a := align(t, join(opening, rest).saying(rest.text+" "+opening.text), model.Options{})
	got := a.Words()
	if share := shareWithin(t, got[:len(want)], want, opening.seconds(), 0.05); share < 0.95 {
		t.Errorf("only %.2f of the edges stay; warnings: %+v", share, a.Warnings)
	}
	if len(warningsOf(a, annotation.Untranscribed)) == 0 || len(warningsOf(a, annotation.Unspoken)) == 0 {
		t.Errorf("warnings: %+v", a.Warnings)
	}
}

func TestTrustedTextIsAllPlaced(t *testing.T) {
	t.Parallel()
	long := join(ramble(7, 65, phrases())...)
	for name, s := range map[string]speech{
		"another's":            austen().saying(unrelatedText),
		"too long":             austen().saying(austen().text + strings.Repeat(" "+unrelatedText, 3)),
		"in silence":           silence(3).saying(austen().text),
		"another's, at length": long.saying(strings.Repeat(unrelatedText+" ", 20)),
		"an unspoken passage":  join(long, speech{text: strings.Repeat(unrelatedText+" ", 5)}, austen()),
	} {
		t.Run(name, func(t *testing.T) {
			a := align(t, s, model.Options{Trust: true})
			if got, want := len(a.Words()), len(strings.Fields(s.text)); got != want {
				t.Errorf("%d words came back for %d", got, want)
			}
			checkTiles(t, a)
			if slices.ContainsFunc(a.Words(), func(w annotation.Interval) bool { return w.Skipped }) || len(warningsOf(a, annotation.Mismatch)) == 0 {
				t.Errorf("warnings: %+v", a.Warnings)
			}
		})
	}
	if a := align(t, austen(), model.Options{Trust: true}); !slices.Equal(a.Words(), clean(t, austen()).Words()) || len(a.Warnings) > 0 {
		t.Errorf("trust changes right text: %+v", a)
	}
}

func TestANarrowBandIsNotWrongText(t *testing.T) {
	for sampleRate, narrow := range map[int]bool{5000: true, 8000: false} {
		r := audio.Resample(austen().reader(), sampleRate)
		a := must(english().Align(t.Context(), r, annotation.Annotation{Text: austen().text}, model.Options{}))
		if warned := len(warningsOf(a, annotation.NarrowBand)); (warned == 1) != narrow || warned != len(a.Warnings) {
			t.Errorf("at %d Hz the warnings are %+v", sampleRate, a.Warnings)
		}
	}
}

func TestSteadyNoiseIsNoNarrowBand(t *testing.T) {
	random, peak := rand.New(rand.NewPCG(1, 2)), austen().peak()
	noisy := austen().mapped(func(x float32) float32 { return x + peak/12*float32(random.NormFloat64()) })
	if a := align(t, noisy, model.Options{}); len(warningsOf(a, annotation.NarrowBand)) > 0 {
		t.Errorf("warnings: %+v", a.Warnings)
	}
}

func TestARPAbetAndIPAMayBeMixed(t *testing.T) {
	want := clean(t, austen().saying(austenPhones)).Phones()
	for _, text := range []string{
		strings.Replace(austenPhones, " T ", " tʰ ", 1),
		strings.Replace(austenPhones, " T ", " ʔ ", 1),
		"h i w ə z n ɑ T ə n IH1 l d ɪ s p oʊ z d j ʌ ŋ m æ n",
	} {
		got := align(t, austen().saying(text), model.Options{}).Phones()
		checkLabels(t, got, text)
		if share := shareWithin(t, got, want, 0, 0.04); share < 0.85 || math.IsNaN(share) {
			t.Errorf("%q: only %.2f of the edges stay", text, share)
		}
	}
}

func TestAQuietTurnIsStillSpeech(t *testing.T) {
	loud := clips()[1]
	quiet := austen().mapped(func(x float32) float32 { return x / 40 })
	a := align(t, join(loud, quiet, loud), model.Options{})
	at, want := len(clean(t, loud).Words()), clean(t, austen()).Words()
	if share := shareWithin(t, a.Words()[at:at+len(want)], want, loud.seconds(), 0.05); share < 0.75 {
		t.Errorf("only %.2f of the edges stay; warnings: %+v", share, a.Warnings)
	}
}

// The floors are for speechocean762's test half, whose speakers the model has not heard.
func TestUnfamiliarVoicesAreBelieved(t *testing.T) {
	for _, voices := range []string{"children", "learners"} {
		t.Run(voices, func(t *testing.T) {
			all := must(corpus.Scan(filepath.Join(testenv.Data(t, "unheard"), voices), corpus.Options{})).Utterances
			isDoubted := func(u corpus.Utterance) bool {
				a, err := english().AlignUtterance(t.Context(), u, model.Options{Input: annotation.Words})
				return err != nil || len(warningsOf(a, annotation.Mismatch))+len(warningsOf(a, annotation.Unspoken)) > 0
			}
			believed, doubted := 0, 0
			for i, u := range all {
				if !isDoubted(u) {
					believed++
				}
				u.TranscriptFile = all[(i+len(all)/2)%len(all)].TranscriptFile
				if isDoubted(u) {
					doubted++
				}
			}
			if len(all) == 0 || 100*believed < 96*len(all) || 100*doubted < 78*len(all) {
				t.Errorf("of %d, %d right texts were believed and %d wrong ones doubted", len(all), believed, doubted)
			}
		})
	}
}
