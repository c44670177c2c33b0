package cut

import (
	"cmp"
	"slices"

	"github.com/ascfast/ascfast/kernel"
)

// kept lists the nodes that are no strays, and the others. Strays are kept, the heaviest first, while there would be fewer than least.
func (c *cutter) kept(stray []bool, least int) (kept, aside []int32) {
	for i := range int32(len(c.nodes)) {
		if stray != nil && stray[i] {
			aside = append(aside, i)
		} else {
			kept = append(kept, i)
		}
	}
	if missing := min(least-len(kept), len(aside)); missing > 0 {
		slices.SortStableFunc(aside, func(a, b int32) int { return cmp.Compare(c.nodes[b].count, c.nodes[a].count) })
		kept, aside = append(kept, aside[:missing]...), aside[missing:]
		slices.Sort(kept)
	}
	return kept, aside
}

// hosts returns, for every node, the place among the kept nodes of the one that it follows. That is itself,
// or the nearest, or in a graph the one that its strongest links lead to. It is -1 where none do.
func (c *cutter) hosts(kept, aside []int32) ([]int32, error) {
	host := slices.Repeat([]int32{-1}, len(c.nodes))
	for at, node := range kept {
		host[node] = int32(at)
	}
	if c.Positions.Dim > 0 && len(aside) > 0 {
		near, err := kernel.Nearest(c.Pool, c.SIMD, c.Positions.Pick(aside), c.Positions.Pick(kept), 1)
		for i := 0; i < len(aside) && err == nil; i++ {
			host[aside[i]] = near.Index[i]
		}
		return host, err
	}
	follow := func(node int32) bool {
		var strongest float64
		neighbors, weights := c.Graph.Row(int(node))
		for at, j := range neighbors {
			if host[j] >= 0 && j != node && weights[at] > strongest {
				host[node], strongest = host[j], weights[at]
			}
		}
		return strongest > 0
	}
	queue := slices.DeleteFunc(slices.Clone(aside), func(node int32) bool { return !follow(node) })
	for ; len(queue) > 0; queue = queue[1:] {
		neighbors, weights := c.Graph.Row(int(queue[0]))
		for at, j := range neighbors {
			if host[j] < 0 && weights[at] > 0 && follow(j) {
				queue = append(queue, j)
			}
		}
	}
	return host, nil
}

// follow gives every node the label of its host, where labels has those of the kept nodes.
// Nodes with no host join the largest cluster, and are counted.
func (c *cutter) follow(labels, kept, host []int32) (all []int32, orphans int) {
	counts := make([]float64, slices.Max(labels)+1)
	for at, node := range kept {
		counts[labels[at]] += c.nodes[node].count
	}
	all = slices.Repeat([]int32{int32(slices.Index(counts, slices.Max(counts)))}, len(host))
	for node, at := range host {
		if at >= 0 {
			all[node] = labels[at]
		} else {
			orphans++
		}
	}
	return all, orphans
}
