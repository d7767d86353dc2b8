package alignment

import (
	"fmt"
	"math"

	"github.com/taualign/taualign/learn"
)

// LossKind names a way to compare start times with the truth.
type LossKind string

const (
	// Insensitive is the τ-insensitive loss: the mean over boundaries of the error beyond τ, in frames.
	Insensitive LossKind = "insensitive"
	// Misalignment is the τ-alignment loss: the share of boundaries more than τ off.
	Misalignment LossKind = "alignment"
	// IoU is one minus the time that phones share with their true selves, over
	// the time that either covers. It does not split by boundary, so it has no
	// loss-adjusted decoding.
	IoU LossKind = "iou"
)

// ParseLossKind returns the loss with this name.
func ParseLossKind(name string) (LossKind, error) {
	switch kind := LossKind(name); kind {
	case Insensitive, Misalignment, IoU:
		return kind, nil
	}
	return "", fmt.Errorf("there is no loss named %q: use %s, %s or %s", name, Insensitive, Misalignment, IoU)
}

// Loss is a loss and its tolerance in frames. An empty Kind means Insensitive.
type Loss struct {
	Kind LossKind
	Tau  float64
}

// Of returns the loss of boundaries. A true time of NaN is unknown and does not count.
func (l Loss) Of(boundaries []int, truth []float64) float64 {
	if l.Kind == IoU {
		return 1 - intersectionOverUnion(boundaries, truth)
	}
	total := 0.0
	for i, frame := range boundaries {
		total += l.at(frame, truth[i])
	}
	return total / known(truth)
}

func (l Loss) at(frame int, truth float64) float64 {
	excess := math.Abs(float64(frame)-truth) - l.Tau
	switch {
	case !(excess > 0): // an unknown truth too
		return 0
	case l.Kind == Misalignment:
		return 1
	}
	return excess
}

func known(truth []float64) float64 {
	count := 0.0
	for _, time := range truth {
		if !math.IsNaN(time) {
			count++
		}
	}
	return max(count, 1)
}

func intersectionOverUnion(boundaries []int, truth []float64) float64 {
	var intersection, union float64
	for i := range len(truth) - 1 {
		if length := truth[i+1] - truth[i]; !math.IsNaN(length) {
			start, end := float64(boundaries[i]), float64(boundaries[i+1])
			shared := max(0, min(end, truth[i+1])-max(start, truth[i]))
			intersection, union = intersection+shared, union+length+end-start-shared
		}
	}
	if union == 0 {
		return 1
	}
	return intersection / union
}

// NewExample pairs a chain with its boundaries' true times, NaN where unknown,
// for package learn. The example offers its truth, and loss-adjusted decoding
// if the loss splits by boundary.
func NewExample(c *Chain, truth []float64, loss Loss) learn.Example[[]int] {
	if loss.Kind == IoU {
		return example{c, truth, loss}
	}
	return adjustable{example{c, truth, loss}}
}

type example struct {
	*Chain
	truth []float64
	loss  Loss
}

func (e example) Predict(w []float64) []int {
	path, _ := e.Best(w, nil)
	return path
}

func (e example) Loss(boundaries []int) float64 { return e.loss.Of(boundaries, e.truth) }

// Truth is the nearest path to the true times that the chain allows. The frame
// scores place the boundaries whose times are unknown.
func (e example) Truth() []int {
	w := make([]float64, e.Dimension())
	w[FrameFeature] = 1e-4
	path, _ := e.Best(w, func(i, frame int) float64 { return -Loss{}.at(frame, e.truth[i]) })
	return path
}

type adjustable struct{ example }

func (e adjustable) PredictAdjusted(w []float64, scale float64) []int {
	scale /= known(e.truth)
	path, _ := e.Best(w, func(i, frame int) float64 { return scale * e.loss.at(frame, e.truth[i]) })
	return path
}
