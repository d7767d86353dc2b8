package cli

import (
	"slices"
	"testing"

	"github.com/taualign/taualign/annotation"
)

func TestClipsAreCutInThePauses(t *testing.T) {
	said := []annotation.Interval{{Label: "a", Start: 0.125, End: 1}, {Label: "b", Start: 1.25, End: 2}, {Label: "c", Start: 4, End: 5}}
	a := &annotation.Annotation{
		Duration: 5.125, Tiers: []annotation.Tier{{Name: annotation.WordTier, Intervals: said}},
		Warnings: []annotation.Warning{{Kind: annotation.Untranscribed, Start: 3, End: 3.75}},
	}
	want := []annotation.Interval{{Label: "a", End: 1.125}, {Label: "b", Start: 1.125, End: 2.25}, {Label: "c", Start: 3.875, End: 5.125}}
	if got := intoPauses(slices.Clone(said), a); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}
