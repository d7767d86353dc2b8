package eval

// Matching two label sequences by weighted edit distance.
//
// Up to maxCells the search is complete and ignores the times. Past that, some
// eight minutes of phones, each reference label is compared only with a band of
// hypothesis labels around its own time, so time and memory stay linear.

import (
	"math"

	"github.com/taualign/taualign/internal/phone"
)

const (
	maxCells     = 32 << 20 // a byte each
	minHalfWidth = 100      // labels either side, however long the recording

	gapCost       = 100 // of an insertion or a deletion
	unrelatedCost = 150 // of a substitution whose sounds are not both known
)

// token is a label to match.
type token struct {
	symbol
	time float64
}

// pricer gives the costs of substitutions, from small integers.
type pricer struct {
	keys   map[string]int32
	sounds map[phone.Phone]int32
	table  [][]int32 // by sound and sound
}

type code struct{ key, sound int32 }

func intern[K comparable](ids map[K]int32, k K) int32 {
	id, ok := ids[k]
	if !ok {
		id = int32(len(ids))
		ids[k] = id
	}
	return id
}

func (p *pricer) encode(tokens []token) []code {
	codes := make([]code, len(tokens))
	for i, t := range tokens {
		codes[i] = code{intern(p.keys, t.key), intern(p.sounds, t.sound)}
	}
	return codes
}

func (p *pricer) fillTable() {
	p.table = make([][]int32, len(p.sounds))
	for a, i := range p.sounds {
		p.table[i] = make([]int32, len(p.sounds))
		for b, j := range p.sounds {
			p.table[i][j] = unrelatedCost
			if a.Class != phone.Unknown && b.Class != phone.Unknown {
				// From a distance of 3.5, as between a vowel and a stop, two gaps are cheaper.
				p.table[i][j] = int32(60 + 40*phone.Distance(a, b))
			}
		}
	}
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

type move uint8

const (
	substitution move = iota
	deletion
	insertion
)

// match returns the position in hyp of each token of ref, or -1.
func match(ref, hyp []token, cells int) []int {
	prices := pricer{keys: map[string]int32{}, sounds: map[phone.Phone]int32{}}
	refCodes, hypCodes := prices.encode(ref), prices.encode(hyp)
	prices.fillTable()

	const unreachable = math.MaxInt64 / 2
	rows := band(ref, hyp, cells)
	moves := make([][]move, len(rows))
	above, costs := make([]int64, len(hyp)+1), make([]int64, len(hyp)+1)
	upper := span{0, -1}
	for i, row := range rows {
		moves[i] = make([]move, row.last-row.first+1)
		for j := row.first; j <= row.last; j++ {
			best, how := int64(unreachable), substitution
			if i == 0 && j == 0 {
				best = 0
			}
			if upper.first < j && j-1 <= upper.last {
				best = above[j-1]
				if r, h := refCodes[i-1], hypCodes[j-1]; r.key != h.key {
					best += int64(prices.table[r.sound][h.sound])
				}
			}
			if j <= upper.last && above[j]+gapCost < best {
				best, how = above[j]+gapCost, deletion
			}
			if j > row.first && costs[j-1]+gapCost < best {
				best, how = costs[j-1]+gapCost, insertion
			}
			costs[j], moves[i][j-row.first] = best, how
		}
		above, costs, upper = costs, above, row
	}

	partners := make([]int, len(ref))
	for i, j := len(ref), len(hyp); i > 0; {
		switch moves[i][j-rows[i].first] {
		case substitution:
			i, j = i-1, j-1
			partners[i] = j
		case deletion:
			i--
			partners[i] = -1
		case insertion:
			j--
		}
	}
	return partners
}
