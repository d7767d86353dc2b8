package engine

// From the network's logits to the scores that are searched. A posterior favours what was
// common in training, silence above all, and the more so the less can be heard. So it is
// divided by the prior. The filler, which stands for speech that the text lacks, scores a share
// of the frame's mean: under music all phones score alike, and so then does the filler.

import (
	"math"
	"slices"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/internal/kernel"
)

func (m *Model) setPriors() {
	v := m.Phones
	boosts, shares := make([]float32, v.FillerColumn()+1), make([]float32, v.FillerColumn())
	for unit := inventory.Silence + 1; unit < len(v.Units); unit++ {
		logPrior := v.Units[unit].LogPrior
		for state := range 3 {
			boosts[v.Column(unit, state)] = priorScale * (silenceLogPrior - max(float32(logPrior), leastLogPrior))
			shares[v.Column(unit, state)] += float32(math.Exp(logPrior))
		}
	}
	kernel.Affine(shares, shares, 1/kernel.Sum(shares), 0)
	if m.Recipe == modelfile.Paper { // which scores posteriors
		clear(boosts)
	}
	m.boosts, m.shares = boosts, shares
}

// setScores turns the network's logits into scores.
func (m *Model) setScores(dst alignment.Scores, logits []float32) {
	outputs, columns := m.Network.Shape.Outputs(), m.Phones.FillerColumn()
	// In a loop of its own, since a vector load must wait for any narrower store under it.
	for own := range slices.Chunk(logits, outputs) {
		for unused := 1; unused < m.Network.Shape.States; unused++ {
			own[unused] = own[inventory.Silence] // silence trains its first column alone
		}
	}
	for t := range dst.Len() {
		own, row := logits[t*outputs:][:columns], dst.Rows[t*dst.Width:][:dst.Width]
		kernel.Add(own, own, m.boosts)
		best := kernel.Max(own)
		kernel.Affine(row[:columns], own, 1, -best)
		mean := kernel.Dot(own, m.shares) - best
		silence := own[inventory.Silence] - best
		row[columns], row[columns+1] = max(fillerShare*mean, silence), max(speechShare*mean, silence)
	}
}

// excuseSpeech lets a pause hold the speech outside the marks, so that only
// words which fit well take it, and the better the further out it is.
func (d *decoder) excuseSpeech(f Frames) {
	for t := range f.Len() {
		time, row := d.Model.FrontEnd.Seconds(float64(d.origin+d.omitted+d.pending.Len()+t)), f.scores.Rows[t*f.scores.Width:]
		if beyond := max(d.MarkedFrom-time, time-d.MarkedTo); beyond > 0 {
			share := marginShare * float32(1-beyond/marginFadeSeconds)
			row[inventory.Silence] = max(row[inventory.Silence], share*row[d.Model.Phones.FillerColumn()], speakingScore)
		}
	}
}

// speaking reports whether a frame is plainly not silence.
func (f Frames) speaking(frame int) bool {
	return f.scores.Rows[frame*f.scores.Width+inventory.Silence] < speakingScore
}

// silent reports whether silence is about the likeliest sound in a frame.
func (f Frames) silent(frame int) bool {
	return f.scores.Rows[frame*f.scores.Width+inventory.Silence] > silentScore
}

func (f Frames) countSpeech(from, to int) (count int) {
	for t := from; t < to; t++ {
		if f.speaking(t) {
			count++
		}
	}
	return count
}

// speechWithin trims the silence from both ends of a range of frames.
func speechWithin(f Frames, from, to int) (int, int) {
	for from < to && !f.speaking(from) {
		from++
	}
	for from < to && !f.speaking(to-1) {
		to--
	}
	return from, to
}

// Score is what a segment's frames score as its phone.
func (s *Aligner) Score(segment alignment.Segment, f Frames) float32 {
	return s.Model.plainSearch().Score(s.Graph.Phones[segment.Phone], f.scores, segment.Start, segment.End)
}

// filler is what a segment's frames score as speech that the text lacks.
func (s *Aligner) filler(segment alignment.Segment, f Frames) float32 {
	return f.Sum(s.Model.Phones.FillerColumn(), segment.Start, segment.End)
}
