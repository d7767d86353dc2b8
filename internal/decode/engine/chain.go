package engine

// Choosing what to believe, for the whole recording at once. The first pass follows
// the audio wherever in the text it leads, backwards too, so a word may have been
// Placed several times, or by chance. What is kept is the chain of placed words, in
// the order of the text, that gains most over chance. It costs n log n in the words.

import (
	"math"
	"slices"
)

// candidate is one placing of a word.
type candidate struct {
	word, from, to int // from and to index the placed segments
	frames         int
	gain           float32
	// afterBreak says that untranscribed speech parts it from the candidate before.
	afterBreak bool
}

// boundedScore keeps one phone that had to cover a pause from outweighing its neighbours.
func (p Placed) boundedScore() float32 { return max(p.Score, worstMisfit*p.chance) }

// candidates lists the words among placed segments.
func (s *Aligner) candidates(segments []Placed) (words []candidate) {
	noise := 0
	for i, p := range segments {
		if !p.InWord() {
			noise += p.SpeechTo - p.SpeechFrom
			continue
		}
		if p.Position == 0 || words == nil {
			words = append(words, candidate{word: p.Word, from: i, afterBreak: noise >= s.Model.FrontEnd.WholeFrames(breakSeconds)})
		}
		noise = 0
		last := &words[len(words)-1]
		last.to = i + 1
		if !s.Roles[p.Phone].Quiet {
			last.frames += p.End - p.Start
			last.gain += p.boundedScore() - gainShare*p.chance
		}
	}
	return words
}

// skipped counts the entries between two that should have been heard; it is negative for a step back.
func (s *Aligner) skipped(before, after int) (count int) {
	if after <= before {
		return -1
	}
	for w := before + 1; w < after && count <= reachPhones; w++ {
		if s.IsSpoken(w) {
			count++
		}
	}
	return count
}

// lastAnchor returns the entry after the last run of words that is more than a chance likeness.
// It returns anchor if the recent segments have none.
func (s *Aligner) lastAnchor(recent []Placed, anchor int) int {
	words := s.candidates(recent)
	var run candidate
	for i, c := range words {
		if i > 0 && (c.afterBreak || s.skipped(words[i-1].word, c.word) != 0) {
			run = candidate{}
		}
		run.frames += c.frames
		run.gain += c.gain
		if run.gain >= s.Model.CostOf(anchorGainSeconds) || run.frames >= s.Model.FrontEnd.WholeFrames(anchorSeconds) {
			anchor = c.word + 1
		}
	}
	return anchor
}

// link is the end of a chain: its total, and its last candidate or -1.
type link struct {
	total float32
	last  int
}

func (l link) less(cost float32) link { return link{l.total - cost, l.last} }

// betterLink prefers the first of equals.
func betterLink(a, b link) link {
	if b.total > a.total {
		return b
	}
	return a
}

// bestChain reports which candidates to keep.
func (s *Aligner) bestChain(words []candidate) []bool {
	m := s.Model
	far := m.CostOf(leapSeconds)
	stepCost := func(before, after int) float32 {
		switch count := s.skipped(before, after); {
		case count < 0:
			return float32(math.Inf(1))
		case count == 0:
			return 0
		case count*s.phonesPerEntry() <= nearPhones:
			return m.CostOf(skipSeconds)
		}
		return far
	}
	// earlier is a Fenwick tree of the best chain that ends at or before each entry.
	earlier := slices.Repeat([]link{{0, -1}}, len(s.Entries)+1)
	chains, previous, best := make([]link, len(words)), make([]int, len(words)), link{-far, -1}
	for i, c := range words {
		from := link{0, -1}.less(stepCost(-1, c.word))
		for at := c.word; at > 0; at &= at - 1 {
			from = betterLink(from, earlier[at].less(far))
		}
		if i > 0 {
			cost := stepCost(words[i-1].word, c.word)
			if c.afterBreak {
				cost = max(cost, m.CostOf(nearNoiseSeconds))
			}
			from = betterLink(chains[i-1].less(cost), from)
		}
		chains[i], previous[i] = link{from.total + c.gain, i}, from.last
		for at := c.word + 1; at < len(earlier); at += at & -at {
			earlier[at] = betterLink(earlier[at], chains[i])
		}
		best = betterLink(chains[i].less(stepCost(c.word, len(s.Entries))), best)
	}
	kept := make([]bool, len(words))
	for i := best.last; i >= 0; i = previous[i] {
		kept[i] = true
	}
	return kept
}

// keepBestChain turns the words that are off the best chain into untranscribed speech.
func (s *Aligner) keepBestChain(segments []Placed) {
	words := s.candidates(segments)
	for i, kept := range s.bestChain(words) {
		for j := words[i].from; !kept && j < words[i].to; j++ {
			p := &segments[j]
			if p.Phone != s.Graph.Pause {
				p.SpeechFrom, p.SpeechTo = int(p.Onset), int(p.Offset)
			}
			p.Phone, p.Pronunciation, p.Position = s.Graph.Noise, -1, -1
		}
	}
}
