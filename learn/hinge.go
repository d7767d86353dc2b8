package learn

// The structured hinge, or structured SVM, by stochastic subgradients: minimise
// max(score + L) − score(truth), plus a regulariser. A step costs one prediction.

func (t *trainer[Y]) hinge() {
	t.regularisedDescent(func(e Example[Y]) []float64 {
		d, _ := t.worstRival(e)
		return d
	})
}

// marginScale turns loss into score. It is the papers' ε = 1 once both are
// measured against what is typical of them.
func (t *trainer[Y]) marginScale() float64 { return t.unit / t.typicalLoss }

// worstRival returns Φ(truth) − Φ(argmax score + L), and the margin in score
// by which the truth should win.
func (t *trainer[Y]) worstRival(e Example[Y]) (d []float64, margin float64) {
	truth := e.(Labelled[Y]).Truth()
	rival := e.(Adjustable[Y]).PredictAdjusted(t.w, t.marginScale())
	return t.difference(e, truth, rival), t.marginScale() * (t.loss(e, rival) - t.loss(e, truth))
}

// regularisedDescent minimises the sum of a surrogate loss, whose downhill
// direction is given, plus λ times ½‖u‖² or ‖u‖₁, where u is the weights in
// units of the features' typical differences and of the start's length.
func (t *trainer[Y]) regularisedDescent(downhill func(Example[Y]) []float64) {
	pull := t.lambda() / t.typicalLoss / float64(len(t.examples))
	var sizes gauge
	t.descend(defaultSteps, func(e Example[Y], rate float64) {
		d := downhill(e)
		rate *= sizes.inverse(t.size(d))
		t.move(rate*t.unit, d)
		for j, s := range t.scales {
			switch {
			case s == 0:
			case t.Prior == L1:
				t.w[j] = softThreshold(t.w[j], rate*pull*t.unit/s)
			default:
				t.w[j] /= 1 + rate*pull
			}
		}
	})
}

// lambda returns Settings.Lambda or its default.
func (t *trainer[Y]) lambda() float64 {
	const weak = 0.05
	if t.Lambda > 0 {
		return t.Lambda
	}
	return weak * t.typicalLoss
}
