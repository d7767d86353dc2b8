// When cues are shown, for new subtitles and for retimed ones.

package annotation

import (
	"cmp"
	"slices"
)

// schedule gives times to the cues in which nothing was heard, lets short ones
// stay up, and returns all in order of start.
func schedule(cues []*cue, duration float64) []*cue {
	for from := 0; from < len(cues); from++ {
		to := from
		for to < len(cues) && !cues[to].isTimed() {
			to++
		}
		if to > from {
			fitBetween(cues, from, to, duration)
		}
		from = to
	}
	sorted := slices.SortedStableFunc(slices.Values(cues), func(a, b *cue) int { return cmp.Compare(a.start, b.start) })
	for i, c := range sorted {
		limit := duration
		if i+1 < len(sorted) {
			limit = sorted[i+1].start
		}
		c.end = max(c.end, min(c.start+cueLeastSeconds, limit))
	}
	return sorted
}

// fitBetween shares the pause among the cues from from to to. If there is next
// to none, a neighbour gives up a little of its time, so that no text is lost.
func fitBetween(cues []*cue, from, to int, duration float64) {
	const leastSeconds, mostSeconds = 0.01, 3.0
	count := float64(to - from)
	start, end := 0.0, duration
	if from > 0 {
		start = cues[from-1].end
	}
	if to < len(cues) {
		end = cues[to].start
	}
	end = max(start, end)
	if lack := count*leastSeconds - (end - start); lack > 0 && from > 0 {
		start -= min(lack, (start-cues[from-1].start)/2)
		cues[from-1].end = start
	} else if lack > 0 && to < len(cues) {
		end += min(lack, (cues[to].end-end)/2)
		cues[to].start = end
	}
	share := (end - start) / count
	for i, c := range cues[from:to] {
		c.start = start + share*float64(i)
		c.end = c.start + min(share, mostSeconds)
	}
}
