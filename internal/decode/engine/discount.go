package engine

// A boundary's posterior says how sharp it is, given that its phones are about
// there. This discount is for the chance that they are somewhere else altogether.

import (
	"math"
)

// discountChance lowers the confidences wherever the phones around fit little better
// than chance, since there they may be anywhere, and where a whole passage fits
// loosely, as song does, since there a line may have slipped. It returns the misfit of them all.
func (s *Aligner) discountChance(segments []Placed) (misfit float32) {
	var phones []*Placed
	score, chance := []float64{0}, []float64{0} // running totals
	for i := range segments {
		if p := &segments[i]; p.InWord() && !s.Roles[p.Phone].Quiet {
			score = append(score, score[len(phones)]+float64(p.boundedScore()))
			chance = append(chance, chance[len(phones)]+float64(p.chance))
			phones = append(phones, p)
		}
	}
	misfitOf := func(from, to int) float64 {
		from, to = max(from, 0), min(to, len(phones))
		return (score[to] - score[from]) / (chance[to] - chance[from] - 1)
	}
	for i, p := range phones {
		inPlace := under(misfitOf(i-windowPhones, i+windowPhones+1), evenMisfit, misfitSpread)
		if p.Doubted {
			tight := under(misfitOf(i-passagePhones, i+passagePhones+1), looseMisfit, looseSpread)
			inPlace *= tight + (1-tight)*AmbiguousConfidence
		}
		p.OnsetConfidence *= inPlace
		p.OffsetConfidence *= inPlace
	}
	return float32(misfitOf(0, len(phones)))
}

// under is a soft test that a value is under a limit.
func under(value, limit, spread float64) float64 { return 1 / (1 + math.Exp((value-limit)/spread)) }
