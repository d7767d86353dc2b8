// How a frame's bits are shared among its bands (RFC 6716, section 4.3.3). The
// encoder does the same sums, so every rounding here is part of the format.
// Amounts are in eighths of a bit.

package celt

type perBand [maxBands]int

type allocation struct {
	shapeBits  perBand
	fineBits   perBand // whole bits for each channel's energy
	roundedUp  [maxBands]bool
	codedBands int // those that have bits for a shape
	// intensity is the first band whose channels have one shape.
	intensity  int
	dualStereo bool // the channels are left and right, not mid and side
	surplus    int  // over the bands' caps
	// collapseReserve is kept for the flag that fills empty short blocks with noise.
	collapseReserve int
}

// An allocator holds what only the sharing needs.
type allocator struct {
	*frame
	caps, boosts, tilts perBand
	thresholds          perBand // a band with less gets no shape
	floor               int     // a bit for each channel's energy

	total, spent                  int
	intensityReserve, dualReserve int
}

func (f *frame) allocate() {
	f.allocation = allocation{}
	a := allocator{frame: f, floor: f.channels * wholeBit}
	trim := a.readBoostsAndTrim()
	for band := range f.bands {
		bins := bandWidth(band) << f.scale
		a.thresholds[band] = max(a.floor, 3*bins*wholeBit>>4)
		a.tilts[band] = f.channels * bins * (trim - 5 - f.scale) * (f.bands - band - 1) * wholeBit >> 6
		if bins == 1 {
			a.tilts[band] -= a.floor
		}
	}
	a.total = max(f.eighthsLeft()-1, 0)
	if f.transient && f.scale >= 2 && a.total >= (f.scale+2)*wholeBit {
		f.collapseReserve = a.reserve(wholeBit)
	}
	skipReserve := a.reserve(wholeBit)
	if f.channels == 2 {
		a.intensityReserve = a.reserve(intensityCosts[f.bands])
	}
	if a.intensityReserve > 0 {
		a.dualReserve = a.reserve(wholeBit)
	}
	a.interpolate()
	a.skipBands(skipReserve)
	a.readStereo()
	a.shareRemainder()
	for band := range f.bands {
		a.splitOffFineBits(band)
	}
}

// reserve sets an amount aside, if there is that much.
func (a *allocator) reserve(amount int) int {
	if amount > a.total {
		return 0
	}
	a.total -= amount
	return amount
}

func (a *allocator) readBoostsAndTrim() (trim int) {
	firstRarity, boosted := 6, 0
	for band := range a.bands {
		bins := a.channels * bandWidth(band) << a.scale
		a.caps[band] = (int(bandCaps[a.scale][a.channels-1][band]) + 64) * bins >> 2
		step := min(bins*wholeBit, max(6*wholeBit, bins))
		for rarity := firstRarity; a.eighthsLeft()-boosted > rarity*wholeBit && a.boosts[band] < a.caps[band] && a.flag(rarity); rarity = 1 {
			a.boosts[band] += step
			boosted += step
		}
		if a.boosts[band] > 0 {
			firstRarity = max(2, firstRarity-1)
		}
	}
	if a.eighthsLeft()-boosted < 6*wholeBit {
		return 5
	}
	return a.symbol(trimFrequencies)
}

// wishes sets what each band would take at a quality. Past the table, that is its cap.
func (a *allocator) wishes(dst *perBand, quality int) {
	if quality == 0 {
		clear(dst[:])
		return
	}
	for band := range a.bands {
		wish := a.caps[band]
		if quality < len(staticAllocations) {
			wish = a.channels * bandWidth(band) * int(staticAllocations[quality][band]) << a.scale >> 2
		}
		if wish > 0 {
			wish = max(0, wish+a.tilts[band])
		}
		dst[band] = wish + a.boosts[band]
	}
}

// grant gives the bands their wishes up to their caps, and reports whether that fits.
// Those above the last to reach its threshold get the floor at most.
func (a *allocator) grant(wishes *perBand) bool {
	band, spent := a.bands-1, 0
	for ; band >= 0 && wishes[band] < a.thresholds[band]; band-- {
		a.shapeBits[band] = a.floor * oneIf(wishes[band] >= a.floor)
		spent += a.shapeBits[band]
	}
	for ; band >= 0; band-- {
		a.shapeBits[band] = min(wishes[band], a.caps[band])
		spent += a.shapeBits[band]
	}
	a.spent = spent
	return spent <= a.total
}

