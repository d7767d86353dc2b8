package hmm

// Viterbi search by token passing, under a beam that widens when no token
// reaches the end. Time and memory are steps × live tokens, which are capped.

import "math"

// entry records that a path came into a state at a step.
type entry struct{ state, step, previous int32 }

type token struct {
	entry
	recorded int32 // the entry's index in the history; -1 until it survives pruning
	score    float32
}

// decoder is the workspace of one job.
type decoder struct {
	scorer                scorer
	graph                 graph
	live, arrived         []token
	slots                 []int32 // for each state, its place in arrived, plus one
	history               []entry
	rows, columns, shares []float32
}

// align sets c.path to the best path, or to nil.
func (d *decoder) align(m *model, c *clip) {
	c.path = nil
	d.graph.compile(c.words, m.tying)
	d.scorer.reset(m.mixtures, c.steps)
	for _, beam := range []float32{120, 600, math.MaxFloat32} {
		if last := d.search(c.stepCount(), beam); last >= 0 {
			c.path = d.trace(last, c.frames())
			return
		}
	}
}

// search returns the last entry of the best complete path, or -1.
func (d *decoder) search(steps int, beam float32) int32 {
	const historyBudget = 16 << 20
	mostTokens := max(200, min(historyBudget/steps, 2000))
	states := d.graph.states
	d.slots = resize(d.slots, len(states))
	clear(d.slots)
	d.history, d.live = d.history[:0], d.live[:0]
	for step := range int32(steps) {
		d.arrived = d.arrived[:0]
		if step == 0 {
			for _, s := range d.graph.starts {
				d.offer(token{entry{s, 0, -1}, -1, 0})
			}
		}
		for _, t := range d.live {
			d.offer(t)
			for _, s := range states[t.state].next {
				d.offer(token{entry{s, step, t.recorded}, -1, t.score - states[s].cost})
			}
		}
		best, worst := float32(math.Inf(-1)), float32(math.Inf(1))
		for i := range d.arrived {
			t := &d.arrived[i]
			d.slots[t.state] = 0
			t.score += d.scorer.at(states[t.state].mixture, int(step))
			best, worst = max(best, t.score), min(worst, t.score)
		}
		d.prune(best, min(beam, best-worst), mostTokens)
	}
	last, best := int32(-1), float32(math.Inf(-1))
	for _, t := range d.live {
		if states[t.state].final && t.score > best {
			last, best = t.recorded, t.score
		}
	}
	return last
}

func (d *decoder) offer(t token) {
	if slot := d.slots[t.state]; slot == 0 {
		d.arrived = append(d.arrived, t)
		d.slots[t.state] = int32(len(d.arrived))
	} else if t.score > d.arrived[slot-1].score {
		d.arrived[slot-1] = t
	}
}

// prune keeps the best of the arrived tokens, and rebases their scores on the
// best so that float32 lasts through a long recording.
func (d *decoder) prune(best, beam float32, mostTokens int) {
	for count := len(d.arrived); count > mostTokens && beam > 1; {
		count = 0
		for _, t := range d.arrived {
			if t.score >= best-beam {
				count++
			}
		}
		if count > mostTokens {
			beam *= 0.8
		}
	}
	d.live = d.live[:0]
	for _, t := range d.arrived {
		if t.score -= best; t.score >= -beam && len(d.live) < mostTokens {
			if t.recorded < 0 {
				t.recorded = int32(len(d.history))
				d.history = append(d.history, t.entry)
			}
			d.live = append(d.live, t)
		}
	}
}

func (d *decoder) trace(last int32, frames int) []visit {
	var entries []entry
	for ; last >= 0; last = d.history[last].previous {
		entries = append(entries, d.history[last])
	}
	var path []visit
	position := statesPerUnit - 1
	for i := len(entries) - 1; i >= 0; i-- {
		s := d.graph.states[entries[i].state]
		if s.position == position {
			continue
		}
		position = s.position
		// A step is centred on the first of its two frames.
		frame := max(0, float64(entries[i].step)*stepFrames-0.5)
		if position == 0 {
			if len(path) > 0 {
				path[len(path)-1].edges[statesPerUnit] = frame
			}
			n := d.graph.nodes[s.node]
			path = append(path, visit{unit: n.unit, word: n.word})
		}
		path[len(path)-1].edges[position] = frame
	}
	path[len(path)-1].edges[statesPerUnit] = float64(frames)
	return path
}
