package hmm

// The model's input is a linear function of the cepstra around a frame: first
// differences, then the linear discriminants of the states.

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/kernel"
)

const (
	dims       = 40
	paddedDims = 48
)

// projection weighs the cepstra of 2*reach+1 frames that lie a step apart.
type projection struct {
	reach   int
	weights []float32 // a row of paddedDims for each cepstrum of each frame
}

func newProjection(reach int) projection {
	return projection{reach, make([]float32, (2*reach+1)*formantAt*paddedDims)}
}

// differences is cepstra with their first and second differences, each scaled
// to a variance of roughly one.
func differences() projection {
	filters := [][]float32{{0, 0, 1, 0, 0}, {0, -1, 0, 1, 0}, {0.5, 0, -1, 0, 0.5}}
	if float64(0) > 0 {
		filters[1] = []float32{-0.6, -0.3, 0, 0.3, 0.6}
	}
	p := newProjection(2)
	for order, filter := range filters {
		for q := range wideCepstra {
			source := q
			if q < int(float64(3)) {
				source += shortAt
			}
			for tap, weight := range filter {
				p.weights[(tap*formantAt+source)*paddedDims+order*wideCepstra+q] = weight
			}
		}
	}
	return p
}

// splice appends the cepstra around frame t.
func (p projection) splice(dst []float32, c *clip, t int) []float32 {
	for tap := -p.reach; tap <= p.reach; tap++ {
		dst = append(dst, c.frame(t + tap*stepFrames)[:formantAt]...)
	}
	return dst
}

// apply returns dims values for every stride-th frame.
func (p projection) apply(cepstra []float32, stride int) []float32 {
	const batch = 96
	c := &clip{cepstra: cepstra}
	count, width := features.Count(c.frames(), stride), len(p.weights)/paddedDims
	out := make([]float32, 0, count*dims)
	spliced, projected := make([]float32, 0, batch*width), make([]float32, batch*paddedDims)
	for first := 0; first < count; first += batch {
		rows := min(batch, count-first)
		spliced = spliced[:0]
		for i := range rows {
			spliced = p.splice(spliced, c, (first+i)*stride)
		}
		kernel.Gemm(&kernel.Product{
			M: rows, N: paddedDims, K: width,
			A: spliced, ARow: width, ACol: 1, B: p.weights, BRow: paddedDims, C: projected, CRow: paddedDims,
		})
		for i := range rows {
			out = append(out, projected[i*paddedDims:][:dims]...)
		}
	}
	return out
}

// discriminants finds the directions that best tell the states apart, scaled
// to unit variance within a state. It reports false if the data is degenerate.
func discriminants(states [][]place) (projection, bool) {
	const mostSteps = 500 // of a state, so that silence does not dominate
	p := newProjection(int(float64(2)))
	width := len(p.weights) / paddedDims
	padded := (width + 15) / 16 * 16
	within, between := mat.NewSymDense(width, nil), mat.NewSymDense(width, nil)
	total, mean := mat.NewVecDense(width, nil), mat.NewVecDense(width, nil)
	scatter, count := make([]float32, width*padded), 0.0
	var rows []float32
	for _, places := range states {
		places = thin(places, mostSteps)
		if len(places) == 0 {
			continue
		}
		rows = rows[:0]
		sum := make([]float32, width)
		for i, at := range places {
			rows = append(p.splice(rows, at.clip, at.step*stepFrames), make([]float32, padded-width)...)
			kernel.Add(sum, sum, rows[i*padded:][:width])
		}
		kernel.Gemm(&kernel.Product{
			M: width, N: padded, K: len(places),
			A: rows, ARow: 1, ACol: padded, B: rows, BRow: padded, C: scatter, CRow: padded, Add: true,
		})
		n := float64(len(places))
		for i, s := range sum {
			mean.SetVec(i, float64(s)/n)
		}
		between.SymRankOne(between, n, mean)
		total.AddScaledVec(total, n, mean)
		count += n
	}
	for i := range width {
		for j := i; j < width; j++ {
			within.SetSym(i, j, (float64(scatter[i*padded+j])-between.At(i, j))/count)
		}
		within.SetSym(i, i, within.At(i, i)+1e-3)
	}
	between.SymRankOne(between, -1/count, total)

	var eigen mat.EigenSym
	if count == 0 || !eigen.Factorize(within, true) {
		return p, false
	}
	var whiten, whitened, axes, directions mat.Dense
	eigen.VectorsTo(&whiten)
	variances := eigen.Values(nil)
	whiten.Apply(func(_, j int, v float64) float64 { return v / math.Sqrt(max(variances[j], 1e-3)) }, &whiten)
	whitened.Product(whiten.T(), between, &whiten)
	if !eigen.Factorize(mat.NewSymDense(width, whitened.RawMatrix().Data), true) {
		return p, false
	}
	eigen.VectorsTo(&axes)
	directions.Mul(&whiten, &axes)
	for i := range width {
		for j := range int(float64(40)) {
			p.weights[i*paddedDims+j] = float32(directions.At(i, width-1-j))
		}
	}
	return p, true
}
