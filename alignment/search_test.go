package alignment

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// The phones of a random graph, after its pause and its noise.
const pausePhone, noisePhone, firstSpokenPhone, phoneCount = 0, 1, 2, 5

// roundingTolerance is what fixed point may lose in a test's steps.
const roundingTolerance = 0.05

// firstPass is all that goes into a call of Run.
type firstPass struct {
	Search
	graph  *Graph
	scores Scores
}

func randomFirstPass(seed, words, frames int) firstPass {
	rng := rand.New(rand.NewPCG(uint64(seed), 4))
	cost := func() float32 { return 0.1 + 2*rng.Float32() }
	costOr := func(other float32) float32 { return []float32{cost(), other}[rng.IntN(2)] }
	never := float32(math.Inf(1))
	g := &Graph{Pause: pausePhone, Noise: noisePhone, LastPauseCost: costOr(never)}
	for i := range phoneCount {
		g.Phones = append(g.Phones, Phone{Columns: [3]int{3 * i, 3*i + 1, 3*i + 2}})
	}
	for range words {
		word := Word{PauseCost: costOr(never), Pronunciations: make([][]int, 1+rng.IntN(2))}
		for i := range word.Pronunciations {
			for range 1 + rng.IntN(2) {
				word.Pronunciations[i] = append(word.Pronunciations[i], firstSpokenPhone+rng.IntN(phoneCount-firstSpokenPhone))
			}
		}
		for rng.IntN(3) == 0 {
			word.Omissions = append(word.Omissions, Omission{1 + rng.IntN(2), cost()})
		}
		g.Words = append(g.Words, word)
	}
	s := Search{Step: 1 + rng.IntN(2), StateSkipCost: cost() / 2, NoiseCost: costOr(0), SkipCost: costOr(0), WordSkipCost: cost() / 2}
	return firstPass{s, g, Scores{3 * phoneCount, normals(rng, frames*3*phoneCount)}}
}

// reading is one sequence of phones that a graph allows, and its costs.
type reading struct {
	phones []Segment
	cost   float64
}

func (r reading) then(cost float32, phones ...Segment) reading {
	return reading{slices.Concat(r.phones, phones), r.cost + float64(cost)}
}

// readings goes through every way to carry r on from the gap before word w. A
// gap is an optional pause and then optional noise; a skip goes from the end of
// a gap to a later word, or to the end.
func (f firstPass) readings(r reading, w int, visit func(reading)) {
	words, pauseCost := f.graph.Words, f.graph.LastPauseCost
	if w < len(words) {
		pauseCost = words[w].PauseCost
	}
	gaps := []reading{r}
	if !math.IsInf(float64(pauseCost), 1) {
		gaps = append(gaps, r.then(pauseCost, Segment{Phone: pausePhone, Word: w, Pronunciation: -1, Position: -1}))
	}
	if f.NoiseCost != 0 {
		for _, gap := range gaps {
			gaps = append(gaps, gap.then(f.NoiseCost, Segment{Phone: noisePhone, Word: w, Pronunciation: -1, Position: -1}))
		}
	}
	for _, gap := range gaps {
		if w < len(words) {
			for _, o := range words[w].Omissions {
				if w+o.Words <= len(words) {
					f.readings(gap.then(o.Cost), w+o.Words, visit)
				}
			}
		}
		for next := w; next <= len(words) && (next == w || f.SkipCost != 0); next++ {
			from := gap
			if next > w {
				from = gap.then(f.SkipCost + f.WordSkipCost*float32(next-w))
			}
			if next == len(words) {
				visit(from)
				continue
			}
			for p, phones := range words[next].Pronunciations {
				said := from
				for i, phone := range phones {
					said = said.then(0, Segment{Phone: phone, Word: next, Pronunciation: p, Position: i})
				}
				f.readings(said, next+1, visit)
			}
		}
	}
}

// spanScore tries every way to share steps among a phone's thirds. The first
// cannot be empty. A phone that is cut off does not pay for those yet to come.
func (f firstPass) spanScore(phone, from, to int, cutOff bool) float64 {
	best := math.Inf(-1)
	for middle := from + 1; middle <= to; middle++ {
		for last := middle; last <= to; last++ {
			score, edges := 0.0, [4]int{from, middle, last, to}
			for third, column := range f.graph.Phones[phone].Columns {
				if edges[third] == edges[third+1] && !(cutOff && edges[third] == to) {
					score -= float64(f.StateSkipCost)
				}
				for t := edges[third] * f.Step; t < edges[third+1]*f.Step; t++ {
					score += float64(f.scores.Rows[t*f.scores.Width+column])
				}
			}
			best = max(best, score)
		}
	}
	return best
}

