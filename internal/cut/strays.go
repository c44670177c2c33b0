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

// hosts returns, for every node, the place among the kept nodes of the one that it follows. Strays follow
// their strongest links, so that a group stays together. One with no way there follows the nearest, or in a graph has -1.
func (c *cutter) hosts(kept, aside []int32) ([]int32, error) {
	host := slices.Repeat([]int32{-1}, len(c.nodes))
	for at, node := range kept {
		host[node] = int32(at)
	}
	if len(aside) == 0 {
		return host, nil
	}
	var links []pair
	for _, node := range aside {
		neighbors, weights := c.Graph.Row(int(node))
		for at, j := range neighbors {
			if weights[at] > 0 && (host[j] >= 0 || j > node) {
				links = append(links, pair{a: node, b: j, weight: weights[at]})
			}
		}
	}
	slices.SortStableFunc(links, func(p, q pair) int { return cmp.Compare(q.weight, p.weight) })
	sets := newUnions(len(host))
	for _, l := range links {
		if a, b := sets.find(l.a), sets.find(l.b); host[a] < 0 {
			sets[a] = b
		} else if host[b] < 0 {
			sets[b] = a
		}
	}
	detached := slices.DeleteFunc(slices.Clone(aside), func(node int32) bool { return sets[node] != node })
	if c.Positions.Dim > 0 && len(detached) > 0 {
		near, err := kernel.NearestWide(c.Pool, c.SIMD, c.Positions.Pick(detached), c.Positions.Pick(kept), 1)
		if err != nil {
			return nil, err
		}
		for i, node := range detached {
			host[node] = near.Index[i]
		}
	}
	for _, node := range aside {
		host[node] = host[sets.find(node)]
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
