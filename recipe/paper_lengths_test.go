package recipe

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// untrainedPaperModel scores at random, so only the rules on lengths hold it.
func untrainedPaperModel(t *testing.T) *engine.Model {
	c := modelfile.Contents{Recipe: modelfile.Paper, Weights: frameWeights(), Calibration: unfitted, Units: []inventory.Unit{silence}}
	for _, symbol := range []string{"aa", "t", "s"} {
		c.Units = append(c.Units, inventory.Unit{Spelling: inventory.Spell(symbol, phone.ARPAbet), Mean: 8, Deviation: 3, LogPrior: -2})
	}
	shape := acoustic.Shape{Inputs: features.MFCCSize, InputTaps: 1, Fine: 16, Units: len(c.Units), States: 1, Classes: phone.NumClasses}
	network, err := acoustic.New(shape, rand.New(rand.NewPCG(1, 2)))
	if err != nil {
		t.Fatal(err)
	}
	c.Network = network
	return engine.New(c)
}

func hissFor(seconds float64) []float32 {
	rng, samples := rand.New(rand.NewPCG(3, 4)), make([]float32, int(seconds*features.Rate))
	for i := range samples {
		samples[i] = float32(rng.NormFloat64()) / 10
	}
	return samples
}

func evenlyTimed(seconds float64, symbols ...string) (labels timed) {
	each := seconds / float64(len(symbols))
	for i, symbol := range symbols {
		labels.Intervals = append(labels.Intervals, annotation.Interval{Label: symbol, Start: float64(i) * each, End: float64(i+1) * each})
	}
	return labels
}

func TestPaperLimitsOnLengths(t *testing.T) {
	m := untrainedPaperModel(t)
	for _, c := range []struct {
		name    string
		seconds float64
		symbols []string
		limited bool
	}{
		{"silence is exempt", 3, []string{"aa", "sil", "t", "s"}, true},
		{"a wide band", 12, slices.Repeat([]string{"aa", "sil", "t"}, 40), true},
		{"too slow", 3, []string{"aa", "t", "s"}, false},
		{"too fast", 0.09, slices.Repeat([]string{"aa", "t", "s"}, 2), false},
	} {
		l, err := timedExample(m, hissFor(c.seconds), evenlyTimed(c.seconds, c.symbols...))
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		path, limited := alignment.NewExample(l.blind, l.truth, alignment.Loss{}).Predict(m.Weights), true
		times, _ := m.Solve(l.blind, l.path, nil, m.Weights, modelfile.Calibration{Temperature: 1})
		for i, symbol := range c.symbols {
			length := path[i+1] - path[i]
			limited = limited && (symbol == "sil" || 2 <= length && length <= 33)
			if length < 1 || times[i] != float64(path[i]) {
				t.Errorf("%s: the times %v are not the best path, %v", c.name, times, path)
			}
		}
		if limited != c.limited {
			t.Errorf("%s: the path is %v", c.name, path)
		}
		if phi := l.blind.Features(path); phi[alignment.PriorFeature] != 0 || phi[alignment.FirstCue] != 0 {
			t.Errorf("%s: Φ = %v has more than the seven features", c.name, phi)
		}
	}
}

func TestAClosureAndItsReleaseAreOneStopInAnExample(t *testing.T) {
	l, err := timedExample(untrainedPaperModel(t), hissFor(0.5), evenlyTimed(0.5, "h#", "tcl", "t", "aa", "h#"))
	if err != nil {
		t.Fatal(err)
	}
	if got := l.truth[1:4]; len(l.truth) != 5 || !slices.EqualFunc(got, []float64{10, 30, 40}, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
		t.Errorf("the truth is %v", l.truth)
	}
}
