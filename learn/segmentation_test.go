package learn

import (
	"math"
	"math/rand/v2"
)

// A segmentation is a synthetic alignment problem: each of a chain of
// boundaries takes one of a few places. Its features are, in order, a large
// sum of frame scores that is biased by the boundary's class, two noisy signs of
// a boundary, pure noise, a constant, a duration term, and a shift for each class.
type segmentation struct {
	shape
	truth, class []int
	local        [][places][4]float64
	step         []float64 // the expected difference of neighbouring places
}

type shape struct {
	boundaries, classes int
	inFrames            bool       // the loss is a mean distance, not a share
	lossUnit            float64    // multiplies the loss
	units               [6]float64 // multiply the shared features
}

const places, shared = 11, 6

func usualShape() shape {
	return shape{boundaries: 12, classes: 4, lossUnit: 1, units: [6]float64{1, 1, 1, 1, 1, 1}}
}

func (s shape) start() []float64 {
	w := make([]float64, shared+s.classes)
	w[0] = 1 / s.units[0]
	return w
}

func (s shape) examples(n int, seed uint64) []Example[[]int] {
	rng := newRand(seed)
	examples := make([]Example[[]int], n)
	for i := range examples {
		examples[i] = s.draw(rng)
	}
	return examples
}

func (s shape) draw(rng *rand.Rand) *segmentation {
	e := &segmentation{shape: s, local: make([][places][4]float64, s.boundaries)}
	for b := range s.boundaries {
		truth, class := 3+rng.IntN(places-6), rng.IntN(s.classes)
		e.truth, e.class = append(e.truth, truth), append(e.class, class)
		e.step = append(e.step, float64(truth-e.truth[max(b-1, 0)])+3*rng.NormFloat64())
		crossing := float64(truth) + math.Sin(float64(2*class+1)) + 1.2*rng.NormFloat64()
		frames := -60.0
		for k := range places {
			frames += 4*math.Tanh((crossing-float64(k)+0.5)/2) + rng.NormFloat64()
			peak := math.Exp(-float64((k-truth)*(k-truth)) / 3)
			common := rng.NormFloat64()
			e.local[b][k] = [4]float64{frames, peak + 0.6*rng.NormFloat64() + 0.3*common, 0.6*peak + 0.5*common, rng.NormFloat64()}
		}
	}
	return e
}

func (e *segmentation) cost(b, k int) float64 {
	over := max(math.Abs(float64(k-e.truth[b]))-1, 0)
	if !e.inFrames {
		over = min(over, 1)
	}
	return over * e.lossUnit / float64(e.boundaries)
}

func (e *segmentation) duration(b, difference int) float64 {
	miss := float64(difference) - e.step[b]
	return -miss * miss / 18 * e.units[5]
}

func (e *segmentation) Truth() []int              { return e.truth }
func (e *segmentation) Predict(w []float64) []int { return e.PredictAdjusted(w, 0) }

func (e *segmentation) PredictAdjusted(w []float64, scale float64) []int {
	from := make([][places]int, e.boundaries)
	var best [places]float64
	for b := range e.boundaries {
		var next [places]float64
		var link [2*places - 1]float64
		for i := range link {
			link[i] = w[5] * e.duration(b, i-places+1)
		}
		for k := range places {
			if b > 0 {
				top, at := math.Inf(-1), 0
				for j, score := range best {
					if score += link[k-j+places-1]; score > top {
						top, at = score, j
					}
				}
				next[k], from[b][k] = top, at
			}
			for j, x := range e.local[b][k] {
				next[k] += w[j] * x * e.units[j]
			}
			next[k] += w[shared+e.class[b]]*float64(k) + scale*e.cost(b, k)
		}
		best = next
	}
	y, k := make([]int, e.boundaries), 0
	for j := range best {
		if best[j] > best[k] {
			k = j
		}
	}
	for b := len(y) - 1; b >= 0; b-- {
		y[b], k = k, from[b][k]
	}
	return y
}

func (e *segmentation) Features(y []int) []float64 {
	phi := make([]float64, shared+e.classes)
	phi[4] = e.units[4]
	for b, k := range y {
		for j, x := range e.local[b][k] {
			phi[j] += x * e.units[j]
		}
		if b > 0 {
			phi[5] += e.duration(b, k-y[b-1])
		}
		phi[shared+e.class[b]] += float64(k)
	}
	return phi
}

func (e *segmentation) Loss(y []int) float64 {
	sum := 0.0
	for b, k := range y {
		sum += e.cost(b, k)
	}
	return sum
}

// bare hides everything but the Example interface.
type bare[Y any] struct{ Example[Y] }

func stripped[Y any](examples []Example[Y]) []Example[Y] {
	result := make([]Example[Y], len(examples))
	for i, e := range examples {
		result[i] = bare[Y]{e}
	}
	return result
}

func risk[Y any](examples []Example[Y], w []float64) float64 {
	sum := 0.0
	for _, e := range examples {
		sum += e.Loss(e.Predict(w))
	}
	return sum / float64(len(examples))
}
