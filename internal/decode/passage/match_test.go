package passage

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAMatchEndsWhereTheReadingDoes(t *testing.T) {
	const units, first, end = 40, 3000, 3400
	b := &Book{}
	for x := range units {
		b.scores = append(b.scores, slices.Repeat([]int{otherScore}, units))
		b.scores[x][x] = sameScore
	}
	random := rand.New(rand.NewPCG(1, 1))
	// noise stands for a book, and for the reader's own words.
	noise := func(count int) (phones []int32) {
		for range count {
			phones = append(phones, random.Int32N(units))
		}
		return phones
	}
	for trial := range 10 {
		b.phones = noise(6000)
		read := slices.Concat(b.phones[first:first+150], b.phones[first+250:end]) // a part is left out
		for i := range read {
			if i%3 == 1 {
				read[i] = random.Int32N(units)
			}
		}
		got := b.compare(slices.Concat(noise(50), read, noise(50)), first-50)
		if max(got.first-first, first-got.first, got.last-end, end-got.last, got.before-50, got.after-50) > 7 {
			t.Errorf("trial %d: got %+v", trial, got)
		}
	}
}
