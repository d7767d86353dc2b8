package eval

import (
	"fmt"
	"maps"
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
	d := &Difference{}
	speakers := map[string]tally{}
	for i, first := range a.cases {
		second := b.cases[i]
		if first.id != second.id || !slices.EqualFunc(first.turns, second.turns, func(x, y turn) bool {
			return len(x.boundaries) == len(y.boundaries)
		}) {
			return nil, fmt.Errorf("a paired comparison needs the same references, but those of %s and %s differ", first.id, second.id)
		}
		for j, t := range first.turns {
			if _, ok := speakers[t.speaker]; !ok {
				speakers[t.speaker] = newTally(nil, a.TolerancesMs)
			}
			speakers[t.speaker].add(pairedTally(t.boundaries, second.turns[j].boundaries, a.TolerancesMs))
		}
	}

	total := newTally(nil, a.TolerancesMs)
	var tallies []tally
	for _, name := range slices.Sorted(maps.Keys(speakers)) {
		tallies = append(tallies, speakers[name])
		total.add(speakers[name])
	}
	for i, n := range total.counts {
		total.sums[i] /= max(n, 1)
	}
	mean := len(a.TolerancesMs)
	d.Boundaries, d.Within, d.MeanMs = int(total.counts[0]), total.sums[:mean], total.sums[mean]
	d.Intervals = bootstrap(tallies, a.options.Seed)
	return d, nil
}

// pairedTally sums a minus b.
func pairedTally(a, b []boundary, tolerancesMs []float64) tally {
	// keep tallies the difference over the boundaries whose two outcomes pass a test.
	keep := func(test func(outcome) bool) tally {
		var first, second []boundary
		for i := range a {
			if test(a[i].outcome) && test(b[i].outcome) {
				first, second = append(first, a[i]), append(second, b[i])
			}
		}
		t := newTally(first, tolerancesMs)
		floats.Sub(t.sums, newTally(second, tolerancesMs).sums)
		return t
	}
	t := keep(func(o outcome) bool { return o != unmatched })
	placed, mean := keep(func(o outcome) bool { return o == measured }), len(tolerancesMs)
	t.sums[mean], t.counts[mean] = placed.sums[mean], placed.counts[mean]
	return t
}
