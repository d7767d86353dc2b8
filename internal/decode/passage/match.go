package passage

// Where in the book some recognised phones are.

import (
	"cmp"
	"math"
	"slices"

	"github.com/taualign/taualign/internal/pronounce/phone"
)

// A pair of phones scores about ten times the logarithm of its odds against chance.
const (
	sameScore, likeScore, otherScore, gapScore = 24, 2, -14, -16
	likeDistance                               = 1.0
	// leastMeanScore of each phone that was heard tells the text from a title in the reader's opening words.
	leastMeanScore = 2.5
	// leapScore is the most that it costs to pass what the reader left out or added, and more than chance gains.
	leapScore  = -200
	candidates = 4
)

// A likeness is the stretch of some heard phones that matches the book best.
type likeness struct {
	score         int
	first, last   int // in the book's phones
	before, after int // the heard phones outside it
}

// search returns the best likeness within a range of the book's phones, and whether it is beyond chance.
func (b *Book) search(heard []int32, from, to int) (best likeness, found bool) {
	for _, offset := range b.vote(heard, from, to) {
		if l := b.compare(heard, offset); l.score > best.score {
			best = l
		}
	}
	chance := 10 * math.Log(float64(1+len(heard)*(to-from)))
	return best, float64(best.score) > max(chance, leastMeanScore*float64(len(heard)))
}

// drift is how far the offset of so many phones may wander, as recognition misses and adds some.
func drift(phones int) int { return 8 + phones/6 }

// vote returns the likeliest offsets from heard to the book. A rare run counts for more.
func (b *Book) vote(heard []int32, from, to int) (offsets []int) {
	type ballot struct {
		offset int
		weight float64
	}
	const mostPlaces = 2000
	var ballots []ballot
	for i := range len(heard) - 2 {
		places := b.places[[3]int32(heard[i:])]
		weight := math.Log(1 + float64(len(b.phones))/float64(1+len(places)))
		first, _ := slices.BinarySearch(places, int32(from))
		end, _ := slices.BinarySearch(places, int32(to))
		for _, place := range places[first:min(end, first+mostPlaces)] {
			ballots = append(ballots, ballot{int(place) - i, weight})
		}
	}
	slices.SortFunc(ballots, func(a, b ballot) int { return cmp.Or(a.offset-b.offset, cmp.Compare(a.weight, b.weight)) })
	width, winner := drift(len(heard)), 0.0
	for range candidates {
		most, best, sum := 0.0, 0, 0.0
		for low, high := 0, 0; low < len(ballots); low++ {
			for ; high < len(ballots) && ballots[high].offset < ballots[low].offset+width; high++ {
				sum += ballots[high].weight
			}
			if sum > most+1e-6 {
				most, best = sum, ballots[(low+high)/2].offset
			}
			sum -= ballots[low].weight
		}
		if winner = max(winner, most); most <= winner/2 { // it has no chance
			break
		}
		offsets = append(offsets, best)
		ballots = slices.DeleteFunc(ballots, func(v ballot) bool { return v.offset > best-width && v.offset < best+width })
	}
	return offsets
}

func pairScores(sounds []phone.Phone) [][]int {
	scores := make([][]int, len(sounds))
	for x, one := range sounds {
		for y, other := range sounds {
			score := otherScore
			if x == y {
				score = sameScore
			} else if one.Class != phone.Unknown && phone.Distance(one, other) < likeDistance {
				score = likeScore
			}
			scores[x] = append(scores[x], score)
		}
	}
	return scores
}

// compare returns the stretch of heard that best matches the book around an offset, by
// Smith and Waterman's local search. A match of the whole would scatter its ends over the text beyond.
func (b *Book) compare(heard []int32, offset int) (best likeness) {
	reach := drift(len(heard)) + len(heard)
	from := min(max(offset-reach, 0), len(b.phones))
	text := b.phones[from:max(from, min(offset+len(heard)+reach, len(b.phones)))]
	// For each length of the text, the best trail that reaches its end, and the best anywhere in it.
	reaching, within := make([]trail, len(text)+1), make([]trail, len(text)+1)
	for i, unit := range heard {
		var diagonal, earlier trail
		for j, written := range text {
			paired := better(trail{0, from + j, i}, better(diagonal, earlier.plus(leapScore))).plus(b.scores[unit][written])
			if paired.score > best.score {
				best = likeness{paired.score, paired.first, from + j, paired.before, len(heard) - i - 1}
			}
			diagonal, earlier = reaching[j+1], within[j+1]
			reaching[j+1] = better(paired, better(reaching[j], diagonal).plus(gapScore))
			within[j+1] = better(better(within[j], earlier), paired)
		}
	}
	return best
}

// A trail is a likeness that has not ended.
type trail struct{ score, first, before int }

func (t trail) plus(score int) trail { return trail{t.score + score, t.first, t.before} }

func better(a, b trail) trail {
	if b.score > a.score {
		return b
	}
	return a
}
