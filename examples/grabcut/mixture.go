package main

// A Gaussian mixture over colours, grown by splitting its widest component and
// refined by expectation-maximisation. A round costs colours × components.

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

type colour [3]float64 // red, green and blue, from 0 to 255

type mixture []component

type component struct {
	mean      colour
	precision [9]float64
	logScale  float64 // of the weight over the normaliser
	axis      colour  // the direction of most variance
	scatter   float64 // the summed squares along it
}

// fitMixture needs at least one colour.
func fitMixture(colours []colour) mixture {
	const components, rounds = 10, 6
	shares := [][]float64{make([]float64, len(colours))}
	floats.AddConst(1, shares[0])
	m := mixture{fitComponent(colours, shares[0])}
	for len(m) < components {
		widest := 0
		for k := range m {
			if m[k].scatter > m[widest].scatter {
				widest = k
			}
		}
		half := make([]float64, len(colours))
		for i, c := range colours {
			if d := c.minus(m[widest].mean); floats.Dot(d[:], m[widest].axis[:]) > 0 {
				half[i], shares[widest][i] = shares[widest][i], 0
			}
		}
		shares = append(shares, half)
		m[widest] = fitComponent(colours, shares[widest])
		m = append(m, fitComponent(colours, half))
	}
	terms := make([]float64, components)
	for range rounds {
		for i, c := range colours {
			total := m.logDensity(c, terms)
			for k := range m {
				shares[k][i] = math.Exp(terms[k] - total)
			}
		}
		for k := range m {
			m[k] = fitComponent(colours, shares[k])
		}
	}
	return m
}

func fitComponent(colours []colour, shares []float64) component {
	const noiseVariance = 4 // keeps a patch of one colour from having no width
	var c component
	count := floats.Sum(shares) + 1e-9
	for i := range colours {
		floats.AddScaled(c.mean[:], shares[i]/count, colours[i][:])
	}
	sums := [9]float64{0: noiseVariance, 4: noiseVariance, 8: noiseVariance}
	for i := range colours {
		d, share := colours[i].minus(c.mean), shares[i]/count
		for k := range sums {
			sums[k] += share * d[k/3] * d[k%3]
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(3, sums[:]), true) {
		return component{logScale: math.Inf(-1)}
	}
	var axes mat.Dense
	eigen.VectorsTo(&axes)
	c.logScale = math.Log(count / float64(len(colours)))
	for a, variance := range eigen.Values(nil) { // ascending, so the widest is kept
		mat.Col(c.axis[:], a, &axes)
		c.scatter = variance * count
		c.logScale -= math.Log(2*math.Pi*variance) / 2
		for k := range c.precision {
			c.precision[k] += c.axis[k/3] * c.axis[k%3] / variance
		}
	}
	return c
}

// logDensity also leaves each component's part in terms, which must be as long as m.
func (m mixture) logDensity(c colour, terms []float64) float64 {
	for k := range m {
		d, p := c.minus(m[k].mean), &m[k].precision
		square := p[0]*d[0]*d[0] + p[4]*d[1]*d[1] + p[8]*d[2]*d[2] + 2*(p[1]*d[0]*d[1]+p[2]*d[0]*d[2]+p[5]*d[1]*d[2])
		terms[k] = m[k].logScale - square/2
	}
	return floats.LogSumExp(terms)
}

func (c colour) minus(d colour) colour { return colour{c[0] - d[0], c[1] - d[1], c[2] - d[2]} }
