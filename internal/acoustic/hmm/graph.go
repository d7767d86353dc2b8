package hmm

// A transcript compiled to HMM states. A phone gets a copy for each pair of
// neighbours it can have, so contexts hold across words and optional pauses.

import "slices"

// node is a phone of one pronunciation, or an optional pause.
type node struct {
	unit, word  int
	before      []int
	after       []int
	first, last bool // may open or close the utterance
}

// state loops on itself and leads to the states in next.
type state struct {
	mixture  int
	node     int
	position int // among the unit's states
	cost     float32
	next     []int32
	final    bool
}

type graph struct {
	nodes  []node
	states []state
	starts []int32
}

// phoneGraph joins all pronunciations, with an optional pause wherever the
// transcript has no silence of its own.
func phoneGraph(words [][][]int) []node {
	const start = -1
	var nodes []node
	add := func(unit, word int, before []int) []int {
		id := len(nodes)
		nodes = append(nodes, node{unit: unit, word: word})
		for _, b := range before {
			if b == start {
				nodes[id].first = true
			} else {
				nodes[id].before, nodes[b].after = append(nodes[id].before, b), append(nodes[b].after, id)
			}
		}
		return []int{id}
	}
	ends := []int{start}
	for w := 0; ; w++ {
		silentBefore := ends[0] != start && nodes[ends[0]].unit == silence
		silentAfter := w < len(words) && words[w][0][0] == silence
		if !silentBefore && !silentAfter {
			ends = append(ends, add(silence, -1, ends)...)
		}
		if w == len(words) {
			break
		}
		var wordEnds []int
		for i, units := range words[w] {
			if slices.IndexFunc(words[w], func(other []int) bool { return slices.Equal(other, units) }) < i {
				continue
			}
			before := ends
			for _, unit := range units {
				before = add(unit, w, before)
			}
			wordEnds = append(wordEnds, before...)
		}
		ends = wordEnds
	}
	for _, end := range ends {
		nodes[end].last = true
	}
	return nodes
}

// unitsOf lists the distinct units of some nodes; an edge counts as silence.
func (g *graph) unitsOf(ids []int, edge bool) []int {
	var units []int
	if edge {
		units = append(units, silence)
	}
	for _, id := range ids {
		if !slices.Contains(units, g.nodes[id].unit) {
			units = append(units, g.nodes[id].unit)
		}
	}
	return units
}

func (g *graph) compile(words [][][]int, t tying) {
	type exit struct {
		right int
		state int32
	}
	g.nodes, g.states, g.starts = phoneGraph(words), g.states[:0], g.starts[:0]
	exits := make([][]exit, len(g.nodes))
	for id, n := range g.nodes {
		for _, left := range g.unitsOf(n.before, n.first) {
			for _, right := range g.unitsOf(n.after, n.last) {
				entry := int32(len(g.states))
				g.addStates(id, t, neighbours{left, right})
				last := int32(len(g.states) - 1)
				exits[id] = append(exits[id], exit{right, last})
				g.states[last].final = n.last && right == silence
				if n.first && left == silence {
					g.starts = append(g.starts, entry)
				}
				for _, b := range n.before {
					for _, e := range exits[b] {
						if g.nodes[b].unit == left && e.right == n.unit {
							g.states[e.state].next = append(g.states[e.state].next, entry)
						}
					}
				}
			}
		}
	}
}

// addStates appends a node's chain. A pause between words repeats its middle
// state, which makes it too long to stand in for a stop's closure.
func (g *graph) addStates(id int, t tying, around neighbours) {
	const leastSteps, cost = 10, 5
	n, first := g.nodes[id], len(g.states)
	innerPause := n.word < 0 && !n.first && !n.last
	for position := range statesPerUnit {
		copies := 1
		if innerPause && position == 1 {
			copies = leastSteps - (statesPerUnit - 1)
		}
		for range copies {
			g.states = append(g.states, state{mixture: t.mixture(n.unit, position, around), node: id, position: position})
		}
	}
	for s := first; s < len(g.states)-1; s++ {
		g.states[s].next = []int32{int32(s + 1)}
	}
	if innerPause {
		g.states[first].cost = cost
	}
}
