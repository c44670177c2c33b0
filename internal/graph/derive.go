package graph

import (
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

// Members lists the nodes of each of count groups, in ascending order.
type Members struct{ nodes, ends []int32 }

// NewMembers sorts nodes by their labels, which are below count. Those with -1 are in no group.
func NewMembers(labels []int32, count int) Members {
	m := Members{make([]int32, len(labels)), make([]int32, count+2)}
	for _, label := range labels {
		m.ends[label+2]++
	}
	for group := range count {
		m.ends[group+2] += m.ends[group+1]
	}
	for node, label := range labels {
		m.nodes[m.ends[label+1]] = int32(node)
		m.ends[label+1]++
	}
	return m
}

// Of returns the nodes of a group, without a copy.
func (m Members) Of(group int) []int32 { return m.nodes[m.ends[group]:m.ends[group+1]] }

// Contract returns the graph between count groups of nodes. What lay within a group is its inner weight.
func (g *Graph) Contract(pool *parallel.Pool, labels []int32, count int) (*Graph, error) {
	members, counts := NewMembers(labels, count), make([]float64, count)
	w, err := sparse.Assemble(pool, count, count, func(sum *sparse.RowSum, group int) {
		for _, node := range members.Of(group) {
			counts[group] += g.Count(int(node))
			if g.Inner != nil {
				sum.Add(int32(group), g.Inner[node])
			}
			neighbors, weights := g.Row(int(node))
			for at, j := range neighbors {
				if j != node {
					sum.Add(labels[j], weights[at])
				}
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return Learned(w, counts), nil
}

// Absorb returns the graph of the kept nodes. Each takes over the edges, but not the weight or
// count, of the nodes whose host is its place in that list. A node with a negative host must have no edge to them.
func (g *Graph) Absorb(pool *parallel.Pool, kept, host []int32) (*Graph, error) {
	members := NewMembers(host, len(kept))
	w, err := sparse.Assemble(pool, len(kept), len(kept), func(sum *sparse.RowSum, at int) {
		if g.Inner != nil {
			sum.Add(int32(at), g.Inner[kept[at]])
		}
		for _, node := range members.Of(at) {
			neighbors, weights := g.Row(int(node))
			for e, j := range neighbors {
				if int(host[j]) != at && host[j] >= 0 {
					sum.Add(host[j], weights[e])
				}
			}
		}
	})
	if err != nil {
		return nil, err
	}
	counts := make([]float64, len(kept))
	for at, node := range kept {
		counts[at] = g.Count(int(node))
	}
	if g.Inner == nil {
		return &Graph{w: *w, Counts: counts}, nil
	}
	return Learned(w, counts), nil
}
