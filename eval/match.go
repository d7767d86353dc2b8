package eval

import (
	"math"
	"slices"
	"sort"

	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/text/match"
)

const (
	gapCost       = 75  // of an insertion or a deletion
	openingCost   = 50  // of a run of either
	unrelatedCost = 140 // of a substitution whose sounds are not both known

	// Labels that lie far apart pair reluctantly. It costs less than two gaps, so
	// an alignment that is far off is still matched, and scored as the miss it is.
	farSeconds = 1
	farCost    = 80
)

// token is a label to match.
type token struct {
	symbol
	time float64
}

// partnersOf returns the position in hyp of each token of ref, or -1.
func partnersOf(ref, hyp []token) []int {
	if slices.EqualFunc(ref, hyp, func(a, b token) bool { return a.key == b.key }) {
		partners := make([]int, len(ref))
		for i := range partners {
			partners[i] = i
		}
		return partners
	}
	// Labels become small integers, since every pair of them is priced.
	keys, sounds := map[string]int{}, []phone.Phone{}
	var codes []struct{ key, sound int }
	for _, t := range slices.Concat(ref, hyp) {
		if keys[t.key] == 0 {
			keys[t.key] = len(keys) + 1
		}
		if !slices.Contains(sounds, t.sound) {
			sounds = append(sounds, t.sound)
		}
		codes = append(codes, struct{ key, sound int }{keys[t.key], slices.Index(sounds, t.sound)})
	}
	prices := slices.Repeat([]int{unrelatedCost}, len(sounds)*len(sounds))
	for i := range prices {
		if a, b := sounds[i/len(sounds)], sounds[i%len(sounds)]; a.Class != phone.Unknown && b.Class != phone.Unknown {
			// From a distance of 3.5, as between a vowel and a stop, two gaps are cheaper.
			prices[i] = int(60 + 55*phone.Distance(a, b))
		}
	}
	return match.Partners(len(ref), len(hyp), match.Costs{
		Gap: gapCost, Opening: openingCost,
		Near: func(i int) int { return sort.Search(len(hyp), func(j int) bool { return hyp[j].time >= ref[i].time }) },
		Pair: func(i, j int) (cost int) {
			if r, h := codes[i], codes[len(ref)+j]; r.key != h.key {
				cost = prices[r.sound*len(sounds)+h.sound]
			}
			if math.Abs(ref[i].time-hyp[j].time) > farSeconds {
				cost += farCost
			}
			return cost
		},
	})
}
