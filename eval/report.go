package eval

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"sort"
	"strings"
)

const (
	// headlineMs is the tolerance by which files and classes are ranked, and of
	// which a confidence is the probability.
	headlineMs = 20
	curveEndMs = 100
)

// Stats describes a set of boundaries.
type Stats struct {
	// Boundaries is the number that Within is a share of. It includes those of
	// failed files, and not the unmatched.
	Boundaries int       `json:"boundaries"`
	Failed     int       `json:"failed"`    // boundaries of failed files
	Unmatched  int       `json:"unmatched"` // boundaries with no counterpart
	Within     []float64 `json:"within"`    // per cent, for each tolerance
	// The rest are over the boundaries that have an error: not failed or unmatched.
	MeanMs         float64 `json:"mean_ms"`
	MedianMs       float64 `json:"median_ms"`
	MeanSignedMs   float64 `json:"mean_signed_ms"`
	MedianSignedMs float64 `json:"median_signed_ms"`
}

// Group is the part of a report about one speaker, class of boundary or file.
type Group struct {
	Name string `json:"name"`
	Stats
	Misses int `json:"misses"` // boundaries that failed or are over 20 ms off
}

// Problem is a recording that failed or could not be scored.
type Problem struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
}

// Point is a point of the curve of accuracy against τ.
type Point struct {
	ToleranceMs float64 `json:"tolerance_ms"`
	Within      float64 `json:"within"`
}

// Report is the result of scoring.
type Report struct {
	Protocol     Protocol  `json:"protocol"`
	Unit         Unit      `json:"unit"`
	Cropped      bool      `json:"cropped"`
	TolerancesMs []float64 `json:"tolerances_ms"`
	// Data says what was scored. It heads the main table, and is the caller's to set.
	Data string `json:"data,omitempty"`
	// Notes are cautions, printed under the main table. The caller may add more.
	Notes []string `json:"notes"`

	Stats
	// Intervals is nil if there are too few speakers.
	Intervals *Intervals `json:"intervals"`

	Speakers    []Group      `json:"speakers"`     // by name
	Classes     []Group      `json:"classes"`      // most misses first
	Files       []Group      `json:"files"`        // worst first
	FailedFiles []Problem    `json:"failed_files"` // counted as misses
	Unscored    []Problem    `json:"unscored"`     // without a usable reference
	Curve       []Point      `json:"curve"`        // from 0 to 100 ms
	Calibration *Calibration `json:"calibration"`  // nil if the hypothesis has no confidences

	options Options
	cases   []scoredCase
}

// UnmatchedShare is the per cent of the reference's boundaries that have no
// counterpart in the hypothesis.
func (s Stats) UnmatchedShare() float64 { return percent(s.Unmatched, s.Boundaries+s.Unmatched) }

// WorstFiles returns Files without those that failed.
func (r *Report) WorstFiles() []Group {
	return slices.DeleteFunc(slices.Clone(r.Files), func(g Group) bool { return g.Failed > 0 })
}

func percent(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return 100 * float64(part) / float64(whole)
}

func newReport(cases []scoredCase, unscored []Problem, o Options) *Report {
	slices.SortStableFunc(cases, func(a, b scoredCase) int { return strings.Compare(a.id, b.id) })
	r := &Report{
		Protocol: o.Protocol, Unit: o.Unit, Cropped: o.Cropped, TolerancesMs: o.TolerancesMs,
		FailedFiles: []Problem{}, Unscored: append([]Problem{}, unscored...), options: o, cases: cases,
	}
	var all []boundary
	speakers, classes := map[string][]boundary{}, map[boundaryClass][]boundary{}
	for _, c := range cases {
		first := len(all)
		for _, t := range c.turns {
			all = append(all, t.boundaries...)
			speakers[t.speaker] = append(speakers[t.speaker], t.boundaries...)
		}
		r.Files = append(r.Files, newGroup(c.id, all[first:], o))
		if c.failure != "" {
			r.FailedFiles = append(r.FailedFiles, Problem{ID: c.id, Reason: c.failure})
		}
	}
	for _, b := range all {
		classes[b.class] = append(classes[b.class], b)
	}
	tallies := map[string]tally{}
	for _, name := range slices.Sorted(maps.Keys(speakers)) {
		r.Speakers = append(r.Speakers, newGroup(name, speakers[name], o))
		tallies[name] = newTally(speakers[name], o.TolerancesMs)
	}
	for class, boundaries := range classes {
		r.Classes = append(r.Classes, newGroup(class.String(), boundaries, o))
	}
	slices.SortFunc(r.Classes, func(a, b Group) int {
		return cmp.Or(b.Misses-a.Misses, strings.Compare(a.Name, b.Name))
	})
	slices.SortStableFunc(r.Files, worseFirst)

	r.Stats = newGroup("", all, o).Stats
	r.Intervals = bootstrap(tallies, o.Seed)
	r.Curve = curve(all, o)
	r.Calibration = calibrate(all)
	r.Notes = r.cautions()
	return r
}

