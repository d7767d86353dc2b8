// Package goodness (of pronunciation) judges whether a phone or a word is what was said, and whether a
// stop has a burst. Each judgement is a logistic model over a few measures that
// the aligner has at hand. Command calibrate fits the coefficients.
package goodness

import (
	"math"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/kernel"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// Phone is how one phone of an alignment sounds. The zero value is a pause, or
// anything else that is not judged.
type Phone struct {
	Seconds float32
	// Misfit is what its states lose, in a mean frame, to the best state of any phone.
	Misfit float32
	// LooseMisfit lets each frame take whichever of its states suits.
	LooseMisfit float32
	// RivalMisfit is the least misfit of any other phone over the same frames.
	RivalMisfit float32
	// Stretch is how much longer than usual it is, in standard deviations.
	Stretch float32
	// LogPrior is the log of its share of the training frames.
	LogPrior float32
	// Confidence is the product of its two boundaries' confidences.
	Confidence float32
	// Rival is the unit that has RivalMisfit, and EnglishRival the best among
	// ARPAbet's. Each is -1 if it fits no better than the phone itself.
	Rival, EnglishRival int16
}

// Judged reports whether the phone was measured.
func (p Phone) Judged() bool { return p.Seconds > 0 }

// Meter measures phones. It is for one goroutine.
type Meter struct {
	Phones       *inventory.Inventory
	FrameSeconds float64
	sums         []float32 // of the rows of each third
}

// Measure takes a phone from frame start up to end, which must be later. It
// costs one vector addition a frame.
func (m *Meter) Measure(scores alignment.Scores, p alignment.Phone, start, end int) Phone {
	width, frames := scores.Width, end-start
	m.sums = append(m.sums[:0], make([]float32, 3*width)...)
	outer := alignment.OuterThird(frames)
	edges := [4]int{start, start + outer, end - outer, end}
	var own, loose float32
	for third := range 3 {
		sum := m.sums[third*width:][:width]
		for t := edges[third]; t < edges[third+1]; t++ {
			row := scores.Rows[t*width:][:width]
			kernel.Add(sum, sum, row)
			loose += max(row[p.Columns[0]], row[p.Columns[1]], row[p.Columns[2]])
		}
		own += sum[p.Columns[third]]
	}
	measured := Phone{
		Seconds: float32(float64(frames) * m.FrameSeconds), Misfit: -own / float32(frames), LooseMisfit: -loose / float32(frames),
		Stretch: stretch(p.Length, frames), LogPrior: float32(p.LogPrior), Rival: -1, EnglishRival: -1,
	}
	best, bestEnglish := float32(-math.MaxFloat32), own
	v := m.Phones
	for unit := range v.Units {
		middle := v.Column(unit, 1)
		if middle == p.Columns[1] {
			continue
		}
		score := m.sums[v.Column(unit, 0)] + m.sums[width+middle] + m.sums[2*width+v.Column(unit, 2)]
		if score > best {
			best = score
			measured.Rival = int16(unit)
		}
		if score > bestEnglish && (v.Units[unit].Notation == phone.ARPAbet || unit == inventory.Silence) {
			bestEnglish = score
			measured.EnglishRival = int16(unit)
		}
	}
	measured.RivalMisfit = -best / float32(frames)
	if best <= own {
		measured.Rival = -1
	}
	return measured
}

func stretch(l alignment.Length, frames int) float32 {
	if l.Deviation == 0 {
		return 0
	}
	length := float64(frames)
	if l.Log {
		length = math.Log(length)
	}
	const farthest = 5
	return float32(min(max((length-l.Mean)/l.Deviation, -farthest), farthest))
}