// bestTiming tries every way to give the steps from one on to phones.
func (f firstPass) bestTiming(phones []Segment, from int) float64 {
	steps, best := f.scores.Len()/f.Step, math.Inf(-1)
	if len(phones) == 1 {
		return f.spanScore(phones[0].Phone, from, steps, false)
	}
	for to := from + 1; len(phones) > 1 && to+len(phones)-1 <= steps; to++ {
		best = max(best, f.spanScore(phones[0].Phone, from, to, false)+f.bestTiming(phones[1:], to))
	}
	return best
}

func samePlaces(a, b []Segment) bool {
	return slices.EqualFunc(a, b, func(a, b Segment) bool {
		return a.Phone == b.Phone && a.Word == b.Word && a.Pronunciation == b.Pronunciation && a.Position == b.Position
	})
}

// pathScore is what the path's times are worth, costs aside. It fails unless they tile the frames.
func (f firstPass) pathScore(t *testing.T, path []Segment) (score float64) {
	t.Helper()
	end := 0
	for i, s := range path {
		if s.Start != end || s.Start%f.Step != 0 || s.End < s.Start+f.Step {
			t.Fatalf("segment %d does not follow on: %+v", i, path)
		}
		score += f.spanScore(s.Phone, s.Start/f.Step, s.End/f.Step, f.OpenEnd && i == len(path)-1)
		end = s.End
	}
	if end != f.scores.Len() {
		t.Fatalf("the path ends at %d of %d frames", end, f.scores.Len())
	}
	return score
}

func claimedScore(path []Segment) (total float64) {
	for _, s := range path {
		total += float64(s.Score)
	}
	return total
}

func TestSearchEqualsBruteForce(t *testing.T) {
	seen := map[string]int{}
	for seed := range 800 {
		f := randomFirstPass(seed, seed%4, 1+seed%9)
		path := f.Run(f.graph, f.scores)
		best, cost := math.Inf(-1), math.Inf(1)
		f.readings(reading{}, 0, func(r reading) {
			best = max(best, f.bestTiming(r.phones, 0)-r.cost)
			if samePlaces(r.phones, path) {
				cost = min(cost, r.cost)
			}
		})
		if math.IsInf(best, -1) {
			if seen["no path"]++; path != nil && f.SkipCost == 0 {
				t.Fatalf("seed %d has no path, and Run returned %+v", seed, path)
			}
			continue
		}
		got := f.pathScore(t, path)
		if !near(got-cost, best, roundingTolerance) || f.scores.Len()%f.Step == 0 && !near(claimedScore(path), got, roundingTolerance) {
			t.Fatalf("seed %d: Run claims %v for %+v, which scores %v and costs %v; the best is %v", seed, claimedScore(path), path, got, cost, best)
		}
		said := map[int]bool{}
		for _, s := range path {
			switch {
			case s.InWord():
				said[s.Word] = true
				seen["alternative"] += s.Pronunciation
			case s.Phone == pausePhone:
				seen["pause"]++
			default:
				seen["noise"]++
			}
		}
		seen["skip"] += len(f.graph.Words) - len(said)
	}
	for _, kind := range []string{"no path", "alternative", "pause", "noise", "skip"} {
		if seen[kind] < 20 {
			t.Errorf("%s came up only %d times", kind, seen[kind])
		}
	}
}

func TestOpenEndEqualsBruteForce(t *testing.T) {
	for seed := range 200 {
		f := randomFirstPass(seed, 1+seed%3, 2+seed%6)
		f.OpenEnd, f.NoiseCost, f.SkipCost = true, 0, 0
		for w := range f.graph.Words {
			f.graph.Words[w].Omissions = nil
		}
		path, steps := f.Run(f.graph, f.scores), f.scores.Len()/f.Step
		pauseCost := func(s Segment) float64 {
			switch {
			case s.Phone != pausePhone:
				return 0
			case s.Word < len(f.graph.Words):
				return float64(f.graph.Words[s.Word].PauseCost)
			}
			return float64(f.graph.LastPauseCost)
		}
		best := math.Inf(-1)
		var extend func(phones []Segment, from int, score float64)
		extend = func(phones []Segment, from int, score float64) {
			score -= pauseCost(phones[0])
			best = max(best, score+f.spanScore(phones[0].Phone, from, steps, true))
			for to := from + 1; to < steps && len(phones) > 1; to++ {
				extend(phones[1:], to, score+f.spanScore(phones[0].Phone, from, to, false))
			}
		}
		f.readings(reading{}, 0, func(r reading) { extend(r.phones, 0, 0) })
		got := f.pathScore(t, path)
		for _, s := range path {
			got -= pauseCost(s)
		}
		if !near(got, best, roundingTolerance) {
			t.Fatalf("seed %d: %+v scores %v; the best is %v", seed, path, got, best)
		}
	}
}

