// The bands' shapes, each a vector of norm 1 (RFC 6716, section 4.3.4). A part
// that gets no pulses is filled with a copy of lower bands, or with noise.
//
// A band's budget depends on what the bands below it took, and the last bits of
// the energies follow the highest band. So every band is read, but those above
// the bandwidth that is wanted are only passed over: their vectors are never built.

package celt

import (
	"math"

	"github.com/taualign/taualign/internal/kernel"
)

type shapeReader struct {
	frame
	books  *codebooks
	shapes [2][maxFrameSamples]float32
	// sounding has a bit for each short block of a band that is not empty.
	sounding [2][maxBands]uint
	// sources are the shapes so far, scaled to 1 a bin, for filling later ones.
	sources [2][maxFrameSamples]float32
	seed    uint32
	// keepPhase leaves inverted channels upright, so that they can be mixed.
	keepPhase bool

	band      int
	passing   bool
	remaining int // of the frame's eighths of a bit

	source, scratch [maxBandBins]float32
}

// A part is a band, or a piece of one, that is yet to be read.
type part struct {
	x      []float32
	source []float32 // what to fill it with; nil for noise
	fill   uint      // the blocks that may be filled
	budget int
	blocks int
	scale  int
	gain   float32
}

// readShapes builds the shapes of the lowest bands, and passes over the rest.
func (s *shapeReader) readShapes(wanted int) {
	balance, dual := s.surplus, s.dualStereo
	sourceEnd, wellCoded := 0, true // the band below which to copy from
	for s.band = 0; s.band < s.bands; s.band++ {
		start, end := s.bins(s.band)
		s.passing = s.band >= wanted
		before := s.eighthsLeft()
		s.remaining = before - s.collapseReserve - 1
		budget := 0
		if s.band < s.codedBands {
			share := s.shapeBits[s.band] + balance/min(3, s.codedBands-s.band)
			budget = max(0, min(share, s.remaining+1, 1<<14-1))
		}
		if start >= end-start && (wellCoded || sourceEnd == 0) {
			sourceEnd = s.band
		}
		if dual && s.band == s.intensity {
			dual = false
			kernel.Add(s.sources[0][:start], s.sources[0][:], s.sources[1][:])
			kernel.Affine(s.sources[0][:start], s.sources[0][:], 0.5, 0)
		}
		s.readChannels(s.newPart(0, budget, sourceEnd), s.newPart(s.channels-1, budget, sourceEnd), dual)
		balance += s.shapeBits[s.band] - (before - s.eighthsLeft())
		wellCoded = budget > (end-start)*wholeBit
	}
}

// newPart describes a channel's whole band.
func (s *shapeReader) newPart(channel, budget, sourceEnd int) part {
	start, end := s.bins(s.band)
	p := part{x: s.shapes[channel][start:end], fill: 1<<s.blocks() - 1, budget: budget, blocks: s.blocks(), scale: s.scale, gain: 1}
	noisy := s.spread == fullSpread && p.blocks == 1 && s.resolution[s.band] >= 0
	if s.passing || sourceEnd == 0 || noisy {
		return p
	}
	from := max(0, bandEdges[sourceEnd]-bandWidth(s.band))
	p.source = s.sources[channel][from<<s.scale:][:len(p.x)]
	p.fill = 0
	for band := s.band - 1; band >= 0 && bandEdges[band+1] > from; band-- {
		if bandEdges[band] < from+bandWidth(s.band) {
			p.fill |= s.sounding[channel][band]
		}
	}
	return p
}

func (s *shapeReader) readChannels(left, right part, dual bool) {
	start, _ := s.bins(s.band)
	if dual {
		left.budget /= 2
		right.budget /= 2
		s.sounding[0][s.band] = s.readBand(left, s.sources[0][start:])
		s.sounding[1][s.band] = s.readBand(right, s.sources[1][start:])
		return
	}
	var mask uint
	left.fill |= right.fill
	if s.channels == 2 {
		mask = s.readStereo(left, right.x, s.sources[0][start:])
	} else {
		mask = s.readBand(left, s.sources[0][start:])
	}
	s.sounding[0][s.band], s.sounding[1][s.band] = mask, mask
}

