package learn

// An Example is one input together with its right answer. Y is a prediction.
type Example[Y any] interface {
	// Predict returns the y with the highest score w·Features(y).
	// It must neither keep nor change w.
	Predict(w []float64) Y
	// Features returns Φ(y), one number for each weight.
	// The slice may be reused by the next call.
	Features(y Y) []float64
	// Loss is what predicting y costs: never negative, in any unit.
	Loss(y Y) float64
}

// Adjustable is implemented by an Example that can do loss-adjusted decoding.
type Adjustable[Y any] interface {
	// PredictAdjusted returns the y with the highest w·Features(y) + scale·Loss(y).
	// The scale may have either sign.
	PredictAdjusted(w []float64, scale float64) Y
}

// Labelled is implemented by an Example that knows one whole right answer.
type Labelled[Y any] interface {
	// Truth returns the right answer, or the nearest that Predict can reach.
	Truth() Y
}
