package turns

// What turns that share a time say about each other. It costs the turns times
// those that each overlaps, and their words.

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/decode/result"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

const (
	// leastOverlapSeconds is more than two boundaries are likely to be wrong by.
	leastOverlapSeconds = 0.1
	// overlapGapSeconds part one warning from the next.
	overlapGapSeconds = 1.0
)

// period is a range of seconds.
type period struct{ start, end float64 }

// without returns what is left of some periods when others, which are in order, are taken out.
func without(periods, others []period) (left []period) {
	for _, p := range periods {
		for _, other := range others {
			if other.end <= p.start || other.start >= p.end {
				continue
			}
			if other.start > p.start {
				left = append(left, period{p.start, other.start})
			}
			p.start = other.end
		}
		if p.start < p.end {
			left = append(left, p)
		}
	}
	return left
}

// reconcile takes turns in the order of their starts. It withdraws the warnings
// of untranscribed speech that another turn accounts for, and returns those of overlap.
func reconcile(turns []turn) (warnings []annotation.Warning) {
	claimed := make([][]period, len(turns)) // by the others
	for i := range turns {
		a := &turns[i]
		for j := i + 1; j < len(turns) && turns[j].Start < a.End; j++ {
			b := &turns[j]
			if a.result == nil || b.result == nil {
				continue
			}
			claimed[i] = append(claimed[i], b.claims(a)...)
			claimed[j] = append(claimed[j], a.claims(b)...)
			if a.Speaker != b.Speaker && a.channel == b.channel {
				warnings = append(warnings, overlaps(a, b)...)
			}
		}
	}
	for i, others := range claimed {
		if len(others) > 0 {
			slices.SortFunc(others, func(a, b period) int { return cmp.Compare(a.start, b.start) })
			turns[i].excuse(others)
		}
	}
	return warnings
}

func (t *turn) untranscribed() (periods []period) {
	for _, w := range t.result.Warnings {
		if w.Kind == annotation.Untranscribed {
			periods = append(periods, period{w.Start, w.End})
		}
	}
	return periods
}

// claims returns the times that a turn accounts for, if another needs them: all
// its own, but where it too found speech that it lacks.
func (t *turn) claims(other *turn) []period {
	if len(other.untranscribed()) == 0 {
		return nil
	}
	return without([]period{{t.Start, t.End}}, t.untranscribed())
}

// excuse takes periods out of a turn's untranscribed speech, and restores its confidence.
func (t *turn) excuse(claimed []period) {
	var kept []annotation.Warning
	var explained, before, after float64
	for _, w := range t.result.Warnings {
		if w.Kind != annotation.Untranscribed {
			kept = append(kept, w)
			continue
		}
		before += w.End - w.Start
		for _, p := range without([]period{{w.Start, w.End}}, claimed) {
			if p.end-p.start >= min(engine.LeastNoiseSeconds, w.End-w.Start) {
				kept = append(kept, result.UntranscribedWarning(p.start, p.end))
				after += p.end - p.start
			}
		}
	}
	for _, p := range t.speech() {
		explained += p.end - p.start
	}
	t.result.Warnings = kept
	if explained > 0 {
		t.result.Confidence = min(1, t.result.Confidence*(explained+before)/(explained+after))
	}
}

// speech returns the times of a turn's words or phones, or all of it if they could not be placed.
func (t *turn) speech() (periods []period) {
	if t.failure != nil {
		return []period{{t.Start, t.End}}
	}
	for _, tier := range t.result.Tiers[:min(1, len(t.result.Tiers))] {
		for _, interval := range tier.Intervals {
			if interval.End > interval.Start && !phone.IsSilence(interval.Label) {
				periods = append(periods, period{interval.Start, interval.End})
			}
		}
	}
	return periods
}

func overlaps(a, b *turn) (warnings []annotation.Warning) {
	var run period
	var seconds float64
	report := func() {
		if seconds >= leastOverlapSeconds {
			message := fmt.Sprintf("%.40q and %.40q speak at once for %.1f s, so the times are rough there", a.Speaker, b.Speaker, seconds)
			warnings = append(warnings, annotation.Warning{Kind: annotation.Overlap, Message: message, Start: run.start, End: run.end})
		}
	}
	for one, other := a.speech(), b.speech(); len(one) > 0 && len(other) > 0; {
		if both := (period{max(one[0].start, other[0].start), min(one[0].end, other[0].end)}); both.start < both.end {
			if seconds == 0 || both.start-run.end > overlapGapSeconds {
				report()
				run.start = both.start
				seconds = 0
			}
			run.end = both.end
			seconds += both.end - both.start
		}
		if one[0].end < other[0].end {
			one = one[1:]
		} else {
			other = other[1:]
		}
	}
	report()
	return warnings
}
