package cut

import (
	"math"
	"slices"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

// gap is an edge between two groups, with the squared distance of their nearest points.
type gap struct {
	a, b    int32
	squared float32
}

// joinGroups merges detached groups of points until k are left, and returns each point's cluster.
//
// It closes the gap of least Ward cost, width² · n₁n₂/(n₁+n₂), as by width alone
// small remote groups would take all clusters but one. Width is counted in steps
// between the points of the looser group, so that scattered outliers go first.
func joinGroups(pool *parallel.Pool, level kernel.SIMD, points kernel.Points, groups Groups, steps []float32, k int) ([]int32, error) {
	gaps, err := spanningTree(pool, level, points, groups)
	if err != nil {
		return nil, err
	}
	cluster, sizes := kernel.Sequence(len(groups.Sizes)), slices.Clone(groups.Sizes)
	for len(gaps) >= k {
		best, least := 0, math.Inf(1)
		for at, g := range gaps {
			a, b := sizes[cluster[g.a]], sizes[cluster[g.b]]
			if cost := float64(g.squared) / float64(max(steps[g.a], steps[g.b])) / (1/a + 1/b); cost < least {
				best, least = at, cost
			}
		}
		keep, drop := cluster[gaps[best].a], cluster[gaps[best].b]
		sizes[keep] += sizes[drop]
		for group, c := range cluster {
			if c == drop {
				cluster[group] = keep
			}
		}
		gaps = slices.Delete(gaps, best, best+1)
	}
	left := slices.Compact(slices.Sorted(slices.Values(cluster)))
	labels := make([]int32, points.Len())
	for i, group := range groups.Of {
		label, _ := slices.BinarySearch(left, cluster[group])
		labels[i] = int32(label)
	}
	return labels, nil
}

// usualSteps returns each group's median squared distance from a point to the nearest that it is
// linked to. None is less than the largest group's, or tight groups would never be merged.
func usualSteps(level kernel.SIMD, w *sparse.CSR[float64], points kernel.Points, groups Groups) []float32 {
	within := make([][]float32, len(groups.Sizes))
	for i, group := range groups.Of {
		others, _ := w.Row(i)
		least := float32(math.Inf(1))
		for _, other := range others {
			if int(other) != i {
				least = min(least, level.SquaredDistance(points.At(i), points.At(int(other))))
			}
		}
		if len(others) > 1 {
			within[group] = append(within[group], least)
		}
	}
	steps, floor, most := make([]float32, len(within)), float32(math.SmallestNonzeroFloat32), 0.0
	for group, values := range within {
		if len(values) > 0 {
			if steps[group] = kernel.Select(values, len(values)/2); groups.Sizes[group] > most {
				floor, most = max(steps[group], math.SmallestNonzeroFloat32), groups.Sizes[group]
			}
		}
	}
	for group := range steps {
		steps[group] = max(steps[group], floor)
	}
	return steps
}

// spanningTree is Prim's algorithm: each group in turn hangs on the nearest of those before it.
func spanningTree(pool *parallel.Pool, level kernel.SIMD, points kernel.Points, groups Groups) ([]gap, error) {
	members := make([][]int32, len(groups.Sizes))
	for i, group := range groups.Of {
		members[group] = append(members[group], int32(i))
	}
	panels := kernel.NewPanels(level, points, kernel.Sequence(points.Len()))
	distance, nearest := slices.Repeat([]float32{float32(math.Inf(1))}, panels.Len()), make([]int32, panels.Len())
	joined := make([]bool, len(members))
	var tree []gap
	for last := int32(0); len(tree) < len(members)-1; last = tree[len(tree)-1].b {
		joined[last] = true
		if err := pool.Blocks(panels.Len(), 512, func(_, lo, hi int) {
			panels.Improve(distance, nearest, lo, hi, points, members[last])
		}); err != nil {
			return nil, err
		}
		next := gap{b: -1}
		for i, group := range groups.Of {
			if !joined[group] && (next.b < 0 || distance[i] < next.squared) {
				next = gap{groups.Of[nearest[i]], group, distance[i]}
			}
		}
		tree = append(tree, next)
	}
	return tree, nil
}
