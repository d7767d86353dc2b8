// Joint stereo. With mid and side, the channels are a sum and a difference. With
// intensity, the right channel's highest bands are empty, and their scale
// factors say how to share out the left's.

package mp3

import (
	"math"
	"slices"
)

func undoMidSide(left, right []float32) {
	const gain = math.Sqrt2 / 2
	for i, mid := range left {
		side := right[i]
		left[i], right[i] = (mid+side)*gain, (mid-side)*gain
	}
}

// undoIntensity takes the right channel's granule and scale factors.
func undoIntensity(left, right *spectrum, g *granule, factors *scaleFactors, h Header) {
	var sounding [shortWindows]bool // the right channel has lines in this band or above
	for i, b := range slices.Backward(g.bands) {
		windows, distance := sounding[:], 1
		if b.short {
			windows = sounding[b.window:][:1]
			distance = shortWindows
		}
		l, r := left[b.start:b.end], right[b.start:b.end]
		if slices.ContainsFunc(r, func(line float32) bool { return line != 0 }) {
			windows[0] = true
		}
		source := i
		if i+distance >= len(g.bands) { // the highest band has no factor of its own
			source -= distance
		}
		leftGain, rightGain, placed := intensityGains(int(factors.values[source]), int(factors.widths[source]), g, h)
		if placed && !slices.Contains(windows, true) {
			for j, line := range l {
				l[j], r[j] = line*leftGain, line*rightGain
			}
		} else if h.midSide() {
			undoMidSide(l, r)
		}
	}
}

// mpeg1Shares are tan(p·π/12) / (1 + tan(p·π/12)) for each position p.
var mpeg1Shares = [...]float32{0, 0.21132487, 0.36602540, 0.5, 0.63397460, 0.78867513, 1}

// intensityGains reports false for a position that means that the band is not intensity coded.
func intensityGains(position, width int, g *granule, h Header) (left, right float32, placed bool) {
	if h.mpeg1() {
		if position >= len(mpeg1Shares) {
			return 0, 0, false
		}
		return mpeg1Shares[position], 1 - mpeg1Shares[position], true
	}
	if width > 0 && position == 1<<width-1 {
		return 0, 0, false
	}
	step := 1 + g.scaleFactorKey%2
	gain := quarterPower(-step * ((position + 1) / 2))
	if position%2 == 1 {
		return gain, 1, true
	}
	return 1, gain, true
}
