package learn

// The averaged structured perceptron (Collins 2002): step along Φ(y) − Φ(ŷ).
// It does not look at the loss. A step costs one prediction.

func (t *trainer[Y]) perceptron() {
	// The step does not fall. Where no weights are always right, a falling one
	// would take them to zero; a steady one jitters, which acts as a margin.
	const step = 0.03
	var sizes gauge
	t.descend(defaultSteps, func(e Example[Y], _ float64) {
		d := t.difference(e, e.(Labelled[Y]).Truth(), e.Predict(t.w))
		t.move(step*t.unit*sizes.inverse(t.size(d)), d)
	})
}
