// Utterances without times, in a file where most have them.

package annotation

import (
	"maps"
	"slices"
	"strings"
)

const (
	// leastWordSeconds is what a gap must have for each word that it is to hold.
	leastWordSeconds = 0.15
	// mostWordSeconds is allowed for each word after the last time.
	mostWordSeconds = 2
)

// fromPartlyTimedTurns uses the times if three in four turns have them.
func fromPartlyTimedTurns(turns []Turn) *Annotation {
	if untimed := slices.DeleteFunc(slices.Clone(turns), isTimed); 4*len(untimed) > len(turns) {
		for i := range turns {
			turns[i].Start, turns[i].End = 0, 0
		}
		return &Annotation{Turns: turns}
	}
	var placed []Turn
	for len(turns) > 0 {
		next := 0
		for next < len(turns) && !isTimed(turns[next]) {
			next++
		}
		placed = placeInGap(placed, turns[:next], turns[next:])
		end := min(next+1, len(turns))
		placed, turns = append(placed, turns[next:end]...), turns[end:]
	}
	return fromTurns(placed)
}

// placeInGap adds untimed turns to those before. Each speaker's have the whole gap
// up to those after. If that is too short, they were said within a neighbour's
// time: they join one by the same speaker, or else overlap both.
func placeInGap(before, untimed, after []Turn) []Turn {
	words, bySpeaker := 0, map[string][]Turn{}
	for _, turn := range untimed {
		words += len(strings.Fields(turn.Text))
		bySpeaker[turn.Speaker] = append(bySpeaker[turn.Speaker], turn)
	}
	previous := &Turn{}
	if len(before) > 0 {
		previous = &before[len(before)-1]
	}
	start := previous.End
	next := &Turn{Start: start + mostWordSeconds*float64(words+1)}
	if len(after) > 0 {
		next = &after[0]
	}
	end := next.Start
	var added []Turn
	for _, speaker := range slices.Sorted(maps.Keys(bySpeaker)) {
		turn := func(start, end float64, parts ...[]Turn) Turn {
			whole := joined(slices.Concat(parts...), "\n")
			whole.Speaker, whole.Start, whole.End = speaker, start, end
			return whole
		}
		switch own := bySpeaker[speaker]; {
		case end-start >= leastWordSeconds*float64(words):
			added = append(added, turn(start, end, own))
		case next.Speaker == speaker:
			*next = turn(min(start, next.Start), next.End, own, []Turn{*next})
		case previous.Speaker == speaker:
			*previous = turn(previous.Start, max(end, previous.End), []Turn{*previous}, own)
		default:
			added = append(added, turn(min(previous.Start, next.Start), max(start, next.End), own))
		}
	}
	return append(before, added...)
}
