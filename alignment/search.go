package alignment

// The first pass: Viterbi beam search with three states a phone. It costs
// frames × the phones within the beam, to which skips add the first phones of
// the words that they may land on. The rest of the graph is never looked at.

import (
	"math"
	"slices"

	"github.com/taualign/taualign/internal/kernel"
)

// Search holds the first pass's settings.
type Search struct {
	// Step is how many frames it takes at once, and so a phone's least length. 0 means 1.
	Step int
	// Beam is how far behind the best a path may fall. 0 keeps them all.
	Beam float32
	// StateSkipCost is paid for each third that a phone goes without.
	StateSkipCost float32
	// OpenStart makes an opening pause or noise free, for audio that was cut in one.
	OpenStart bool
	// OpenEnd lets the path stop anywhere, for audio that goes on.
	OpenEnd bool
	// NoiseCost, if not zero, allows speech that the text lacks between any two words.
	NoiseCost float32
	// NoiseRelief is the share of what noise loses in its frames that the search forgives.
	NoiseRelief float32
	// SkipCost, if not zero, allows leaving out a run of words, at WordSkipCost more for each.
	SkipCost, WordSkipCost float32
	// JumpCost, if not zero, allows going on from any word that a skip may land on, though it lie behind.
	JumpCost float32
	// First is the word to start from.
	First int
	// Reach, if not zero, lets a skip land only within so many words of the best
	// path, on a lead, or at the end. It pays for that many words at most.
	Reach int
	Leads []Lead
}

// Lead says that a word from First to Last may start between two frames.
type Lead struct {
	Start, End  int
	First, Last int
}

// Run returns the best path, whose segments tile the frames, or nil if none
// stays within the beam. Words that it lacks were omitted, skipped, or not reached.
// With skips there is always a path, though a narrow beam may leave it inside a word.
func (s Search) Run(g *Graph, scores Scores) []Segment {
	s.Step = max(s.Step, 1)
	steps := scores.Len() / s.Step
	if steps == 0 {
		return nil
	}
	t := newTrellis(s, g)
	defer t.release()
	if !s.OpenEnd && s.SkipCost == 0 {
		if t.needs = g.needs(t.needs, s.First, len(g.Words)); int(t.needs[0]) > steps {
			return nil
		}
	}
	for step := range steps {
		t.frame, t.stepsLeft = int32(step*s.Step), int32(steps-1-step)
		rows := scores.Rows[step*s.Step*scores.Width:][:s.Step*scores.Width]
		t.row = append(t.row[:0], rows[:scores.Width]...)
		for at := scores.Width; at < len(rows); at += scores.Width {
			kernel.Add(t.row, t.row, rows[at:])
		}
		if s.NoiseRelief != 0 {
			t.row[g.Phones[g.Noise].Columns[0]] *= 1 - s.NoiseRelief
		}
		t.advance()
		if len(t.live) == 0 {
			return nil
		}
		if len(t.records) > t.recordLimit {
			t.dropUnusedRecords()
		}
	}
	return t.trace(t.final(), scores)
}

// Score is the most that a phone can score over a range of frames, by the way that it shares them among its thirds.
func (s Search) Score(p Phone, scores Scores, start, end int) float32 {
	a, b, c, skip := token(0), dead, dead, fixed(s.StateSkipCost)
	for t := start; t < end; {
		if t > start {
			b, c = max(b, a), max(c, b, a-skip)
		}
		var x, y, z float32
		for next := min(t+max(s.Step, 1), end); t < next; t++ {
			row := scores.Rows[t*scores.Width:]
			x, y, z = x+row[p.Columns[0]], y+row[p.Columns[1]], z+row[p.Columns[2]]
		}
		a, b, c = max(a, dead)+gain(x), b+gain(y), c+gain(z)
	}
	return max(c, b-skip, a-2*skip).score()
}

// offer is a path that stands before a word.
type offer struct {
	path token
	word int
}

// send has a path arrive at a later word in this step.
func (t *trellis) send(path token, word int) {
	at := len(t.arrivals)
	for at > 0 && t.arrivals[at-1].word < word {
		at--
	}
	t.arrivals = slices.Insert(t.arrivals, at, offer{path, word})
}