// readStereo reads a band's mid and side, and turns them into left and right.
func (s *shapeReader) readStereo(mid part, right, asSource []float32) (mask uint) {
	left, side := mid.x, mid
	side.x, side.source = right, nil
	if len(left) == 1 {
		return s.readBand(mid, asSource) | s.readBand(side, nil)
	}
	split := s.readSplit(len(left), mid.budget, s.scale, true, false)
	if len(left) == 2 {
		mask = s.readOrthogonal(mid, right, asSource, &split)
	} else {
		fills := split.fills(mid.fill, mid.blocks)
		mid.fill, side.fill = fills[0], fills[1]
		side.gain = split.second
		parts, outputs := [2]*part{&mid, &side}, [2][]float32{asSource, nil}
		budgets, leader := split.shares()
		before := s.remaining
		parts[leader].budget = budgets[leader]
		mask = s.readBand(*parts[leader], outputs[leader])
		parts[1-leader].budget = budgets[1-leader] + split.windfall(leader, budgets[leader]-(before-s.remaining))
		mask |= s.readBand(*parts[1-leader], outputs[1-leader])
		switch {
		case s.passing:
		case split.angle == 0:
			copy(right, left)
		default:
			undoMidSide(left, right, split.first)
		}
	}
	if split.inverted && !s.keepPhase {
		kernel.Affine(right, right, -1, 0)
	}
	return mask
}

// readOrthogonal reads a band of two bins, where the lesser of mid and side is the greater turned by a right angle.
func (s *shapeReader) readOrthogonal(p part, right, asSource []float32, split *split) uint {
	left, lesser, sign := p.x, right, float32(1)
	if split.angle > rightAngle/2 {
		p.x, lesser = right, left
	}
	p.budget = split.budget
	if split.angle%rightAngle != 0 {
		p.budget -= wholeBit
		sign = s.readSign()
	}
	mask := s.readBand(p, asSource)
	lesser[0], lesser[1] = -sign*p.x[1], sign*p.x[0]
	for i := range left {
		mid, side := split.first*left[i], split.second*right[i]
		left[i], right[i] = mid-side, mid+side
	}
	return mask
}

func (s *shapeReader) readSign() float32 {
	s.remaining -= wholeBit
	return float32(1 - 2*s.rawBits(1))
}

// undoMidSide takes a mid of norm 1 that is yet to get its gain.
func undoMidSide(left, right []float32, gain float32) {
	const least = 6e-4
	sum, cross := gain*gain+kernel.Dot(right, right), 2*gain*kernel.Dot(left, right)
	if sum-cross < least || sum+cross < least {
		copy(right, left)
		return
	}
	leftGain, rightGain := inverseRoot(sum-cross), inverseRoot(sum+cross)
	for i, side := range right {
		mid := gain * left[i]
		left[i], right[i] = leftGain*(mid-side), rightGain*(mid+side)
	}
}

func inverseRoot(x float32) float32 { return 1 / float32(math.Sqrt(float64(x))) }

func normalize(x []float32, gain float32) {
	kernel.Affine(x, x, gain*inverseRoot(kernel.Dot(x, x)+1e-15), 0)
}

// readBand reads one channel's band at its own time resolution, and keeps it as a source unless that is nil.
func (s *shapeReader) readBand(p part, asSource []float32) (mask uint) {
	if len(p.x) == 1 {
		p.x[0] = 1
		if s.remaining >= wholeBit {
			p.x[0] = s.readSign()
		}
		copy(asSource, p.x)
		return 1
	}
	r := newRegrouping(len(p.x), p.blocks, s.resolution[s.band])
	p.blocks = r.blocks()
	if s.passing {
		return s.readPart(&p)
	}
	p.fill = r.applyToMask(p.fill)
	if p.source != nil && r.changes() {
		p.source = append(s.source[:0], p.source...)
		r.apply(p.source, s.scratch[:])
	}
	mask = r.undoMask(s.readPart(&p))
	if mask != 0 && r.changes() {
		r.undo(p.x, s.scratch[:])
	}
	if asSource != nil {
		kernel.Affine(asSource[:len(p.x)], p.x, float32(math.Sqrt(float64(len(p.x)))), 0)
	}
	return mask
}

