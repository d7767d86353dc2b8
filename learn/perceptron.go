package learn

// The averaged structured perceptron (Collins 2002): step along Φ(y) − Φ(ŷ).
// It does not look at the loss. A step costs one prediction.

func (t *trainer[Y]) perceptron() {
	var sizes gauge
	t.descend(defaultSteps, func(e Example[Y], rate float64) {
		d := t.difference(e, e.(Labelled[Y]).Truth(), e.Predict(t.w))
		t.move(rate*t.unit*sizes.inverse(t.size(d)), d)
		// Where no weights are always right, free ones would collapse to zero.
		t.normalise()
	})
}
