package review

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/model"
)

func TestCorrectingOneSpeakerLeavesTheOthersAlone(t *testing.T) {
	dir := repeatedFolder(t, []string{"leisure", "austen"}, 2)
	os.Remove(filepath.Join(dir, "long.txt"))
	_, textPath := fixture("leisure")
	long, length := strings.TrimSpace(string(must(os.ReadFile(textPath)))), alignFixture("leisure").Duration
	round := length + alignFixture("austen").Duration
	writeGrid(t, filepath.Join(dir, "long.TextGrid"), &annotation.Annotation{Duration: 2 * round, Tiers: []annotation.Tier{
		{Name: "Anna", Intervals: []annotation.Interval{
			{Label: strings.Replace(long, "consider", "hippopotamus", 1), End: length}, {Label: long, Start: round, End: round + length},
		}},
		{Name: "Ben", Intervals: []annotation.Interval{{Label: austenText, Start: length, End: round}, {Label: austenText, Start: round + length, End: 2 * round}}},
	}})
	for _, trust := range []bool{false, true} {
		os.RemoveAll(filepath.Join(dir, stateFolder))
		c := serve(t, Settings{Dir: dir, Options: model.Options{Trust: trust}})
		before := c.open("long")
		const words, phones = 4, 5
		text := strings.Replace(strings.Join(spokenLabels(before.tier(words)), " "), "man", "men", 1)
		after := c.edit("long", edit{Action: "text", Tier: words, To: before.Duration, Text: text})
		if len(before.Warnings) == 0 || !reflect.DeepEqual(after.Warnings, before.Warnings) || !reflect.DeepEqual(after.Tiers[:words], before.Tiers[:words]) {
			t.Errorf("trust %v: the warnings are %+v, want Anna's, %+v", trust, after.Warnings, before.Warnings)
		}
		was, now := only(before.tier(phones), spoken), only(after.tier(phones), spoken)
		moved := slices.DeleteFunc(slices.Clone(was), func(p interval) bool { return hasBoundary(now, p.Start, sameSeconds) })
		if got := strings.Join(spokenLabels(after.tier(words)), " "); got != text || len(moved) > 3 {
			t.Errorf("trust %v: Ben says %q, and %v have moved", trust, got, moved)
		}
		c.stop()
	}
}
