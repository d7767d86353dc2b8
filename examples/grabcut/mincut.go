package main

// Minimum cut on a graph of at most eight neighbours a node, by pushing a preflow
// in waves. Each finds the nodes that can still reach the sink, breadth first,
// and sweeps their excess towards it from the farthest on.

import "slices"

// Arc a of a graph leaves node a/degree in direction a%degree. Opposite
// directions differ in their lowest bit.
const degree = 8

const none = -1

// A network is a flow problem and its workspace, which can be used again.
type network struct {
	head     []int32   // the node that each arc enters, or none
	capacity []float32 // left on each arc
	excess   []float32 // to be passed on if positive; room left to the sink if negative

	queue []int32 // the nodes that reach the sink, nearest first
	rank  []int32 // each node's place in it, from 1; 0 for the others
}

// reset readies n for a graph, with every capacity zero.
func (n *network) reset(head []int32) {
	n.head, n.capacity, n.excess = head, zeroed(n.capacity, len(head)), zeroed(n.excess, len(head)/degree)
}

func zeroed[T any](s []T, length int) []T { return append(s[:0], make([]T, length)...) }

func (n *network) reverse(arc int32) int32 { return n.head[arc]*degree + (arc&(degree-1) ^ 1) }

// cut returns which nodes are on the source's side of a minimum cut.
func (n *network) cut() []bool {
	for n.search() {
		for _, i := range slices.Backward(n.queue) {
			n.discharge(i)
		}
	}
	side := make([]bool, len(n.rank))
	for i, rank := range n.rank {
		side[i] = rank == 0
	}
	return side
}

// search ranks the nodes that reach the sink, and reports whether any has excess.
func (n *network) search() (found bool) {
	n.queue, n.rank = n.queue[:0], zeroed(n.rank, len(n.excess))
	enter := func(i int32) {
		n.queue = append(n.queue, i)
		n.rank[i] = int32(len(n.queue))
		found = found || n.excess[i] > 0
	}
	for i, excess := range n.excess {
		if excess < 0 {
			enter(int32(i))
		}
	}
	for next := 0; next < len(n.queue); next++ {
		for arc := n.queue[next] * degree; arc < (n.queue[next]+1)*degree; arc++ {
			if j := n.head[arc]; j != none && n.rank[j] == 0 && n.capacity[n.reverse(arc)] > 0 {
				enter(j)
			}
		}
	}
	return found
}

// discharge passes a node's excess to neighbours of lower rank.
func (n *network) discharge(i int32) {
	for arc := i * degree; arc < (i+1)*degree && n.excess[i] > 0; arc++ {
		if j := n.head[arc]; j != none && n.rank[j] != 0 && n.rank[j] < n.rank[i] {
			flow := min(n.excess[i], n.capacity[arc])
			n.capacity[arc] -= flow
			n.capacity[n.reverse(arc)] += flow
			n.excess[i] -= flow
			n.excess[j] += flow
		}
	}
}