// readPart returns a mask of the blocks that sound.
func (s *shapeReader) readPart(p *part) uint {
	ladder := s.books.ladders[len(p.x)]
	if p.scale >= 0 && len(p.x) > 2 && p.budget >= ladder.costs[len(ladder.costs)-1]+12 {
		return s.readHalves(p)
	}
	level := int(ladder.nearest[min(max(p.budget, 0), maxCost)])
	for level > 0 && ladder.costs[level] > s.remaining {
		level--
	}
	s.remaining -= ladder.costs[level]
	if level == 0 {
		return s.fillPart(p)
	}
	pulses := pulsesAt(level)
	index := s.uniform(uint32(s.books.size(len(p.x), pulses)))
	if s.passing {
		return 0
	}
	s.books.expand(p.x, pulses, index)
	mask := soundingBlocks(p.x, p.blocks)
	normalize(p.x, p.gain)
	unspread(p.x, p.blocks, pulses, s.spread)
	return mask
}

func (s *shapeReader) readHalves(p *part) uint {
	n, scale, blocks := len(p.x)/2, p.scale-1, (p.blocks+1)/2
	split := s.readSplit(n, p.budget, scale, false, p.blocks > 1)
	fill := p.fill
	switch {
	case p.blocks == 1:
		fill = fill&1 | fill<<1
	case split.angle%rightAngle == 0:
	case split.angle > rightAngle/2: // a quiet start gets more bits, against pre-echo
		split.lean -= split.lean >> (4 - scale)
	default: // and a quiet end is masked
		split.lean = min(0, split.lean+n*wholeBit>>(5-scale))
	}
	fills, gains := split.fills(fill, blocks), [2]float32{split.first, split.second}
	budgets, leader := split.shares()
	var mask uint
	half := part{blocks: blocks, scale: scale}
	for _, which := range [...]int{leader, 1 - leader} {
		half.x = p.x[which*n:][:n]
		half.fill = fills[which]
		half.budget = budgets[which]
		half.gain = p.gain * gains[which]
		if p.source != nil {
			half.source = p.source[which*n:][:n]
		}
		before := s.remaining
		mask |= s.readPart(&half) << (which * (p.blocks / 2))
		budgets[1-which] += split.windfall(which, budgets[which]-(before-s.remaining))
	}
	return mask
}

func (s *shapeReader) random() uint32 {
	s.seed = 1664525*s.seed + 1013904223
	return s.seed
}

func (s *shapeReader) randomSign() float32 { return float32(int(s.random()>>14&2) - 1) }

func (s *shapeReader) fillPart(p *part) uint {
	all := uint(1)<<p.blocks - 1
	mask := p.fill & all
	switch {
	case s.passing:
		return 0
	case mask == 0:
		clear(p.x)
		return 0
	case p.source == nil:
		mask = all
		for i := range p.x {
			p.x[i] = float32(int32(s.random()) >> 20)
		}
	default:
		for i := range p.x {
			p.x[i] = p.source[i] + s.randomSign()/256
		}
	}
	normalize(p.x, p.gain)
	return mask
}

// fillCollapsed puts noise in the short blocks that got nothing, below the level of the last two frames.
func (s *shapeReader) fillCollapsed(now, last, earlier *energies) {
	for band := range s.bands {
		start, end := s.bins(band)
		depth := (1 + s.shapeBits[band]) / bandWidth(band) >> s.scale
		for c := range s.channels {
			if s.sounding[c][band] == 1<<s.blocks()-1 {
				continue
			}
			other := c ^ oneIf(s.channels == 1) // earlier frames may have had two channels
			past := min(max(last[c][band], last[other][band]), max(earlier[c][band], earlier[other][band]))
			logLevel := 1 - max(now[c][band]-past, 0) + float32(oneIf(s.scale == 3))/2
			logLevel = min(logLevel, -1-float32(depth)/wholeBit)
			level := float32(math.Exp2(float64(logLevel))) * inverseRoot(float32(end-start))
			x := s.shapes[c][start:end]
			for block := range s.blocks() {
				for i := block; i < len(x) && s.sounding[c][band]>>block&1 == 0; i += s.blocks() {
					x[i] = level * s.randomSign()
				}
			}
			normalize(x, 1)
		}
	}
}
