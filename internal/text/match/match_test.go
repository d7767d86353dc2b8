package match

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestEqualKeepsAPassageTogether(t *testing.T) {
	a, b := strings.Fields("so the cat sat"), strings.Fields("the dog ran and the cat sat")
	if got, want := Equal(a, b), []int{-1, 4, 5, 6}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := Equal(a, nil); !slices.Equal(got, []int{-1, -1, -1, -1}) {
		t.Errorf("with nothing: got %v", got)
	}
}

func TestEqualFollowsLongTextsOverALostPassage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	b := make([]int, 40000)
	for j := range b {
		b[j] = random.IntN(1 + random.IntN(20000))
	}
	a := slices.Concat(b[3000:20000], b[30000:])
	for i, j := range Equal(a, b) {
		want := i + 3000
		if i >= 17000 {
			want += 10000
		}
		if atTheCut := i > 16980 && i < 17020; j != want && !atTheCut {
			t.Fatalf("item %d is paired with %d, want %d", i, j, want)
		}
	}
}

func TestDistance(t *testing.T) {
	for pair, want := range map[[2]string]int{{"kitten", "sitting"}: 3, {"", "ab"}: 2, {"ab", ""}: 2, {"ab", "ab"}: 0, {"ab", "ba"}: 2} {
		if got := Distance([]rune(pair[0]), []rune(pair[1])); got != want {
			t.Errorf("%q: got %d, want %d", pair, got, want)
		}
	}
}

func TestBandFindsTheSameMatchInBoundedMemory(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	var a, b []int
	for range 2000 {
		item := random.IntN(40)
		if random.IntN(20) > 0 {
			a = append(a, item)
		}
		if random.IntN(20) > 0 {
			b = append(b, item)
		}
	}
	c := Costs{Gap: 3, Opening: 2, Near: func(i int) int { return i }, Pair: func(i, j int) int { return costUnless(a[i] == b[j], 5) }}
	if !slices.Equal(c.partners(c.band(len(a), len(b), 0), len(b)), Partners(len(a), len(b), c)) {
		t.Error("the narrowest band and the complete search differ")
	}
	const anHour = 50000
	cells := 0
	for _, row := range c.band(anHour, anHour, maxCells) {
		cells += row.last - row.first + 1
	}
	if cells > maxCells+2*anHour {
		t.Errorf("an hour of phones takes %d cells", cells)
	}
	c.Near = func(int) int { return 0 } // a guide that says nothing must still give a path
	if got := c.partners(c.band(len(a), len(b), 0), len(b)); len(got) != len(a) {
		t.Errorf("%d partners for %d items", len(got), len(a))
	}
}
