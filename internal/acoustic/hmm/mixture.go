package hmm

// Mixtures of diagonal Gaussians. A log density is linear in (x, x², 1), so
// scoring and expectation-maximisation are both matrix products.

import (
	"math"
	"slices"

	"github.com/taualign/taualign/internal/kernel"
)

const (
	terms         = 2*dims + 1
	paddedTerms   = 80
	mostGaussians = 16
	tileSize      = 32 // inputs scored at once
	leastVariance = 0.02
)

// moments are the statistics of one diagonal Gaussian.
type moments struct {
	count        float64
	sum, squares [dims]float64
}

func (m *moments) addFrame(x []float32) {
	m.count++
	for i, v := range x {
		m.sum[i] += float64(v)
		m.squares[i] += float64(v) * float64(v)
	}
}

func (m *moments) add(o *moments, weight float64) {
	m.count += weight * o.count
	for i := range dims {
		m.sum[i] += weight * o.sum[i]
		m.squares[i] += weight * o.squares[i]
	}
}

func (m *moments) mean(i int) float64 { return m.sum[i] / max(m.count, 1e-9) }

func (m *moments) variance(i int) float64 {
	return m.squares[i]/max(m.count, 1e-9) - m.mean(i)*m.mean(i)
}

// logLikelihood is that of the data under its own Gaussian, up to a constant a frame.
func (m *moments) logLikelihood() float64 {
	determinant := 1.0
	for i := range dims {
		determinant *= max(m.variance(i), leastVariance)
	}
	return -0.5 * m.count * math.Log(determinant)
}

// mixture holds, for each Gaussian, the weights of its terms.
type mixture []float32

func (g mixture) size() int { return len(g) / terms }

// newMixture draws each variance towards the prior's, as if by a few more steps.
func newMixture(parts []moments, prior *moments) mixture {
	const priorSteps = 10
	total := 0.0
	for i := range parts {
		total += parts[i].count
	}
	g := make(mixture, len(parts)*terms)
	for j := range parts {
		part, row := &parts[j], g[j*terms:]
		constant := math.Log(part.count / total)
		for i := range dims {
			variance := max(leastVariance, (part.count*part.variance(i)+priorSteps*prior.variance(i))/(part.count+priorSteps))
			mean := part.mean(i)
			row[i], row[dims+i] = float32(mean/variance), float32(-0.5/variance)
			constant -= 0.5 * (math.Log(variance) + mean*mean/variance)
		}
		row[2*dims] = float32(constant)
	}
	return g
}

// place is one step of one clip.
type place struct {
	clip *clip
	step int
}

func (p place) input() []float32 { return p.clip.steps[p.step*dims:][:dims] }

// thin keeps at most n places, evenly spread.
func thin(places []place, n int) []place {
	if len(places) <= n {
		return places
	}
	kept := make([]place, n)
	for i := range kept {
		kept[i] = places[i*len(places)/n]
	}
	return kept
}

// fitMixture grows a mixture of at most size Gaussians by splitting. With no
// data it returns the prior.
func (d *decoder) fitMixture(places []place, size int, prior *moments) mixture {
	const leastSteps, mostSteps = 40, 400 // for each Gaussian
	if len(places) == 0 {
		return newMixture([]moments{*prior}, prior)
	}
	size = max(1, min(size, len(places)/leastSteps))
	places = thin(places, mostSteps*max(size, 4))
	d.rows = resize(d.rows, len(places)*paddedTerms)
	parts := make([]moments, 1, size)
	for i, at := range places {
		row, x := d.rows[i*paddedTerms:], at.input()
		copy(row, x)
		kernel.Mul(row[dims:2*dims], x, x)
		row[2*dims] = 1
		parts[0].addFrame(x)
	}
	for grown := 1; grown < size; grown *= 2 {
		parts = splitHeaviest(parts, min(2*grown, size))
		for range 3 {
			parts = d.expect(newMixture(parts, prior), d.rows)
		}
	}
	return newMixture(parts, prior)
}

// splitHeaviest halves Gaussians until there are size of them.
func splitHeaviest(parts []moments, size int) []moments {
	for len(parts) < size {
		heaviest := 0
		for j := range parts {
			if parts[j].count > parts[heaviest].count {
				heaviest = j
			}
		}
		whole := parts[heaviest]
		var halves [2]moments
		for h := range halves {
			halves[h].count = whole.count / 2
			for i := range dims {
				variance := max(whole.variance(i), 0)
				mean := whole.mean(i) + (float64(h)-0.5)*0.4*math.Sqrt(variance)
				halves[h].sum[i], halves[h].squares[i] = halves[h].count*mean, halves[h].count*(variance+mean*mean)
			}
		}
		parts[heaviest] = halves[0]
		parts = append(parts, halves[1])
	}
	return parts
}

