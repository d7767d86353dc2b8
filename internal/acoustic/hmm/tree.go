package hmm

// State tying: a decision tree for each state of each unit, which asks about
// the neighbouring units. A split costs contexts × questions × dims.

import (
	"cmp"
	"maps"
	"slices"

	"github.com/taualign/taualign/internal/pronounce/phone"
)

const statesPerUnit = 3

// neighbours are the units before and after a phone.
type neighbours [2]int

// question is a set of units.
type question []bool

// tree is a leaf if it has no question.
type tree struct {
	question question
	side     int
	yes, no  *tree
	mixture  int
}

// tying has a tree for each state of each unit.
type tying []*tree

func (t tying) mixture(unit, state int, around neighbours) int {
	node := t[unit*statesPerUnit+state]
	for node.question != nil {
		if node.question[around[node.side]] {
			node = node.yes
		} else {
			node = node.no
		}
	}
	return node.mixture
}

// number gives each leaf a mixture, and returns how many there are.
func (t tying) number() int {
	count := 0
	var walk func(*tree)
	walk = func(node *tree) {
		if node.question != nil {
			walk(node.yes)
			walk(node.no)
			return
		}
		node.mixture = count
		count++
	}
	for _, root := range t {
		walk(root)
	}
	return count
}

func monophones(units int) tying {
	t := make(tying, units*statesPerUnit)
	for i := range t {
		t[i] = &tree{}
	}
	return t
}

// seen is the data of a state in one context.
type seen struct {
	around neighbours
	*moments
}

// contexts collects the data of each state of each unit, in a fixed order.
func contexts(clips []*clip, units int) [][]seen {
	found := make([]map[neighbours]*moments, units*statesPerUnit)
	for i := range found {
		found[i] = map[neighbours]*moments{}
	}
	eachState(clips, func(c *clip, unit, state int, around neighbours, from, to int) {
		byContext := found[unit*statesPerUnit+state]
		if byContext[around] == nil {
			byContext[around] = &moments{}
		}
		m := byContext[around]
		for step := from; step < to; step++ {
			m.addFrame(place{c, step}.input())
		}
	})
	data := make([][]seen, len(found))
	for i, byContext := range found {
		for _, around := range slices.SortedFunc(maps.Keys(byContext), func(a, b neighbours) int {
			return cmp.Or(a[0]-b[0], a[1]-b[1])
		}) {
			data[i] = append(data[i], seen{around, byContext[around]})
		}
	}
	return data
}

func pool(data []seen) *moments {
	var all moments
	for _, s := range data {
		all.add(s.moments, 1)
	}
	return &all
}

// questions are the articulatory traits, and the clusters that form as units
// are merged by their sound, which serve a phone set that we do not know.
func questions(units []phone.Phone, data [][]seen) []question {
	all := make([]question, phone.NumTraits)
	for i := range all {
		all[i] = make(question, len(units))
	}
	type cluster struct {
		members question
		*moments
	}
	var clusters []cluster
	for u, p := range units {
		for _, trait := range p.Traits() {
			all[trait][u] = true
		}
		if middle := pool(data[u*statesPerUnit+1]); middle.count > 0 {
			members := make(question, len(units))
			members[u] = true
			clusters, all = append(clusters, cluster{members, middle}), append(all, members)
		}
	}
	for len(clusters) > 2 {
		a, b, least := 0, 0, 0.0
		for i, x := range clusters {
			own := x.logLikelihood()
			for j, y := range clusters[:i] {
				both := *x.moments
				both.add(y.moments, 1)
				if loss := own + y.logLikelihood() - both.logLikelihood(); a == b || loss < least {
					a, b, least = j, i, loss
				}
			}
		}
		members := slices.Clone(clusters[a].members)
		for u, in := range clusters[b].members {
			members[u] = members[u] || in
		}
		clusters[a].members = members
		clusters[a].add(clusters[b].moments, 1)
		clusters, all = slices.Delete(clusters, b, b+1), append(all, members)
	}
	return all
}

// growTree splits while that gains enough and leaves each side enough data, so
// the number of states follows the size of the corpus.
func growTree(data []seen, questions []question, sides []int) *tree {
	const leastSteps, leastGain = 200, 300
	node, all := &tree{}, pool(data)
	if all.count < 2*leastSteps {
		return node
	}
	best := all.logLikelihood() + leastGain
	for _, side := range sides {
		byUnit := make([]moments, len(questions[0]))
		for _, s := range data {
			byUnit[s.around[side]].add(s.moments, 1)
		}
		for _, q := range questions {
			var yes moments
			for u, in := range q {
				if in && byUnit[u].count > 0 {
					yes.add(&byUnit[u], 1)
				}
			}
			if min(yes.count, all.count-yes.count) < leastSteps {
				continue
			}
			no := *all
			no.add(&yes, -1)
			if score := yes.logLikelihood() + no.logLikelihood(); score > best {
				best, node.question, node.side = score, q, side
			}
		}
	}
	if node.question == nil {
		return node
	}
	var yes, no []seen
	for _, s := range data {
		if node.question[s.around[node.side]] {
			yes = append(yes, s)
		} else {
			no = append(no, s)
		}
	}
	node.yes, node.no = growTree(yes, questions, sides), growTree(no, questions, sides)
	return node
}
