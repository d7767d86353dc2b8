// A shape that is too large for one codebook is coded as two halves, or as mid
// and side, with an angle that shares the energy and the bits between them.
// This arithmetic decides budgets, so it is exact.

package celt

import (
	"math"
	"math/bits"
)

const rightAngle = 1 << 14

type split struct {
	angle         int     // 0 gives all to the first part, and rightAngle all to the second
	first, second float32 // the parts' gains
	lean          int     // how many more bits the second part deserves
	inverted      bool    // the right channel is the left's negative
	budget        int     // what is left for the parts
}

// readSplit reads the angle between two parts of n bins each.
func (s *shapeReader) readSplit(n, budget, scale int, stereo, severalBlocks bool) split {
	before := s.eighthsLeft()
	var result split
	switch steps := angleSteps(n, budget, logWidths[s.band]+scale*wholeBit, stereo); {
	case stereo && (steps == 1 || s.band >= s.intensity):
		result.inverted = budget > 2*wholeBit && s.remaining > 2*wholeBit && s.flag(2)
	case steps == 1:
	case stereo && n > 2:
		result.angle = s.readStepped(steps) * rightAngle / steps
	case stereo || severalBlocks:
		result.angle = int(s.uniform(uint32(steps+1))) * rightAngle / steps
	default:
		result.angle = s.readTriangular(steps) * rightAngle / steps
	}
	cost := before - s.eighthsLeft()
	s.remaining -= cost
	result.budget = budget - cost

	const unit = 1 << 15
	switch result.angle {
	case 0:
		result.first = (unit - 1.0) / unit
		result.lean = -rightAngle
	case rightAngle:
		result.second = (unit - 1.0) / unit
		result.lean = rightAngle
	default:
		cos, sin := exactCos(result.angle), exactCos(rightAngle-result.angle)
		result.first, result.second = float32(cos)/unit, float32(sin)/unit
		result.lean = mulQ15((n-1)<<7, exactLog(sin)-exactLog(cos))
	}
	return result
}

// eighthPowers are 2 to the power of so many eighths, times 16,384.
var eighthPowers = [8]int{16384, 17866, 19483, 21247, 23170, 25267, 27554, 30048}

// angleSteps is how finely an angle is coded: 1 if not at all, and else an even number.
func angleSteps(n, budget, logBins int, stereo bool) int {
	freedoms, offset := 2*n-1, logBins>>1-4
	if stereo && n == 2 {
		freedoms--
		offset -= 12
	}
	share := min((budget+freedoms*offset)/freedoms, budget-logBins-4*wholeBit, 8*wholeBit)
	if share < wholeBit/2 {
		return 1
	}
	return (eighthPowers[share%8]>>(14-share/8) + 1) &^ 1
}

// readStepped reads a number whose lower half is three times as likely.
func (r *rangeDecoder) readStepped(last int) int {
	likely := last/2 + 1
	total := 2*likely + last + 1
	place := r.locate(total)
	if place < 3*likely {
		value := place / 3
		r.take(3*value, 3*value+3, total)
		return value
	}
	r.take(place, place+1, total)
	return place - 2*likely
}

// readTriangular reads a number that is likelier the nearer it is to the middle.
func (r *rangeDecoder) readTriangular(last int) int {
	half := last / 2
	total := (half + 1) * (half + 1)
	place := r.locate(total)
	falling := place >= half*(half+1)/2
	if falling {
		place = total - 1 - place
	}
	fromEdge := (int(math.Sqrt(float64(8*place+1))) - 1) / 2
	outside := fromEdge * (fromEdge + 1) / 2
	if falling {
		r.take(total-outside-fromEdge-1, total-outside, total)
		return last - fromEdge
	}
	r.take(outside, outside+fromEdge+1, total)
	return fromEdge
}

func mulQ15(a, b int) int { return (a*b + 1<<14) >> 15 }

// exactCos is the format's cosine, times 32,768.
func exactCos(angle int) int {
	square := (angle*angle + 1<<12) >> 13
	return 1<<15 - square + mulQ15(square, -7651+mulQ15(square, 8277+mulQ15(-626, square)))
}

// exactLog is the format's log₂, times 2,048, up to a constant.
func exactLog(x int) int {
	length := bits.Len(uint(x))
	x <<= 15 - length
	return length<<11 + mulQ15(x, mulQ15(x, -2597)+7932)
}

// shares parts the budget, and reports which part is coded first: the richer.
func (p *split) shares() (budgets [2]int, leader int) {
	budgets[0] = max(0, min(p.budget, (p.budget-p.lean)/2))
	budgets[1] = p.budget - budgets[0]
	return budgets, oneIf(budgets[0] < budgets[1])
}

// windfall is what the later part gains when the leader has left so much unspent.
func (p *split) windfall(leader, unspent int) int {
	if p.angle == leader*rightAngle { // the later part is silent
		return 0
	}
	return max(unspent-3*wholeBit, 0)
}

// fills parts a mask of twice so many blocks, and empties that of a silent part.
func (p *split) fills(fill uint, blocks int) [2]uint {
	own := uint(1)<<blocks - 1
	switch p.angle {
	case 0:
		return [2]uint{fill & own, 0}
	case rightAngle:
		return [2]uint{0, fill >> blocks & own}
	}
	return [2]uint{fill, fill >> blocks}
}
