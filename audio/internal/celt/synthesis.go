// From a channel's transformed blocks to its samples: the overlap between
// blocks, the pitch post-filter, and de-emphasis.

package celt

import (
	"math"
	"sync"

	"github.com/taualign/taualign/internal/kernel"
)

const (
	// overlap is also the length of the shortest frame, and of a short block.
	overlap         = 120
	maxFrameSamples = overlap << (scales - 1)
	// combReach is how far back the post-filter may look.
	combReach = 1024
	minPeriod = 15
)

// sharedWindow is the rising half of the overlap.
var sharedWindow = sync.OnceValue(func() *[overlap]float32 {
	var window [overlap]float32
	for i := range window {
		sin := math.Sin(math.Pi / 2 * (float64(i) + 0.5) / overlap)
		window[i] = float32(math.Sin(math.Pi / 2 * sin * sin))
	}
	return &window
})

// A combFilter adds to each sample five from a period before. The zero value does nothing.
type combFilter struct {
	period int
	taps   [3]float32
}

func (c *combFilter) echo(signal []float32, at int) float32 {
	past := (*[5]float32)(signal[at-max(c.period, minPeriod)-2:])
	return c.taps[0]*past[2] + c.taps[1]*(past[1]+past[3]) + c.taps[2]*(past[0]+past[4])
}

// filter works in place from start to the end of signal, fading in from an earlier filter.
func (c *combFilter) filter(signal []float32, start int, earlier *combFilter) {
	if *c != *earlier {
		for i, rise := range sharedWindow() {
			share := rise * rise
			signal[start+i] += (1-share)*earlier.echo(signal, start+i) + share*c.echo(signal, start+i)
		}
		start += overlap
	}
	for ; c.period > 0 && start < len(signal); start += c.period - 2 {
		run := signal[start:min(start+c.period-2, len(signal))] // none of which depends on another
		for offset := -2; offset <= 2; offset++ {
			if tap := c.taps[max(offset, -offset)]; tap != 0 {
				kernel.Axpy(run, tap, signal[start-c.period+offset:])
			}
		}
	}
}

// A channel is what synthesis remembers of one.
type channel struct {
	// signal has combReach past samples, then half an overlap that is yet to be windowed.
	signal   [combReach + overlap/2 + maxFrameSamples]float32
	emphasis float32 // the last output
}

// synthesize sets dst to a frame's samples, given its blocks' inverse MDCTs. The
// post-filter goes from the first to the second of combs, and then to the third.
func (c *channel) synthesize(dst, transformed []float32, blocks int, combs *[3]combFilter) {
	n, window := len(dst), sharedWindow()
	copy(c.signal[combReach+overlap/2:], transformed[:n])
	for block := range blocks {
		seam := (*[overlap]float32)(c.signal[combReach+block*overlap:])
		for i := range overlap / 2 {
			j := overlap - 1 - i
			seam[i], seam[j] = window[j]*seam[i]-window[i]*seam[j], window[i]*seam[i]+window[j]*seam[j]
		}
	}
	combs[1].filter(c.signal[:combReach+overlap], combReach, &combs[0])
	if n > overlap {
		combs[2].filter(c.signal[:combReach+n], combReach+overlap, &combs[1])
	}
	c.deemphasize(dst, c.signal[combReach:])
	copy(c.signal[:combReach+overlap/2], c.signal[n:])
}

// deemphasize is a filter of one pole. It takes four samples at a step, so that only one in four waits for the last.
func (c *channel) deemphasize(dst, x []float32) {
	const pole = 0.85000610
	last := c.emphasis
	for i := 0; i < len(dst); i += 4 {
		in, out := (*[4]float32)(x[i:]), (*[4]float32)(dst[i:])
		first := in[0]
		second := in[1] + pole*first
		third := in[2] + pole*second
		fourth := in[3] + pole*third
		out[0] = first + pole*last
		out[1] = second + pole*pole*last
		out[2] = third + pole*pole*pole*last
		last = fourth + pole*pole*pole*pole*last
		out[3] = last
	}
	if last*last < 1e-30 { // it would settle on a denormal, which is slow and is not silence
		last = 0
	}
	c.emphasis = last
}
