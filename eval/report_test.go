package eval

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// withErrors is a case with one boundary for each error.
func withErrors(id, speaker string, errorsMs ...float64) Case {
	ref, hyp := "0 s", "0 s"
	for i, errorMs := range errorsMs {
		label, ms := []string{"iy", "s"}[i%2], 300*float64(i+1)
		ref += fmt.Sprintf(" %g %s", ms, label)
		hyp += fmt.Sprintf(" %g %s", ms+errorMs, label)
	}
	end := fmt.Sprint(" ", 300*(len(errorsMs)+1))
	return Case{ID: id, Speaker: speaker, Reference: labelled(Phones, ref+end), Hypothesis: labelled(Phones, hyp+end)}
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-6 }

func TestStats(t *testing.T) {
	r := mustScore(t, Options{}, withErrors("a", "anna", 10, -10.01, 20, -50))
	if !slices.Equal(r.Within, []float64{25, 75, 75, 75}) {
		t.Errorf("within = %v: an error of exactly τ is within τ, and no larger one", r.Within)
	}
	if !near(r.MeanMs, 22.5025) || !near(r.MedianMs, 15.005) || !near(r.MeanSignedMs, -7.5025) {
		t.Errorf("stats = %+v", r.Stats)
	}
	if c := r.Classes[0]; c.Name != "vowel → fricative" || c.Misses != 1 || !near(c.MedianSignedMs, -30.005) {
		t.Errorf("worst class = %+v", c)
	}
	if r.Curve[49].Within != 75 || r.Curve[50].Within != 100 || r.Calibration != nil || r.Intervals != nil {
		t.Errorf("curve %v, calibration %v, intervals %v", r.Curve[49:51], r.Calibration, r.Intervals)
	}
}

func TestFailuresAreMisses(t *testing.T) {
	crashed, empty := withErrors("crashed", "", 0, 0), withErrors("empty", "", 0, 0)
	crashed.Err, empty.Hypothesis.Tiers = errors.New("out of memory"), nil
	r := mustScore(t, Options{TolerancesMs: []float64{25, 5, 5}},
		withErrors("good", "", 2, 2, 2, 22), crashed, empty, Case{ID: "lost", Err: errors.New("damaged")})
	if !slices.Equal(r.Within, []float64{37.5, 50}) || !near(r.MeanMs, 7) || r.Failed != 4 {
		t.Errorf("stats = %+v", r.Stats)
	}
	if len(r.FailedFiles) != 2 || len(r.Unscored) != 1 || r.Files[2].Name != "good" || len(r.WorstFiles()) != 1 {
		t.Errorf("failed %v, unscored %v, files %v", r.FailedFiles, r.Unscored, r.Files)
	}
}

func TestRefusals(t *testing.T) {
	good := []Case{withErrors("a", "", 1)}
	for _, o := range []Options{
		{Protocol: "loose"}, {Unit: "syllables"}, {Unit: Words}, {TolerancesMs: []float64{-1}}, {TolerancesMs: []float64{math.NaN()}},
	} {
		if _, err := Score(good, o); err == nil {
			t.Errorf("%+v was accepted", o)
		}
	}
	if _, err := Score(nil, Options{}); err == nil {
		t.Error("no cases were accepted")
	}
}

func TestCalibration(t *testing.T) {
	c := withErrors("a", "", 1, 1, 50, 50)
	for i, confidence := range []float64{1, 1, 0.9, 0.95, 0} {
		c.Hypothesis.Tiers[0].Intervals[i].Confidence = confidence
	}
	got := mustScore(t, Options{}, c).Calibration
	if len(got.Bins) != 2 || got.Bins[0].Within != 0 || got.Bins[1].Boundaries != 3 ||
		!near(got.Bins[1].Claimed, 95) || !near(got.Error, (285-200)/4.0) {
		t.Errorf("calibration = %+v", got)
	}
}

