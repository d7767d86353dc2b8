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

// graft returns a lane's phones with one change made.
func (f *file) graft(ctx context.Context, phones []interval, c *comparison, g gap) (result []interval, err error) {
	from, to := g.phonesIn(phones)
	if len(g.added) == 0 {
		result = withoutPhones(phones, from, to, c.freshPhones)
	} else {
		result, err = f.withPhones(ctx, phones, from, to, c, g)
	}
	if err == nil && !tiles(result) {
		err = errNoRoomForText
	}
	return result, err
}

// phonesIn returns the phones that give way: those of the removed units, or the
// pause in which the added ones are heard, or none.
func (g gap) phonesIn(phones []interval) (from, to int) {
	if len(g.removed) > 0 {
		return nearestEdge(phones, g.removed[0].Start), nearestEdge(phones, g.removed[len(g.removed)-1].End)
	}
	heard := interval{Start: g.added[0].Start, End: g.added[len(g.added)-1].End}
	from = nearestEdge(phones, g.start)
	to = from
	for i := indexAt(phones, g.start+sameSeconds); i < len(phones) && phones[i].Start < g.end-sameSeconds; i++ {
		p := phones[i]
		// A phone that was typed into the pause gives way only to a word that is mostly that phone.
		isWord := p.Start > g.start-sameSeconds && p.End < g.end+sameSeconds && 2*overlap(p, heard) > heard.End-heard.Start
		if (quiet(p) || isWord) && (from == to || overlap(p, heard) > overlap(phones[from], heard)) {
			from, to = i, i+1
		}
	}
	return from, to
}

// withoutPhones takes phones[from:to] out. They leave a pause, unless their
// neighbours meet in the fresh alignment.
func withoutPhones(phones []interval, from, to int, fresh []interval) []interval {
	pause := interval{Start: edgeTime(phones, from), End: edgeTime(phones, to)}
	meet := from > 0 && to < len(phones) && !silent(phones[from-1]) && !silent(phones[to]) &&
		!(phones[from].Pinned && phones[to].Pinned) && !slices.ContainsFunc(cut(fresh, pause.Start, pause.End), quiet)
	if from == to {
		return phones
	} else if !meet {
		pause.Pinned, pause.Confidence = phones[from].Pinned, phones[from].Confidence
		if from > 0 && quiet(phones[from-1]) {
			from--
			pause = phones[from]
		}
		if to < len(phones) && quiet(phones[to]) {
			to++
		}
		pause.End = edgeTime(phones, to)
		return slices.Concat(phones[:from], []interval{pause}, phones[to:])
	}
	edge := fresh[nearest(fresh, (pause.Start+pause.End)/2)]
	for _, p := range []interval{phones[from], phones[to]} {
		if p.Pinned {
			edge = p
		}
	}
	time := min(max(edge.Start, pause.Start), pause.End)
	result := slices.Delete(slices.Clone(phones), from, to)
	setStart(result, from, time)
	result[from].Pinned, result[from].Confidence = edge.Pinned, edge.Confidence
	return result
}

// freeEdges reports which edges of phones[from:to] may move to suit new phones at other times.
func freeEdges(phones []interval, from, to int, p passage) (start, end bool) {
	start = from > 0 && edgeTime(phones, from) > p.At+sameSeconds
	end = to < len(phones) && edgeTime(phones, to) < p.To-sameSeconds
	if from < to {
		return start && !phones[from].Pinned && !phones[from-1].Typed, end && !touched(phones[to])
	}
	// A pin stays with the word that starts at it.
	return start, end && !phones[from].Pinned
}

// withPhones puts the added units' phones in the place of phones[from:to].
func (f *file) withPhones(ctx context.Context, phones []interval, from, to int, c *comparison, g gap) (_ []interval, err error) {
	heard := interval{Start: g.added[0].Start, End: g.added[len(g.added)-1].End}
	start, end := edgeTime(phones, from), edgeTime(phones, to)
	startFree, endFree := freeEdges(phones, from, to, c.passage)
	next := phoneAt(c.freshPhones, heard.End)

	// The run is the new phones, a pause where they leave room for one, and a neighbour on each side.
	left, right := slices.Clone(phones[max(0, from-1):from]), slices.Clone(phones[to:min(to+1, len(phones))])
	part := cut(c.freshPhones, heard.Start, heard.End)
	if from < to && leavesPause(heard.Start-start, left, phones[from], phoneAt(c.freshPhones, heard.Start-2*sameSeconds)) {
		part = slices.Insert(part, 0, interval{Start: start, End: heard.Start})
		startFree = false
	}
	if from < to && leavesPause(end-heard.End, right, phones[to-1], next) {
		part = append(part, interval{Start: heard.End, End: end, Confidence: next.Confidence})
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
	if !fits || slices.ContainsFunc(run, func(p interval) bool { return p.End-p.Start < pushedSeconds/2 }) {
		if !spread(run, first, last, interval{Start: start, End: end}, startFree, endFree) {
			return nil, errNoRoomForText
		}
		run, err = f.realignedRun(ctx, run)
		if err != nil {
			return nil, errors.Join(errNoRoomForText, err)
		}
	}

	// An edge that was only held goes back to the marks that it had.
	if !startFree {
		was := phoneAt(phones, start)
		run[first].Pinned, run[first].Confidence = was.Pinned && from < to, was.Confidence
	}
	if !endFree && last < len(run) {
		run[last].Pinned = phones[to].Pinned
	}
	return slices.Concat(phones[:from-len(left)], run, phones[to+len(right):]), nil
}

// leavesPause reports whether the seconds between new phones and their neighbour,
// if they have one, are a pause. old and fresh are what each alignment has there.
func leavesPause(seconds float64, neighbour []interval, old, fresh interval) bool {
	if len(neighbour) == 0 {
		return seconds >= pushedSeconds
	}
	return seconds > agreeSeconds && !quiet(neighbour[0]) && (quiet(old) || quiet(fresh))
}

// spread lays run[first:last] evenly over a stretch, as a start for realigning.
// At a free edge it takes half of the neighbour too. It reports whether they fit.
func spread(run []interval, first, last int, over interval, startFree, endFree bool) bool {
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
