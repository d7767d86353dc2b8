package eval

// Confidence intervals by a bootstrap over speakers, since one speaker's
// boundaries are not independent. The percentiles are widened by Student's t
// (the expanded percentile interval), without which a dozen speakers give
// intervals that are too narrow. It costs resamples × speakers × tolerances.

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	resamples   = 4000
	minSpeakers = 4
	fewSpeakers = 10
)

// Range is a 95 % confidence interval.
type Range struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Intervals holds the confidence intervals of a table's row.
type Intervals struct {
	Within []Range `json:"within"` // for each tolerance
	MeanMs Range   `json:"mean_ms"`
}

// tally is one speaker's sums: for each tolerance and then for the mean error,
// the numerator and the denominator of a ratio.
type tally struct{ sums, counts []float64 }

func newTally(boundaries []boundary, tolerancesMs []float64) tally {
	mean := len(tolerancesMs)
	t := tally{make([]float64, mean+1), make([]float64, mean+1)}
	for _, b := range boundaries {
		if b.outcome == unmatched {
			continue
		}
		for i, toleranceMs := range tolerancesMs {
			t.counts[i]++
			if b.within(toleranceMs) {
				t.sums[i] += 100
			}
		}
		if b.outcome == measured {
			t.sums[mean] += math.Abs(b.errorMs)
			t.counts[mean]++
		}
	}
	return t
}

func (t tally) add(other tally) {
	floats.Add(t.sums, other.sums)
	floats.Add(t.counts, other.counts)
}

// bootstrap returns nil if there are too few speakers.
func bootstrap(bySpeaker map[string]tally, seed uint64) *Intervals {
	speakers := slices.Sorted(maps.Keys(bySpeaker))
	if len(speakers) < minSpeakers {
		return nil
	}
	width := len(bySpeaker[speakers[0]].sums)
	ratios := make([][]float64, width)
	total := tally{make([]float64, width), make([]float64, width)}
	random := rand.New(rand.NewPCG(seed, 0))
	for range resamples {
		clear(total.sums)
		clear(total.counts)
		for range speakers {
			total.add(bySpeaker[speakers[random.IntN(len(speakers))]])
		}
		for i, n := range total.counts {
			if n > 0 {
				ratios[i] = append(ratios[i], total.sums[i]/n)
			}
		}
	}

	n := float64(len(speakers))
	student := distuv.StudentsT{Sigma: 1, Nu: n - 1}
	tail := distuv.UnitNormal.CDF(math.Sqrt(n/(n-1)) * student.Quantile(0.025))
	ranges := make([]Range, width)
	for i, values := range ratios {
		if len(values) > 0 {
			slices.Sort(values)
			cut := int(tail * float64(len(values)))
			ranges[i] = Range{values[cut], values[len(values)-1-cut]}
		}
	}
	return &Intervals{Within: ranges[:width-1], MeanMs: ranges[width-1]}
}

func (r *Report) intervalCautions() []string {
	switch speakers := len(r.Speakers); {
	case speakers == 1 && r.Speakers[0].Name == "" && len(r.Files) > 1:
		return []string{"No confidence intervals: they resample speakers. Put each speaker's references in a folder of their own."}
	case speakers < minSpeakers:
		return []string{fmt.Sprintf("No confidence intervals: they resample speakers, and need at least %d, not %d.", minSpeakers, speakers)}
	case speakers < fewSpeakers:
		return []string{fmt.Sprintf("With only %d speakers to resample, the confidence intervals are rough.", speakers)}
	}
	return nil
}
