package alignment

// The first pass: Viterbi beam search with three states a phone. Tokens carry
// a link to the record of the phone that they last entered, so there is no
// table of back pointers. It costs frames × phones within the beam; with skips
// allowed, that is the first phones of every word.

import (
	"math"
	"slices"
)

// Search holds the first pass's settings.
type Search struct {
	// Step is how many frames it takes at once, and so a phone's least length. 0 means 1.
	Step int
	// Beam is how far behind the best a path may fall. 0 keeps them all.
	Beam float32
	// StateSkipCost is paid for each third that a phone goes without.
	StateSkipCost float32
	// OpenEnd lets the path stop anywhere, for audio that goes on.
	OpenEnd bool
	// NoiseCost, if not zero, allows speech that the text lacks between any two words.
	NoiseCost float32
	// SkipCost, if not zero, allows leaving out a run of words, at WordSkipCost more for each.
	SkipCost, WordSkipCost float32
}

// Run returns the best path, whose segments tile the frames, or nil if none
// stays within the beam. Words that it lacks were skipped, or not reached.
func (s Search) Run(g *Graph, scores Scores) []Segment {
	s.Step = max(s.Step, 1)
	steps := scores.Len() / s.Step
	if steps == 0 {
		return nil
	}
	t := &trellis{Search: s, graph: g, floor: impossible}
	t.compile()
	for step := range steps {
		from := step * s.Step
		t.advance(int32(from), scores.Width, scores.Rows[from*scores.Width:][:s.Step*scores.Width])
		if t.low > t.high {
			return nil
		}
	}
	return t.trace(t.final(), scores.Len())
}

const impossible = -math.MaxFloat32

type token struct {
	score  float32
	record int32
}

var dead = token{impossible, -1}

func (t token) less(cost float32) token { return token{t.score - cost, t.record} }

func better(a, b token) token {
	if b.score > a.score {
		return b
	}
	return a
}

// record says that a path with this score entered a node.
type record struct {
	node, frame, previous int32
	score                 float32
}

type node struct {
	columns     [3]int32
	states      [3]token
	exit        token
	first, last bool // in its pronunciation
	alive       bool
}

// slot is a word and the gap before it; the last slot is a gap alone. Its nodes
// are the pause, the noise, and then each pronunciation's phones.
type slot struct {
	from, to  int32
	pauseCost float32
	exit      token // from the word's last phones
	skipped   token // the best way in over earlier words
	alive     bool
}

const pauseNode, noiseNode, firstPhoneNode = 0, 1, 2

type trellis struct {
	Search
	graph     *Graph
	slots     []slot
	nodes     []node
	places    []Segment // each node's place in the graph
	records   []record
	low, high int // the slots that may be alive
	best      float32
	floor     float32 // tokens at or under it are dropped
}

func (t *trellis) compile() {
	g := t.graph
	add := func(place Segment, last bool) {
		c := g.Phones[place.Phone].Columns
		t.places = append(t.places, place)
		t.nodes = append(t.nodes, node{
			columns: [3]int32{int32(c[0]), int32(c[1]), int32(c[2])},
			states:  [3]token{dead, dead, dead}, exit: dead, first: place.Position == 0, last: last,
		})
	}
	for w := range len(g.Words) + 1 {
		s := slot{from: int32(len(t.nodes)), pauseCost: g.LastPauseCost, exit: dead, skipped: dead}
		add(Segment{Phone: g.Pause, Word: w, Pronunciation: -1, Position: -1}, false)
		add(Segment{Phone: g.Noise, Word: w, Pronunciation: -1, Position: -1}, false)
		if w < len(g.Words) {
			s.pauseCost = g.Words[w].PauseCost
			for p, phones := range g.Words[w].Pronunciations {
				for i, phone := range phones {
					add(Segment{Phone: phone, Word: w, Pronunciation: p, Position: i}, i == len(phones)-1)
				}
			}
		}
		s.to = int32(len(t.nodes))
		t.slots = append(t.slots, s)
	}
}

// arrival is the token that reaches a slot from the word before, at a frame.
func (t *trellis) arrival(w int, frame int32) token {
	switch {
	case w > 0:
		return t.slots[w-1].exit
	case frame == 0:
		return token{0, -1}
	}
	return dead
}

