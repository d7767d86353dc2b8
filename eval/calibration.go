package eval

import "math"

// Calibration says whether confidences mean what they claim: the probability
// that a boundary is within 20 ms.
type Calibration struct {
	Bins []Bin `json:"bins"` // those that are not empty, least confident first
	// Error is the gap between Claimed and Within, in percentage points,
	// averaged over the boundaries.
	Error float64 `json:"error"`
}

// Bin is the boundaries whose confidence is at least From and below To. The
// last bin includes 1.
type Bin struct {
	From       float64 `json:"from"`
	To         float64 `json:"to"`
	Boundaries int     `json:"boundaries"`
	Claimed    float64 `json:"claimed"` // their mean confidence, per cent
	Within     float64 `json:"within"`  // the per cent that are within 20 ms
}

func calibrate(boundaries []boundary) *Calibration {
	bins := []Bin{{To: 0.3}, {To: 0.5}, {To: 0.7}, {To: 0.8}, {To: 0.9}, {To: 1}}
	total := 0
	for _, b := range boundaries {
		// Some aligners put a log-likelihood where a confidence belongs.
		if !b.hasConfidence || !(0 <= b.confidence && b.confidence <= 1) {
			continue
		}
		i := 0
		for i < len(bins)-1 && b.confidence >= bins[i].To {
			i++
		}
		total++
		bins[i].Boundaries++
		bins[i].Claimed += 100 * b.confidence
		if b.within(headlineMs) {
			bins[i].Within += 100
		}
	}
	if total == 0 {
		return nil
	}
	c, from := &Calibration{}, 0.0
	for _, bin := range bins {
		bin.From, from = from, bin.To
		if n := float64(bin.Boundaries); n > 0 {
			c.Error += math.Abs(bin.Claimed-bin.Within) / float64(total)
			bin.Claimed, bin.Within = bin.Claimed/n, bin.Within/n
			c.Bins = append(c.Bins, bin)
		}
	}
	return c
}
