package features

import "testing"

func TestChange(t *testing.T) {
	rows := []float32{0, 0, 0, 0, 0, 0, 3, 4, 3, 4, 3, 4} // a step at boundary 3
	checkRows(t, Change(nil, rows, 2, 0, 7, 1), []float32{0, 0, 0, 5, 0, 0, 0}, 0)
	checkRows(t, Change(nil, rows, 2, 0, 7, 2), []float32{0, 0, 5, 5, 5, 0, 0}, 0)
	checkRows(t, Change([]float32{9}, rows, 2, 5, 7, 100), []float32{9, 5, 5}, 0)
	checkRows(t, Change(nil, nil, 2, 0, 2, 1), []float32{0, 0}, 0)
}
