package recipe

import (
	"math"
	"slices"
	"testing"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/learn"
)

func TestAPredictionMaximisesOverHiddenReadings(t *testing.T) {
	// Ten frames: the first column scores in the first six, and the second in the rest.
	scores := alignment.Scores{Width: 2, Rows: slices.Concat(slices.Repeat([]float32{0, -1}, 6), slices.Repeat([]float32{-1, 0}, 4))}
	read := func(truth []float64, columns ...int) reading {
		var phones []alignment.Phone
		band := []alignment.Boundary{{}}
		for _, column := range columns {
			phones, band = append(phones, alignment.Phone{Columns: [3]int{column, column, column}}), append(band, alignment.Boundary{First: 1, Last: 9})
		}
		band[len(phones)] = alignment.Boundary{First: 10, Last: 10}
		chain, err := alignment.NewChain(scores, phones, band, modelfile.NumCues)
		if err != nil {
			t.Fatal(err)
		}
		return reading{chain, truth}
	}
	hidden := math.NaN()
	readings := []reading{read([]float64{hidden, hidden, 4, hidden}, 1, 0, 1), read([]float64{hidden, 4, hidden}, 0, 1)}
	e := newLatentExample(readings, alignment.Loss{})
	if y := e.Predict(frameWeights()); !slices.Equal(y, []int{0, 6, 10, 1}) || e.Loss(y) != 2 {
		t.Errorf("the prediction is %v, with a loss of %v", y, e.Loss(y))
	}
	if y := e.(learn.Adjustable[[]int]).PredictAdjusted(frameWeights(), -5); !slices.Equal(y, []int{0, 4, 10, 1}) || e.Features(y)[alignment.FrameFeature] != -2 {
		t.Errorf("drawn toward the truth, it is %v", y)
	}
	if _, labelled := e.(learn.Labelled[[]int]); labelled {
		t.Error("it claims to know the whole truth")
	}
	if _, adjustable := newLatentExample(readings, alignment.Loss{Kind: alignment.IoU}).(learn.Adjustable[[]int]); adjustable {
		t.Error("it claims loss-adjusted decoding for IoU")
	}
}
