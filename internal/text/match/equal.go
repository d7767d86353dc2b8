package match

import (
	"slices"
	"sort"
	"sync"
)

// Equal returns the position in b of each item of a that both have in the same
// order, and -1 for the others. Of two like choices it takes the one with fewer gaps.
func Equal[T comparable](a, b []T) []int {
	const gap, never = 4, 1 << 20
	head := 0
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	partners := make([]int, head, len(a))
	for i := range partners {
		partners[i] = i
	}
	a, b = a[head:], b[head:]
	guide := sync.OnceValue(func() []int { return guideByUnique(a, b) })
	for _, j := range Partners(len(a), len(b), Costs{
		Gap: gap, Opening: 1,
		Near: func(i int) int { return guide()[i] },
		Pair: func(i, j int) int { return costUnless(a[i] == b[j], never) },
	}) {
		if j >= 0 {
			j += head
		}
		partners = append(partners, j)
	}
	return partners
}

// Distance is the Levenshtein distance.
func Distance[T comparable](a, b []T) int {
	costs := Costs{
		Gap:  1,
		Near: func(i int) int { return i * len(b) / len(a) },
		Pair: func(i, j int) int { return costUnless(a[i] == b[j], 1) },
	}
	distance := len(a) + len(b)
	for i, j := range Partners(len(a), len(b), costs) {
		if j >= 0 {
			distance += costs.Pair(i, j) - 2
		}
	}
	return distance
}

func costUnless(same bool, cost int) int {
	if same {
		return 0
	}
	return cost
}

// guideByUnique says about where in b each item of a lies, by the nearest in the
// longest chain of items that b has once.
func guideByUnique[T comparable](a, b []T) []int {
	place := make(map[T]int, len(b))
	for j, item := range b {
		if _, again := place[item]; again {
			j = -1
		}
		place[item] = j
	}
	var ends []int // of the best chain of each length
	before := make([]int, len(a))
	for i, item := range a {
		if j, ok := place[item]; ok && j >= 0 {
			length := sort.Search(len(ends), func(n int) bool { return place[a[ends[n]]] >= j })
			if before[i] = -1; length > 0 {
				before[i] = ends[length-1]
			}
			ends = slices.Replace(ends, length, min(length+1, len(ends)), i)
		}
	}
	anchors := make([]int, len(ends))
	for n := len(ends) - 1; n >= 0; n-- {
		if anchors[n] = ends[n]; n+1 < len(ends) {
			anchors[n] = before[anchors[n+1]]
		}
	}
	guide, floor := make([]int, len(a)), 0
	for i := range guide {
		for len(anchors) > 1 && anchors[1]-i < i-anchors[0] {
			anchors = anchors[1:]
		}
		if guide[i] = i * len(b) / len(a); len(anchors) > 0 {
			guide[i] = max(floor, place[a[anchors[0]]]+i-anchors[0])
		}
		floor = guide[i]
	}
	return guide
}
