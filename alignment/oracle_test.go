package alignment

// The oracle: Φ straight from its definition, and a memoised recursion over it.
// It shares no code with Chain, and is itself checked by trying every path.

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// scoreTolerance allows for Chain's float32 sums.
const scoreTolerance = 1e-3

func near(a, b, tolerance float64) bool { return a == b || math.Abs(a-b) <= tolerance }

// problem is all that goes into a call of Best.
type problem struct {
	scores     Scores
	phones     []Phone
	boundaries []Boundary
	cues       int
	rate       bool
	w          []float64
	added      func(boundary, frame int) float64
}

func normals(rng *rand.Rand, count int) []float32 {
	values := make([]float32, count)
	for i := range values {
		values[i] = float32(rng.NormFloat64())
	}
	return values
}

// randomProblem has pauses, both length models, limits, pins, windows that
// overlap, and weights of both signs. Some problems have no solution.
func randomProblem(seed, mostPhones, reach int) problem {
	const width = 5
	rng := rand.New(rand.NewPCG(uint64(seed), 0))
	p := problem{cues: rng.IntN(3), phones: make([]Phone, 1+rng.IntN(mostPhones))}
	centres := []int{rng.IntN(reach)}
	for i := range p.phones {
		centres = append(centres, centres[i]+1+rng.IntN(2*reach))
		length := []Length{
			{},
			{Mean: 1 + 5*rng.Float64(), Deviation: 1 + rng.Float64()},
			{Mean: 2 * rng.Float64(), Deviation: 0.3 + rng.Float64(), Log: true},
		}[min(rng.IntN(4), 2)]
		if rng.IntN(4) == 0 {
			length.Shortest = 1 + rng.IntN(reach)
		}
		if rng.IntN(4) == 0 {
			length.Longest = 1 + rng.IntN(2*reach)
		}
		p.phones[i] = Phone{[3]int{rng.IntN(width), rng.IntN(width), rng.IntN(width)}, length, -rng.Float64(), [3]float32(normals(rng, 3))}
	}
	frames := centres[len(p.phones)] + rng.IntN(reach)
	p.scores = Scores{width, normals(rng, frames*width)}
	for _, centre := range centres {
		b := Boundary{First: centre, Last: centre}
		if rng.IntN(5) > 0 {
			b.First, b.Last = max(centre-rng.IntN(reach+1), 0), min(centre+rng.IntN(reach+1), frames)
		}
		if rng.IntN(4) > 0 {
			b.Cues = normals(rng, p.cues*(b.Last-b.First+1))
		}
		p.boundaries = append(p.boundaries, b)
	}
	for range FirstCue + p.cues {
		p.w = append(p.w, rng.NormFloat64())
	}
	return p
}

func (p problem) chain() (*Chain, error) {
	c, err := NewChain(p.scores, p.phones, p.boundaries, p.cues)
	if err == nil {
		c.Rate = p.rate
	}
	return c, err
}

// solvable yields the first count random problems that have a solution, half with the rate feature.
func solvable(count, mostPhones, reach int) iter.Seq2[problem, *Chain] {
	return func(yield func(problem, *Chain) bool) {
		for seed, found := 0, 0; found < count; seed++ {
			p := randomProblem(seed, mostPhones, reach)
			p.rate = seed%2 == 0
			if c, err := p.chain(); err == nil {
				if found++; !yield(p, c) {
					return
				}
			}
		}
	}
}

func (p problem) allows(i, length int) bool {
	l := p.phones[i].Length
	return length >= 1 && length >= l.Shortest && (l.Longest == 0 || length <= l.Longest)
}

func meanLength(l Length) float64 {
	if l.Log {
		return math.Exp(l.Mean) * math.Exp(l.Deviation*l.Deviation/2)
	}
	return l.Mean
}

