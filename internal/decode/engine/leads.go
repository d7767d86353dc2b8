package engine

// Finding a block's place in a long text. The block's phones are recognised
// without the text, and each run of three votes for the offsets at which the
// text has it; an offset with many votes is a lead for the search to try. The
// index is linear in the text, and a block's look-up is linear in the block.

import (
	"slices"

	"github.com/taualign/taualign/alignment"
)

// textIndex knows where each run of three sounds stands in a script's first
// pronunciations, counting in phones that are not silences.
type textIndex struct {
	places map[[3]int32][]int32
	wordAt []int32
}

func newTextIndex(s *Aligner) *textIndex {
	x := &textIndex{places: map[[3]int32][]int32{}}
	var run [3]int32
	for w, word := range s.Graph.Words {
		for _, p := range word.Pronunciations[0] {
			if s.Roles[p].Quiet {
				continue
			}
			run = [3]int32{run[1], run[2], int32(s.Roles[p].Closes.Unit)}
			x.wordAt = append(x.wordAt, int32(w))
			if len(x.wordAt) >= len(run) {
				x.places[run] = append(x.places[run], int32(len(x.wordAt)-len(run)))
			}
		}
	}
	return x
}

// leads returns where in the text the phones may be. Of places that are alike, the first from entry next on wins.
func (x *textIndex) leads(phones []Heard, next int) (leads []alignment.Lead) {
	const piece = 16 // phones a lead
	from, _ := slices.BinarySearch(x.wordAt, int32(next))
	wordAt := func(place int) int { return int(x.wordAt[min(max(place, 0), len(x.wordAt)-1)]) }
	for start := 0; start < len(phones); start += stretchPhones / 2 {
		end := min(start+stretchPhones, len(phones))
		offset, found := x.vote(phones[:end], start, from)
		// The match may begin before the stretch in which it wins.
		for i := max(start-stretchPhones/2, 0); found && i < end; i += piece {
			lead := alignment.Lead{
				End:   phones[min(i+piece, len(phones))-1].End,
				First: wordAt(i + offset - driftPhones), Last: wordAt(i + offset + piece + driftPhones),
			}
			if i > 0 {
				lead.Start = phones[i-1].End
			}
			leads = append(leads, lead)
		}
	}
	return leads
}

// vote returns the offset from the phones, from start on, to their place in the text. Where
// the text repeats itself, the first place from a phone on wins, and then those before it.
func (x *textIndex) vote(phones []Heard, start, from int) (offset int, found bool) {
	var offsets []int
	for i := start; i+2 < len(phones); i++ {
		places := x.places[[3]int32{int32(phones[i].Unit), int32(phones[i+1].Unit), int32(phones[i+2].Unit)}]
		near, _ := slices.BinarySearch(places, int32(from))
		first := max(min(near-mostPlaces/4, len(places)-mostPlaces), 0)
		for _, place := range places[first:min(first+mostPlaces, len(places))] {
			offsets = append(offsets, int(place)-i)
		}
	}
	slices.Sort(offsets)
	ahead, _ := slices.BinarySearch(offsets, from-start-driftPhones)
	most := 0
	for _, part := range [][]int{offsets[ahead:], offsets[:ahead]} {
		for low, high := 0, 0; low < len(part); low++ {
			for high < len(part) && part[high] < part[low]+driftPhones {
				high++
			}
			if votes := high - low; 4*votes > 5*most {
				most, offset = votes, part[(low+high)/2]
			}
		}
	}
	return offset, most >= leastVotes
}
