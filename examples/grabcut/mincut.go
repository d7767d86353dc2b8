package main

// Minimum cut on a graph of at most eight neighbours a node, by Boykov and
// Kolmogorov's algorithm: two search trees grow from the terminals and are
// repaired, not rebuilt, after each augmenting path. On images it takes time
// about linear in the nodes.

import "slices"

// Arc a of a graph leaves node a/degree in direction a%degree. Opposite
// directions differ in their lowest bit.
const degree = 8

// What a parent arc may be instead of an arc.
const (
	none     = -1
	terminal = -2
)

// The tree that a node is in.
const (
	free int8 = iota
	sourceTree
	sinkTree
)

// A network is a flow problem and its workspace, which can be used again.
type network struct {
	head     []int32   // the node that each arc enters, or none
	capacity []float32 // left on each arc
	excess   []float32 // left from the source if positive, to the sink if negative

	nodes           []treeNode
	active, orphans []int32
	clock           int32
}

type treeNode struct {
	parent       int32 // the arc to it
	depth, stamp int32 // the depth was right when the clock showed stamp
	tree         int8
	queued       bool
}

// reset readies n for a graph, with every capacity zero.
func (n *network) reset(head []int32) {
	n.head, n.clock = head, 0
	n.capacity = zeroed(n.capacity, len(head))
	n.excess = zeroed(n.excess, len(head)/degree)
	n.nodes = zeroed(n.nodes, len(head)/degree)
}

func zeroed[T any](s []T, length int) []T {
	s = slices.Grow(s[:0], length)[:length]
	clear(s)
	return s
}

func (n *network) reverse(arc int32) int32 { return n.head[arc]*degree + (arc&(degree-1) ^ 1) }

// along returns the arc or its reverse, whichever carries flow when a tree grows along the arc.
func (n *network) along(tree int8, arc int32) int32 {
	if tree == sourceTree {
		return arc
	}
	return n.reverse(arc)
}

// cut returns which nodes are on the source's side of a minimum cut.
func (n *network) cut() []bool {
	n.active = n.active[:0]
	for i, excess := range n.excess {
		n.nodes[i].parent = none
		if excess != 0 {
			n.nodes[i] = treeNode{parent: terminal, depth: 1, tree: sinkTree}
			if excess > 0 {
				n.nodes[i].tree = sourceTree
			}
			n.activate(int32(i))
		}
	}
	for next := 0; next < len(n.active); next++ {
		i := n.active[next]
		n.nodes[i].queued = false
		for bridge := n.grow(i); bridge != none; bridge = n.grow(i) {
			n.clock++
			n.augment(bridge)
			for k := 0; k < len(n.orphans); k++ {
				n.adopt(n.orphans[k])
			}
			n.orphans = n.orphans[:0]
		}
	}
	side := make([]bool, len(n.nodes))
	for i, node := range n.nodes {
		side[i] = node.tree == sourceTree
	}
	return side
}

func (n *network) activate(i int32) {
	if !n.nodes[i].queued {
		n.nodes[i].queued = true
		n.active = append(n.active, i)
	}
}

// grow adds i's free neighbours to its tree. It returns an arc with room from
// the source's tree to the sink's if it meets one, or else none.
func (n *network) grow(i int32) int32 {
	node := &n.nodes[i]
	if node.tree == free {
		return none
	}
	for arc := i * degree; arc < (i+1)*degree; arc++ {
		j := n.head[arc]
		if j == none || n.capacity[n.along(node.tree, arc)] == 0 {
			continue
		}
		switch other := &n.nodes[j]; {
		case other.tree == free:
			other.tree = node.tree
			n.activate(j)
			fallthrough
		case other.tree == node.tree && other.stamp <= node.stamp && other.depth > node.depth:
			other.parent, other.depth, other.stamp = n.reverse(arc), node.depth+1, node.stamp
		case other.tree != node.tree:
			return n.along(node.tree, arc)
		}
	}
	return none
}

// augment saturates the path through the bridge, and orphans the nodes that this cuts off.
func (n *network) augment(bridge int32) {
	ends := [2]int32{bridge / degree, n.head[bridge]}
	flow := n.capacity[bridge]
	for _, i := range ends {
		// Flow runs against the parent arcs in the source's tree, and with them in the sink's.
		against := sourceTree + sinkTree - n.nodes[i].tree
		for arc := n.nodes[i].parent; arc != terminal; arc = n.nodes[i].parent {
			flow = min(flow, n.capacity[n.along(against, arc)])
			i = n.head[arc]
		}
		flow = min(flow, max(n.excess[i], -n.excess[i]))
	}
	n.push(bridge, flow)
	for _, i := range ends {
		against := sourceTree + sinkTree - n.nodes[i].tree
		for arc := n.nodes[i].parent; arc != terminal; arc = n.nodes[i].parent {
			if n.push(n.along(against, arc), flow) {
				n.orphan(i)
			}
			i = n.head[arc]
		}
		if n.excess[i] > 0 {
			n.excess[i] -= flow
		} else {
			n.excess[i] += flow
		}
		if n.excess[i] == 0 {
			n.orphan(i)
		}
	}
}

// push sends flow along an arc, and reports whether that fills it.
func (n *network) push(arc int32, flow float32) bool {
	n.capacity[arc] -= flow
	n.capacity[n.reverse(arc)] += flow
	return n.capacity[arc] == 0
}

func (n *network) orphan(i int32) {
	n.nodes[i].parent = none
	n.orphans = append(n.orphans, i)
}

// adopt gives an orphan the shallowest parent that still reaches the terminal, or else frees it.
func (n *network) adopt(i int32) {
	node := &n.nodes[i]
	against := sourceTree + sinkTree - node.tree
	best, bestDepth := int32(none), int32(0)
	for arc := i * degree; arc < (i+1)*degree; arc++ {
		j := n.head[arc]
		if j == none || n.nodes[j].tree != node.tree || n.capacity[n.along(against, arc)] == 0 {
			continue
		}
		if depth := n.depth(j); depth != none && (best == none || depth < bestDepth) {
			best, bestDepth = arc, depth
		}
	}
	if best != none {
		node.parent, node.depth, node.stamp = best, bestDepth+1, n.clock
		return
	}
	for arc := i * degree; arc < (i+1)*degree; arc++ {
		j := n.head[arc]
		if j == none || n.nodes[j].tree != node.tree {
			continue
		}
		if n.capacity[n.along(against, arc)] > 0 {
			n.activate(j)
		}
		if n.nodes[j].parent == n.reverse(arc) {
			n.orphan(j)
		}
	}
	node.tree = free
}

// depth returns how far a node is from its terminal, or none if an orphan is on the way.
func (n *network) depth(from int32) int32 {
	depth, i := int32(0), from
	for ; n.nodes[i].stamp != n.clock; i = n.head[n.nodes[i].parent] {
		if node := &n.nodes[i]; node.parent == none {
			return none
		} else if node.parent == terminal {
			node.depth, node.stamp = 1, n.clock
			break
		}
		depth++
	}
	depth += n.nodes[i].depth
	for i, d := from, depth; n.nodes[i].stamp != n.clock; i, d = n.head[n.nodes[i].parent], d-1 {
		n.nodes[i].depth, n.nodes[i].stamp = d, n.clock
	}
	return depth
}
