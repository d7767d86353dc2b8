package eval

import (
	"math"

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

// code is a token in small integers, which index the costs of substitutions.
type code struct{ key, sound int32 }

func intern[K comparable](ids map[K]int32, k K) int32 {
	id, ok := ids[k]
	if !ok {
		id = int32(len(ids))
		ids[k] = id
	}
	return id
}

func encode(tokens []token, keys map[string]int32, sounds map[phone.Phone]int32) []code {
	codes := make([]code, len(tokens))
	for i, t := range tokens {
		codes[i] = code{intern(keys, t.key), intern(sounds, t.sound)}
	}
	return codes
}

func substitutionCosts(sounds map[phone.Phone]int32) [][]int32 {
	costs := make([][]int32, len(sounds))
	for a, i := range sounds {
		costs[i] = make([]int32, len(sounds))
		for b, j := range sounds {
			costs[i][j] = unrelatedCost
			if a.Class != phone.Unknown && b.Class != phone.Unknown {
				// From a distance of 3.5, as between a vowel and a stop, two gaps are cheaper.
				costs[i][j] = int32(60 + 55*phone.Distance(a, b))
			}
		}
	}
	return costs
}

// partnersOf returns the position in hyp of each token of ref, or -1.
func partnersOf(ref, hyp []token) []int {
	keys, sounds := map[string]int32{}, map[phone.Phone]int32{}
	refCodes, hypCodes := encode(ref, keys, sounds), encode(hyp, keys, sounds)
	prices := substitutionCosts(sounds)
	centre := 0
	return match.Partners(len(ref), len(hyp), match.Costs{
		Gap: gapCost, Opening: openingCost,
		Near: func(i int) int {
			for centre < len(hyp) && hyp[centre].time < ref[i].time {
				centre++
			}
			return centre
		},
		Pair: func(i, j int) (cost int) {
			if r, h := refCodes[i], hypCodes[j]; r.key != h.key {
				cost = int(prices[r.sound][h.sound])
			}
			if math.Abs(ref[i].time-hyp[j].time) > farSeconds {
				cost += farCost
			}
			return cost
		},
	})
}
