package learn

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
)

// A Prior is a belief about weights, which PAC-Bayes theory turns into a regulariser.
type Prior uint8

// The priors, with the regulariser and the λ of each in a binary classifier of d features.
const (
	L2 Prior = iota // Gaussian: ‖w‖₂², and λ = ‖Φ‖₂²
	L1              // Laplace: ‖w‖₁, and λ = 4‖Φ‖₂
	L0              // a few features drawn at random: ‖w‖₁², and λ = ½‖Φ‖∞² ln d
)

// String returns "L2", "L1" or "L0".
func (p Prior) String() string {
	if p > L0 {
		return fmt.Sprintf("Prior(%d)", uint8(p))
	}
	return [...]string{"L2", "L1", "L0"}[p]
}

// Regulariser returns the term that λ multiplies in TrainClassifier's objective.
func (p Prior) Regulariser(w []float64) float64 {
	switch p {
	case L1:
		return floats.Norm(w, 1)
	case L0:
		return floats.Norm(w, 1) * floats.Norm(w, 1)
	}
	return floats.Dot(w, w)
}

// Lambda returns the λ that the theory predicts for these feature vectors. The
// theory takes them all to have one norm; this uses their root mean square.
func (p Prior) Lambda(features [][]float64) float64 {
	if len(features) == 0 {
		return 0
	}
	order := 2.0
	if p == L0 {
		order = math.Inf(1)
	}
	square := 0.0
	for _, phi := range features {
		norm := floats.Norm(phi, order)
		square += norm * norm / float64(len(features))
	}
	switch p {
	case L1:
		return 4 * math.Sqrt(square)
	case L0:
		// One feature would be free, since ln 1 = 0, but its sign is still a choice of two.
		return square * math.Log(float64(max(len(features[0]), 2))) / 2
	}
	return square
}

// proximal replaces v by the w that minimises ½‖w − v‖² + strength·Regulariser(w).
func (p Prior) proximal(v []float64, strength float64) {
	if p == L2 {
		floats.Scale(1/(1+2*strength), v)
		return
	}
	threshold := strength
	if p == L0 {
		// The threshold is 2·strength times the L1 norm of what it leaves.
		threshold = bisect(0, floats.Norm(v, math.Inf(1)), func(threshold float64) bool {
			left := 0.0
			for _, x := range v {
				left += max(math.Abs(x)-threshold, 0)
			}
			return threshold >= 2*strength*left
		})
	}
	for j, x := range v {
		v[j] = softThreshold(x, threshold)
	}
}

func softThreshold(x, threshold float64) float64 { return x - min(max(x, -threshold), threshold) }

// bisect returns, from just above, the point in [low, high] where past turns true.
func bisect(low, high float64, past func(float64) bool) float64 {
	for range 60 {
		if middle := (low + high) / 2; past(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return high
}
