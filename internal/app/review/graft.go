package review

// Putting one change of the text into a lane. Only its own phones are replaced,
// and only the two boundaries at its edges may move.

import (
	"context"
	"errors"
	"math"
	"slices"
)

var errNoRoomForText = errors.New("there is no room for the new text between the boundaries beside it; unpin or move them first")

// graft makes a change in a sheet that is the caller's own.
func (f *file) graft(ctx context.Context, s *sheet, l lane, c *comparison, g change) error {
	from, to := g.phonesIn(s.phonesOf(l))
	// The words' edges need not be the phones'.
	start, end := g.start, g.start
	if len(g.removed) > 0 {
		start, end = g.removed[0].Start, g.removed[len(g.removed)-1].End
	} else if from < to {
		start, end = max(g.start, s.phonesOf(l)[from].Start), min(g.end, s.phonesOf(l)[to-1].End)
	}
	var words []span
	if len(g.added) == 0 {
		s.Tiers[l.phones].Spans, words = withoutPhones(s.phonesOf(l), from, to, c.freshPhones)
	} else {
		phones, added, err := f.withPhones(ctx, s.phonesOf(l), from, to, c, g)
		if err != nil {
			return err
		}
		s.Tiers[l.phones].Spans, words = phones, added
	}
	if l.words >= 0 {
		s.Tiers[l.words].Spans = respan(s.wordsOf(l), start, end, words)
	}
	if s.isBroken() {
		return errNoRoomForText
	}
	return nil
}

// phonesIn returns the phones that give way: those of the removed units, or the
// pause in which the added ones are heard, or none.
func (g change) phonesIn(phones []span) (from, to int) {
	if len(g.removed) > 0 {
		return nearestEdge(phones, g.removed[0].Start), nearestEdge(phones, g.removed[len(g.removed)-1].End)
	}
	heard := span{Start: g.added[0].Start, End: g.added[len(g.added)-1].End}
	from = nearestEdge(phones, g.start)
	to = from
	for i := spanAt(phones, g.start+sameSeconds); i < len(phones) && phones[i].Start < g.end-sameSeconds; i++ {
		p := phones[i]
		// A phone that was typed into the pause gives way only to a word that is mostly that phone.
		isWord := p.Start > g.start-sameSeconds && p.End < g.end+sameSeconds && 2*overlap(p, heard) > heard.End-heard.Start
		if (p.quiet() || isWord) && (from == to || overlap(p, heard) > overlap(phones[from], heard)) {
			from, to = i, i+1
		}
	}
	return from, to
}

// withoutPhones takes phones[from:to] out. They leave a pause, unless their
// neighbours meet in the fresh alignment. It also returns what the words get there.
func withoutPhones(phones []span, from, to int, fresh []span) (result, words []span) {
	pause := span{Start: edgeTime(phones, from), End: edgeTime(phones, to)}
	meet := from > 0 && to < len(phones) && !phones[from-1].silent() && !phones[to].silent() &&
		!(phones[from].Pinned && phones[to].Pinned) && !slices.ContainsFunc(cut(fresh, pause.Start, pause.End), span.quiet)
	if from == to {
		return phones, []span{pause}
	} else if !meet {
		return splice(phones, []span{pause}), []span{pause}
	}
	edge := fresh[nearest(fresh, (pause.Start+pause.End)/2)]
	for _, p := range []span{phones[from], phones[to]} {
		if p.Pinned {
			edge = p
		}
	}
	time := min(max(edge.Start, pause.Start), pause.End)
	result = slices.Delete(slices.Clone(phones), from, to)
	setStart(result, from, time)
	result[from].Pinned, result[from].Confidence = edge.Pinned, edge.Confidence
	return result, []span{{Start: time, End: time}}
}

// freeEdges reports which edges of phones[from:to] may move to suit new phones at other times.
func freeEdges(phones []span, from, to int, p passage, heard span) (start, end bool) {
	start = from > 0 && edgeTime(phones, from) > p.At+sameSeconds
	end = to < len(phones) && edgeTime(phones, to) < p.To-sameSeconds
	if from < to {
		return start && !phones[from].Pinned && !phones[from-1].Typed, end && !phones[to].touched()
	}
	if start && end && phones[from].Pinned {
		// The pin stays as the nearer of the two edges.
		startsThere := math.Abs(heard.Start-phones[from].Start) < math.Abs(heard.End-phones[from].Start)
		return !startsThere, startsThere
	}
	return start, end
}

