package recipe_test

import (
	"context"
	"errors"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/model"
	"github.com/taualign/taualign/recipe"
)

func english(t *testing.T) *model.Model {
	m, err := model.English()
	succeed(t, err)
	return m
}

func TestAdaptationResumesInEachOfItsRuns(t *testing.T) {
	root, s := toneCorpus(t, ipaSet, ".phn"), recipe.Settings{From: english(t), Effort: enoughEffort}
	want, _ := trainOn(t, root, s)
	s.WorkDir = filepath.Join(t.TempDir(), "work")
	for _, run := range []string{"run 1", "run 2", "run 3"} {
		ctx, cancel := context.WithCancel(t.Context())
		s.Progress = func(stage string, _, _ int) {
			if strings.Contains(stage, run) {
				cancel()
			}
		}
		_, _, err := recipe.Train(ctx, utterancesIn(t, root), s)
		if cancel(); !errors.Is(err, context.Canceled) {
			t.Fatalf("in %s: got %v", run, err)
		}
	}
	s.Progress = nil
	if m, _ := trainOn(t, root, s); !sameFile(t, m, want) {
		t.Error("the resumed model differs")
	}
}

// The labels are the built-in model's own, with each stop parted at its burst.
func TestAModelOfClosuresAlignsWholeStops(t *testing.T) {
	base, root := english(t), t.TempDir()
	var spoken []sentence
	for _, name := range []string{"amiable", "leisure", "married", "selfish"} {
		path := "../testdata/clips/" + name + ".flac"
		clip, err := audio.ReadFile(path, audio.Options{})
		succeed(t, err)
		a, err := base.AlignFile(t.Context(), path, "", model.Options{Bursts: true})
		succeed(t, err)
		parted, bursts := sentence{clip: *clip}, a.Tier(annotation.BurstTier).Intervals
		for _, p := range a.Phones() {
			p.Label = strings.ToLower(strings.TrimRight(p.Label, "012"))
			at := slices.IndexFunc(bursts, func(b annotation.Interval) bool { return p.Start < b.Start && b.Start < p.End })
			if at >= 0 && len(p.Label) == 1 {
				parted.phones = append(parted.phones, annotation.Interval{Label: p.Label + "cl", Start: p.Start, End: bursts[at].Start})
				p.Start = bursts[at].Start
			}
			parted.phones = append(parted.phones, p)
		}
		parted.save(t, filepath.Join(root, name), ".TextGrid")
		spoken = append(spoken, parted)
	}
	m, _ := trainOn(t, root, recipe.Settings{From: base, Effort: enoughEffort})
	if !slices.Contains(m.Info().Phones, "tcl") {
		t.Fatalf("the phones are %v", m.Info().Phones)
	}

	// Without its closure in the transcript, a stop takes the closure in.
	within, stops := 0, 0
	for _, s := range spoken {
		var whole sentence
		var closed []int
		for i, p := range s.phones {
			if i > 0 && strings.HasSuffix(s.phones[i-1].Label, "cl") {
				p.Start, closed = s.phones[i-1].Start, append(closed, len(whole.phones))
			}
			if !strings.HasSuffix(p.Label, "cl") {
				whole.phones = append(whole.phones, p)
			}
		}
		a, err := m.Align(t.Context(), s.clip.Reader(), annotation.Annotation{Text: whole.phoneText(), Input: annotation.Phones}, model.Options{})
		succeed(t, err)
		for _, i := range closed {
			if stops++; math.Abs(a.Phones()[i].Start-whole.phones[i].Start) <= 0.02 {
				within++
			}
		}
	}
	t.Logf("%d of %d stops start within 20 ms of their closures", within, stops)
	if stops < 20 || within < stops*8/10 {
		t.Error("that is too few")
	}
}
