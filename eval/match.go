package eval

// Matching two label sequences by weighted edit distance, with a cost for opening
// a gap (Gotoh's algorithm). Without that, labels beside a lost passage would be
// scattered through it wherever they happen to recur.
//
// Up to maxCells the search is complete. Past that, some eight minutes of phones,
// each reference label is compared only with a band of hypothesis labels around
// its own time, so time and memory stay linear.

import (
	"math"

	"github.com/taualign/taualign/internal/pronounce/phone"
)

const (
	maxCells     = 32 << 20 // a byte each
	minHalfWidth = 100      // labels either side, however long the recording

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

// span is the columns first to last of one row of the search.
type span struct{ first, last int }

// band returns the columns to search in each of the len(ref)+1 rows.
func band(ref, hyp []token, cells int) []span {
	half := len(hyp)
	if float64(len(ref)+1)*float64(len(hyp)+1) > float64(cells) {
		half = max(minHalfWidth, cells/(2*len(ref)+2))
	}
	rows := make([]span, len(ref)+1)
	centre := 0
	for i := range rows {
		rows[i].first = max(0, centre-half)
		for centre < len(hyp) && (i == len(ref) || hyp[centre].time < ref[i].time) {
			centre++
		}
		rows[i].last = min(len(hyp), centre+half)
	}
	return rows
}

// step records how the cheapest paths reached a cell.
type step uint8

const (
	deletion        step = 1 << iota // the cheapest of all ends in one
	insertion                        // likewise; with neither, in a substitution
	longerDeletion                   // the cheapest that ends in a deletion has one before it
	longerInsertion                  // likewise
)

// match returns the position in hyp of each token of ref, or -1.
func match(ref, hyp []token, cells int) []int {
	rows := band(ref, hyp, cells)
	steps := search(ref, hyp, rows)
	partners := make([]int, len(ref))
	var gap step // the run being traced back, if any
	for i, j := len(ref), len(hyp); i > 0; {
		here := steps[i][j-rows[i].first]
		if gap == 0 {
			gap = here & (deletion | insertion)
		}
		longer := longerInsertion
		switch gap {
		case deletion:
			i, longer = i-1, longerDeletion
			partners[i] = -1
		case insertion:
			j--
		default:
			i, j = i-1, j-1
			partners[i] = j
		}
		if here&longer == 0 {
			gap = 0
		}
	}
	return partners
}

func search(ref, hyp []token, rows []span) [][]step {
	keys, sounds := map[string]int32{}, map[phone.Phone]int32{}
	refCodes, hypCodes := encode(ref, keys, sounds), encode(hyp, keys, sounds)
	prices := substitutionCosts(sounds)

	const unreachable = int64(math.MaxInt64 / 2)
	// extend returns the cost of one more gap, and longer if it continues a run.
	extend := func(inRun, anyPath int64, longer step) (int64, step) {
		if inRun < anyPath+openingCost {
			return inRun + gapCost, longer
		}
		return anyPath + openingCost + gapCost, 0
	}
	steps := make([][]step, len(rows))
	above, costs, deleting := make([]int64, len(hyp)+1), make([]int64, len(hyp)+1), make([]int64, len(hyp)+1)
	upper := span{0, -1}
	for i, row := range rows {
		steps[i] = make([]step, row.last-row.first+1)
		inserting := unreachable
		for j := row.first; j <= row.last; j++ {
			var how, down, across step
			best := unreachable
			if i == 0 && j == 0 {
				best = 0
			}
			if upper.first < j && j-1 <= upper.last {
				best = above[j-1]
				if r, h := refCodes[i-1], hypCodes[j-1]; r.key != h.key {
					best += int64(prices[r.sound][h.sound])
				}
				if math.Abs(ref[i-1].time-hyp[j-1].time) > farSeconds {
					best += farCost
				}
			}
			if j <= upper.last {
				deleting[j], down = extend(deleting[j], above[j], longerDeletion)
			} else {
				deleting[j] = unreachable
			}
			if j > row.first {
				inserting, across = extend(inserting, costs[j-1], longerInsertion)
			}
			if deleting[j] < best {
				best, how = deleting[j], deletion
			}
			if inserting < best {
				best, how = inserting, insertion
			}
			costs[j], steps[i][j-row.first] = best, how|down|across
		}
		above, costs, upper = costs, above, row
	}
	return steps
}
