package pronounce

// Lists of alternatives, likeliest first and never longer than MaxPronunciations.
// A pronunciation is a []string of phones; a reading is words with spaces between them.

import (
	"slices"
	"strings"
)

// MaxPronunciations bounds the alternatives of one word, and so the search.
const MaxPronunciations = 24

// Merge appends the pronunciations that list lacks, while there is room.
func Merge(list [][]string, more ...[][]string) [][]string {
	for _, phones := range slices.Concat(more...) {
		if !Holds(list, phones) && len(list) < MaxPronunciations {
			list = append(list, phones)
		}
	}
	return list
}

// Holds reports whether phones are one of some pronunciations.
func Holds(pronunciations [][]string, phones []string) bool {
	return slices.ContainsFunc(pronunciations, func(other []string) bool { return slices.Equal(other, phones) })
}

// Usual returns the first pronunciation, or nil.
func Usual(pronunciations [][]string) []string { return slices.Concat(First(pronunciations, 1)...) }

// Map returns what a function makes of each item. It is nil if there is none.
func Map[T, U any](items []T, f func(T) U) (made []U) {
	for _, item := range items {
		made = append(made, f(item))
	}
	return made
}

// Interleave takes the first of every list, then the second, and so on, so that
// the variants of one reading do not crowd out another reading.
func Interleave[T any](lists ...[]T) (taken []T) {
	for rank := range MaxPronunciations {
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
	joined, ranks := make([]T, min(1, len(slots))), []int{0}
	for _, slot := range slots {
		var next []T
		var nextRanks []int
		for sum := 0; len(next) < min(MaxPronunciations, len(joined)*len(slot)); sum++ {
			for i, head := range joined {
				if j := sum - ranks[i]; j >= 0 && j < len(slot) && len(next) < MaxPronunciations {
					next = append(next, join(head, slot[j]))
					nextRanks = append(nextRanks, sum)
				}
			}
		}
		joined, ranks = next, nextRanks
	}
	return joined
}

// Chain returns the pronunciations of several pieces said in turn.
func Chain(slots ...[][]string) [][]string {
	return Merge(nil, product(slots, func(a, b []string) []string { return slices.Concat(a, b) }))
}

// Phrase returns the readings of several pieces said in turn.
func Phrase(slots ...[]string) []string {
	return product(slots, func(a, b string) string { return strings.TrimSpace(a + " " + b) })
}

// Union joins lists of readings, without repeats.
func Union(lists ...[]string) (readings []string) {
	for _, reading := range slices.Concat(lists...) {
		if !slices.Contains(readings, reading) && len(readings) < MaxPronunciations {
			readings = append(readings, reading)
		}
	}
	return readings
}

// First returns the first n of a list, or all if it has fewer.
func First[T any](list []T, n int) []T { return slices.Clip(list[:min(n, len(list))]) }

// FirstOf returns the first list that has anything.
func FirstOf[T any](lists ...[]T) []T {
	return lists[max(0, slices.IndexFunc(lists, func(list []T) bool { return len(list) > 0 }))]
}

// Least returns the first item of the lowest cost, or a zero value if there is none.
func Least[T any](items []T, cost func(T) int) (least T) {
	if costs := Map(items, cost); costs != nil {
		least = items[slices.Index(costs, slices.Min(costs))]
	}
	return least
}
