package alignment

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestBestEqualsOracle(t *testing.T) {
	const problems = 1200
	refused := 0
	for seed := range problems {
		p := randomProblem(seed, 8, 2+seed%5)
		if p.rate = seed%2 == 0; seed%3 == 0 {
			p.added = wavyCost
		}
		want := p.oracle()
		c, err := p.chain()
		if math.IsInf(want, -1) {
			if refused++; !errors.Is(err, ErrNoRoom) {
				t.Fatalf("seed %d has no path, and NewChain returned %v", seed, err)
			}
			continue
		}
		if err != nil {
			t.Fatalf("seed %d has a path, and NewChain returned %v", seed, err)
		}
		path, score := c.Best(p.w, p.added)
		if !near(score, want, scoreTolerance) || !near(p.score(path), want, scoreTolerance) {
			t.Fatalf("seed %d: Best claims %v for %v, which scores %v; the oracle has %v", seed, score, path, p.score(path), want)
		}
	}
	if refused < problems/20 || refused > problems/2 {
		t.Errorf("%d of %d problems have no path, so one side is hardly tested", refused, problems)
	}
}

func TestScoreIsWeightsTimesFeatures(t *testing.T) {
	for p, c := range solvable(300, 8, 6) {
		path, score := c.Best(p.w, nil)
		phi := c.Features(path)
		if want := p.features(path); !slices.EqualFunc(phi, want, func(a, b float64) bool { return near(a, b, scoreTolerance) }) {
			t.Fatalf("Φ of %v is %v, want %v", path, phi, want)
		}
		if len(phi) != c.Dimension() || !near(score, dot(p.w, phi), scoreTolerance) {
			t.Fatalf("Best claims %v for %v, and w·Φ is %v", score, path, dot(p.w, phi))
		}
	}
}

func TestInfiniteCostsForbidFrames(t *testing.T) {
	for p, c := range solvable(100, 4, 3) {
		paths := p.paths()
		only := paths[len(paths)/2]
		path, _ := c.Best(p.w, func(i, frame int) float64 {
			if frame != only[i] {
				return math.Inf(-1)
			}
			return 0
		})
		if !slices.Equal(path, only) {
			t.Fatalf("got %v, and only %v is allowed", path, only)
		}
	}
}

// plainScores favours column i from starts[i] to starts[i+1].
func plainScores(starts []int) Scores {
	width := len(starts) - 1
	s := Scores{width, slices.Repeat([]float32{-6}, starts[width]*width)}
	for i := range width {
		for t := starts[i]; t < starts[i+1]; t++ {
			s.Rows[t*width+i] = -0.3
		}
	}
	return s
}

func TestPauseOfAnyLength(t *testing.T) {
	const hour = 720_000
	spoken := Length{Mean: 2, Deviation: 0.5, Log: true}
	phones := []Phone{{Columns: [3]int{0, 0, 0}, Length: spoken}, {Columns: [3]int{1, 1, 1}}, {Columns: [3]int{2, 2, 2}, Length: spoken}}
	for _, pause := range []int{1, 2, 50, 5000, hour} {
		want := []int{0, 8, 8 + pause, 16 + pause}
		c, err := NewChain(plainScores(want), phones, []Boundary{
			{}, {First: 2, Last: 14}, {First: want[2] - 6, Last: want[2] + 6}, {First: want[3], Last: want[3]},
		}, 0)
		if err != nil {
			t.Fatal(err)
		}
		c.Rate = true
		w := []float64{FrameFeature: 1, LengthFeature: 1, RateFeature: 1, PriorFeature: 0}
		if path, _ := c.Best(w, nil); !slices.Equal(path, want) {
			t.Errorf("a pause of %d frames: got %v, want %v", pause, path, want)
		}
		for i, d := range c.Posteriors(w, 1) {
			if !near(d.Median(), float64(want[i]), 0.05) {
				t.Errorf("a pause of %d frames: median %d is %v, want %d", pause, i, d.Median(), want[i])
			}
		}

		g := &Graph{Phones: phones, Pause: 1, Words: []Word{{Pronunciations: [][]int{{0}}}, {Pronunciations: [][]int{{2}}}}}
		var starts []int
		for _, s := range (Search{Beam: 50}).Run(g, plainScores(want)) {
			starts = append(starts, s.Start)
		}
		if !slices.Equal(starts, want[:3]) {
			t.Errorf("a pause of %d frames: the first pass has %v, want %v", pause, starts, want[:3])
		}
	}
}

func TestNewChainRefusesWhatDoesNotMatch(t *testing.T) {
	scores, one, end := Scores{2, make([]float32, 20)}, []Phone{{}}, Boundary{First: 10, Last: 10}
	for name, c := range map[string]struct {
		scores     Scores
		phones     []Phone
		boundaries []Boundary
		cues       int
	}{
		"no phones":           {scores, nil, []Boundary{{}}, 0},
		"too few boundaries":  {scores, one, []Boundary{{}}, 0},
		"before the start":    {scores, one, []Boundary{{First: -1}, end}, 0},
		"past the end":        {scores, one, []Boundary{{}, {First: 10, Last: 11}}, 0},
		"a reversed window":   {scores, one, []Boundary{{First: 2, Last: 1}, end}, 0},
		"too few cues":        {scores, one, []Boundary{{Last: 1, Cues: []float32{0}}, end}, 1},
		"negative cues":       {scores, one, []Boundary{{}, end}, -1},
		"no scores":           {Scores{}, one, []Boundary{{}, end}, 0},
		"a column past a row": {scores, []Phone{{Columns: [3]int{0, 2, 0}}}, []Boundary{{}, {First: 5, Last: 5}}, 0},
		"a negative column":   {scores, []Phone{{Columns: [3]int{0, 0, -1}}}, []Boundary{{}, end}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := NewChain(c.scores, c.phones, c.boundaries, c.cues); err == nil || errors.Is(err, ErrNoRoom) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestChainOutlivesItsArguments(t *testing.T) {
	for p, c := range solvable(20, 6, 4) {
		want, _ := c.Best(p.w, nil)
		clear(p.scores.Rows)
		clear(p.phones)
		clear(p.boundaries)
		if got, _ := c.Best(p.w, nil); !slices.Equal(got, want) {
			t.Fatalf("got %v once the arguments were used again, and %v before", got, want)
		}
	}
}

// sentence is 40 phones of 16 frames, each boundary with 41 frames to choose from.
func sentence(b *testing.B) (*Chain, []float64) {
	const count, length, reach, cues = 40, 16, 20, 5
	rng := rand.New(rand.NewPCG(1, 1))
	p := problem{cues: cues, scores: Scores{3 * count, normals(rng, 3*count*count*length)}}
	for i := range count + 1 {
		window := Boundary{First: max(i*length-reach, 0), Last: min(i*length+reach, count*length)}
		window.Cues = normals(rng, cues*window.size())
		p.boundaries = append(p.boundaries, window)
		p.phones = append(p.phones, Phone{Columns: [3]int{3 * i, 3*i + 1, 3*i + 2}, Length: Length{Mean: 2.7, Deviation: 0.5, Log: true}})
	}
	p.phones = p.phones[:count]
	c, err := p.chain()
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	return c, slices.Repeat([]float64{1}, c.Dimension())
}

func BenchmarkBest(b *testing.B) {
	for _, name := range []string{"plain", "rate"} {
		b.Run(name, func(b *testing.B) {
			c, w := sentence(b)
			c.Rate = name == "rate"
			for b.Loop() {
				c.Best(w, nil)
			}
		})
	}
}
