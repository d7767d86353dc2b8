package learn

// Direct loss from the other side: the step is Φ(ŷ) − Φ(argmax score + εL),
// which has the same limit. A step costs two predictions.

func (t *trainer[Y]) directAway() {
	t.leaveZero()
	t.directLoss(+1)
}

// leaveZero turns weights of zero toward the better answers. Their arbitrary
// predictions may be the worst there are, leaving nothing worse to move away from.
func (t *trainer[Y]) leaveZero() {
	if t.length(t.w) > 0 {
		return
	}
	for _, e := range t.examples {
		if t.stopped() {
			return
		}
		y := e.Predict(t.start)
		if better, ok := t.better(e, y); ok {
			t.move(1/float64(len(t.examples)), t.difference(e, better, y))
		}
	}
	t.project(t.w)
	t.normalise()
}
