package main

import (
	"cmp"
	"path/filepath"
	"strings"
	"testing"

	"github.com/taualign/taualign/eval"
	"github.com/taualign/taualign/internal/system/testenv"
	"github.com/taualign/taualign/model"
)

func TestSections(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), []string{"-sections", "speling", "nowhere"}, &out); err == nil || !strings.Contains(err.Error(), "speling") {
		t.Errorf("got %v", err)
	}
	if err := run(t.Context(), []string{"-sections", "accuracy", testenv.Data(t, "timit")}, &out); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(out.String(), "| clean | words |") {
		t.Errorf("got %s", out.String())
	}
}

// The floors guard the built-in model and the search together.
func TestHardConditionsKeepTheirFloors(t *testing.T) {
	unheard := testenv.Data(t, "unheard")
	b := &bench{
		ctx: t.Context(), out: t.Output(), modelName: model.BuiltIn, root: testenv.Data(t, "timit"),
		music: filepath.Join(unheard, "music"), babble: testenv.Data(t, "librispeech"), songFolder: filepath.Join(unheard, "songs"),
	}
	if err := b.load(); err != nil {
		t.Fatal(err)
	}
	check := func(name string, n starts, floor float64) {
		if !(n.share() >= floor) || n.hidden > 0 {
			t.Errorf("%s: %.1f %% start in time, and %d misses are hidden; want %g %% or more, and none", name, n.share(), n.hidden, floor)
		}
	}
	conditions, err := b.hardConditions()
	for _, c := range conditions {
		check(c.name, b.countStarts(c.scene, "", conditionToleranceMs), c.floor)
	}
	songs, songsErr := b.countSongs(new(eval.Table))
	check("songs", songs, songFloor)
	if err := cmp.Or(err, songsErr, b.err); err != nil {
		t.Fatal(err)
	}
}

// A short line of Chinese looks like a title, and so is only offered.
func TestALineThatIsHardToHearIsKept(t *testing.T) {
	var out strings.Builder
	args := []string{"-sections", "voices", "-voices", "zh=" + testenv.Data(t, "unheard", "talk", "zh"), testenv.Data(t, "timit")}
	if err := run(t.Context(), args, &out); err != nil || !strings.Contains(out.String(), "| zh | 30 | ") {
		t.Errorf("got %v and %s", err, out.String())
	}
}
