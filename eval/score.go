package eval

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/taualign/taualign/annotation"
)

// Protocol is a way of counting boundaries.
type Protocol string

const (
	// Exact compares real times at every interior boundary, with phones as given.
	Exact Protocol = "exact"
	// Paper counts as the published TIMIT tables very probably did: phones folded
	// to 39, times rounded to 10 ms frames, and the first boundary included.
	Paper Protocol = "paper"
)

// Unit says which boundaries are scored.
type Unit string

const (
	Phones Unit = "phones" // the starts of phones and pauses
	Words  Unit = "words"  // the start and the end of every word
)

// Options are the settings of [Score].
type Options struct {
	Protocol     Protocol  // "" is Exact
	Unit         Unit      // "" is Phones, or Words if only those are on both sides
	TolerancesMs []float64 // nil is 10, 20, 30 and 40
	Seed         uint64    // of the bootstrap
	// Cropped says that the outer silence was cut from the audio before it was
	// aligned, as Paper asks. It changes only what the report says of itself.
	Cropped bool
}

// Case is one recording's reference labels and what an aligner made of it.
type Case struct {
	ID, Speaker string
	// Reference is nil if it could not be read. The case is then not scored, and
	// is listed in Report.Unscored.
	Reference *annotation.Annotation
	// Hypothesis is nil if the aligner failed. Every boundary is then a miss.
	Hypothesis *annotation.Annotation
	Err        error // why one of the two is missing
}

// scoredCase is what a report keeps of a case.
type scoredCase struct {
	id, failure string
	turns       []turn
}

// turn is the boundaries of one speaker in one recording.
type turn struct {
	speaker    string
	boundaries []boundary
}

// Score compares each case's hypothesis with its reference. It fails only if
// the options are wrong or no reference has a boundary.
func Score(cases []Case, o Options) (*Report, error) {
	o.Protocol, o.Unit = cmp.Or(o.Protocol, Exact), cmp.Or(o.Unit, commonUnit(cases))
	if o.TolerancesMs = slices.Compact(slices.Sorted(slices.Values(o.TolerancesMs))); len(o.TolerancesMs) == 0 {
		o.TolerancesMs = []float64{10, 20, 30, 40}
	}
	if o.Protocol != Exact && o.Protocol != Paper || o.Unit != Phones && o.Unit != Words || !(o.TolerancesMs[0] >= 0) {
		return nil, fmt.Errorf("cannot score %s by the %s protocol within %g ms; take phones or words, exact or paper, and 0 or more", o.Unit, o.Protocol, o.TolerancesMs[0])
	}
	var scored []scoredCase
	var unscored []Problem
	for _, c := range cases {
		if s, err := scoreCase(c, o); err != nil {
			unscored = append(unscored, Problem{ID: c.ID, Reason: err.Error()})
		} else {
			scored = append(scored, s)
		}
	}
	switch {
	case len(scored) > 0:
		return newReport(scored, unscored, o), nil
	case len(unscored) > 0:
		return nil, fmt.Errorf("nothing to score: %s: %s", unscored[0].ID, unscored[0].Reason)
	}
	return nil, errors.New("nothing to score: there are no references")
}

// Pool joins reports on different recordings, such as the folds of a
// cross-validation, into one. They must have the same settings.
func Pool(reports ...*Report) (*Report, error) {
	if len(reports) == 0 {
		return nil, errors.New("there are no reports to pool")
	}
	var scored []scoredCase
	var unscored []Problem
	seen := map[string]bool{}
	for _, r := range reports {
		if err := reports[0].comparableWith(r); err != nil {
			return nil, err
		}
		for _, c := range r.cases {
			if seen[c.id] {
				return nil, fmt.Errorf("%s is in two of the reports, and would count twice", c.id)
			}
			seen[c.id] = true
		}
		scored, unscored = append(scored, r.cases...), append(unscored, r.Unscored...)
	}
	return newReport(scored, unscored, reports[0].options), nil
}

func (r *Report) comparableWith(other *Report) error {
	switch {
	case len(r.cases) == 0 || len(other.cases) == 0:
		return errors.New("only reports that Score made can be combined")
	case r.Counting() != other.Counting():
		return fmt.Errorf("the reports are counted differently: %s, and %s", r.Counting(), other.Counting())
	case !slices.Equal(r.TolerancesMs, other.TolerancesMs):
		return fmt.Errorf("the reports have different tolerances: %v and %v ms", r.TolerancesMs, other.TolerancesMs)
	}
	return nil
}

func (u Unit) of(a *annotation.Annotation) []annotation.Interval {
	switch {
	case a == nil:
		return nil
	case u == Words:
		return a.Words()
	}
	return a.Phones()
}

func commonUnit(cases []Case) Unit {
	for _, bothSides := range []bool{true, false} {
		for _, u := range []Unit{Phones, Words} {
			if slices.ContainsFunc(cases, func(c Case) bool {
				return len(u.of(c.Reference)) > 0 && (!bothSides || len(u.of(c.Hypothesis)) > 0)
			}) {
				return u
			}
		}
	}
	return Phones
}

func scoreCase(c Case, o Options) (scoredCase, error) {
	s := scoredCase{id: c.ID}
	if c.Reference == nil {
		return s, cmp.Or(c.Err, errors.New("it has no reference"))
	}
	ref, hyp := o.Unit.of(c.Reference), o.Unit.of(c.Hypothesis)
	switch {
	case len(ref) == 0:
		return s, fmt.Errorf("the reference has no %s; its tier must be named %q", o.Unit, o.Unit)
	case c.Err != nil:
		s.failure = cmp.Or(c.Err.Error(), "the aligner failed")
	case c.Hypothesis == nil:
		s.failure = "there is no hypothesis"
	case len(hyp) == 0:
		s.failure = fmt.Sprintf("the hypothesis has no %s", o.Unit)
	}
	hypSpan := c.Hypothesis
	if s.failure != "" {
		hyp, hypSpan = ref, c.Reference // to list the boundaries that are missed
	}
	find := phoneBoundaries
	if o.Unit == Words {
		find = wordBoundaries
	}

	refTurns, hypTurns := bySpeaker(ref), bySpeaker(hyp)
	total := 0
	for _, speaker := range slices.Sorted(maps.Keys(refTurns)) {
		own, ok := hypTurns[speaker]
		if !ok {
			own = hyp // it names its speakers otherwise, or not at all
		}
		boundaries := find(
			side{refTurns[speaker], c.Reference.Start, c.Reference.Duration},
			side{own, hypSpan.Start, hypSpan.Duration}, o.Protocol)
		for i := 0; s.failure != "" && i < len(boundaries); i++ {
			boundaries[i] = boundary{outcome: failed, class: boundaries[i].class}
		}
		s.turns = append(s.turns, turn{cmp.Or(speaker, c.Speaker), boundaries})
		total += len(boundaries)
	}
	if total == 0 {
		return s, errors.New("the reference has no boundary to score")
	}
	return s, nil
}

func bySpeaker(intervals []annotation.Interval) map[string][]annotation.Interval {
	turns := map[string][]annotation.Interval{}
	for _, interval := range intervals {
		turns[interval.Speaker] = append(turns[interval.Speaker], interval)
	}
	return turns
}
