package learn

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func mustTrain[Y any](t testing.TB, examples []Example[Y], start []float64, s Settings) []float64 {
	t.Helper()
	w, err := Train(t.Context(), examples, start, s)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// mustLearn fails unless training leaves at most a share of the loss, on unseen examples.
func mustLearn(t *testing.T, s shape, examples []Example[[]int], settings Settings, share float64) {
	t.Helper()
	unseen := s.examples(200, 99)
	w := mustTrain(t, examples, s.start(), settings)
	if before, after := risk(unseen, s.start()), risk(unseen, w); after > share*before {
		t.Errorf("%s with %v: the loss went from %.3f to %.3f", settings.Method, settings.Prior, before, after)
	}
}

func TestEveryMethodLearns(t *testing.T) {
	for _, inFrames := range []bool{false, true} {
		s := usualShape()
		s.inFrames = inFrames
		for _, m := range Methods() {
			mustLearn(t, s, s.examples(100, 1), Settings{Method: m}, 0.5)
		}
	}
}

func TestL1PriorLearns(t *testing.T) {
	s := usualShape()
	for _, m := range []Method{Hinge, Ramp, Probit, RandomMAP} {
		mustLearn(t, s, s.examples(100, 1), Settings{Method: m, Prior: L1, Epochs: 20}, 0.5)
	}
}

func TestTheLossAloneIsEnough(t *testing.T) {
	s := usualShape()
	s.units = [6]float64{1, 1e-4, 1e3, 1e5, 1, 1e-2}
	for _, m := range []Method{Probit, RandomMAP} {
		mustLearn(t, s, stripped(s.examples(100, 1)), Settings{Method: m, Epochs: 30}, 0.5)
	}
}

// Powers of two scale without rounding, so the result must be the very same predictor.
func TestUnitsDoNotMatter(t *testing.T) {
	plain, scaled := usualShape(), usualShape()
	scaled.units, scaled.lossUnit = [6]float64{0x1p10, 0x1p-20, 0x1p7, 0x1p30, 1, 0x1p-5}, 0x1p9
	for _, m := range Methods() {
		s := Settings{Method: m, Epochs: 5}
		want := mustTrain(t, plain.examples(20, 1), plain.start(), s)
		got := mustTrain(t, scaled.examples(20, 1), scaled.start(), s)
		floats.Mul(got[:shared], scaled.units[:])
		if !floats.EqualApprox(got, want, 1e-9) || slices.Equal(want, plain.start()) {
			t.Errorf("%s gives %v in one unit and %v in another", m, want, got)
		}
	}
}

func TestLearnsFromZero(t *testing.T) {
	s := usualShape()
	unseen := s.examples(200, 99)
	for _, m := range Methods() {
		w := mustTrain(t, s.examples(100, 1), make([]float64, len(s.start())), Settings{Method: m, Epochs: 15})
		if got, frames := risk(unseen, w), risk(unseen, s.start()); got > 0.7*frames {
			t.Errorf("%s reaches %.3f, where frame scores alone have %.3f", m, got, frames)
		}
	}
}

func TestRandomisedMethodsKeepAGoodStart(t *testing.T) {
	s := usualShape()
	s.boundaries = 40
	examples, unseen := s.examples(30, 1), s.examples(200, 99)
	start := mustTrain(t, examples, s.start(), Settings{Epochs: 30})
	for _, m := range []Method{Probit, RandomMAP} {
		w := mustTrain(t, stripped(examples), start, Settings{Method: m, Epochs: 30})
		if risk(examples, w) > risk(examples, start) || risk(unseen, w) > risk(unseen, start)+0.005 {
			t.Errorf("%s took the unseen loss from %.3f to %.3f", m, risk(unseen, start), risk(unseen, w))
		}
	}
}

func TestShrinkageHelpsManyWeightsWithFewExamples(t *testing.T) {
	s := usualShape()
	s.boundaries, s.classes = 40, 294
	examples, unseen := s.examples(10, 1), s.examples(100, 99)
	shrinkage := slices.Concat(make([]float64, shared), slices.Repeat([]float64{30}, s.classes))
	shrinkage[3] = math.Inf(1)
	for _, m := range []Method{Direct, Hinge, Probit} {
		free := mustTrain(t, examples, s.start(), Settings{Method: m})
		held := mustTrain(t, examples, s.start(), Settings{Method: m, Shrinkage: shrinkage})
		if risk(unseen, held) > risk(unseen, free)-0.02 || held[3] != 0 {
			t.Errorf("%s: %.3f with shrinkage and %.3f without; a held weight is %v", m, risk(unseen, held), risk(unseen, free), held[3])
		}
	}
}

func TestLambdaPullsTowardThePrior(t *testing.T) {
	s := usualShape()
	examples := s.examples(50, 1)
	widths, err := FitWidth(t.Context(), s.examples(50, 2), s.start(), 0.08, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, q := range []Posterior{Gaussian{s.start(), widths}, Laplace{s.start(), widths}} {
		last := math.Inf(1)
		for _, lambda := range []float64{0.02, 2, 1e9} {
			kl := q.KL(mustTrain(t, examples, s.start(), Settings{Method: Probit, Posterior: q, Lambda: lambda, Epochs: 20}))
			if kl > last/2 {
				t.Errorf("%T: KL is %v at λ = %v, and was %v", q, kl, lambda, last)
			}
			last = kl
		}
	}
	// The weak features' weights, relative to that of a strong one.
	noise := func(p Prior) float64 {
		w := mustTrain(t, examples, s.start(), Settings{Method: Hinge, Prior: p, Lambda: 10, Epochs: 20})
		return floats.Norm([]float64{w[3], w[6], w[7], w[8], w[9]}, 1) / w[1]
	}
	if l1, l2 := noise(L1), noise(L2); !(l1 >= 0 && l1 < l2/2) {
		t.Errorf("the weak features keep %v under L1 and %v under L2", l1, l2)
	}
}

func TestARareFeatureIsNotMistakenForATinyOne(t *testing.T) {
	// The second feature differs by 1e-5 where the start is wrong, but by 1 for the third answer.
	examples := []Example[int]{&choice{phi: [3][2]float64{{0, 1e-5}, {1, 0}, {-1, 1}}, losses: [3]float64{0, 1, 1}}}
	trainer := newTrainer(t.Context(), examples, []float64{1, 0}, Settings{})
	if trainer.measure(); trainer.scales[1] < 0.1 {
		t.Errorf("the scales are %v", trainer.scales)
	}
}

// watched records the least value that Predict sees of each weight.
type watched struct {
	*segmentation
	least []float64
}

func (e watched) Predict(w []float64) []int { return e.PredictAdjusted(w, 0) }

func (e watched) PredictAdjusted(w []float64, scale float64) []int {
	for j := range w {
		e.least[j] = min(e.least[j], w[j])
	}
	return e.segmentation.PredictAdjusted(w, scale)
}

func TestWeightsStayOnTheirSideOfZero(t *testing.T) {
	s := usualShape()
	ones := slices.Repeat([]float64{1}, len(s.start()))
	all := []Settings{
		{Method: RandomMAP, Posterior: Multiplicative{Spread: 0.5, Scale: ones}},
		{Method: RandomMAP, Posterior: Multiplicative{Spread: 2, Scale: ones, Exponential: true}},
	}
	for _, m := range Methods() {
		all = append(all, Settings{Method: m, NonNegative: slices.Repeat([]bool{true}, len(ones))})
	}
	for _, settings := range all {
		least, examples := slices.Clone(ones), s.examples(40, 1)
		for i, e := range examples {
			examples[i] = watched{e.(*segmentation), least}
		}
		settings.Epochs = 10
		w := mustTrain(t, examples, ones, settings)
		if risk(examples, w) >= risk(examples, ones) || slices.Min(least) < 0 {
			t.Errorf("%+v: the loss went from %.3f to %.3f, through %v", settings, risk(examples, ones), risk(examples, w), least)
		}
	}
}

func TestSeedAndProgress(t *testing.T) {
	s := usualShape()
	examples, start := s.examples(10, 1), s.start()
	for _, m := range Methods() {
		calls := 0
		first := mustTrain(t, examples, start, Settings{Method: m, Epochs: 10, Progress: func(done, total int) {
			if calls++; done != calls || total != 100 {
				t.Fatalf("%s: call %d reports %d of %d", m, calls, done, total)
			}
		}})
		again := mustTrain(t, examples, start, Settings{Method: m, Epochs: 10})
		other := mustTrain(t, examples, start, Settings{Method: m, Epochs: 10, Seed: 1})
		if calls != 100 || !slices.Equal(first, again) || slices.Equal(first, other) || !slices.Equal(start, s.start()) {
			t.Errorf("%s: %d steps; one seed gives %v and %v, another %v", m, calls, first, again, other)
		}
	}
}

func TestCancelling(t *testing.T) {
	s := usualShape()
	for _, m := range Methods() {
		ctx, cancel := context.WithCancel(t.Context())
		calls := 0
		_, err := Train(ctx, s.examples(5, 1), s.start(), Settings{Method: m, Progress: func(int, int) { calls++; cancel() }})
		if !errors.Is(err, context.Canceled) || calls != 1 {
			t.Errorf("%s: %v after %d steps", m, err, calls)
		}
	}
}

func TestMethodsRefuseWhatTheyCannotUse(t *testing.T) {
	s := usualShape()
	for m, want := range map[Method][2]error{ // with a bare example, and with one that only lacks the truth
		Direct: {ErrNotAdjustable}, DirectAway: {ErrNotAdjustable}, Ramp: {ErrNotAdjustable},
		Perceptron: {ErrNoTruth, ErrNoTruth}, Probit: {}, RandomMAP: {},
		PassiveAggressive: {ErrNotAdjustable, ErrNoTruth}, Hinge: {ErrNotAdjustable, ErrNoTruth},
	} {
		examples := append(s.examples(2, 1), stripped(s.examples(1, 2))...)
		if _, err := Train(t.Context(), examples, s.start(), Settings{Method: m, Epochs: 1}); !errors.Is(err, want[0]) {
			t.Errorf("%s: got %v, want %v", m, err, want[0])
		}
		if err := m.Check(true, false); !errors.Is(err, want[1]) {
			t.Errorf("%s: got %v, want %v", m, err, want[1])
		}
		if got, err := ParseMethod(string(m)); got != m || err != nil {
			t.Errorf("%s is parsed as %q, %v", m, got, err)
		}
	}
}

// stuck always predicts the same, with the given features and loss.
type stuck struct {
	phi  []float64
	loss float64
}

func (stuck) Predict([]float64) int                  { return 0 }
func (stuck) PredictAdjusted([]float64, float64) int { return 0 }
func (stuck) Truth() int                             { return 0 }
func (e stuck) Features(int) []float64               { return e.phi }
func (e stuck) Loss(int) float64                     { return e.loss }

func TestNothingToLearnReturnsTheStart(t *testing.T) {
	start := []float64{2, -1}
	for _, m := range Methods() {
		for _, loss := range []float64{0, 1} {
			if w := mustTrain(t, []Example[int]{stuck{[]float64{1, 0}, loss}}, start, Settings{Method: m}); !slices.Equal(w, start) {
				t.Errorf("%s with a loss of %v gives %v", m, loss, w)
			}
		}
	}
}

func TestBadArguments(t *testing.T) {
	one := []float64{1}
	good := []Example[int]{stuck{one, 1}}
	for _, c := range []struct {
		want     string
		examples []Example[int]
		start    []float64
		s        Settings
	}{
		{"no examples", nil, one, Settings{}},
		{"is nil", []Example[int]{nil}, one, Settings{}},
		{"finite numbers", good, nil, Settings{}},
		{"finite numbers", good, []float64{math.NaN()}, Settings{}},
		{"1 features for 2", good, []float64{1, 1}, Settings{}},
		{"feature 0 is +Inf", []Example[int]{stuck{[]float64{math.Inf(1)}, 1}}, one, Settings{}},
		{"loss is -1", []Example[int]{stuck{one, -1}}, one, Settings{Method: Probit}},
		{"loss is NaN", []Example[int]{stuck{one, math.NaN()}}, one, Settings{}},
		{"unknown method", good, one, Settings{Method: "svm"}},
		{"epochs", good, one, Settings{Epochs: -1}},
		{"2 shrinkages", good, one, Settings{Shrinkage: []float64{1, 1}}},
		{"zero or more", good, one, Settings{Shrinkage: []float64{-1}}},
		{"2 NonNegative", good, one, Settings{NonNegative: []bool{true, true}}},
		{"starts at -1", good, []float64{-1}, Settings{NonNegative: []bool{true}}},
		{"L0 is for", good, one, Settings{Prior: L0}},
		{"lambda", good, one, Settings{Lambda: -1}},
		{"pace", good, one, Settings{Pace: -1}},
		{"cannot use", good, one, Settings{Posterior: Gaussian{Width: one}}},
		{"cannot use", good, one, Settings{Method: Probit, Posterior: Multiplicative{Spread: 1, Scale: one}}},
		{"0 widths", good, one, Settings{Method: Probit, Posterior: Laplace{}}},
		{"spread", good, one, Settings{Method: RandomMAP, Posterior: Multiplicative{Scale: one}}},
		{"must be positive", good, []float64{0}, Settings{Method: RandomMAP, Posterior: Multiplicative{Spread: 1, Scale: one}}},
	} {
		if _, err := Train(t.Context(), c.examples, c.start, c.s); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func BenchmarkTrain(b *testing.B) {
	s := usualShape()
	s.boundaries, s.classes = 40, 294
	examples := s.examples(100, 1)
	for _, m := range Methods() {
		b.Run(string(m), func(b *testing.B) {
			for b.Loop() {
				mustTrain(b, examples, s.start(), Settings{Method: m})
			}
		})
	}
}

func TestPaceScalesTheSteps(t *testing.T) {
	s := usualShape()
	travelled := func(pace float64) float64 {
		return floats.Distance(mustTrain(t, s.examples(20, 1), s.start(), Settings{Epochs: 1, Pace: pace}), s.start(), 2)
	}
	if ratio := travelled(2e-6) / travelled(1e-6); math.Abs(ratio-2) > 0.01 {
		t.Errorf("twice the pace goes %g times as far", ratio)
	}
}
