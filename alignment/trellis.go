package alignment

// The first pass's storage. A word's nodes are made when a path first reaches
// it, and the records of paths that have died are collected, so memory follows
// the beam and not the length of the text.

import "sync"

// record says that a path entered a node.
type record struct{ node, frame, previous int32 }

type node struct {
	columns [3]int32
	// needs is the fewest steps after it in which the graph can be finished, if it must be.
	needs       int32
	cost        token // of entering it
	states      [3]token
	exit        token
	first, last bool // in its pronunciation
	alive       bool
}

// place is where a node stands in the graph, as a Segment gives it.
type place struct{ phone, word, pronunciation, position int32 }

// slot is a word and the gap before it; the last slot is a gap alone. Its nodes
// are the pause, the noise, and then each pronunciation's phones.
type slot struct {
	word      int
	from, to  int32
	pauseCost token
	omissions []Omission
	exit      token // from the word's last phones
}

const pauseNode, noiseNode, firstPhoneNode = 0, 1, 2

// leastRecordLimit is how many records gather before any are collected.
const leastRecordLimit = 1 << 14

type trellis struct {
	Search
	stateSkip, noiseCost, skipCost, wordSkip token // its costs

	graph  *Graph
	slots  []slot
	byWord map[int]int32
	nodes  []node
	places []place // parallels nodes
	// needs has, for each word from First on, the fewest phones from it to the end. It is
	// empty unless the path must go through them all. The search drops the paths that
	// are too late to finish, so the beam always holds one that can.
	needs       []int32
	live, spare []int32 // slots, in the order of their words
	landings    []Lead
	arrivals    []offer // at later words in this step, the nearest last
	records     []record
	recordLimit int
	renumbered  []int32

	// The step being taken.
	frame, stepsLeft int32
	row              []float32 // the sum of its frames
	best             token
	bestWord         int
	floor            token // tokens at or under it are dropped
}

var trellises = sync.Pool{New: func() any { return &trellis{byWord: map[int]int32{}} }}

func newTrellis(s Search, g *Graph) *trellis {
	t := trellises.Get().(*trellis)
	t.Search, t.graph, t.floor, t.bestWord, t.recordLimit = s, g, lowest, s.First, leastRecordLimit
	t.stateSkip, t.noiseCost, t.skipCost, t.wordSkip = fixed(s.StateSkipCost), fixed(s.NoiseCost), fixed(s.SkipCost), fixed(s.WordSkipCost)
	t.best, t.records = 0, append(t.records, record{})
	return t
}

func (t *trellis) release() {
	clear(t.byWord)
	clear(t.slots)
	t.Search, t.graph = Search{}, nil
	t.slots, t.nodes, t.places, t.needs, t.live, t.records = t.slots[:0], t.nodes[:0], t.places[:0], t.needs[:0], t.live[:0], t.records[:0]
	trellises.Put(t)
}

// slotOf returns the index of a word's slot, which it makes if need be.
func (t *trellis) slotOf(word int) int32 {
	if at, ok := t.byWord[word]; ok {
		return at
	}
	g := t.graph
	add := func(phone, pronunciation, position, remaining int) {
		c := g.Phones[phone].Columns
		n := node{
			columns: [3]int32{int32(c[0]), int32(c[1]), int32(c[2])},
			states:  [3]token{dead, dead, dead}, exit: dead, first: position == 0, last: remaining == 0,
		}
		if len(t.needs) > 0 {
			n.needs = t.needs[word-t.First]
			if position >= 0 {
				n.needs = t.needs[word+1-t.First] + int32(remaining)
			}
		}
		if position == 0 && g.Words[word].Costs != nil {
			n.cost = fixed(g.Words[word].Costs[pronunciation])
		}
		t.nodes = append(t.nodes, n)
		t.places = append(t.places, place{int32(phone), int32(word), int32(pronunciation), int32(position)})
	}
	s := slot{word: word, from: int32(len(t.nodes)), pauseCost: fixed(g.LastPauseCost), exit: dead}
	add(g.Pause, -1, -1, -1)
	add(g.Noise, -1, -1, -1)
	if word < len(g.Words) {
		s.pauseCost, s.omissions = fixed(g.Words[word].PauseCost), g.Words[word].Omissions
		for p, phones := range g.Words[word].Pronunciations {
			for i, phone := range phones {
				add(phone, p, i, len(phones)-1-i)
			}
		}
	}
	s.to = int32(len(t.nodes))
	t.byWord[word] = int32(len(t.slots))
	t.slots = append(t.slots, s)
	return int32(len(t.slots) - 1)
}

// dropUnusedRecords keeps the records that some token leads back to.
func (t *trellis) dropUnusedRecords() {
	const unused, used = 0, 1
	marks := append(t.renumbered[:0], make([]int32, len(t.records))...)
	marks[0] = used
	t.eachToken(func(head *token) {
		for r := head.record(); marks[r] == unused; r = t.records[r].previous {
			marks[r] = used
		}
	})
	kept := t.records[:0]
	for i, r := range t.records {
		if marks[i] == used {
			marks[i] = int32(len(kept))
			r.previous = marks[r.previous] // which comes earlier, and so has its new number
			kept = append(kept, r)
		}
	}
	t.eachToken(func(head *token) { *head = head.withRecord(marks[head.record()]) })
	t.records, t.renumbered, t.recordLimit = kept, marks, max(leastRecordLimit, 4*len(kept))
}

func (t *trellis) eachToken(visit func(*token)) {
	for _, at := range t.live {
		s := &t.slots[at]
		visit(&s.exit)
		for i := s.from; i < s.to; i++ {
			n := &t.nodes[i]
			visit(&n.exit)
			for k := range n.states {
				visit(&n.states[k])
			}
		}
	}
}