// omit sends a path past each run that it may leave out from a word on.
func (t *trellis) omit(path token, word int, runs []Omission) {
	for _, run := range runs {
		if past := path - fixed(run.Cost); past > t.floor && word+run.Words <= len(t.graph.Words) {
			t.send(past, word+run.Words)
		}
	}
}

// nextArrival is the first word that a path was sent to.
func (t *trellis) nextArrival() int {
	if len(t.arrivals) == 0 {
		return nowhere
	}
	return t.arrivals[len(t.arrivals)-1].word
}

// receive takes the paths that were sent to a word, and returns the best of them and of another.
func (t *trellis) receive(best token, word int) token {
	for t.nextArrival() == word {
		last := len(t.arrivals) - 1
		best, t.arrivals = max(best, t.arrivals[last].path), t.arrivals[:last]
	}
	return best
}

// improve returns the better of two paths for a skip to start from.
func (t *trellis) improve(o offer, from token, word int) offer {
	if from > o.path-t.wordSkip*token(word-o.word) {
		return offer{from, word}
	}
	return o
}

// skip is the token with which an offer reaches a later word.
func (t *trellis) skip(o offer, word int) token {
	count := word - o.word
	if t.Reach > 0 {
		count = min(count, t.Reach)
	}
	return o.path - t.skipCost - t.wordSkip*token(count)
}

// jump is the token with which the best path that stands between two words reaches any landing.
func (t *trellis) jump() token {
	if t.JumpCost == 0 || t.best-fixed(t.JumpCost) <= t.floor {
		return dead
	}
	best := dead
	for _, at := range t.live {
		s := &t.slots[at]
		best = max(best, t.gapExit(s, s.exit))
	}
	return best - fixed(t.JumpCost)
}

// findLandings lists the ranges of words that a skip may land on in this step.
func (t *trellis) findLandings() {
	t.landings = append(t.landings[:0], Lead{First: t.bestWord - t.Reach, Last: t.bestWord + t.Reach})
	if t.Reach == 0 {
		t.landings[0] = Lead{Last: len(t.graph.Words)}
	}
	for _, lead := range t.Leads {
		if lead.Start <= int(t.frame) && int(t.frame) < lead.End {
			t.landings = append(t.landings, lead)
		}
	}
}

// nextLanding is the first word from one on that a skip may land on.
func (t *trellis) nextLanding(from int) int {
	next := nowhere
	for i := range t.landings {
		if l := &t.landings[i]; l.Last >= from {
			next = min(next, max(l.First, from))
		}
	}
	if next >= len(t.graph.Words) {
		return nowhere
	}
	return next
}

const nowhere = math.MaxInt

// advance takes one step. It visits, in order, the live slots and those that
// they can reach, and hands on each one's exits as they were before the step.
func (t *trellis) advance() {
	skips := t.SkipCost > 0 && t.best-t.skipCost > t.floor // a narrow beam holds none
	if skips {
		t.findLandings()
	}
	was, from, arrival, word, landing := t.live, offer{path: dead}, dead, 0, nowhere
	if t.frame == 0 {
		arrival, word = 0, t.First
	} else {
		word = t.slots[was[0]].word
	}
	jump := dead
	if skips {
		jump = t.jump()
	}
	if jump > t.floor {
		landing = t.nextLanding(0)
		word = min(word, landing)
	}
	t.live, t.spare, t.best = t.spare[:0], t.live, dead
	for word != nowhere {
		var at int32
		if len(was) > 0 && t.slots[was[0]].word == word {
			at, was = was[0], was[1:]
		} else {
			at = t.slotOf(word)
		}
		s := &t.slots[at]
		arrival = t.receive(arrival, word)
		ready := t.gapExit(s, arrival)
		t.omit(ready, word, s.omissions)
		exit, entry := s.exit, ready
		if word == landing {
			entry = max(ready, t.skip(from, word), jump)
		}
		if t.advanceSlot(s, arrival, entry) || word == landing {
			t.live = append(t.live, at)
		}

		next := t.nextArrival()
		landing = nowhere
		if skips {
			from = t.improve(from, ready, word)
			if max(from.path-t.skipCost, jump) > t.floor {
				landing = t.nextLanding(word + 1)
				next = min(next, landing)
			}
		}
		arrival = dead
		if exit > t.floor {
			next, arrival = word+1, exit
		} else if len(was) > 0 {
			next = min(next, t.slots[was[0]].word)
		}
		word = next
	}
	if t.Beam > 0 {
		t.floor = max(t.best-fixed(t.Beam), lowest)
	}
}

