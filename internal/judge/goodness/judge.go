package goodness

// The evidence on phones and words. An unfamiliar voice fits poorly throughout,
// so each is weighed against the level of the speech around it.

import (
	"math"

	"github.com/taualign/taualign/internal/judge/logistic"
)

const (
	// ErrorRate is the share of wrong phones, and of wrong words, that the probabilities assume.
	ErrorRate = 0.05
	// Poor is the fit under which a phone or word is more likely wrong than right.
	Poor = 0.5
	// Wrong is the fit under which a word is worth a warning.
	Wrong = 0.25
)

const (
	// These only centre the evidence.
	usualSeconds, usualLogPrior = 0.08, -4

	levelReach = 60 // phones to each side set the level: about five seconds
	// The level is drawn toward usualLevel as if by priorPhones more, for short clips.
	usualLevel, priorPhones = 1.0, 4
	// worstLevel is about the worst that right text has. Past it, a poor level excuses nothing more.
	worstLevel = 2.0
)

// Speech is a run of one speaker's phones, in order.
type Speech struct {
	phones []Phone
	// Running totals of the judged phones, and of their root misfits.
	counts, roots []float64
}

// NewSpeech keeps phones.
func NewSpeech(phones []Phone) Speech {
	s := Speech{phones, make([]float64, len(phones)+1), make([]float64, len(phones)+1)}
	for i, p := range phones {
		s.counts[i+1], s.roots[i+1] = s.counts[i], s.roots[i]
		if p.Judged() {
			s.counts[i+1]++
			s.roots[i+1] += root(p.Misfit)
		}
	}
	return s
}

// root tames the long tail of a misfit.
func root(misfit float32) float64 { return math.Sqrt(max(float64(misfit), 0)) }

// level is the mean root misfit around a range of phones, and without them.
func (s Speech) level(from, to int) float64 {
	first, last := max(from-levelReach, 0), min(to+levelReach, len(s.phones))
	around := func(totals []float64) float64 { return totals[last] - totals[to] + totals[from] - totals[first] }
	return min((around(s.roots)+priorPhones*usualLevel)/(around(s.counts)+priorPhones), worstLevel)
}

// excess is how far phone i's root misfit lies above a level; 0 if there is no such phone.
func (s Speech) excess(i int, level float64) float64 {
	if i < 0 || i >= len(s.phones) || !s.phones[i].Judged() {
		return 0
	}
	return root(s.phones[i].Misfit) - level
}

// PhoneEvidence is the evidence on one phone.
type PhoneEvidence [14]float64

// OnPhone returns the evidence on phone i, if it is judged.
func (s Speech) OnPhone(i int) (PhoneEvidence, bool) {
	p := s.phones[i]
	if !p.Judged() {
		return PhoneEvidence{}, false
	}
	own, level := root(p.Misfit), s.level(i, i+1)
	before, after := s.excess(i-1, level), s.excess(i+1, level)
	return PhoneEvidence{
		1, own, own * own, root(p.LooseMisfit), root(p.RivalMisfit),
		level, own * level,
		// A neighbour that fits worse may be the culprit.
		max(before, after), min(before, after),
		float64(min(p.Stretch, 0)), float64(max(p.Stretch, 0)), math.Log(float64(p.Seconds) / usualSeconds),
		float64(p.LogPrior) - usualLogPrior, float64(p.Confidence),
	}, true
}

// WordEvidence is the evidence on one word.
type WordEvidence [14]float64

// OnWord returns the evidence on the word of a range of phones, if any is judged.
func (s Speech) OnWord(from, to int) (WordEvidence, bool) {
	count := s.counts[to] - s.counts[from]
	if count == 0 {
		return WordEvidence{}, false
	}
	var seconds, loss, loose, rival, worst, confidence, prior float64
	best := math.Inf(1)
	for _, p := range s.phones[from:to] {
		if !p.Judged() {
			continue
		}
		seconds += float64(p.Seconds)
		loss += float64(p.Seconds * p.Misfit)
		loose += root(p.LooseMisfit)
		rival += root(p.RivalMisfit)
		worst = max(worst, root(p.Misfit))
		best = min(best, root(p.Misfit))
		confidence += float64(p.Confidence)
		prior += float64(p.LogPrior) - usualLogPrior
	}
	own, level := (s.roots[to]-s.roots[from])/count, s.level(from, to)
	return WordEvidence{
		1, own, loose / count, rival / count, math.Sqrt(max(loss, 0) / seconds), worst, best,
		level, own * level, (own - level) * math.Sqrt(count),
		max(s.excess(from-1, level), s.excess(to, level)),
		math.Log(count), confidence / count, prior / count,
	}, true
}

// Phone is the probability that phone i is what was said. One that is not judged gets the prior.
func (s Speech) Phone(i int) float64 {
	evidence, judged := s.OnPhone(i)
	if !judged {
		return 1 - ErrorRate
	}
	return logistic.Probability(PhoneCoefficients[:], evidence[:])
}

// Word is like Phone for the word of a range of phones.
func (s Speech) Word(from, to int) float64 {
	evidence, judged := s.OnWord(from, to)
	if !judged {
		return 1 - ErrorRate
	}
	return logistic.Probability(WordCoefficients[:], evidence[:])
}
