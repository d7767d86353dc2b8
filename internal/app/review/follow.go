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
		if e, seen := all[link(p.Place)]; seen && spoken(p) {
			all[link(p.Place)] = extent{e.start, p.End}
		} else if link(p.Place) != 0 && spoken(p) {
			all[link(p.Place)] = extent{p.Start, p.End}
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
	v.Tiers[l.words].Intervals = arranged(m.carry(v.Tiers[l.words], m.was, m.now))
	for i, t := range v.allTiers() {
		switch isShown := i < len(v.Tiers); {
		case !isShown:
			t.Intervals = m.carry(*t, before.wordsOf(l), v.wordsOf(l))
		case t.Speaker != v.speakerOf(l) || t.Level == annotation.WordTier:
		case t.Level == annotation.SyllableTier:
			t.Intervals = arranged(m.carry(*t, m.was, m.now))
		case t.Level == annotation.MarkTier:
			t.Intervals = m.betweenWords(t.Intervals, tiled(only(v.wordsOf(l), spoken), v.Start, v.Duration))
		case links[t.Level] != nil:
			t.Intervals = arranged(m.carry(*t, before.wordsOf(l), v.wordsOf(l)))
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

// carry returns a tier's intervals with the edges of their parts. An edge that was
// elsewhere stays there, as long as the interval keeps some of its parts.
func (m motion) carry(t annotation.Tier, oldParts, parts []interval) []interval {
	link := links[t.Level]
	was, now := extents(oldParts, link), extents(parts, link)
	edge := func(time, was, now float64) float64 {
		if same(time, was) {
			return now
		}
		return m.of(time)
	}
	return mapped(t.Intervals, func(p interval) interval {
		from, isOld := was[link(p.Place)]
		to, hasParts := now[link(p.Place)]
		if isOld && hasParts {
			p.Start, p.End = edge(p.Start, from.start, to.start), edge(p.End, from.end, to.end)
		} else if quiet(p) {
			p.Start, p.End = m.of(p.Start), m.of(p.End)
		}
		if hasParts && (!isOld || overlap(p, interval{Start: to.start, End: to.end}) <= 0) {
			p.Start, p.End, p.Skipped = to.start, to.end, false
		}
		return p
	})
}

// betweenWords keeps each mark of the text within the pause that it mostly lies in. The words tile their time.
func (m motion) betweenWords(marks, words []interval) []interval {
	pauses := only(words, quiet)
	return mapped(marks, func(mark interval) interval {
		if isInText(mark) {
			mark.Start, mark.End = m.of(mark.Start), m.of(mark.End)
			pause := mostOf(pauses, mark)
			mark.Start = max(mark.Start, pause.Start)
			mark.End = max(mark.Start, min(mark.End, pause.End))
		}
		return mark
	})
}

// arranged puts intervals in order of time, with those that were skipped after the one before them.
// Of two that overlap, a pause gives way, or else the earlier.
func arranged(intervals []interval) []interval {
	reached := 0.0
	for i, p := range intervals {
		if p.Skipped {
			intervals[i].Start, intervals[i].End = reached, reached
		} else if !quiet(p) {
			reached = p.End
		}
	}
	slices.SortStableFunc(intervals, byStart)
	last := &interval{End: math.Inf(-1)}
	for i := range intervals {
		p := &intervals[i]
		if quiet(*p) {
			p.Start = max(p.Start, min(last.End, p.End))
		}
		if lasts(*p) {
			last.End, last = min(last.End, p.Start), p
		}
	}
	return intervals
}
