package learn

// Passive-aggressive learning, PA-I (Crammer and others 2006; Keshet and others
// 2007): the smallest step that makes the truth beat its worst rival by that
// rival's loss, up to a limit. A step costs one prediction.

import "gonum.org/v1/gonum/floats"

func (t *trainer[Y]) passiveAggressive() {
	const longestStep = 0.03 // of the weights' length
	var sizes gauge
	t.descend(defaultSteps, func(e Example[Y], _ float64) {
		d, margin := t.worstRival(e)
		size := t.size(d)
		limit := longestStep * t.unit * sizes.inverse(size)
		if shortfall := margin - floats.Dot(t.w, d); shortfall > 0 && size > 0 {
			t.move(min(shortfall/(size*size), limit), d)
		}
	})
}
