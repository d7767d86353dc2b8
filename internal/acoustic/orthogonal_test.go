package acoustic

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/taualign/taualign/internal/kernel"
)

func TestOrthogonalStepsTreatAllDirectionsAlike(t *testing.T) {
	for name, size := range map[string][2]int{"tall": {96, 32}, "wide": {16, 64}, "wide, with odd rows": {7, 32}} {
		t.Run(name, func(t *testing.T) {
			rows, cols := size[0], size[1]
			c, gradient := conv{in: rows, taps: 1, out: cols, bias: rows * cols}, normals(seeded(4), rows*cols)
			kernel.Affine(gradient[:cols], gradient, 20, 0) // one direction dwarfs the others
			params := make([]float32, len(gradient))
			newOrthogonaliser(c).step(params, make([]float32, len(gradient)), gradient, 1, 0)
			if kernel.Dot(params, gradient) >= 0 {
				t.Error("the step does not go against the gradient")
			}
			step := mat.NewDense(rows, cols, nil)
			for i, value := range params {
				step.Set(i/cols, i%cols, float64(value)/(0.2*math.Sqrt(float64(max(rows, cols)))))
			}
			var svd mat.SVD
			if !svd.Factorize(step, mat.SVDNone) {
				t.Fatal("the step cannot be factorised")
			}
			if values := svd.Values(nil); values[0] > 1.3 || values[len(values)-1] < 0.6 {
				t.Errorf("the singular values are %.2f", values)
			}
		})
	}
}
