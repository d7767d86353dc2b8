package acoustic

import (
	"math"
	"slices"
	"testing"

	"github.com/taualign/taualign/internal/kernel"
)

// Where the processor lacks the instructions, the portable kernels stand in for them.
func TestIntegersAreNearFloats(t *testing.T) {
	changes := map[string]func(*Network){
		"plain":             func(*Network) {},
		"a layer of zeros":  func(n *Network) { clear(n.Params[n.up.weights:n.up.bias]) },
		"a dominant weight": func(n *Network) { clear(n.Params[n.up.weights+1 : n.up.bias]) },
		"no activations":    func(n *Network) { clear(n.Params[:n.down.weights]) },
		"loud":              func(n *Network) { kernel.Affine(n.Params[:n.down.weights], n.Params, 1e4, 0) },
	}
	for precision, tolerance := range map[kernel.Precision]float64{kernel.Shorts: 0.002, kernel.Bytes: 0.03} {
		for _, shape := range []string{"two rates", "shallow", "encoded"} {
			for name, change := range changes {
				s := smallShapes[shape]
				s.Inputs = 8 // as bytes need
				n := scrambled(t, s)
				change(n)
				f := n.freeze(precision)
				var used Workspace
				for _, frames := range []int{50, 1, 23} {
					input := normals(seeded(3), frames*s.Inputs)
					got, want := slices.Concat(f.Score(&used, input, encodedFor(s))), slices.Concat(n.Score(new(Workspace), input, encodedFor(s)))
					relative := math.Sqrt(float64(kernel.SquaredDistance(got, want) / kernel.Dot(want, want)))
					if len(got) != len(want) || !(0 < relative && relative < tolerance) {
						t.Errorf("precision %d, %s, %s, %d frames: the error is %g of the scores", precision, shape, name, frames, relative)
					}
				}
			}
		}
	}
}
