package learn

// Direct loss from the other side: the step is Φ(ŷ) − Φ(argmax score + εL),
// which has the same limit. A step costs two predictions.

func (t *trainer[Y]) directAway() { t.directLoss(+1) }
