package engine

// How well any text would fit. A score means little alone: a child's right text
// scores lower than a newsreader's wrong one, and under music all phones score
// alike. So each frame has a chance score, from the mean of all phones' scores in
// it, and decoys measure how to scale that for the recording at hand. A decoy is
// the text backwards: the same phones, searched as freely, on the same frames.

import (
	"math"
	"slices"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/decode/script"
	"github.com/taualign/taualign/internal/kernel"
)

// chanceWeights returns the vector whose product with a frame's scores is its chance score.
func chanceWeights(v *inventory.Inventory) []float32 {
	weights := make([]float32, v.FillerColumn())
	for unit := inventory.Silence + 1; unit < len(v.Units); unit++ {
		for state := range 3 {
			weights[v.Column(unit, state)] += float32(math.Exp(v.Units[unit].LogPrior))
		}
	}
	kernel.Affine(weights, weights, chanceShare/kernel.Sum(weights), 0)
	return weights
}

// chanceAt is a frame's chance score, which is its last column.
func (f Frames) chanceAt(frame int) float32 { return f.scores.Rows[(frame+1)*f.scores.Width-1] }

// chance adds up the chance scores of a range of frames. It counts silence as silence.
func (f Frames) chance(from, to int) (total float32) {
	for t := from; t < to; t++ {
		total += max(f.chanceAt(t), f.scores.Rows[t*f.scores.Width+inventory.Silence])
	}
	return total
}

// setFiller scores untranscribed speech as a multiple of chance, or as silence if that is better.
func (f Frames) setFiller(multiple float32) {
	for row := range slices.Chunk(f.scores.Rows, f.scores.Width) {
		row[len(row)-2] = max(multiple*row[len(row)-1], row[inventory.Silence])
	}
}

// usualFiller is the multiple that suits speech like the model's own.
func (m *Model) usualFiller() float32 { return float32(m.Calibration.NoiseScore) / typicalChance }

// misfit is what a path loses, as a multiple of what chance would. Its unknown speech does not count.
func (s *Aligner) misfit(path []alignment.Segment, f Frames) float32 {
	score, chance := float32(0), float32(-1)
	for _, segment := range path {
		if segment.Phone != s.Graph.Noise {
			score += segment.Score
			chance += f.chance(segment.Start, segment.End)
		}
	}
	return score / chance
}

// decoy returns the graph of some entries backwards, from a share of the way through them and round again.
func (s *Aligner) decoy(words span, turn float64) *Aligner {
	backwards := *s.Script
	own := slices.Clone(s.Graph.Words[words.from:words.to])
	for i := range own {
		own[i].Pronunciations = slices.Clone(own[i].Pronunciations)
		for p, phones := range own[i].Pronunciations {
			own[i].Pronunciations[p] = slices.Clone(phones)
			slices.Reverse(own[i].Pronunciations[p])
		}
	}
	// Silences that open and close the text stay in their places.
	inner := own
	for len(inner) > 1 && inner[0].Pronunciations[0][0] == s.Graph.Pause {
		inner = inner[1:]
	}
	for len(inner) > 1 && inner[len(inner)-1].Pronunciations[0][0] == s.Graph.Pause {
		inner = inner[:len(inner)-1]
	}
	slices.Reverse(inner)
	cut := int(turn * float64(len(inner)))
	copy(inner, slices.Concat(inner[cut:], inner[:cut]))
	for i := range own {
		own[i].PauseCost = s.Graph.Words[words.from+i].PauseCost
	}
	backwards.Graph.Words = own
	backwards.Entries = s.Entries[words.from:words.to]
	return &Aligner{&backwards, s.Model}
}

// chanceMisfit is the misfit of a decoy that, like the text near entry next, may stop anywhere.
func (s *Aligner) chanceMisfit(next int, f Frames) float32 {
	count := min(decoyPhones/s.phonesPerEntry(), len(s.Entries))
	from := min(next, len(s.Entries)-count)
	decoy := s.decoy(span{from, from + count}, 0)
	// A short text is repeated, so that it cannot run out.
	decoy.Graph.Words = slices.Repeat(decoy.Graph.Words, decoyPhones/s.phonesPerEntry()/count)
	search := s.Model.strictSearch()
	search.Beam, search.OpenStart, search.OpenEnd = s.Model.beam(decoyBeamSeconds), true, true
	for w := range decoy.Graph.Words {
		word := &decoy.Graph.Words[w]
		word.PauseCost = min(word.PauseCost, script.PlainPause.Cost)
	}
	return min(max(s.misfit(search.Run(&decoy.Graph, f.scores), f), leastChanceMisfit), mostChanceMisfit)
}

// beatsDecoys reports whether the forced path of a whole recording fits it better than wrong text would.
func (s *Aligner) beatsDecoys(forced []alignment.Segment, f Frames) bool {
	own, total := s.misfit(forced, f), float32(0)
	for i := range decoys {
		decoy := s.decoy(span{0, len(s.Entries)}, float64(i)/decoys)
		total += s.misfit(decoy.Force(f), f)
		if own < clearDecoyShare*total/float32(i+1) {
			return true
		}
	}
	return own < decoyShare*total/decoys
}

// bestMisfit is the misfit that the better third of a path stays under, in windows of speech.
func (s *Aligner) bestMisfit(path []alignment.Segment, f Frames) float32 {
	var misfits []float32
	from, frames := 0, 0
	for i, segment := range path {
		if !s.Roles[segment.Phone].Quiet {
			frames += segment.End - segment.Start
		}
		if frames >= s.Model.FrontEnd.WholeFrames(windowSeconds) || i == len(path)-1 && misfits == nil {
			misfits = append(misfits, s.misfit(path[from:i+1], f))
			from, frames = i+1, 0
		}
	}
	if misfits == nil {
		return mostChanceMisfit
	}
	slices.Sort(misfits)
	return misfits[len(misfits)/3]
}
