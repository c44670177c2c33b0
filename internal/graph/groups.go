package graph

import (
	"cmp"
	"slices"

	"github.com/ascfast/ascfast/internal/cut/old"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

// groups is the connected components of a graph, largest first.
type groups struct {
	members [][]int32 // ascending
	// real is how many are not fragments.
	real int
}

func (g *Graph) components() (label []int32, count int) {
	if g.dense() {
		return g.denseComponents()
	}
	return sparse.Components(&g.w)
}

func (g *Graph) groups() groups {
	label, count := g.components()
	nodes, sizes := make([]int, count), make([]float64, count)
	for node, group := range label {
		nodes[group]++
		sizes[group] += g.count(int32(node))
	}
	order := kernel.Sequence(count)
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(sizes[b], sizes[a]) })

	byLabel, room := make([][]int32, count), make([]int32, len(label))
	for group, n := range nodes {
		byLabel[group], room = room[:0:n], room[n:]
	}
	for node, group := range label {
		byLabel[group] = append(byLabel[group], int32(node))
	}
	found, limit := groups{members: make([][]int32, count)}, cut.FragmentLimit(sizes)
	for rank, group := range order {
		found.members[rank] = byLabel[group]
		if sizes[group] >= limit {
			found.real++
		}
	}
	return found
}

func (g *Graph) count(node int32) float64 {
	if g.Counts == nil {
		return 1
	}
	return g.Counts[node]
}

// sharing returns how many groups share k clusters: the real ones, and fragments only if those have too few nodes.
func (gs groups) sharing(k int) int {
	count, nodes := 0, 0
	for ; count < gs.real || nodes < k && count < len(gs.members); count++ {
		nodes += len(gs.members[count])
	}
	return count
}

// split returns the subgraph of each group. It uses the graph up.
func (g *Graph) split(pool *parallel.Pool, groups [][]int32) (parts []*Graph, err error) {
	switch {
	case len(groups[0]) == g.Nodes():
		return []*Graph{g}, nil
	case g.dense():
		parts = g.splitDense(groups)
	default:
		if parts, err = g.splitSparse(pool, groups); err != nil {
			return nil, err
		}
	}
	g.w = sparse.CSR[float64]{Rows: g.Nodes()}
	if g.Counts != nil {
		for i, part := range parts {
			for _, node := range groups[i] {
				part.Counts = append(part.Counts, g.Counts[node])
			}
		}
	}
	return parts, nil
}
