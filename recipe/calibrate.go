package recipe

// The temperature, the evenness and the sharpness of a boundary, all fitted on held-out speech.

import (
	"math"
	"slices"

	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/judge/logistic"
)

// unfitted is the calibration before any is fitted: it takes posteriors at their word.
var unfitted = modelfile.Calibration{Temperature: 1, Confidence: engine.Evidence{0, 1, 0}}

func (r *run) calibrate(examples []*example, w []float64, temperature float64) modelfile.Calibration {
	glides := slices.Concat(r.baseGlides, glidesOf(examples, w, temperature))
	c := modelfile.Calibration{Temperature: temperature, Evenness: fitEvenness(glides)}
	c.Confidence = fitConfidence(outcomes(examples, w, c))
	if base := r.leanedOn(); base != nil {
		for i, coefficient := range base.Calibration.Confidence {
			c.Confidence[i] = blend(coefficient, c.Confidence[i], examples)
		}
	}
	return c
}

func glidesOf(examples []*example, w []float64, temperature float64) (glides []glide) {
	for _, e := range calibrating(examples) {
		_, own := e.medianErrors(w, temperature)
		glides = append(glides, own...)
	}
	return glides
}

// blend weighs the first model's value against the one fitted on the examples.
func blend(first, fitted float64, examples []*example) float64 {
	return first + (fitted-first)*float64(len(examples))/float64(len(examples)+firstModelWorth)
}

// cost is what the evenness minimises: the squared error, with gross ones capped.
func cost(lateSeconds float64) float64 {
	const gross = 2 * engine.ToleranceSeconds
	return min(lateSeconds*lateSeconds, gross*gross)
}

// fitEvenness counts in a few boundaries that want none, so that a handful cannot run away with it.
func fitEvenness(glides []glide) (best float64) {
	const steps, doubters = 50, 10
	least := math.Inf(1)
	for step := range steps + 1 {
		evenness := float64(step) / steps
		total := doubters * cost(evenness*engine.ToleranceSeconds)
		for _, g := range glides {
			total += cost(g.late + evenness*g.pull)
		}
		if total < least {
			best, least = evenness, total
		}
	}
	return best
}

// fitMargins fits those of the edges of pauses that were labelled in IPA.
func fitMargins(examples []*example, w []float64, c modelfile.Calibration) (margins [modelfile.NumEdges]modelfile.Margin) {
	var edges [modelfile.NumEdges][]outcome
	for _, o := range outcomes(slices.DeleteFunc(slices.Clone(examples), func(e *example) bool { return !e.inIPA }), w, c) {
		if kind, ok := engine.PauseEdge(o.left, o.right); ok {
			edges[kind] = append(edges[kind], o)
		}
	}
	for kind := range margins {
		margins[kind] = fitMargin(kind, edges[kind])
	}
	return margins
}

// fitMargin tries a grid, and counts in a few edges that want no margin.
func fitMargin(kind int, edges []outcome) (best modelfile.Margin) {
	const doubters, stepSeconds, steps, mostDB = 2, 0.002, 20, 15
	least := math.Inf(1)
	for dB := range mostDB {
		for step := range steps {
			margin, total := modelfile.Margin{Seconds: float64(step) * stepSeconds, FadingDB: float64(dB)}, doubters*float64(step+dB)*stepSeconds
			for _, o := range edges {
				late := o.late + o.model.FrontEnd.Seconds(o.model.Margin(margin, kind, o.time, o.levels))
				total += min(math.Abs(late), 2*engine.ToleranceSeconds)
			}
			if total < least {
				best, least = margin, total
			}
		}
	}
	return best
}

// fitTemperature finds where the posterior medians err least. The error is absolute, and stops
// at the tolerance: a squared one buys a few far misses by blurring all the sharp boundaries.
func fitTemperature(examples []*example, w []float64) float64 {
	return searchTemperature(func(temperature float64) (total float64) {
		for _, e := range calibrating(examples) {
			errors, _ := e.medianErrors(w, temperature)
			for _, late := range errors {
				total += min(math.Abs(late), engine.ToleranceSeconds)
			}
		}
		return total
	})
}

// searchTemperature minimises a cost in steps of four, going on outwards while
// the best is at an edge, and then in steps of two and of its square root.
func searchTemperature(cost func(temperature float64) float64) float64 {
	const grid, farthest = 16.0, 1 << 16
	best, least := 1.0, math.Inf(1)
	try := func(temperature float64) {
		if total := cost(temperature); total < least {
			best, least = temperature, total
		}
	}
	for temperature := 1 / grid; temperature <= grid; temperature *= 4 {
		try(temperature)
	}
	for edge := 1 / grid; best == edge && edge > 1.0/farthest; edge /= 4 {
		try(edge / 4)
	}
	for edge := grid; best == edge && edge < farthest; edge *= 4 {
		try(edge * 4)
	}
	for _, factor := range []float64{2, math.Sqrt2} {
		centre := best
		try(centre / factor)
		try(centre * factor)
	}
	return best
}

// fitConfidence learns whether a boundary is within the tolerance, drawn toward the unfitted coefficients.
func fitConfidence(outcomes []outcome) engine.Evidence {
	examples := make([]logistic.Example, len(outcomes))
	for i, o := range outcomes {
		examples[i] = logistic.Example{Evidence: o.evidence[:], True: math.Abs(o.late) <= engine.ToleranceSeconds}
	}
	return engine.Evidence(logistic.Fit(examples, []float64{0, 0.5, 0}, logistic.Settings{Steps: 30, Pull: 2, LeastCurvature: 0.05}))
}
