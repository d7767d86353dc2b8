package engine

// Choosing among the placed words, for the whole recording at once. The first pass follows
// the audio wherever in the text it leads, backwards too, so a word may have been
// placed several times, or by chance. What is kept is the chain of placed words, in
// the order of the text, that gains most over the filler. It costs n log n in the words.

import (
	"math"
	"slices"

	"github.com/taualign/taualign/alignment"
)

// candidate is one placing of a word.
type candidate struct {
	word, from    int // from indexes the placed segments
	score, filler float32
	// afterBreak says that untranscribed speech parts it from the candidate before.
	afterBreak bool
}

// gain is what it scores above a share of the filler's score.
func (c candidate) gain(share float32) float32 { return c.score - share*c.filler }

// placings follows the words as they are placed.
type placings struct {
	words []candidate
	// next is the entry after the last placed, and anchor that after the last that is more than a chance likeness.
	next, anchor int
	runGain      float32 // of the words since the last break or skip
	noiseFrames  int     // of speech since the last word
}

// note takes in a segment of the first pass, which is to be the next placed.
func (d *decoder) note(segment alignment.Segment, f Frames) {
	if segment.Position == 0 {
		c := candidate{word: segment.Word, from: len(d.Segments), afterBreak: d.noiseFrames >= d.Model.FrontEnd.WholeFrames(breakSeconds)}
		if c.afterBreak || d.skipped(d.next-1, c.word) != 0 {
			d.runGain = 0
		}
		d.words, d.next, d.noiseFrames = append(d.words, c), c.word+1, 0
	}
	if segment.Phone == d.Graph.Noise {
		d.noiseFrames += f.countSpeech(segment.Start, segment.End)
	}
	if d.Roles[segment.Phone].Quiet {
		return
	}
	own := candidate{filler: d.filler(segment, f)}
	own.score = max(segment.Score, worstShare*own.filler)
	last := &d.words[len(d.words)-1]
	last.score, last.filler = last.score+own.score, last.filler+own.filler
	if d.runGain = max(d.runGain+own.gain(anchorShare), 0); d.runGain >= anchorGain {
		d.anchor = d.next
	}
}

// skipped counts the entries between two that should have been heard; it is negative for a step back.
func (s *Aligner) skipped(before, after int) (count int) {
	if after <= before {
		return -1
	}
	for w := before + 1; w < after && count <= nearPhones; w++ {
		if s.IsSpoken(w) {
			count++
		}
	}
	return count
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
	stepCost := func(before, after int) float32 {
		switch count := s.skipped(before, after); {
		case count < 0:
			return float32(math.Inf(1))
		case count == 0:
			return 0
		case count*s.phonesPerEntry() <= nearPhones:
			return skipCost
		}
		return leapCost
	}
	// earlier is a Fenwick tree of the best chain that ends at or before each entry.
	earlier := slices.Repeat([]link{{0, -1}}, len(s.Entries)+1)
	ending := map[int]link{} // the best at each entry
	chains, previous, best := make([]link, len(words)), make([]int, len(words)), link{-leapCost, -1}
	for i, c := range words {
		from := link{0, -1}.less(stepCost(-1, c.word))
		for at := c.word; at > 0; at &= at - 1 {
			from = betterLink(from, earlier[at].less(leapCost))
		}
		if before, ok := ending[c.word-1]; ok && s.Entries[c.word-1].Kind.IsMark() { // which stands for what lies between
			from = betterLink(before, from)
		} else if ok {
			from = betterLink(before.less(breakCost), from)
		}
		if i > 0 {
			cost := stepCost(words[i-1].word, c.word)
			if c.afterBreak {
				cost = max(cost, breakCost)
			}
			from = betterLink(chains[i-1].less(cost), from)
		}
		chains[i], previous[i] = link{from.total + c.gain(chainShare), i}, from.last
		if other, ok := ending[c.word]; !ok || chains[i].total > other.total {
			ending[c.word] = chains[i]
		}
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
func (d *decoder) keepBestChain() {
	for i, kept := range d.bestChain(d.words) {
		if kept {
			continue
		}
		first := d.Segments[d.words[i].from]
		for j := range d.Graph.Words[first.Word].Pronunciations[first.Pronunciation] {
			p := &d.Segments[d.words[i].from+j]
			if p.Phone != d.Graph.Pause {
				p.SpeechFrom, p.SpeechTo = int(p.Onset), int(p.Offset)
			}
			p.Phone, p.Pronunciation, p.Position = d.Graph.Noise, -1, -1
		}
	}
}
