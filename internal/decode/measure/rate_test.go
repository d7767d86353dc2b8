package measure

import (
	"cmp"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/decode/result"
	"github.com/taualign/taualign/internal/decode/script"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const text = "he was not an ill disposed young man "

// aligned returns the built-in model, the quick start's clip so many times over, and its alignment with a text.
func aligned(t *testing.T, times int, text string) (*engine.Model, *audio.Clip, *annotation.Annotation) {
	m := engine.New(*must(modelfile.Unmarshal(must(os.ReadFile("../../../model/english.tau")))))
	clip := must(audio.ReadFile("../../../testdata/austen.wav", audio.Options{Rate: features.Rate}))
	clip.Samples = slices.Repeat(clip.Samples, times)
	compile := func() (*script.Script, error) {
		return m.Compiler(script.Options{}).Compile(strings.Repeat(text, times), annotation.Words)
	}
	return m, clip, must(result.Annotate(must(m.Decode(t.Context(), clip.Reader(), compile, engine.Options{Bursts: true}))))
}

// timesOf keeps of some tiers only labels and times, as a TextGrid does.
func timesOf(tiers ...annotation.Tier) *annotation.Annotation {
	bare := &annotation.Annotation{}
	for _, tier := range tiers {
		kept := annotation.Tier{Name: tier.Name, Points: tier.Points}
		for _, i := range tier.Intervals {
			kept.Intervals = append(kept.Intervals, annotation.Interval{Label: i.Label, Start: i.Start, End: i.End})
		}
		bare.Tiers = append(bare.Tiers, kept)
	}
	return bare
}

func has(a *annotation.Annotation, kind string) bool {
	return slices.ContainsFunc(a.Warnings, func(w annotation.Warning) bool { return w.Kind == kind })
}

func TestGivenTimesAreJudgedAsFoundOnesWere(t *testing.T) {
	for name, c := range map[string]struct {
		times int
		text  string
	}{"right, for over a minute": {24, text}, "wrong": {1, "the quick brown fox jumps over the lazy dog"}} {
		m, clip, a := aligned(t, c.times, c.text)
		bare := must(Rate(t.Context(), m, clip.Reader(), timesOf(a.Tiers[:2]...), 0)).Phones()
		whole := must(Rate(t.Context(), m, clip.Reader(), a, 0))
		gap, again := 0.0, whole.Phones()
		for i, want := range a.Phones() {
			gap += (math.Abs(bare[i].Fit-want.Fit) + math.Abs(bare[i].Confidence-want.Confidence)) / float64(len(bare))
			if bare[i].Start != want.Start || bare[i].Fit != again[i].Fit || bare[i].Confidence != again[i].Confidence {
				t.Fatalf("%s: %+v depends on its file, and is also %+v", name, bare[i], again[i])
			}
		}
		if wrong := c.text != text; gap > 0.05 || has(whole, annotation.Mismatch) != wrong || (whole.Match < 0.5) != wrong {
			t.Errorf("%s: it differs by %.3f from aligning; the match is %.2f, with %v", name, gap, whole.Match, whole.Warnings)
		}
	}
}

func TestABoundaryThatIsOffIsDoubted(t *testing.T) {
	m, clip, a := aligned(t, 1, text)
	given := timesOf(a.Tiers[:2]...)
	phones := given.Tiers[1].Intervals
	at := slices.IndexFunc(phones, func(p annotation.Interval) bool { return p.Label == "OW1" })
	phones[at].Start += 0.06
	phones[at-1].End = phones[at].Start
	got := must(Rate(t.Context(), m, clip.Reader(), given, 0))
	if before, after := a.Phones()[at].Confidence, got.Phones()[at].Confidence; before < 0.8 || after > 0.2 || has(got, annotation.Mismatch) {
		t.Errorf("its confidence went from %.2f to %.2f, with %v", before, after, got.Warnings)
	}
	if phones[at].Confidence != 0 {
		t.Error("the given alignment was changed")
	}
}

func TestBurstsAreFoundOrRated(t *testing.T) {
	m, clip, a := aligned(t, 1, text)
	for _, tiers := range [][]annotation.Tier{a.Tiers[:2], a.Tiers} {
		got := must(Rate(t.Context(), m, clip.Reader(), timesOf(tiers...), 0)).Bursts()
		isSame := func(a, b annotation.Interval) bool {
			return math.Abs(a.Start-b.Start) < 0.005 && math.Abs(a.Confidence-b.Confidence) < 0.2
		}
		if len(got) == 0 || !slices.EqualFunc(got, a.Bursts(), isSame) {
			t.Errorf("got %v, want %v", got, a.Bursts())
		}
	}
}

func TestWhatCannotBeRatedIsRefused(t *testing.T) {
	m, clip, a := aligned(t, 2, text)
	clip.Samples = clip.Samples[:len(clip.Samples)/2]
	for want, given := range map[string]*annotation.Annotation{"belong together": a, "has no phones": timesOf(a.Tiers[0])} {
		if _, err := Rate(t.Context(), m, clip.Reader(), given, 0); !strings.Contains(cmp.Or(err, os.ErrInvalid).Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
