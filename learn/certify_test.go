package learn

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// A point is a binary example, multiplied by its label: it is right when w·x > 0.
type point []float64

func (x point) Predict(w []float64) bool { return floats.Dot(w, x) > 0 }
func (x point) Features(bool) []float64  { return x }

func (point) Loss(right bool) float64 {
	if right {
		return 0
	}
	return 1
}

func drawPoints(rng *rand.Rand, n, dimensions int) []Example[bool] {
	points := make([]Example[bool], n)
	for i := range points {
		x := make(point, dimensions)
		for j := range x {
			x[j] = rng.NormFloat64()
		}
		points[i] = x
	}
	return points
}

// The points are pure noise, so every predictor's true risk is exactly one
// half, and any weights fitted to the sample look better than they are.
func TestBoundsHoldAsOftenAsPromised(t *testing.T) {
	const samples, n, dimensions, delta = 300, 60, 10, 0.1
	rng := newRand(1)
	q := Gaussian{Width: slices.Repeat([]float64{1}, dimensions)}
	broken, nearest := map[string]int{}, 1.0
	for seed := range uint64(samples) {
		sample, w := drawPoints(rng, n, dimensions), make([]float64, dimensions)
		for _, x := range sample {
			floats.AddScaled(w, 0.1, x.(point))
		}
		c, err := Certify(t.Context(), sample, w, q, BoundSettings{Delta: delta, Draws: 20, Seed: seed})
		if err != nil {
			t.Fatal(err)
		}
		nearest = min(nearest, c.Catoni)
		for name, bound := range map[string]float64{
			"McAllester": c.McAllester, "Catoni": c.Catoni, "without KL": CatoniBound(c.Risk, 0, n, delta, 0.5),
		} {
			if bound < 0.5 {
				broken[name]++
			}
		}
	}
	if broken["McAllester"] > delta*samples || broken["Catoni"] > delta*samples {
		t.Errorf("of %d samples, these bounds were broken: %v", samples, broken)
	}
	if broken["without KL"] <= delta*samples || nearest > 0.65 {
		t.Errorf("the test is too easy: %v, and the nearest bound is %v", broken, nearest)
	}
}

// With a coin for a loss and KL = 0, the chance that a bound fails can be summed exactly.
func TestBoundsHoldForEveryCoin(t *testing.T) {
	const delta = 0.05
	for _, n := range []int{1, 10, 48, 200} {
		for name, bound := range map[string]func(risk float64) float64{
			"McAllester":  func(r float64) float64 { return McAllesterBound(r, 0, n, delta) },
			"Catoni":      func(r float64) float64 { return CatoniBound(r, 0, n, delta, 0.7) },
			"Monte Carlo": func(r float64) float64 { return meanLimit(r, n, delta) },
		} {
			bounds := make([]float64, n+1)
			for k := range bounds {
				bounds[k] = bound(float64(k) / float64(n))
			}
			for p := 0.01; p < 1; p += 0.01 {
				chance := 0.0
				for k := 0; bounds[k] < p; k++ {
					chance += distuv.Binomial{N: float64(n), P: p}.Prob(float64(k))
				}
				if chance > delta {
					t.Errorf("%s fails with chance %v for %d tosses at %.2f", name, chance, n, p)
				}
			}
		}
	}
}

func TestBoundsAgainstThePrintedFormulas(t *testing.T) {
	// c = 2(3 + ln(101/0.05))/100 = 0.212217.
	if got := McAllesterBound(0.1, 3, 100, 0.05); math.Abs(got-0.457894) > 1e-6 {
		t.Errorf("McAllester's bound is %v", got)
	}
	for _, lambda := range []float64{0.01, 0.5, 2} {
		printed := (lambda*0.01 + (3+math.Log(20))/1e5) / (1 - math.Exp(-lambda))
		if got := CatoniBound(0.01, 3, 1e5, 0.05, lambda); got > printed || got < 0.98*printed {
			t.Errorf("at λ = %v Catoni's bound is %v, and the printed one %v", lambda, got, printed)
		}
	}
}

func TestCertificateOnFortyEightExamples(t *testing.T) {
	const change = 0.03
	s := usualShape()
	s.boundaries = 40
	earlier, sample := s.examples(40, 1), s.examples(48, 2)
	centre := mustTrain(t, earlier, s.start(), Settings{Epochs: 20})
	widths, err := FitWidth(t.Context(), earlier, centre, change, 0)
	if err != nil {
		t.Fatal(err)
	}
	q := Gaussian{centre, widths}
	w := mustTrain(t, sample, centre, Settings{Method: Probit, Posterior: q, Lambda: 2, Epochs: 20})
	c, err := Certify(t.Context(), sample, w, q, BoundSettings{})
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%+v", c)
	unseen, _ := Certify(t.Context(), s.examples(300, 3), w, q, BoundSettings{Draws: 1})
	if !slices.IsSorted([]float64{unseen.Risk, c.Catoni, 0.45, c.McAllester}) || c.RiskLimit <= c.Risk || c.KL == 0 {
		t.Errorf("the certificate is %+v, and the risk on unseen examples %v", c, unseen.Risk)
	}
	if rise := c.Risk - risk(sample, w); rise <= 0 || rise > change {
		t.Errorf("the draws raise the loss by %v", rise)
	}
	fixed, _ := Certify(t.Context(), sample, w, q, BoundSettings{Lambda: c.Lambda})
	if fixed.Catoni >= c.Catoni {
		t.Errorf("choosing λ afterwards costs nothing: %v against %v", c.Catoni, fixed.Catoni)
	}
}

func TestCertifyRefuses(t *testing.T) {
	one := []float64{1}
	q, good := Gaussian{Width: one}, []Example[int]{stuck{one, 1}}
	for _, loss := range []float64{-0.1, 1.1, math.NaN()} {
		if _, err := Certify(t.Context(), []Example[int]{stuck{one, loss}}, one, q, BoundSettings{}); !errors.Is(err, ErrLossRange) {
			t.Errorf("a loss of %v gives %v", loss, err)
		}
	}
	for _, s := range []BoundSettings{{Delta: 1}, {Delta: -1}, {Lambda: math.NaN()}, {Draws: -1}} {
		if _, err := Certify(t.Context(), good, one, q, s); err == nil {
			t.Errorf("%+v is accepted", s)
		}
	}
	for _, q := range []Posterior{nil, Gaussian{}, Gaussian{Width: []float64{0}}, Laplace{Width: []float64{0}}, Laplace{Width: []float64{-1}}} {
		if _, err := Certify(t.Context(), good, one, q, BoundSettings{}); err == nil {
			t.Errorf("%#v is accepted", q)
		}
	}
	if _, err := FitWidth(t.Context(), good, one, 0, 0); err == nil {
		t.Error("FitWidth accepts no change in loss")
	}
}
