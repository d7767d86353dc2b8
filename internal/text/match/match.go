// Package match pairs the items of two sequences by weighted edit distance, with
// a cost for opening a gap (Gotoh's algorithm). Without that, items beside a lost
// passage would be scattered through it wherever they happen to recur.
//
// Up to maxCells the search is complete. Past that, each item is compared only
// with a band of the other sequence, so time and memory stay linear.
package match

import "math"

const (
	maxCells     = 32 << 20 // a byte each
	minHalfWidth = 100      // items to either side, however long the sequences
)

// Costs price the ways to get from one sequence to the other.
type Costs struct {
	// Pair is the cost of item i of the first sequence standing for item j of the second.
	Pair func(i, j int) int
	// Gap is the cost of an item without a partner, and Opening that of a run of them.
	Gap, Opening int
	// Near says where in the second sequence to look for item i. It must not fall
	// as i rises, and only long sequences need it.
	Near func(i int) int
}

// Partners returns, for each of the first sequence's n items, its position among the second's m, or -1.
func Partners(n, m int, c Costs) []int { return c.partners(c.band(n, m, maxCells), m) }

// span is the columns first to last of one row of the search.
type span struct{ first, last int }

// band returns the columns to search in each of the n+1 rows.
func (c Costs) band(n, m, cells int) []span {
	rows := make([]span, n+1)
	half, centre := max(minHalfWidth, cells/(2*n+2)), 0
	for i := range rows {
		if float64(n+1)*float64(m+1) <= float64(cells) {
			rows[i] = span{0, m}
			continue
		}
		rows[i].first = max(0, centre-half)
		if centre = m; i < n {
			centre = min(m, c.Near(i))
		}
		rows[i].last = min(m, centre+half)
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

func (c Costs) partners(rows []span, m int) []int {
	steps := c.search(rows, m)
	partners := make([]int, len(rows)-1)
	var gap step // the run being traced back, if any
	for i, j := len(partners), m; i > 0; {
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

func (c Costs) search(rows []span, m int) [][]step {
	const unreachable = int64(math.MaxInt64 / 2)
	gap, opening := int64(c.Gap), int64(c.Opening)
	// extend returns the cost of one more gap, and longer if it continues a run.
	extend := func(inRun, anyPath int64, longer step) (int64, step) {
		if inRun < anyPath+opening {
			return inRun + gap, longer
		}
		return anyPath + opening + gap, 0
	}
	steps := make([][]step, len(rows))
	above, costs, deleting := make([]int64, m+1), make([]int64, m+1), make([]int64, m+1)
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
				best = above[j-1] + int64(c.Pair(i-1, j-1))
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