// addPhone adds phone i's part of Φ. The phone before it starts at before.
func (p problem) addPhone(phi []float64, i, before, start, end int) {
	phone, length := p.phones[i], float64(end-start)
	for t := start; t < end; t++ {
		third := int(3 * (float64(t-start) + 0.5) / length) // where the frame's middle lies
		phi[FrameFeature] += float64(p.scores.Rows[t*p.scores.Width+phone.Columns[third]] + phone.Offsets[third])
		phi[PriorFeature] -= phone.LogPrior
	}
	switch l := phone.Length; {
	case l.Deviation == 0:
		return
	case l.Log && math.Log(length) > l.Mean+3*l.Deviation:
		phi[LengthFeature] -= 4.5 + 9*math.Log((math.Log(length)-l.Mean)/l.Deviation/3) + math.Log(length)
	case l.Log:
		phi[LengthFeature] -= math.Pow((math.Log(length)-l.Mean)/l.Deviation, 2)/2 + math.Log(length)
	default:
		phi[LengthFeature] -= math.Pow((length-l.Mean)/l.Deviation, 2) / 2
	}
	if p.rate && i > 0 && p.phones[i-1].Length.Deviation != 0 {
		phi[RateFeature] -= math.Pow(length/meanLength(phone.Length)-float64(start-before)/meanLength(p.phones[i-1].Length), 2)
	}
}

func (p problem) addBoundary(phi []float64, i, frame int) {
	if b := p.boundaries[i]; b.Cues != nil {
		for cue := range p.cues {
			phi[FirstCue+cue] += float64(b.Cues[cue*(b.Last-b.First+1)+frame-b.First])
		}
	}
}

func (p problem) features(path []int) []float64 {
	phi := make([]float64, len(p.w))
	for i, frame := range path {
		p.addBoundary(phi, i, frame)
		if i < len(p.phones) {
			p.addPhone(phi, i, path[max(i-1, 0)], frame, path[i+1])
		}
	}
	return phi
}

func dot(w, phi []float64) (total float64) {
	for i := range w {
		total += w[i] * phi[i]
	}
	return total
}

func (p problem) addedAt(i, frame int) float64 {
	if p.added == nil {
		return 0
	}
	return p.added(i, frame)
}

// score is w·Φ plus the added costs, or -Inf for a path that is not allowed.
func (p problem) score(path []int) (total float64) {
	for i, b := range p.boundaries {
		if path[i] < b.First || path[i] > b.Last || i > 0 && !p.allows(i-1, path[i]-path[i-1]) {
			return math.Inf(-1)
		}
		total += p.addedAt(i, path[i])
	}
	return total + dot(p.w, p.features(path))
}

// oracle returns the best score, or -Inf if there is no path.
func (p problem) oracle() float64 {
	known := map[[3]int]float64{}
	var rest func(i, before, start int) float64
	rest = func(i, before, start int) float64 {
		if score, ok := known[[3]int{i, before, start}]; ok {
			return score
		}
		best := 0.0
		if i < len(p.phones) {
			best = math.Inf(-1)
			for end := p.boundaries[i+1].First; end <= p.boundaries[i+1].Last; end++ {
				if p.allows(i, end-start) {
					phi := make([]float64, len(p.w))
					p.addPhone(phi, i, before, start, end)
					best = max(best, dot(p.w, phi)+rest(i+1, start, end))
				}
			}
		}
		phi := make([]float64, len(p.w))
		p.addBoundary(phi, i, start)
		best += dot(p.w, phi) + p.addedAt(i, start)
		known[[3]int{i, before, start}] = best
		return best
	}
	best := math.Inf(-1)
	for start := p.boundaries[0].First; start <= p.boundaries[0].Last; start++ {
		best = max(best, rest(0, 0, start))
	}
	return best
}

// paths lists every path that the windows and lengths allow.
func (p problem) paths() [][]int {
	paths := [][]int{nil}
	for i, b := range p.boundaries {
		var longer [][]int
		for _, path := range paths {
			for frame := b.First; frame <= b.Last; frame++ {
				if i == 0 || p.allows(i-1, frame-path[i-1]) {
					longer = append(longer, append(slices.Clone(path), frame))
				}
			}
		}
		paths = longer
	}
	return paths
}

func (p problem) bruteForce(objective func(path []int) float64) float64 {
	best := math.Inf(-1)
	for _, path := range p.paths() {
		best = max(best, objective(path))
	}
	return best
}

func wavyCost(boundary, frame int) float64 { return 3 * math.Sin(float64(7*boundary+13*frame)) }

func TestOracleEqualsBruteForce(t *testing.T) {
	for seed := range 400 {
		p := randomProblem(seed, 4, 3)
		if p.rate = seed%2 == 0; seed%3 == 0 {
			p.added = wavyCost
		}
		if got, want := p.oracle(), p.bruteForce(p.score); !near(got, want, 1e-9) {
			t.Fatalf("seed %d: the oracle scores %v, and the best of all paths %v", seed, got, want)
		}
	}
}