// gapExit is the best token that stands just before a slot's word.
func (t *trellis) gapExit(w int, frame int32) token {
	gap := t.nodes[t.slots[w].from:]
	return better(t.arrival(w, frame), better(gap[pauseNode].exit, gap[noiseNode].exit))
}

// offerSkips works out, for each slot, the best path that leaves words out to get there.
func (t *trellis) offerSkips(frame int32) {
	offer := dead
	for w := t.low; w < len(t.slots); w++ {
		t.slots[w].skipped = offer
		offer = better(offer, t.gapExit(w, frame).less(t.SkipCost)).less(t.WordSkipCost)
	}
}

// advance takes one step. It goes backwards through the graph, so that every
// node sees its predecessors as they were before the step.
func (t *trellis) advance(frame int32, width int, rows []float32) {
	top := min(t.high+1, len(t.slots)-1)
	if t.SkipCost > 0 {
		t.offerSkips(frame)
		top = len(t.slots) - 1
	}
	bottom := t.low
	t.low, t.high, t.best = len(t.slots), -1, impossible
	for w := top; w >= bottom; w-- {
		s := &t.slots[w]
		arrival := t.arrival(w, frame)
		entry := better(t.gapExit(w, frame), s.skipped)
		if !s.alive && entry.score <= t.floor {
			continue
		}
		s.alive, s.exit = false, dead
		for i := s.to - 1; i >= s.from; i-- {
			n, in, cost := &t.nodes[i], entry, float32(0)
			switch {
			case i-s.from == pauseNode:
				in, cost = arrival, s.pauseCost
			case i-s.from == noiseNode && t.NoiseCost == 0:
				continue
			case i-s.from == noiseNode:
				in, cost = better(arrival, t.nodes[i-1].exit), t.NoiseCost
			case !n.first:
				in = t.nodes[i-1].exit
			}
			if n.alive || in.score-cost > t.floor {
				t.update(i, in, cost, frame, width, rows)
				s.alive = s.alive || n.alive
				if n.last {
					s.exit = better(s.exit, n.exit)
				}
			}
		}
		if s.alive {
			t.low, t.high = w, max(t.high, w)
		}
	}
	if t.Beam > 0 {
		t.floor = t.best - t.Beam
	}
}

func (t *trellis) update(i int32, in token, cost float32, frame int32, width int, rows []float32) {
	n := &t.nodes[i]
	a, b, c := n.states[0], n.states[1], n.states[2]
	c = better(better(c, b), a.less(t.StateSkipCost))
	b = better(b, a)
	if entering := in.score - cost; entering > a.score && entering > t.floor {
		a = token{entering, int32(len(t.records))}
		t.records = append(t.records, record{i, frame, in.record, in.score})
	}
	n.states, n.alive = [3]token{a, b, c}, false
	for k := range n.states {
		state := &n.states[k]
		if state.score <= t.floor {
			*state = dead
			continue
		}
		for at := int(n.columns[k]); at < len(rows); at += width {
			state.score += rows[at]
		}
		n.alive = true
		if state.score > t.best {
			t.best = state.score
		}
	}
	n.exit = better(n.states[2], better(n.states[1], n.states[0].less(t.StateSkipCost)).less(t.StateSkipCost))
}

// final is the token that the best path ends with.
func (t *trellis) final() token {
	if t.OpenEnd {
		best := dead
		for _, n := range t.nodes[t.slots[t.low].from:t.slots[t.high].to] {
			best = better(better(best, n.states[0]), better(n.states[1], n.states[2]))
		}
		return best
	}
	const afterAllFrames = -1
	last := len(t.slots) - 1
	if t.SkipCost > 0 {
		t.offerSkips(afterAllFrames)
	}
	return better(t.gapExit(last, afterAllFrames), t.slots[last].skipped)
}

func (t *trellis) trace(end token, frames int) (path []Segment) {
	for end.record >= 0 {
		r := t.records[end.record]
		segment := t.places[r.node]
		segment.Start, segment.End, segment.Score = int(r.frame), frames, end.score-r.score
		path = append(path, segment)
		end, frames = token{r.score, r.previous}, segment.Start
	}
	slices.Reverse(path)
	return path
}
