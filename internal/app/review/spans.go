package review

// Searching and cutting rows of spans, which are in order of time.

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// spanAt returns the position of the first span that ends after a time.
func spanAt(spans []span, time float64) int {
	return sort.Search(len(spans), func(i int) bool { return spans[i].End > time })
}

// nearest returns the position of the span whose start is nearest to a time.
func nearest(spans []span, time float64) int {
	i := sort.Search(len(spans), func(i int) bool { return spans[i].Start >= time })
	if i == len(spans) || i > 0 && time-spans[i-1].Start < spans[i].Start-time {
		return i - 1
	}
	return i
}

// boundaryAt returns the position of the span that starts at a time, or -1.
func boundaryAt(spans []span, time float64) int {
	if i := nearest(spans, time); i >= 0 && math.Abs(spans[i].Start-time) < sameSeconds {
		return i
	}
	return -1
}

// setStart moves the boundary before span i.
func setStart(spans []span, i int, time float64) { spans[i-1].End, spans[i].Start = time, time }

func roundTime(seconds float64) float64 { return math.Round(seconds*1e6) / 1e6 }

// endingAt returns the position of the span that ends at a time, or -1.
func endingAt(spans []span, time float64) int {
	if i := spanAt(spans, time-sameSeconds); i < len(spans) && spans[i].End < time+sameSeconds {
		return i
	}
	return -1
}

func byStart(a, b span) int { return cmp.Compare(a.Start, b.Start) }

// mostOf returns the span that covers most of another.
func mostOf(spans []span, p span) (most span) {
	for i := spanAt(spans, p.Start); i < len(spans) && spans[i].Start < p.End; i++ {
		if overlap(spans[i], p) > overlap(most, p) {
			most = spans[i]
		}
	}
	return most
}

// overlap is the time that two spans share or, if negative, the distance between them.
func overlap(a, b span) float64 { return min(a.End, b.End) - max(a.Start, b.Start) }

// hasBoundary reports whether a span starts within some seconds of a time.
func hasBoundary(spans []span, time, within float64) bool {
	i := nearest(spans, time)
	return i >= 0 && math.Abs(spans[i].Start-time) <= within
}

// edgeTime returns the start of span i or, past the last, its end.
func edgeTime(spans []span, i int) float64 {
	if i == len(spans) {
		return spans[i-1].End
	}
	return spans[i].Start
}

// nearestEdge is like nearest, but the end of the last span counts too.
func nearestEdge(spans []span, time float64) int {
	i := nearest(spans, time)
	if math.Abs(edgeTime(spans, len(spans))-time) < math.Abs(spans[i].Start-time) {
		return len(spans)
	}
	return i
}

// tiles reports whether spans have lengths, and no gaps between them.
func tiles(spans []span) bool {
	for i, p := range spans {
		if p.End <= p.Start || i > 0 && p.Start != spans[i-1].End {
			return false
		}
	}
	return true
}

// tiled fills the gaps between spans. Of two that overlap, the later keeps its start.
func tiled(spans []span, start, end float64) []span {
	filled := make([]span, 0, len(spans)+2)
	for _, next := range spans {
		switch last := len(filled) - 1; {
		case next.Start-start > sameSeconds:
			filled = append(filled, span{Start: start, End: next.Start})
		case last >= 0 && next.Start > filled[last].Start:
			filled[last].End = next.Start
		default:
			next.Start = start
		}
		start = next.Start
		if next.End > next.Start {
			filled, start = append(filled, next), next.End
		}
	}
	if end-start > sameSeconds {
		filled = append(filled, span{Start: start, End: end})
	}
	return filled
}

func splitsLabel(spans []span, time float64) bool {
	i := spanAt(spans, time+sameSeconds)
	return i < len(spans) && spans[i].Start < time-sameSeconds && !spans[i].quiet()
}

// cut returns a copy of the spans between two times, trimmed to them.
func cut(spans []span, start, end float64) []span {
	from := spanAt(spans, start+sameSeconds)
	part := slices.Clone(spans[from:max(from, min(spanAt(spans, end-sameSeconds)+1, len(spans)))])
	if len(part) > 0 {
		if first := &part[0]; first.Start < start-sameSeconds {
			first.Pinned, first.Confidence = false, 0
		}
		part[0].Start, part[len(part)-1].End = start, end
	}
	return part
}

// splice returns spans with a part in place of what they had at its times.
func splice(spans, part []span) []span {
	part = slices.Clone(part)
	if i := boundaryAt(spans, part[0].Start); i >= 0 {
		part[0].Pinned, part[0].Confidence = spans[i].Pinned, spans[i].Confidence
	}
	return respan(spans, part[0].Start, part[len(part)-1].End, part)
}

// respan returns spans with a part in place of what they had between two times.
// Its neighbours stretch or shrink to meet it, and pauses that meet become one.
// A part without length only says where the neighbours meet.
func respan(spans []span, start, end float64, part []span) []span {
	var before, after []span
	if start > spans[0].Start+sameSeconds {
		before = cut(spans, spans[0].Start, start)
		before[len(before)-1].End = part[0].Start
	}
	if last := spans[len(spans)-1].End; end < last-sameSeconds {
		after = cut(spans, end, last)
		after[0].Start = part[len(part)-1].End
	}
	if part[0].Start == part[len(part)-1].End {
		part = nil
	}
	glue := func(left, right []span) []span {
		if last := len(left) - 1; last >= 0 && len(right) > 0 && left[last].quiet() && right[0].quiet() {
			left[last].End = right[0].End
			right = right[1:]
		}
		return append(left, right...)
	}
	return glue(glue(before, part), after)
}
