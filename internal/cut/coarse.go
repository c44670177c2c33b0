package cut

import (
	"slices"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/work"
	"github.com/ascfast/ascfast/kernel"
)

// embedClusters gives the k clusters that the tree found their eigenvectors. Those of plain valleys are nearly
// constant on each side, so a coarse graph has them too, unless the caller asked for the solve to go a certain way.
func (c *cutter) embedClusters(found *Clustering, k int, kept, host []int32) (err error) {
	embedded, _ := c.width(min(k, mostEigenvectors))
	// One more eigenvalue shows the gap.
	count, exact := embedded+1, c.Dimensions > 0 || c.Solver.Method != eigen.Auto || c.Tolerance > 0
	var s *spectrum
	if exact {
		s, err = c.solveKept(kept, host, count)
	} else {
		s, host, err = c.solveCoarse(found.Labels, k, count)
	}
	if err != nil {
		return err
	}
	embedded = min(embedded, s.Count)
	points := s.scaledColumns(embedded)
	if c.Affinity == nil {
		if points, err = s.unitRows(c.Options, c.gains(s, k, embedded)); err != nil {
			return err
		}
	}
	found.Mu, found.Solve, found.Embedding = s.Values[:min(count, s.Count)], s.outcome(), spread(points, host, true)
	if !exact {
		found.Embedding, err = c.smooth(found.Embedding, host)
	}
	return err
}

// solveCoarse returns the spectrum of a few dozen parts of the clusters, and the part of each node.
func (c *cutter) solveCoarse(labels []int32, k, count int) (*spectrum, []int32, error) {
	c.Begin(work.Eigen, 0)
	parts := partition{labels, make([]cluster, k)}
	if coarse := c.tree.coarse; coarse != nil {
		parts, _ = c.nest(partition{coarse, make([]cluster, slices.Max(coarse)+1)}, parts)
	}
	g, err := c.affinity().Contract(c.Pool, parts.labels, len(parts.clusters))
	if err != nil {
		return nil, nil, err
	}
	s, err := solve(g, count, c.Options)
	return s, parts.labels, err
}

// smooth takes one step of the random walk, so that a node on a border lies between the parts.
func (c *cutter) smooth(points kernel.Points, part []int32) (kernel.Points, error) {
	g, smoothed := c.affinity(), kernel.NewPoints(points.Len(), points.Dim)
	return smoothed, c.Pool.Blocks(g.Nodes(), 256, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			neighbors, weights := g.Row(i)
			var degree float64
			for _, weight := range weights {
				degree += weight
			}
			stay := 1.0
			for at, j := range neighbors {
				if part[j] != part[i] && weights[at] > 0 {
					c.SIMD.AddScaled(smoothed.At(i), points.At(int(j)), float32(weights[at]/degree/2))
					stay -= weights[at] / degree / 2
				}
			}
			c.SIMD.AddScaled(smoothed.At(i), points.At(i), float32(stay))
		}
	})
}