// withPhones puts the added units' phones in the place of phones[from:to]. It
// also returns the units, at their final times.
func (f *file) withPhones(ctx context.Context, phones []span, from, to int, c *comparison, g change) (result, units []span, err error) {
	heard := span{Start: g.added[0].Start, End: g.added[len(g.added)-1].End}
	start, end := edgeTime(phones, from), edgeTime(phones, to)
	startFree, endFree := freeEdges(phones, from, to, c.passage, heard)
	spoken := cut(c.freshPhones, heard.Start, heard.End)
	next := phoneAt(c.freshPhones, heard.End+sameSeconds)

	// The run is the new phones, a pause where they leave room for one, and a neighbour on each side.
	left, right := slices.Clone(phones[max(0, from-1):from]), slices.Clone(phones[to:min(to+1, len(phones))])
	part, offset := slices.Clone(spoken), 0
	if from < to && leavesPause(heard.Start-start, left, phones[from], phoneAt(c.freshPhones, heard.Start-sameSeconds)) {
		part = slices.Insert(part, 0, span{Start: start, End: heard.Start})
		offset, startFree = 1, false
	}
	if from < to && leavesPause(end-heard.End, right, phones[to-1], next) {
		part = append(part, span{Start: heard.End, End: end, Confidence: next.Confidence})
		endFree = false
	}
	first, last := len(left), len(left)+len(part)
	run := slices.Concat(left, part, right)
	fits := (startFree || math.Abs(part[0].Start-start) <= agreeSeconds) && (endFree || math.Abs(part[len(part)-1].End-end) <= agreeSeconds)
	if !startFree {
		run[first].Start, run[first].Pinned = start, true
	}
	if endFree {
		run[last].Start, run[last].Pinned, run[last].Confidence = heard.End, false, next.Confidence
	} else if last < len(run) {
		run[last].Pinned = true
	} else {
		run[last-1].End = end
	}
	for i := 1; i < len(run); i++ {
		run[i-1].End = run[i].Start
	}
	if !fits || slices.ContainsFunc(run, func(p span) bool { return p.End-p.Start < pushedSeconds/2 }) {
		if !spread(run, first, last, span{Start: start, End: end}, startFree, endFree) {
			return nil, nil, errNoRoomForText
		}
		run, err = f.realignedRun(ctx, run)
		if err != nil {
			return nil, nil, errors.Join(errNoRoomForText, err)
		}
	}

	// An edge that was only held goes back to the marks that it had.
	if !startFree {
		was := phoneAt(phones, start+sameSeconds)
		run[first].Pinned, run[first].Confidence = was.Pinned && from < len(phones), was.Confidence
	}
	if !endFree && last < len(run) {
		run[last].Pinned = phones[to].Pinned
	}
	for _, unit := range g.added {
		unit.Start = edgeTime(run, first+offset+nearestEdge(spoken, unit.Start))
		unit.End = edgeTime(run, first+offset+nearestEdge(spoken, unit.End))
		units = append(units, unit)
	}
	return slices.Concat(phones[:from-len(left)], run, phones[to+len(right):]), tiled(units, run[first].Start, run[last-1].End), nil
}

// leavesPause reports whether the seconds between new phones and their neighbour,
// if they have one, are a pause. old and fresh are what each alignment has there.
func leavesPause(seconds float64, neighbour []span, old, fresh span) bool {
	if len(neighbour) == 0 {
		return seconds >= pushedSeconds
	}
	return seconds > agreeSeconds && !neighbour[0].quiet() && (old.quiet() || fresh.quiet())
}

// spread lays run[first:last] evenly over a stretch, as a start for realigning.
// At a free edge it takes half of the neighbour too. It reports whether they fit.
func spread(run []span, first, last int, over span, startFree, endFree bool) bool {
	if startFree {
		over.Start -= min((over.Start-run[0].Start)/2, marginSeconds)
	}
	if endFree {
		over.End += min((run[last].End-over.End)/2, marginSeconds)
	}
	step := (over.End - over.Start) / float64(last-first)
	for i := max(first, 1); i <= min(last, len(run)-1); i++ {
		setStart(run, i, roundTime(over.Start+step*float64(i-first)))
	}
	return step >= leastSeconds
}
