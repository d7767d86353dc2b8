package learn

// This file measures the problem before learning, so that no method depends on
// the units of the features or of the loss. It costs a few predictions an example.

import "math"

// measure sets the scales from the differences between each prediction and a better or other answer.
func (t *trainer[Y]) measure() {
	t.scales = make([]float64, len(t.w))
	counts := make([]float64, len(t.w))
	for _, e := range t.examples {
		if t.stopped() {
			return
		}
		y := e.Predict(t.w)
		loss := t.loss(e, y)
		t.typicalLoss += loss / float64(len(t.examples))
		if loss == 0 {
			continue
		}
		var best Y
		if a, ok := e.(Adjustable[Y]); ok {
			score := 1e-30
			for j, x := range t.features(e, y) {
				score += math.Abs(x * t.w[j])
			}
			best = a.PredictAdjusted(t.w, -100*score/loss)
		} else if l, ok := e.(Labelled[Y]); ok {
			best = l.Truth()
		} else {
			continue
		}
		for j, d := range t.difference(e, best, y) {
			if d != 0 {
				t.scales[j] += d * d
				counts[j]++
			}
		}
	}
	for j := range t.scales {
		t.scales[j] = math.Sqrt(t.scales[j] / max(counts[j], 1))
	}
	if t.unit = t.length(t.w); t.unit == 0 {
		t.unit = 1
	}
}