// expect shares the rows of terms among g's Gaussians, dropping any that starve.
func (d *decoder) expect(g mixture, rows []float32) []moments {
	n, size := len(rows)/paddedTerms, g.size()
	d.columns = resize(d.columns, terms*mostGaussians)
	clear(d.columns)
	for j := range size {
		for i := range terms {
			d.columns[i*mostGaussians+j] = g[j*terms+i]
		}
	}
	d.shares = resize(d.shares, n*mostGaussians)
	kernel.Gemm(&kernel.Product{
		M: n, N: mostGaussians, K: terms,
		A: rows, ARow: paddedTerms, ACol: 1, B: d.columns, BRow: mostGaussians, C: d.shares, CRow: mostGaussians,
	})
	for row := range slices.Chunk(d.shares, mostGaussians) {
		best := slices.Max(row[:size])
		for j := range size {
			row[j] = max(row[j]-best, -30)
		}
	}
	kernel.Exp(d.shares, d.shares)
	for row := range slices.Chunk(d.shares, mostGaussians) {
		var total float32
		for _, share := range row[:size] {
			total += share
		}
		kernel.Affine(row, row, 1/total, 0)
	}
	sums := make([]float32, size*paddedTerms)
	kernel.Gemm(&kernel.Product{
		M: size, N: paddedTerms, K: n,
		A: d.shares, ARow: 1, ACol: mostGaussians, B: rows, BRow: paddedTerms, C: sums, CRow: paddedTerms,
	})
	var parts []moments
	for row := range slices.Chunk(sums, paddedTerms) {
		part := moments{count: float64(row[2*dims])}
		for i := range dims {
			part.sum[i], part.squares[i] = float64(row[i]), float64(row[dims+i])
		}
		if part.count >= 5 {
			parts = append(parts, part)
		}
	}
	return parts
}

// scorer gives log densities of a clip's inputs. It works a tile at a time and
// on demand, so only the states near the path are ever scored.
type scorer struct {
	mixtures []mixture
	tiles    []float32 // for each tile, terms rows of tileSize
	cached   []int     // for each mixture, the tile whose scores it holds
	scores   []float32 // for each mixture, tileSize
	product  [mostGaussians * tileSize]float32
}

func (s *scorer) reset(mixtures []mixture, inputs []float32) {
	count := len(inputs) / dims
	s.mixtures = mixtures
	s.tiles = resize(s.tiles, (count/tileSize+1)*terms*tileSize)
	clear(s.tiles[count/tileSize*terms*tileSize:])
	for t := range count {
		column := s.tiles[t/tileSize*terms*tileSize+t%tileSize:]
		for i, x := range inputs[t*dims:][:dims] {
			column[i*tileSize], column[(dims+i)*tileSize] = x, x*x
		}
		column[2*dims*tileSize] = 1
	}
	s.cached, s.scores = resize(s.cached, len(mixtures)), resize(s.scores, len(mixtures)*tileSize)
	for i := range s.cached {
		s.cached[i] = -1
	}
}

func (s *scorer) at(mixture, t int) float32 {
	if s.cached[mixture] != t/tileSize {
		s.fill(mixture, t/tileSize)
	}
	return s.scores[mixture*tileSize+t%tileSize]
}

// fill lets the best Gaussian stand for the sum, which in so many dimensions it nearly is.
func (s *scorer) fill(mixture, tile int) {
	g := s.mixtures[mixture]
	kernel.Gemm(&kernel.Product{
		M: g.size(), N: tileSize, K: terms,
		A: g, ARow: terms, ACol: 1, B: s.tiles[tile*terms*tileSize:], BRow: tileSize, C: s.product[:], CRow: tileSize,
	})
	best := s.scores[mixture*tileSize:][:tileSize]
	copy(best, s.product[:])
	for j := 1; j < g.size(); j++ {
		for t, score := range s.product[j*tileSize:][:tileSize] {
			best[t] = max(best[t], score)
		}
	}
	s.cached[mixture] = tile
}

// resize returns a slice of length n with arbitrary contents, reusing s if it can.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