// Speakers differ widely here, so an interval that resampled boundaries would
// cover the truth far less often.
func TestIntervalsCoverTheTruth(t *testing.T) {
	const trials, speakers, truth = 200, 8, 70.0
	random := rand.New(rand.NewPCG(4, 4))
	covered, width := 0, 0.0
	for trial := range trials {
		tallies := map[string]tally{}
		for i := range speakers {
			tallies[fmt.Sprint(i)] = tally{[]float64{300 * (truth + 8*random.NormFloat64()), 0}, []float64{300, 0}}
		}
		r := bootstrap(tallies, uint64(trial)).Within[0]
		if r.Low <= truth && truth <= r.High {
			covered++
		}
		width += (r.High - r.Low) / trials
	}
	if covered < 0.9*trials || width > 15 {
		t.Errorf("%d of %d intervals cover the truth, and they are %.1f points wide", covered, trials, width)
	}
}

// twoSystems has speakers of very different difficulty, on each of whom the
// second system gets exactly one more of ten boundaries right.
func twoSystems() (worse, better []Case) {
	for speaker := range 6 {
		errorsMs := slices.Concat(slices.Repeat([]float64{45}, speaker+2), slices.Repeat([]float64{5}, 8-speaker))
		name := fmt.Sprint("speaker", speaker)
		worse = append(worse, withErrors(name+"/a", name, errorsMs...))
		errorsMs[0] = 5
		better = append(better, withErrors(name+"/a", name, errorsMs...))
	}
	return worse, better
}

func TestCompareIsPaired(t *testing.T) {
	worse, better := twoSystems()
	a, b := mustScore(t, Options{}, better...), mustScore(t, Options{}, worse...)
	if a.Intervals.Within[0].Low > b.Intervals.Within[0].High {
		t.Fatal("the systems' own intervals should overlap")
	}
	d, err := Compare(a, b)
	if err != nil || d.Within[0] != 10 || d.Intervals.Within[0] != (Range{10, 10}) || !near(d.MeanMs, -4) || d.Boundaries != 60 {
		t.Fatalf("difference = %+v, %v", d, err)
	}
	accuracy, differences, err := Tabulate([]System{{"worse", b}, {"better", a}})
	if err != nil || accuracy.Rows[1][1] != "65.0" || differences.Rows[1][1] != "+10.0 to +10.0" {
		t.Errorf("tables %v, %v, %v", accuracy, differences, err)
	}
	for _, other := range []*Report{
		mustScore(t, Options{}, worse[1:]...), mustScore(t, Options{Protocol: Paper}, worse...),
		mustScore(t, Options{}, append(worse[1:], withErrors(worse[0].ID, "", 1))...),
	} {
		if _, err := Compare(a, other); err == nil {
			t.Error("unlike reports were compared")
		}
	}
}

func TestPoolIsScoringTogether(t *testing.T) {
	cases, _ := twoSystems()
	first, second := mustScore(t, Options{}, cases[3:]...), mustScore(t, Options{}, cases[:3]...)
	pooled, err := Pool(first, second)
	if err != nil || !reflect.DeepEqual(pooled, mustScore(t, Options{}, cases...)) {
		t.Errorf("pooled = %+v, %v", pooled, err)
	}
	if _, err := Pool(first, pooled); err == nil {
		t.Error("a file was counted twice")
	}
}

func TestFormats(t *testing.T) {
	cases, _ := twoSystems()
	cases[0].ID, cases[0].Hypothesis = "a|<b>\n\x1b[2J", nil
	r := mustScore(t, Options{Protocol: Paper}, cases...)
	printed := func(f Format) string {
		var out strings.Builder
		if err := WriteTables(&out, f, r.Breakdowns()); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	for _, table := range append(r.Breakdowns(), r.Summary()) {
		if !strings.Contains(table.Title, "paper protocol without cropping") {
			t.Errorf("%q does not name its protocol", table.Title)
		}
	}
	if text := printed(Text); !strings.Contains(text, "a|<b>  [2J") {
		t.Errorf("control characters reached the text:\n%s", text)
	}
	if markdown := printed(Markdown); !strings.Contains(markdown, `| a\|\<b\>  \[2J |`) {
		t.Errorf("a name broke the Markdown:\n%s", markdown)
	}
	var back Report
	encoded, _ := json.Marshal(r)
	if err := json.Unmarshal(encoded, &back); err != nil || !reflect.DeepEqual(back.Stats, r.Stats) || back.Protocol != Paper {
		t.Errorf("JSON gave %+v, %v", back.Stats, err)
	}
}
