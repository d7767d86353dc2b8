package acoustic

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// smallShapes have every kind of layer between them: with and without the
// coarse path, dilated and not, and with no residual layer at all.
var smallShapes = map[string]Shape{
	"two rates": {Inputs: 7, InputTaps: 5, Fine: 16, Coarse: 32, CoarseDilations: []int{1, 2}, FineDilations: []int{1, 2}, Units: 4, States: 3, Classes: 3},
	"one rate":  {Inputs: 7, InputTaps: 4, Fine: 32, FineDilations: []int{3, 1}, Units: 4, States: 3, Classes: 3},
	"encoded":   {Inputs: 7, InputTaps: 3, Fine: 16, Coarse: 16, Encoded: 48, CoarseDilations: []int{1}, Units: 4, States: 3, Classes: 3},
	"shallow":   {Inputs: 7, InputTaps: 1, Fine: 16, Coarse: 16, Units: 12, States: 1, Classes: 3},
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func normals(rng *rand.Rand, count int) []float32 {
	values := make([]float32, count)
	for i := range values {
		values[i] = float32(rng.NormFloat64())
	}
	return values
}

// encodedFor is an encoder's output for more frames than any test has.
func encodedFor(s Shape) []float32 { return normals(seeded(7), 60*s.Encoded) }

func untrained(t testing.TB, shape Shape) *Network {
	t.Helper()
	n, err := New(shape, seeded(1))
	if err != nil {
		t.Fatal(err)
	}
	return n
}

// scrambled is a network whose biases and boundary vectors are not zero either.
func scrambled(t testing.TB, shape Shape) *Network {
	n := untrained(t, shape)
	for i, noise := range normals(seeded(2), len(n.Params)) {
		if n.Params[i] == 0 {
			n.Params[i] = 0.1 * noise
		}
	}
	return n
}

func forEachShape(t *testing.T, test func(t *testing.T, s Shape)) {
	for name, shape := range smallShapes {
		t.Run(name, func(t *testing.T) { test(t, shape) })
	}
}

func TestConvolutionMatchesItsDefinition(t *testing.T) {
	const rows = 12
	forEachShape(t, func(t *testing.T, s Shape) {
		n := scrambled(t, s)
		for _, c := range n.layers() {
			var x, y matrix
			x.resize(rows*c.stride, c.in)
			y.resize(rows, c.out)
			input := normals(seeded(3), len(x.body()))
			copy(x.body(), input)
			c.apply(&y, &x, n.Params, true)
			for i, got := range y.body() {
				row, out := i/c.out, i%c.out
				want := float64(n.Params[c.bias+out])
				for k := range c.taps * c.in {
					if source := row*c.stride + c.first + k/c.in*c.dilation; source >= 0 && source < x.rows {
						want += float64(input[source*c.in+k%c.in]) * float64(n.Params[c.weights+k*c.out+out])
					}
				}
				if math.Abs(float64(got)-max(want, 0)) > 1e-4 {
					t.Fatalf("%+v: row %d, channel %d is %v, want %v", c, row, out, got, max(want, 0))
				}
			}
		}
	})
}

func TestPiecesWithContextEqualTheWhole(t *testing.T) {
	const frames, piece = 203, 5 * Stride
	forEachShape(t, func(t *testing.T, s Shape) {
		n, input := scrambled(t, s), normals(seeded(4), frames*s.Inputs)
		wantScores, wantHidden := n.Score(new(Workspace), input, encodedFor(s))
		var used Workspace
		for start := 0; start < frames; start += piece {
			end := min(start+piece, frames)
			from, to := max(start-s.Reach(), 0), min(end+s.Reach(), frames)
			scores, hidden := n.Score(&used, input[from*s.Inputs:to*s.Inputs], encodedFor(s)[from/Stride*s.Encoded:])
			if !slices.Equal(scores[(start-from)*s.Outputs():(end-from)*s.Outputs()], wantScores[start*s.Outputs():end*s.Outputs()]) ||
				!slices.Equal(hidden[(start-from)*s.Fine:(end-from)*s.Fine], wantHidden[start*s.Fine:end*s.Fine]) {
				t.Fatalf("frames %d to %d differ", start, end)
			}
		}
	})
}

func TestAWorkspaceKeepsNothing(t *testing.T) {
	var used Workspace
	for _, frames := range []int{90, 0, 1, 37, 2, 64} {
		for name, s := range smallShapes {
			n, input := scrambled(t, s), normals(seeded(5), frames*s.Inputs)
			want, _ := n.Score(new(Workspace), input, encodedFor(s))
			if got, _ := n.Score(&used, input, encodedFor(s)); len(got) != frames*s.Outputs() || !slices.Equal(got, want) {
				t.Fatalf("%s, %d frames: a used workspace gives other scores", name, frames)
			}
		}
	}
}

func detector(n *Network, e Event) []float32 {
	vector := make([]float32, n.Shape.Fine)
	n.Detector(vector, e)
	return vector
}

func TestANewEncoderChangesNothingYet(t *testing.T) {
	n := scrambled(t, smallShapes["two rates"])
	grown, err := n.WithEncoder(32)
	if err != nil {
		t.Fatal(err)
	}
	input := normals(seeded(6), 21*n.Shape.Inputs)
	if !slices.Equal(slices.Concat(grown.Score(new(Workspace), input, encodedFor(grown.Shape))), slices.Concat(n.Score(new(Workspace), input, nil))) {
		t.Error("the scores changed")
	}
}

func TestWithUnitsKeepsScores(t *testing.T) {
	const frames = 21
	forEachShape(t, func(t *testing.T, s Shape) {
		n, input := scrambled(t, s), normals(seeded(6), frames*s.Inputs)
		want, _ := n.Score(new(Workspace), input, encodedFor(s))
		for _, sources := range [][]int{{2}, {0, 1, 2, 3, 3, 1, 0, 2, 2, 1, 3, 0, 1, 1, 2, 3, 0}} {
			other, err := n.WithUnits(sources)
			if err != nil {
				t.Fatal(err)
			}
			got, _ := other.Score(new(Workspace), input, encodedFor(s))
			for unit, source := range sources {
				for f := range frames {
					if !slices.Equal(got[f*other.Shape.Outputs()+unit*s.States:][:s.States], want[f*s.Outputs()+source*s.States:][:s.States]) {
						t.Fatalf("unit %d does not score frame %d as unit %d did", unit, f, source)
					}
				}
				now, before := Event{Left: Side{unit, 2}, Right: Side{0, 1}}, Event{Left: Side{source, 2}, Right: Side{sources[0], 1}}
				if !slices.Equal(detector(other, now), detector(n, before)) {
					t.Fatalf("unit %d does not have unit %d's boundaries", unit, source)
				}
			}
			if burst := (Event{Burst: true}); !slices.Equal(detector(other, burst), detector(n, burst)) {
				t.Error("the burst detector changed")
			}
		}
	})
}

func TestLoadRefusesWhatDoesNotFit(t *testing.T) {
	n := untrained(t, smallShapes["two rates"])
	if _, err := Load(n.Shape, n.Params); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(n.Shape, n.Params[1:]); err == nil {
		t.Error("a parameter too few was accepted")
	}
	for name, spoil := range map[string]func(*Shape){
		"a width that the kernels lack": func(s *Shape) { s.Fine = 24 },
		"taps past the margin":          func(s *Shape) { s.InputTaps = 2*margin + 2 },
		"a dilation past the margin":    func(s *Shape) { s.CoarseDilations = []int{margin + 1} },
		"no dilation":                   func(s *Shape) { s.FineDilations = []int{0} },
		"too many units":                func(s *Shape) { s.Units = MaxUnits + 1 },
		"a negative width":              func(s *Shape) { s.Coarse = -16 },
	} {
		shape := n.Shape
		spoil(&shape)
		if _, err := New(shape, seeded(1)); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func detectorOf(n *Network, e Event) []float32 {
	detector := make([]float32, n.Shape.Fine)
	n.Detector(detector, e)
	return detector
}

func TestACopiedClassHasTheSameBoundaries(t *testing.T) {
	n := scrambled(t, smallShapes["two rates"])
	between := func(left, right int) []float32 {
		return detectorOf(n, Event{Left: Side{1, left}, Right: Side{2, right}})
	}
	want := [][]float32{between(0, 1), between(1, 0), between(0, 0), between(1, 1)}
	n.CopyClass(2, 0)
	if got := [][]float32{between(2, 1), between(1, 2), between(2, 2), between(1, 1)}; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAClosureStartsOutEndingAtTheBurst(t *testing.T) {
	n := scrambled(t, smallShapes["two rates"])
	examples := []Event{{Left: Side{0, 1}, Right: Side{1, 2}}, {Left: Side{2, 1}, Right: Side{3, 2}}}
	n.PartAtBurst(examples)
	first, second := detectorOf(n, examples[0]), detectorOf(n, examples[1])
	for i, want := range detectorOf(n, Event{Burst: true}) {
		if mean := (first[i] + second[i]) / 2; math.Abs(float64(mean-want)) > 1e-5 {
			t.Fatalf("element %d of the examples' mean detector is %g, and of the burst's %g", i, mean, want)
		}
	}
}

// BenchmarkScore scores five seconds with a network of the usual size.
func BenchmarkScore(b *testing.B) {
	const frames = 1000
	s := Shape{Inputs: 56, InputTaps: 5, Fine: 64, Coarse: 128, CoarseDilations: []int{1, 2, 4}, FineDilations: []int{1, 2}, Units: 53, States: 3, Classes: 13}
	n, input := scrambled(b, s), normals(seeded(7), frames*s.Inputs)
	for name, score := range map[string]func(*Workspace, []float32, []float32) (_, _ []float32){"floats": n.Score, "frozen": n.Freeze().Score} {
		b.Run(name, func(b *testing.B) {
			var w Workspace
			for b.Loop() {
				score(&w, input, nil)
			}
			b.ReportMetric(float64(n.FLOPs())*frames*float64(b.N)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
		})
	}
}