// worseFirst ranks by the share of misses. A group in which nothing matched is
// as bad as one that failed.
func worseFirst(a, b Group) int {
	share := func(g Group) float64 {
		if g.Boundaries == 0 {
			return 100
		}
		return percent(g.Misses, g.Boundaries)
	}
	return cmp.Or(cmp.Compare(share(b), share(a)), b.Failed-a.Failed, cmp.Compare(b.MeanMs, a.MeanMs))
}

func newGroup(name string, boundaries []boundary, o Options) Group {
	g := Group{Name: name}
	var signed, absolute []float64
	for _, b := range boundaries {
		switch b.outcome {
		case unmatched:
			g.Unmatched++
			continue
		case failed:
			g.Failed++
		case measured:
			signed, absolute = append(signed, b.errorMs), append(absolute, math.Abs(b.errorMs))
		}
		g.Boundaries++
		if !b.within(headlineMs) {
			g.Misses++
		}
	}
	g.MeanSignedMs, g.MedianSignedMs = sortAndCentre(signed)
	g.MeanMs, g.MedianMs = sortAndCentre(absolute)
	for _, toleranceMs := range o.TolerancesMs {
		g.Within = append(g.Within, percent(countWithin(absolute, toleranceMs), g.Boundaries))
	}
	return g
}

// sortAndCentre sorts values and returns their mean and median, or zeros.
func sortAndCentre(values []float64) (mean, median float64) {
	n := len(values)
	if n == 0 {
		return 0, 0
	}
	slices.Sort(values)
	for _, v := range values {
		mean += v
	}
	return mean / float64(n), (values[(n-1)/2] + values[n/2]) / 2
}

func countWithin(sortedMs []float64, toleranceMs float64) int {
	return sort.Search(len(sortedMs), func(i int) bool { return sortedMs[i] > toleranceMs+slackMs })
}

func curve(boundaries []boundary, o Options) []Point {
	stepMs := 1.0
	if o.Protocol == Paper {
		stepMs = 10 // errors are whole frames
	}
	o.TolerancesMs = nil
	for toleranceMs := 0.0; toleranceMs <= curveEndMs; toleranceMs += stepMs {
		o.TolerancesMs = append(o.TolerancesMs, toleranceMs)
	}
	var points []Point
	for i, within := range newGroup("", boundaries, o).Within {
		points = append(points, Point{o.TolerancesMs[i], within})
	}
	return points
}

// Counting names the unit and the protocol, as every table and plot must.
func (r *Report) Counting() string {
	name := fmt.Sprintf("%s, %s protocol", r.Unit, r.Protocol)
	if r.Protocol == Paper && !r.Cropped {
		name += " without cropping"
	}
	return name
}

func (r *Report) cautions() []string {
	notes := []string{}
	if r.Protocol == Paper {
		notes = append(notes, `Times are rounded to 10 ms frames, so "within 10 ms" accepts some errors of up to 20 ms.`)
		if !r.Cropped {
			notes = append(notes, "The paper protocol also crops the outer silence before aligning, which cannot be done to finished alignments.")
		}
	}
	if n := len(r.FailedFiles); n > 0 {
		notes = append(notes, fmt.Sprintf("%d of %s failed. Their %s count as misses, and are not in the mean or median.",
			n, count(len(r.Files), "file"), count(r.Failed, "boundary")))
	}
	if r.Unmatched > 0 {
		notes = append(notes, fmt.Sprintf("The %s differ: %.1f %% of the reference's boundaries (%d) have no counterpart.",
			r.Unit, r.UnmatchedShare(), r.Unmatched))
	}
	if n := len(r.Unscored); n > 0 {
		notes = append(notes, fmt.Sprintf("Left out for want of a usable reference: %s.", count(n, "file")))
	}
	return append(notes, r.intervalCautions()...)
}

// count gives a number with its noun.
func count(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "y"):
		return fmt.Sprintf("%d %sies", n, noun[:len(noun)-1])
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
