package turns

// What turns that share a time say about each other. It costs n log n in their words.

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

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

func byStart(a, b period) int { return cmp.Compare(a.start, b.start) }

// without returns what is left of a period when others, which are in order and apart, are taken out.
func (p period) without(others []period) (left []period) {
	for _, other := range others[sort.Search(len(others), func(i int) bool { return others[i].end > p.start }):] {
		if other.start >= p.end {
			break
		}
		if other.start > p.start {
			left = append(left, period{p.start, other.start})
		}
		p.start = other.end
	}
	if p.start < p.end {
		left = append(left, p)
	}
	return left
}

// excuseOthers withdraws the warnings of untranscribed speech that another turn accounts for.
// A turn accounts for all its times, but where it too found speech that it lacks.
func excuseOthers(turns []turn) {
	var claims, claimed []period
	for _, t := range turns {
		if t.result == nil {
			continue
		}
		var lacked []period
		for _, w := range t.result.Warnings {
			if w.Kind == annotation.Untranscribed {
				lacked = append(lacked, period{w.Start, w.End})
			}
		}
		claims = append(claims, period{t.Start, t.End}.without(lacked)...)
	}
	slices.SortFunc(claims, byStart)
	for _, p := range claims {
		if last := len(claimed) - 1; last >= 0 && p.start <= claimed[last].end {
			claimed[last].end = max(claimed[last].end, p.end)
		} else {
			claimed = append(claimed, p)
		}
	}
	for _, t := range turns {
		if t.result != nil {
			t.result.Warnings = excused(t.result.Warnings, claimed)
		}
	}
}

// excused takes periods out of the warnings of untranscribed speech.
func excused(warnings []annotation.Warning, claimed []period) (kept []annotation.Warning) {
	for _, w := range warnings {
		if w.Kind != annotation.Untranscribed {
			kept = append(kept, w)
			continue
		}
		for _, p := range (period{w.Start, w.End}).without(claimed) {
			if p.end-p.start >= min(engine.LeastNoiseSeconds, w.End-w.Start) {
				kept = append(kept, result.UntranscribedWarning(p.start, p.end))
			}
		}
	}
	return kept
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

// overlaps warns of speakers who talk at once on one channel.
func overlaps(turns []turn) (warnings []annotation.Warning) {
	type word struct {
		period
		*turn
	}
	var words []word
	for i := range turns {
		if t := &turns[i]; t.result != nil {
			for _, p := range t.speech() {
				words = append(words, word{p, t})
			}
		}
	}
	slices.SortStableFunc(words, func(a, b word) int { return cmp.Or(a.channel-b.channel, byStart(a.period, b.period)) })
	var (
		holder  word // the one so far that ends last
		run     period
		pair    [2]*turn
		seconds float64
	)
	report := func() {
		if seconds >= leastOverlapSeconds {
			slices.SortStableFunc(pair[:], func(a, b *turn) int { return cmp.Compare(a.Start, b.Start) })
			message := fmt.Sprintf("%.40q and %.40q speak at once for %.1f s, so the times are rough there", pair[0].Speaker, pair[1].Speaker, min(seconds, run.end-run.start))
			warnings = append(warnings, annotation.Warning{Kind: annotation.Overlap, Message: message, Start: run.start, End: run.end})
		}
		seconds = 0
	}
	for _, w := range words {
		if holder.turn == nil || w.channel != holder.channel {
			report()
			holder = w
		}
		if end := min(w.end, holder.end); w.start < end && w.Speaker != holder.Speaker {
			if seconds == 0 || w.start-run.end > overlapGapSeconds {
				report()
				run, pair = period{w.start, end}, [2]*turn{holder.turn, w.turn}
			}
			run.end = max(run.end, end)
			seconds += end - w.start
		}
		if w.end > holder.end {
			holder = w
		}
	}
	report()
	return warnings
}
