package review

// Only phones are edited. The other levels follow them by the document's links,
// but for the edges that someone has put elsewhere, as Praat allows.

import (
	"math"
	"slices"

	"github.com/taualign/taualign/annotation"
)

// links says which number ties an interval of a level to its parts.
var links = map[string]func(annotation.Place) int{
	annotation.SyllableTier: func(p annotation.Place) int { return p.Syllable },
	annotation.WordTier:     func(p annotation.Place) int { return p.Word },
	annotation.RuleTier:     func(p annotation.Place) int { return p.Word },
	annotation.SentenceTier: func(p annotation.Place) int { return p.Sentence },
	annotation.LineTier:     func(p annotation.Place) int { return p.Line },
}

type extent struct{ start, end float64 }

// extents returns from when to when each whole's parts are spoken. A phone whose
// label was cleared keeps its link, and counts again once it has another.
func extents(parts []interval, link func(annotation.Place) int) map[int]extent {
	all := map[int]extent{}
	for _, p := range parts {
		if number := link(p.Place); number != 0 && spoken(p) {
			e, seen := all[number]
			if !seen {
				e.start = p.Start
			}
			all[number] = extent{e.start, p.End}
		}
	}
	return all
}

// follow brings all that lies over a lane's phones in line with them. The lane has its place in before too.
func (v *version) follow(l lane, before *version) {
	if l.words < 0 {
		return
	}
	m := motion{before.phonesOf(l), v.phonesOf(l)}
	v.arrange(&v.Tiers[l.words], m.carry(v.Tiers[l.words], m.was, m.now))
	for i, t := range v.allTiers() {
		switch isShown := i < len(v.Tiers); {
		case !isShown:
			t.Intervals = m.carry(*t, before.wordsOf(l), v.wordsOf(l))
		case t.Speaker != v.speakerOf(l) || t.Level == annotation.WordTier:
		case t.Level == annotation.SyllableTier:
			v.arrange(t, m.carry(*t, m.was, m.now))
		case t.Level == annotation.MarkTier:
			v.arrange(t, betweenWords(only(t.Intervals, labelled), only(v.wordsOf(l), spoken), m))
		case links[t.Level] != nil:
			v.arrange(t, m.carry(*t, before.wordsOf(l), v.wordsOf(l)))
		}
	}
}

// motion is a lane's phones before and after an edit.
type motion struct{ was, now []interval }

// of returns where a time is now, if it was a boundary that has only moved.
func (m motion) of(time float64) float64 {
	if i := boundaryAt(m.was, time); i >= 0 && len(m.was) == len(m.now) {
		return m.now[i].Start
	}
	return time
}

// carry returns a tier's labelled intervals with the edges of their parts.
func (m motion) carry(t annotation.Tier, oldParts, parts []interval) []interval {
	link := links[t.Level]
	was, now := extents(oldParts, link), extents(parts, link)
	// edge moves a start or, with a side of 1, an end.
	edge := func(time, was, now, side float64) float64 {
		if same(time, was) {
			return now
		}
		own := m.of(time)
		isLeftBehind := (time-was)*side > 0 && (own-now)*side < 0
		if t.Level == annotation.WordTier {
			isLeftBehind = was != now && math.Abs(float64(nearestEdge(m.now, own)-nearestEdge(m.now, now))) > 1
		}
		if isLeftBehind {
			return now
		}
		return own
	}
	wholes := only(t.Intervals, labelled)
	for i := range wholes {
		p := &wholes[i]
		from, isOld := was[link(p.Place)]
		to, hasParts := now[link(p.Place)]
		if isOld && hasParts {
			p.Start, p.End = edge(p.Start, from.start, to.start, -1), edge(p.End, from.end, to.end, 1)
		} else if quiet(*p) {
			p.Start, p.End = m.of(p.Start), m.of(p.End)
		}
		if hasParts && (!isOld || !lasts(*p)) {
			p.Start, p.End, p.Skipped = to.start, to.end, false
		}
	}
	return wholes
}

// betweenWords keeps each mark of the text to the time between the words on either side of it.
func betweenWords(marks, words []interval, m motion) []interval {
	for i := range marks {
		mark := &marks[i]
		if mark.To == 0 {
			continue // the user's own
		}
		mark.Start, mark.End = m.of(mark.Start), m.of(mark.End)
		next, _ := slices.BinarySearchFunc(words, mark.From, func(word interval, from int) int { return word.From - from })
		if next < len(words) {
			mark.Start, mark.End = min(mark.Start, words[next].Start), min(mark.End, words[next].Start)
		}
		if next > 0 {
			mark.Start, mark.End = max(mark.Start, words[next-1].End), max(mark.End, words[next-1].End)
		}
	}
	return marks
}

// arrange gives a tier its labelled intervals. Of two that overlap, a named pause gives
// way, or else the earlier. Boundaries that someone left between empty intervals stay.
func (v *version) arrange(t *annotation.Tier, intervals []interval) {
	reached := v.Start
	for i, p := range intervals {
		if p.Skipped {
			intervals[i].Start, intervals[i].End = reached, reached
		} else if !quiet(p) {
			reached = p.End
		}
	}
	slices.SortStableFunc(intervals, byStart)
	var last *interval
	for i := range intervals {
		p := &intervals[i]
		if last != nil && last.End > p.Start && quiet(*p) {
			p.Start = min(last.End, p.End)
		} else if last != nil && last.End > p.Start && lasts(*p) {
			last.End = p.Start
		}
		if lasts(*p) {
			last = p
		}
	}
	for k := 1; k < len(t.Intervals); k++ {
		if a, b := t.Intervals[k-1], t.Intervals[k]; !labelled(a) && !labelled(b) && a.End == b.Start {
			intervals = v.withBoundary(intervals, t.Intervals[k].Start)
		}
	}
	t.Intervals = intervals
}

// withBoundary parts the gap at a time, if there is one, into two empty intervals.
func (v *version) withBoundary(intervals []interval, time float64) []interval {
	filled := tiled(intervals, v.Start, v.Duration)
	gap := phoneAt(filled, time)
	if labelled(gap) || gap.Start >= time {
		return intervals
	}
	intervals = slices.DeleteFunc(intervals, func(p interval) bool { return !labelled(p) && p.Start == gap.Start })
	intervals = append(intervals, interval{Start: gap.Start, End: time}, interval{Start: time, End: gap.End})
	slices.SortStableFunc(intervals, byStart)
	return intervals
}

// looseEdges returns the edges of a lane's words that lie inside phones. They count as pinned.
func (v *version) looseEdges(l lane) (edges []*float64) {
	words, phones := v.wordsOf(l), v.phonesOf(l)
	for i := range words {
		for _, edge := range []*float64{&words[i].Start, &words[i].End} {
			if lasts(words[i]) && !same(*edge, edgeTime(phones, nearestEdge(phones, *edge))) {
				edges = append(edges, edge)
			}
		}
	}
	return edges
}
