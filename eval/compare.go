package eval

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Difference is one system's result minus another's, on the same boundaries.
type Difference struct {
	Boundaries int       `json:"boundaries"` // those that neither system left unmatched
	Within     []float64 `json:"within"`     // percentage points, for each tolerance
	MeanMs     float64   `json:"mean_ms"`    // over the boundaries that both placed
	// Intervals is nil if there are too few speakers. Each resample draws the
	// same speakers for both systems, so a hard speaker cancels out.
	Intervals *Intervals `json:"intervals"`
}

// Compare returns a minus b. Both must come from the same references and options.
func Compare(a, b *Report) (*Difference, error) {
	if err := a.comparableWith(b); err != nil {
		return nil, err
	}
	if len(a.cases) != len(b.cases) {
		return nil, fmt.Errorf("a paired comparison needs the same files, but there are %d and %d", len(a.cases), len(b.cases))
	}
	mean := len(a.TolerancesMs)
	total, speakers := newTally(nil, a.TolerancesMs), map[string]tally{}
	for i, first := range a.cases {
		second := b.cases[i]
		if first.id != second.id || !slices.EqualFunc(first.turns, second.turns, func(x, y turn) bool { return len(x.boundaries) == len(y.boundaries) }) {
			return nil, fmt.Errorf("a paired comparison needs the same references, but those of %s and %s differ", first.id, second.id)
		}
		for j, t := range first.turns {
			own := pairedTally(t.boundaries, second.turns[j].boundaries, a.TolerancesMs)
			total.add(own)
			if earlier, ok := speakers[t.speaker]; ok {
				own.add(earlier)
			}
			speakers[t.speaker] = own
		}
	}
	for i, n := range total.counts {
		total.sums[i] /= max(n, 1)
	}
	return &Difference{int(total.counts[0]), total.sums[:mean], total.sums[mean], bootstrap(speakers, a.options.Seed)}, nil
}

// pairedTally sums a minus b: the accuracies where neither is unmatched, and the error where both placed a boundary.
func pairedTally(a, b []boundary, tolerancesMs []float64) tally {
	t := newTally(nil, tolerancesMs)
	for i := range a {
		first, second := newTally(a[i:i+1], tolerancesMs), newTally(b[i:i+1], tolerancesMs)
		floats.Mul(first.counts, second.counts)
		floats.Sub(first.sums, second.sums)
		floats.Mul(first.sums, first.counts)
		t.add(first)
	}
	return t
}
