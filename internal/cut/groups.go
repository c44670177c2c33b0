package cut

import (
	"cmp"
	"math"
	"slices"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

// Groups is the detached groups of an anchor graph.
type Groups struct {
	// Of is the group of each anchor.
	Of []int32
	// Sizes is the number of rows in each group.
	Sizes []float64
}

// FindGroups returns the groups of a graph whose anchors stand for the given numbers of rows.
func FindGroups(w *sparse.CSR[float64], members []float64) Groups {
	of, count := sparse.Components(w)
	sizes := make([]float64, count)
	for anchor, group := range of {
		sizes[group] += members[anchor]
	}
	return Groups{of, sizes}
}

// Doubtful lists the groups that a sample of one row in stride cannot tell
// from fragments: those within four standard errors of the limit. Where it
// holds only one or two rows of a group, that is a stray.
func (g Groups) Doubtful(stride float64) (groups []int32) {
	limit := FragmentLimit(g.Sizes) / stride
	for group, size := range g.Sizes {
		if seen := size / stride; seen > 2.5 && math.Abs(seen-limit) < 4*math.Sqrt(limit) {
			groups = append(groups, int32(group))
		}
	}
	return groups
}

// real lists the anchors outside fragments, and the others. Fragments count as
// real, largest first, only while there are fewer than least such anchors.
func (g Groups) real(least int) (real, stray []int32) {
	fragment := Fragments(g.Sizes)
	anchors := make([]int, len(g.Sizes))
	for _, group := range g.Of {
		anchors[group]++
	}
	order := kernel.Sequence(len(g.Sizes))
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(g.Sizes[b], g.Sizes[a]) })
	held := 0
	for _, group := range order {
		if held < least && g.Sizes[group] > 0 {
			fragment[group] = false
		}
		held += anchors[group]
	}
	for anchor, group := range g.Of {
		if fragment[group] {
			stray = append(stray, int32(anchor))
		} else {
			real = append(real, int32(anchor))
		}
	}
	return real, stray
}

// joinGroups merges the nearest groups of points, by single linkage, until k are left.
func joinGroups(pool *parallel.Pool, level kernel.SIMD, points kernel.Points, groups Groups, k int) ([]int32, error) {
	members := make([][]int32, len(groups.Sizes))
	for i, group := range groups.Of {
		members[group] = append(members[group], int32(i))
	}
	// Prim's algorithm: each group in turn hangs on the nearest of those before it.
	type edge struct {
		group, parent int32
		length        float32
	}
	panels := kernel.NewPanels(level, points, kernel.Sequence(points.Len()))
	distance, nearest := slices.Repeat([]float32{float32(math.Inf(1))}, panels.Len()), make([]int32, panels.Len())
	joined := make([]bool, len(members))
	tree := []edge{{length: float32(math.Inf(1))}}
	for len(tree) < len(members) && len(members) > k {
		last := tree[len(tree)-1].group
		joined[last] = true
		if err := pool.Blocks(panels.Len(), 512, func(_, lo, hi int) {
			panels.Improve(distance, nearest, lo, hi, points, members[last])
		}); err != nil {
			return nil, err
		}
		next := edge{group: -1}
		for i, group := range groups.Of {
			if !joined[group] && (next.group < 0 || distance[i] < next.length) {
				next = edge{group, groups.Of[nearest[i]], distance[i]}
			}
		}
		tree = append(tree, next)
	}
	cluster := kernel.Sequence(len(members))
	if len(members) > k {
		longest := slices.Clone(tree)
		slices.SortStableFunc(longest, func(a, b edge) int { return cmp.Compare(b.length, a.length) })
		cluster = slices.Repeat([]int32{-1}, len(members))
		for c, e := range longest[:k] {
			cluster[e.group] = int32(c)
		}
		for _, e := range tree {
			if cluster[e.group] < 0 {
				cluster[e.group] = cluster[e.parent]
			}
		}
	}
	labels := make([]int32, points.Len())
	for i, group := range groups.Of {
		labels[i] = cluster[group]
	}
	return labels, nil
}
