package lexicon

// Lists of alternatives, likeliest first and never longer than maxPronunciations.
// A pronunciation is a []string of phones; a reading is a string of English
// words with spaces between them.

import (
	"slices"
	"strings"
)

// maxPronunciations bounds the alternatives of one word, and so the search.
const maxPronunciations = 24

// merge appends the pronunciations that list lacks, while there is room.
func merge(list [][]string, more ...[][]string) [][]string {
	for _, pronunciations := range more {
		for _, phones := range pronunciations {
			known := slices.ContainsFunc(list, func(p []string) bool { return slices.Equal(p, phones) })
			if !known && len(list) < maxPronunciations {
				list = append(list, phones)
			}
		}
	}
	return list
}

// interleave takes the first of every list, then the second, and so on, so that
// the variants of one reading do not crowd out another reading.
func interleave[T any](lists ...[]T) []T {
	var taken []T
	for rank := range maxPronunciations {
		for _, list := range lists {
			if rank < len(list) {
				taken = append(taken, list[rank])
			}
		}
	}
	return taken
}

// product joins one alternative from each slot, in order of their summed ranks.
// It is empty if any slot is.
func product[T any](slots [][]T, join func(a, b T) T) []T {
	if len(slots) == 0 {
		return nil
	}
	joined, ranks := slots[0], make([]int, len(slots[0]))
	for i := range ranks {
		ranks[i] = i
	}
	for _, slot := range slots[1:] {
		var next []T
		var nextRanks []int
		for sum := 0; len(next) < min(maxPronunciations, len(joined)*len(slot)); sum++ {
			for i, head := range joined {
				if j := sum - ranks[i]; j >= 0 && j < len(slot) && len(next) < maxPronunciations {
					next, nextRanks = append(next, join(head, slot[j])), append(nextRanks, sum)
				}
			}
		}
		joined, ranks = next, nextRanks
	}
	return joined
}

// chain returns the pronunciations of several pieces said in turn.
func chain(slots ...[][]string) [][]string {
	return merge(nil, product(slots, func(a, b []string) []string { return slices.Concat(a, b) }))
}

// phrase returns the readings of several pieces said in turn.
func phrase(slots ...[]string) []string {
	return product(slots, func(a, b string) string { return strings.TrimSpace(a + " " + b) })
}

// either lists readings; an empty one makes its slot optional.
func either(readings ...string) []string { return readings }

// union joins lists of readings, without repeats.
func union(lists ...[]string) []string {
	var readings []string
	for _, reading := range slices.Concat(lists...) {
		if !slices.Contains(readings, reading) && len(readings) < maxPronunciations {
			readings = append(readings, reading)
		}
	}
	return readings
}
