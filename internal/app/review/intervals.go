package review

// Telling, searching and cutting intervals, whose rows are in order of time.

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/judge"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

const (
	// sameSeconds is the distance under which two times are one boundary.
	sameSeconds = 1e-5
	// leastSeconds is the shortest interval that an edit may leave.
	leastSeconds = 0.001
	// agreeSeconds is the tolerance that a confidence speaks of.
	agreeSeconds = 0.020
)

type interval = annotation.Interval

func labelled(p interval) bool { return strings.TrimSpace(p.Label) != "" }

func lasts(p interval) bool { return p.End > p.Start }

func quiet(p interval) bool { return phone.IsSilence(strings.TrimSpace(p.Label)) }

func spoken(p interval) bool { return lasts(p) && !quiet(p) }

// touched reports whether the user has corrected a phone's start or its label.
func touched(p interval) bool { return p.Pinned || p.Typed }

// certainty is the confidence of a phone's start, with the user's word taken for it.
func certainty(p interval) float64 {
	if p.Pinned {
		return 1
	}
	return p.Confidence
}

func doubtful(p interval) bool { return certainty(p) > 0 && certainty(p) < judge.Even }

// known rounds a confidence, but never to the 0 that means unknown.
func known(confidence float64) float64 {
	if confidence <= 0 {
		return 0
	}
	return min(1, max(0.001, math.Round(confidence*1000)/1000))
}

func roundTime(seconds float64) float64 { return math.Round(seconds*1e6) / 1e6 }

func same(a, b float64) bool { return math.Abs(a-b) < sameSeconds }

func byStart(a, b interval) int { return cmp.Compare(a.Start, b.Start) }

// only returns a copy of the items that pass a test.
func only[T any](items []T, passes func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !passes(item) })
}

func mapped[T, U any](items []T, change func(T) U) []U {
	result := make([]U, len(items))
	for i, item := range items {
		result[i] = change(item)
	}
	return result
}

// indexAt returns the position of the first interval that ends after a time.
func indexAt(intervals []interval, time float64) int {
	return sort.Search(len(intervals), func(i int) bool { return intervals[i].End > time })
}

// phoneAt returns the phone that starts at a time or holds it, or else the last.
func phoneAt(phones []interval, time float64) interval {
	return phones[min(indexAt(phones, time+sameSeconds), len(phones)-1)]
}

// nearest returns the position of the interval whose start is nearest to a time.
func nearest(intervals []interval, time float64) int {
	i := sort.Search(len(intervals), func(i int) bool { return intervals[i].Start >= time })
	if i == len(intervals) || i > 0 && time-intervals[i-1].Start < intervals[i].Start-time {
		return i - 1
	}
	return i
}

// nearestEdge is like nearest, but the end of the last interval counts too.
func nearestEdge(intervals []interval, time float64) int {
	i := nearest(intervals, time)
	if math.Abs(edgeTime(intervals, len(intervals))-time) < math.Abs(intervals[i].Start-time) {
		return len(intervals)
	}
	return i
}

// edgeTime returns the start of interval i or, past the last, its end.
func edgeTime(intervals []interval, i int) float64 {
	if i == len(intervals) {
		return intervals[i-1].End
	}
	return intervals[i].Start
}

// boundaryAt returns the position of the interval that starts at a time, or -1.
func boundaryAt(intervals []interval, time float64) int {
	if i := nearest(intervals, time); i >= 0 && same(intervals[i].Start, time) {
		return i
	}
	return -1
}

// hasBoundary reports whether an interval starts within some seconds of a time.
func hasBoundary(intervals []interval, time, within float64) bool {
	i := nearest(intervals, time)
	return i >= 0 && math.Abs(intervals[i].Start-time) <= within
}

// setStart moves the boundary before phone i.
func setStart(phones []interval, i int, time float64) { phones[i-1].End, phones[i].Start = time, time }

// overlap is the time that two intervals share or, if negative, the distance between them.
func overlap(a, b interval) float64 { return min(a.End, b.End) - max(a.Start, b.Start) }

// mostOf returns the interval that covers most of another.
func mostOf(intervals []interval, p interval) (most interval) {
	for i := indexAt(intervals, p.Start); i < len(intervals) && intervals[i].Start < p.End; i++ {
		if overlap(intervals[i], p) > overlap(most, p) {
			most = intervals[i]
		}
	}
	return most
}

// tiles reports whether intervals have lengths, and no gaps between them.
func tiles(intervals []interval) bool {
	for i, p := range intervals {
		if !lasts(p) || i > 0 && p.Start != intervals[i-1].End {
			return false
		}
	}
	return true
}

// tiled fills the gaps between the intervals that last. Of two that overlap, the later keeps its start.
func tiled(intervals []interval, start, end float64) []interval {
	filled, endConfidence := make([]interval, 0, len(intervals)*5/4+2), 0.0
	for _, next := range intervals {
		switch last := len(filled) - 1; {
		case !lasts(next):
			continue
		case next.Start-start > sameSeconds:
			filled = append(filled, interval{Start: start, End: next.Start, Confidence: endConfidence})
		case last >= 0 && next.Start > filled[last].Start:
			filled[last].End = next.Start
		default:
			next.Start = start
		}
		next.Confidence = cmp.Or(next.Confidence, endConfidence)
		start, endConfidence = next.Start, next.EndConfidence
		if lasts(next) {
			next.EndConfidence = 0
			filled, start = append(filled, next), next.End
		}
	}
	if end-start > sameSeconds {
		filled = append(filled, interval{Start: start, End: end, Confidence: endConfidence})
	}
	return filled
}

// withoutGaps drops the empty intervals, but for those that someone has put a boundary between.
func withoutGaps(intervals []interval) (kept []interval) {
	for i, p := range intervals {
		if labelled(p) || i > 0 && !labelled(intervals[i-1]) || i+1 < len(intervals) && !labelled(intervals[i+1]) {
			kept = append(kept, p)
		}
	}
	return kept
}

// cut returns a copy of the phones between two times, trimmed to them.
func cut(phones []interval, start, end float64) []interval {
	from := indexAt(phones, start+sameSeconds)
	part := slices.Clone(phones[from:max(from, min(indexAt(phones, end-sameSeconds)+1, len(phones)))])
	if len(part) > 0 {
		if first := &part[0]; first.Start < start-sameSeconds {
			first.Pinned, first.Confidence = false, 0
		}
		part[0].Start, part[len(part)-1].End = start, end
	}
	return part
}
