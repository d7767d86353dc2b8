package recipe

// The paper's recipe: a frame classifier, trained once, on speech that the weights do not use.

import (
	"math"

	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// forPaper turns a plan into that of a frame classifier, which sees seven frames.
func (p plan) forPaper(seconds, effort float64) plan {
	p.shape = acoustic.Shape{
		Inputs: features.MFCCSize, InputTaps: 5, Fine: 128, FineDilations: []int{1}, States: 1, Classes: phone.NumClasses,
	}
	p.batch, p.rate, p.dropout, p.decay = 8, 3e-3, 0.3, 0.5
	// With nothing to vary the speech, four minutes are heard only 30 times.
	const exampleSeconds = 3
	heard := effort * 7200 * math.Pow(seconds/240, 0.8)
	p.firstSteps, p.lastSteps = int(heard/float64(p.batch*exampleSeconds))+1, 0
	return p
}

// paperEpochs takes fewer steps than package learn would: there are only seven
// weights, and the rate feature makes each step slow.
func paperEpochs(examples int) int {
	const steps, most = 1000, 100
	return min((steps+examples-1)/examples, most)
}