// gapExit is the best token that stands just before a slot's word.
func (t *trellis) gapExit(s *slot, arrival token) token {
	return max(arrival, t.nodes[s.from+pauseNode].exit, t.nodes[s.from+noiseNode].exit)
}

// advanceSlot reports whether the slot is still alive. It goes backwards, so
// that every node sees the one before it as it was before the step.
func (t *trellis) advanceSlot(s *slot, arrival, entry token) (alive bool) {
	best := t.best
	s.exit = dead
	for i := s.to - 1; i >= s.from+firstPhoneNode; i-- {
		n, in := &t.nodes[i], entry
		if !n.first {
			in = t.nodes[i-1].exit
		}
		if (n.alive || in > t.floor) && t.update(i, in-n.cost) {
			alive = true
			if n.last {
				s.exit = max(s.exit, n.exit)
			}
		}
	}
	pauseCost, noiseCost := s.pauseCost, t.noiseCost
	if t.frame == 0 && t.OpenStart {
		pauseCost, noiseCost = 0, 0
	}
	pause, noise := &t.nodes[s.from+pauseNode], &t.nodes[s.from+noiseNode]
	if in := max(arrival, pause.exit); t.NoiseCost != 0 && (noise.alive || in-noiseCost > t.floor) {
		alive = t.update(s.from+noiseNode, in-noiseCost) || alive
	}
	if pause.alive || arrival-pauseCost > t.floor {
		alive = t.update(s.from+pauseNode, arrival-pauseCost) || alive
	}
	if t.best > best {
		t.bestWord = s.word
	}
	return alive
}

// update moves a node's tokens on, and reports whether any is left.
func (t *trellis) update(i int32, entering token) bool {
	n := &t.nodes[i]
	a, b, c := n.states[0], n.states[1], n.states[2]
	b, c = max(b, a), max(c, b, a-t.stateSkip)
	if entering > max(a, t.floor) {
		a = entering.withRecord(int32(len(t.records)))
		t.records = append(t.records, record{i, t.frame, entering.record()})
	}
	n.alive = max(a, b, c) > t.floor && n.needs <= t.stepsLeft
	if !n.alive {
		n.states, n.exit = [3]token{dead, dead, dead}, dead
		return false
	}
	a, b, c = max(a, dead)+gain(t.row[n.columns[0]]), b+gain(t.row[n.columns[1]]), c+gain(t.row[n.columns[2]])
	t.best = max(t.best, a, b, c)
	n.states[0], n.states[1], n.states[2] = a, b, c
	n.exit = max(c, max(b, a-t.stateSkip)-t.stateSkip)
	return true
}

// final is the token that the best path ends with.
func (t *trellis) final() token {
	end, anywhere, from, last := dead, dead, offer{path: dead}, len(t.graph.Words)
	for _, at := range t.live {
		s := &t.slots[at]
		for _, n := range t.nodes[s.from:s.to] {
			anywhere = max(anywhere, n.states[0], n.states[1], n.states[2])
		}
		t.send(t.gapExit(s, dead), s.word)
		t.send(s.exit, min(s.word+1, last))
	}
	t.floor = lowest
	for word := t.nextArrival(); word != nowhere; word = t.nextArrival() {
		if ready := t.receive(dead, word); word == last {
			end = ready
		} else {
			from = t.improve(from, ready, word)
			t.omit(ready, word, t.graph.Words[word].Omissions)
		}
	}
	if t.SkipCost > 0 {
		end = max(end, t.skip(from, last))
	}
	if t.OpenEnd || t.SkipCost > 0 && end <= lowest {
		return anywhere
	}
	return end
}

func (t *trellis) trace(last token, scores Scores) (path []Segment) {
	for at, end := last.record(), scores.Len(); at > 0 && last > lowest; at = t.records[at].previous {
		p, start := t.places[t.records[at].node], int(t.records[at].frame)
		path = append(path, Segment{
			Phone: int(p.phone), Word: int(p.word), Pronunciation: int(p.pronunciation), Position: int(p.position),
			Start: start, End: end, Score: t.Score(t.graph.Phones[p.phone], scores, start, end),
		})
		end = start
	}
	slices.Reverse(path)
	return path
}