func TestBeam(t *testing.T) {
	harmed := 0
	for seed := range 100 {
		f := randomFirstPass(seed, 10, 120)
		exact := f.Run(f.graph, f.scores)
		if f.Beam = 100; !slices.Equal(f.Run(f.graph, f.scores), exact) {
			t.Fatalf("seed %d: a wide beam changed the path", seed)
		}
		f.Beam = 3
		narrow := f.Run(f.graph, f.scores)
		if !slices.Equal(narrow, exact) {
			harmed++
		}
		if narrow == nil {
			continue
		}
		if worth := f.pathScore(t, narrow); claimedScore(narrow) > worth+10*roundingTolerance {
			t.Fatalf("seed %d: a narrow beam claims %v for a path worth %v", seed, claimedScore(narrow), worth)
		}
		last := narrow[len(narrow)-1]
		if last.InWord() {
			last.Word++
		}
		if f.SkipCost == 0 && f.graph.FewestPhones(last.Word, 10) > 0 {
			t.Fatalf("seed %d: a narrow beam stopped short of the last word: %+v", seed, narrow)
		}
	}
	if harmed == 0 {
		t.Error("a narrow beam pruned nothing")
	}
}

func TestSearchOfNoFrames(t *testing.T) {
	if path := (Search{}).Run(randomFirstPass(0, 1, 1).graph, Scores{}); path != nil {
		t.Errorf("got %+v", path)
	}
}

func BenchmarkSearch(b *testing.B) {
	const words, frames = 100, 6000
	f := randomFirstPass(1, words, frames)
	for name, s := range map[string]Search{
		"exact": {Step: 2},
		"beam":  {Step: 2, Beam: 20, OpenEnd: true},
		"skips": {Step: 2, Beam: 20, NoiseCost: 10, SkipCost: 10, WordSkipCost: 1},
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				s.Run(f.graph, f.scores)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*frames), "ns/frame")
		})
	}
}

func TestCostsAndOptionalWords(t *testing.T) {
	// Column 1 scores in the first four frames, and column 2 in the rest; column 3 nearly as well.
	scores := Scores{Width: 4, Rows: slices.Concat(slices.Repeat([]float32{-9, 0, -9, -9}, 4), slices.Repeat([]float32{-9, -9, 0, -1}, 4))}
	g := Graph{Phones: make([]Phone, 4)}
	for i := range g.Phones {
		g.Phones[i].Columns = [3]int{i, i, i}
	}
	only := func(phone int) Word { return Word{Pronunciations: [][]int{{phone}}} }
	optional := func(phone int, cost float32) Word {
		return Word{Pronunciations: [][]int{{phone}}, Omissions: []Omission{{1, cost}}}
	}
	for name, c := range map[string]struct {
		words []Word
		want  []int
	}{
		"a cheap variant":  {[]Word{only(1), {Pronunciations: [][]int{{2}, {3}}, Costs: []float32{3, 0}}}, []int{1, 2}},
		"a dear variant":   {[]Word{only(1), {Pronunciations: [][]int{{2}, {3}}, Costs: []float32{5, 0}}}, []int{1, 3}},
		"left out":         {[]Word{optional(3, 1), only(1), optional(0, 1), optional(0, 1), only(2), optional(1, 1), optional(1, 1)}, []int{1, 2}},
		"said":             {[]Word{optional(1, 0), optional(2, 0)}, []int{1, 2}},
		"a whole line":     {[]Word{only(1), {Pronunciations: [][]int{{0}}, Omissions: []Omission{{2, 1}}}, only(0), only(2)}, []int{1, 2}},
		"too dear to omit": {[]Word{only(1), only(2), optional(3, 5)}, []int{1, 2, 3}},
	} {
		g.Words = c.words
		var got []int
		for _, segment := range (Search{}).Run(&g, scores) {
			got = append(got, segment.Phone)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got the phones %v, want %v", name, got, c.want)
		}
	}
}

func TestAJumpGoesBackThroughTheText(t *testing.T) {
	g := Graph{Phones: make([]Phone, 6), Noise: 1}
	for i := range g.Phones {
		g.Phones[i].Columns = [3]int{i, i, i}
		if i > g.Noise {
			g.Words = append(g.Words, Word{Pronunciations: [][]int{{i}}})
		}
	}
	scores := Scores{Width: len(g.Phones)}
	for _, said := range []int{4, 5, 2, 3} {
		row := slices.Repeat([]float32{-9}, scores.Width)
		row[said], row[g.Noise] = 0, -5
		scores.Rows = append(scores.Rows, slices.Repeat(row, 6)...)
	}
	for jumpCost, want := range map[float32][]int{10: {2, 3, 0, 1}, 1000: {2, 3}} {
		var got []int
		for _, segment := range (Search{First: 2, OpenEnd: true, NoiseCost: 1, SkipCost: 5, JumpCost: jumpCost}).Run(&g, scores) {
			if segment.InWord() {
				got = append(got, segment.Word)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("at a cost of %g the words are %v, want %v", jumpCost, got, want)
		}
	}
}