// interpolate grants the highest quality that fits, to a 64th of a step.
func (a *allocator) interpolate() {
	var lower, upper, between perBand
	low, high := 1, len(staticAllocations)-1
	for low <= high {
		middle := (low + high) / 2
		a.wishes(&between, middle)
		if a.grant(&between) {
			low = middle + 1
		} else {
			high = middle - 1
		}
	}
	a.wishes(&lower, low-1)
	a.wishes(&upper, low)
	fits := func(fraction int) bool {
		for band := range a.bands {
			between[band] = lower[band] + fraction*max(upper[band]-lower[band], 0)>>6
		}
		return a.grant(&between)
	}
	fraction := 0
	for step := 32; step > 0; step /= 2 {
		if fits(fraction + step) {
			fraction += step
		}
	}
	fits(fraction)
}

// remainderFor is a coded band's share of what is unspent: the same for each bin, and the odd eighths to the lowest.
func (a *allocator) remainderFor(band int) (even, odd int) {
	left, bins := a.total-a.spent, bandEdges[a.codedBands]
	return left / bins * bandWidth(band), max(left%bins-bandEdges[band], 0)
}

// skipBands takes the shapes from the highest bands, until the encoder says to stop or one is boosted.
func (a *allocator) skipBands(reserve int) {
	for a.codedBands = a.bands; ; a.codedBands-- {
		band := a.codedBands - 1
		if band == 0 || a.boosts[band] > 0 {
			a.total += reserve
			return
		}
		even, odd := a.remainderFor(band)
		amount := a.shapeBits[band] + even + odd
		if amount >= max(a.thresholds[band], a.floor+wholeBit) {
			if a.flag(1) {
				return
			}
			a.spent += wholeBit
			amount -= wholeBit
		}
		if a.intensityReserve > 0 {
			a.spent -= a.intensityReserve - intensityCosts[band]
			a.intensityReserve = intensityCosts[band]
		}
		kept := a.floor * oneIf(amount >= a.floor)
		a.spent -= a.shapeBits[band] - kept
		a.shapeBits[band] = kept
	}
}

func (a *allocator) readStereo() {
	if a.intensityReserve > 0 {
		a.intensity = int(a.uniform(uint32(a.codedBands + 1)))
	}
	if a.intensity == 0 {
		a.total += a.dualReserve
	} else if a.dualReserve > 0 {
		a.dualStereo = a.flag(1)
	}
}

func (a *allocator) shareRemainder() {
	for band := range a.codedBands {
		even, odd := a.remainderFor(band)
		a.shapeBits[band] += even + min(odd, bandWidth(band))
	}
}

// splitOffFineBits moves some of a band's share to its energy, and what is over its cap to the next band.
func (a *allocator) splitOffFineBits(band int) {
	if band >= a.codedBands {
		a.fineBits[band] = a.shapeBits[band] / a.floor
		a.roundedUp[band] = a.fineBits[band] == 0
		a.shapeBits[band] = 0
		return
	}
	bins, offered := bandWidth(band)<<a.scale, a.shapeBits[band]+a.surplus
	amount, fine, roundedUp := min(offered, a.floor), 0, true
	if bins > 1 {
		amount = min(offered, a.caps[band])
		fine, roundedUp = a.fineShare(band, bins, amount)
	}
	a.shapeBits[band] = amount - fine*a.floor
	excess := offered - amount
	if excess > 0 {
		extra := min(excess/a.floor, maxFineBits-fine)
		fine += extra
		roundedUp = extra*a.floor >= excess-a.surplus
		excess -= extra * a.floor
	}
	a.fineBits[band] = fine
	a.roundedUp[band] = roundedUp
	a.surplus = excess
}

// fineShare treats the energy as one more degree of freedom, with an offset that depends on the band's size.
func (a *allocator) fineShare(band, bins, amount int) (fine int, roundedUp bool) {
	const fineOffset = 21
	freedoms := a.channels*bins + oneIf(a.channels == 2 && bins > 2 && !a.dualStereo && band < a.intensity)
	weight := freedoms * (logWidths[band] + a.scale*wholeBit)
	adjusted := amount + weight>>1 - freedoms*fineOffset
	if bins == 2 {
		adjusted += freedoms * wholeBit / 4
	}
	if adjusted < 2*freedoms*wholeBit {
		adjusted += weight >> 2
	} else if adjusted < 3*freedoms*wholeBit {
		adjusted += weight >> 3
	}
	fine = max(0, adjusted+freedoms*wholeBit/2) / (freedoms * wholeBit)
	fine = min(fine, amount/a.floor, maxFineBits)
	return fine, fine*freedoms*wholeBit >= adjusted
}
