package learn

// The ramp loss (McAllester and Keshet 2011): minimise max(score + L) −
// max(score), plus a regulariser. It is direct loss away from worse with a fixed
// ε, and needs no truth. A step costs two predictions.

func (t *trainer[Y]) ramp() {
	t.leaveZero()
	t.regularisedDescent(func(e Example[Y]) []float64 {
		d, _, _ := t.directUpdate(e, t.marginScale())
		return d
	})
}
