package eval

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
)

// labelled reads times in ms with labels between them; "-" is a gap.
func labelled(unit Unit, spec string) *annotation.Annotation {
	fields := strings.Fields(spec)
	seconds := func(i int) float64 {
		ms, _ := strconv.ParseFloat(fields[i], 64)
		return ms / 1000
	}
	tier := annotation.Tier{Name: string(unit)}
	for i := 1; i < len(fields); i += 2 {
		if fields[i] != "-" {
			tier.Intervals = append(tier.Intervals, annotation.Interval{Label: fields[i], Start: seconds(i - 1), End: seconds(i + 1)})
		}
	}
	return &annotation.Annotation{Duration: seconds(len(fields) - 1), Tiers: []annotation.Tier{tier}}
}

func mustScore(t testing.TB, o Options, cases ...Case) *Report {
	t.Helper()
	r, err := Score(cases, o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// errorsOf lists the signed errors in ms, with "?" for an unmatched boundary.
func errorsOf(r *Report) string {
	var fields []string
	for _, turn := range r.cases[0].turns {
		for _, b := range turn.boundaries {
			if b.outcome == measured {
				fields = append(fields, fmt.Sprint(int(math.Round(b.errorMs))))
			} else {
				fields = append(fields, "?")
			}
		}
	}
	return strings.Join(fields, " ")
}

func TestBoundaries(t *testing.T) {
	const she = "0 h# 100 sh 200 iy 300 z 400 h# 500"
	paper, words := Options{Protocol: Paper}, Options{Unit: Words}
	for name, c := range map[string]struct {
		options        Options
		ref, hyp, want string
	}{
		"same phones":       {Options{}, she, "0 h# 101 sh 198 iy 303 z 404 h# 500", "1 -2 3 4"},
		"stress and case":   {Options{}, she, "0 SIL 101 SH 198 IY1 303 Z 404 sp 500", "1 -2 3 4"},
		"IPA and gaps":      {Options{}, she, "0 - 101 ʃ 198 iː 303 z 404 - 500", "1 -2 3 4"},
		"ends with speech":  {Options{}, she, "101 ʃ 198 iː 303 z 404", "1 -2 3 4"},
		"gaps in reference": {Options{}, "0 - 100 sh 200 iy 300 z 400 - 500", "0 <sil> 101 sh 198 iy 303 z 404 h# 500", "1 -2 3 4"},
		"added pause":       {Options{}, "0 tcl 50 t 100 iy 200", "0 tcl 40 - 52 t 103 iy 200", "2 3"},
		"missed pause":      {Options{}, "0 s 100 pau 140 iy 200", "0 s 130 iy 200", "30 -10"},
		"two silences":      {Options{}, "0 s 100 pau 140 h# 200", "0 z 101 sil 142 sil 200", "1 2"},
		"substitution":      {Options{}, she, "0 - 101 s 198 ih 303 z 404 - 500", "1 -2 3 4"},
		"deletion":          {Options{}, she, "0 - 101 sh 250 z 404 - 500", "1 ? ? 4"},
		"insertion":         {Options{}, she, "0 - 101 sh 198 iy 280 d 303 z 404 - 500", "1 -2 ? 4"},
		"lost after pause":  {Options{}, she, "0 - 150 iy 303 z 404 - 500", "? ? 3 4"},
		"vowel for a stop":  {Options{}, "0 s 100 t 200 s 300", "0 s 100 aa 200 s 300", "? ?"},
		"closures":          {Options{}, "0 ae 100 tcl 150 ch 200 q 220 ix 300", "0 AE1 101 CH 202 IH0 300", "1 ? 2 ?"},
		"bursts on both":    {Options{}, "0 ae 100 tcl 150 t 200 ix 300", "0 ɛ 101 t̚ 153 t 202 ɪ 300", "1 3 2"},
		"far off":           {Options{}, "0 s 100 iy 200 z 300 t 400", "9000 s 9100 iy 9200 z 9300", "9000 9000 ?"},
		"unknown set":       {Options{}, "0 P1 100 P2 200 P3 300", "0 P1 101 P7 202 P3 300", "1 2"},
		"paper rounds":      {paper, "0 s 96 iy 204 z 300", "0 s 114 iy 205 z 300", "0 10 10"},
		"paper folds":       {paper, "0 h# 50 bcl 100 b 120 ao 200 aa 300 q 340 t 400", "0 - 110 b 120 ɑ 320 t 400", "0 10 0 20"},
		"words":             {words, "100 she 300 is 500", "101 She, 290 - 310 is(2) 505", "1 -10 10 5"},
		"word lost":         {words, "0 a 100 big 200 cat 300", "0 <eps> 1 a 102 - 203 cat 304", "1 2 ? ? 3 4"},
		"word split":        {words, "0 a 100 well-known 300 cat 400", "0 a 101 well 200 known 302 cat 400", "0 1 ? 2 2 0"},
	} {
		unit := Phones
		if c.options.Unit == Words {
			unit = Words
		}
		r := mustScore(t, c.options, Case{Reference: labelled(unit, c.ref), Hypothesis: labelled(unit, c.hyp)})
		if got := errorsOf(r); got != c.want {
			t.Errorf("%s: errors are %s, want %s", name, got, c.want)
		}
	}
}

func TestOverlappingSpeakersAreMatchedApart(t *testing.T) {
	both := func(anna, ben string) *annotation.Annotation {
		a, b := labelled(Words, anna), labelled(Words, ben)
		a.Tiers[0].Name, b.Tiers[0].Name = "Anna - words", "Ben - words"
		a.Tiers = append(a.Tiers, b.Tiers...)
		return a
	}
	r := mustScore(t, Options{}, Case{Reference: both("100 yes 300", "104 no 200"), Hypothesis: both("108 yes 300", "101 no 200")})
	if got := errorsOf(r); got != "8 0 -3 0" || len(r.Speakers) != 2 {
		t.Errorf("errors are %s, of %d speakers", got, len(r.Speakers))
	}
}

// edited returns n random words, and a copy with some lost and some added.
func edited(random *rand.Rand, n int) (ref, hyp []token) {
	for i := range n {
		word := token{symbol{key: strconv.Itoa(random.IntN(40))}, float64(i) / 10}
		ref = append(ref, word)
		if lostPassage := n/3 < i && i < n/2; !lostPassage && random.IntN(10) > 0 {
			hyp = append(hyp, word)
		}
		if random.IntN(20) == 0 {
			hyp = append(hyp, token{symbol{key: "extra"}, word.time})
		}
	}
	return ref, hyp
}

func costOf(ref, hyp []token, partners []int) int {
	cost, lastRef, lastHyp := 0, -1, -1
	skipTo := func(i, j int) {
		for _, skipped := range []int{i - lastRef - 1, j - lastHyp - 1} {
			cost += skipped*gapCost + min(skipped, 1)*openingCost
		}
		lastRef, lastHyp = i, j
	}
	for i, j := range partners {
		if j >= 0 {
			if skipTo(i, j); ref[i].key != hyp[j].key {
				cost += unrelatedCost
			}
		}
	}
	skipTo(len(ref), len(hyp))
	return cost
}

func TestMatchIsCheapest(t *testing.T) {
	// cheapest tries every way to match the remaining labels to those from j on.
	var cheapest func(ref, hyp []token, partners []int, j int) int
	cheapest = func(ref, hyp []token, partners []int, j int) int {
		if len(partners) == len(ref) {
			return costOf(ref, hyp, partners)
		}
		best := cheapest(ref, hyp, append(partners, -1), j)
		for ; j < len(hyp); j++ {
			best = min(best, cheapest(ref, hyp, append(partners, j), j+1))
		}
		return best
	}
	random := rand.New(rand.NewPCG(1, 1))
	words := func() (all []token) {
		for range random.IntN(7) {
			all = append(all, token{symbol: symbol{key: strconv.Itoa(random.IntN(3))}})
		}
		return all
	}
	for range 300 {
		ref, hyp := words(), words()
		if got, want := costOf(ref, hyp, partnersOf(ref, hyp)), cheapest(ref, hyp, nil, 0); got != want {
			t.Fatalf("%v against %v costs %d, want %d", ref, hyp, got, want)
		}
	}
}

func TestLostPassageStaysOnePiece(t *testing.T) {
	const rest = " 700 d 800 e 900 f 1000"
	ref := labelled(Words, "0 a 50 b 100 c 150 x 200 d 300 y 400 e 500 z 600 f 650 q"+rest+" g 1100")
	hyp := labelled(Words, "0 a 50 b 100 c 150 -"+rest+" h 1100")
	if r := mustScore(t, Options{}, Case{Reference: ref, Hypothesis: hyp}); r.MeanMs != 0 || r.Unmatched != 14 {
		t.Errorf("errors are %s", errorsOf(r))
	}
}

func BenchmarkMatchAnHour(b *testing.B) {
	ref, hyp := edited(rand.New(rand.NewPCG(3, 3)), 45000)
	b.ReportAllocs()
	for b.Loop() {
		partnersOf(ref, hyp)
	}
}
