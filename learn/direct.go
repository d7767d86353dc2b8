package learn

// Direct loss minimisation (McAllester, Hazan and Keshet 2010). As ε shrinks,
// the mean of (Φ(argmax score − εL) − Φ(ŷ))/ε approaches minus the gradient of
// the expected loss. A step costs two predictions.

import "math"

func (t *trainer[Y]) direct() { t.directLoss(-1) }

// directLoss adjusts the score by sign·ε·L. A small ε leaves most predictions
// as they were and a large one is biased, so ε is steered to change the loss
// by a fixed share.
func (t *trainer[Y]) directLoss(sign float64) {
	const share, reach = 0.12, 1e4
	first := 0.3 * t.unit / t.typicalLoss
	epsilon, recentLoss := first, t.typicalLoss
	var sizes gauge
	t.descend(defaultSteps, func(e Example[Y], rate float64) {
		d, loss, change := t.directUpdate(e, sign*epsilon)
		recentLoss = max(recentLoss+(loss-recentLoss)/50, t.typicalLoss/reach)
		epsilon *= math.Exp(0.05 * (share - min(change/recentLoss, 10)))
		epsilon = min(max(epsilon, first/reach), first*reach)
		t.move(rate*t.unit*sizes.inverse(t.size(d)), d)
		t.normalise()
	})
}

// directUpdate returns the features of the better less those of the worse of
// the plain and the adjusted prediction, the plain one's loss, and how much
// the two losses differ.
func (t *trainer[Y]) directUpdate(e Example[Y], scale float64) (d []float64, loss, change float64) {
	plain := e.Predict(t.w)
	adjusted := e.(Adjustable[Y]).PredictAdjusted(t.w, scale)
	loss = t.loss(e, plain)
	change = math.Abs(t.loss(e, adjusted) - loss)
	if scale < 0 {
		return t.difference(e, adjusted, plain), loss, change
	}
	return t.difference(e, plain, adjusted), loss, change
}
