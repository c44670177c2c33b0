package lae

import (
	"fmt"
	"slices"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

// embedBlock is the number of points in one task.
const embedBlock = 1024

// Embed returns P, with a row for each point and a column for each anchor, such
// that P times the anchors is as close to the points as convex weights allow.
// near has each point's nearest anchors, and a row stores an entry for each of
// them in that order, zeros included.
func Embed(pool *parallel.Pool, level kernel.SIMD, points, anchors kernel.Points, near kernel.Neighbors) (*sparse.CSR[float32], error) {
	if err := checkShapes(points, anchors, near); err != nil {
		return nil, err
	}
	n, s := points.Len(), near.Count
	p := sparse.FixedWidth(anchors.Len(), s, make([]int32, n*s), make([]float32, n*s), nil)
	solvers := make([]*Solver, pool.Threads())
	err := pool.Try(parallel.BlockCount(n, embedBlock), func(worker, block int) error {
		if solvers[worker] == nil {
			solvers[worker] = NewSolver(level, anchors, s)
		}
		lo, hi := block*embedBlock, min(n, (block+1)*embedBlock)
		listed := near.Index[lo*s : hi*s]
		if at := slices.IndexFunc(listed, func(a int32) bool { return a < 0 || int(a) >= p.Columns }); at >= 0 {
			return fmt.Errorf("point %d lists anchor %d, but there are %d anchors", lo+at/s, listed[at], p.Columns)
		}
		copy(p.Indices[lo*s:], listed)
		for i := lo; i < hi; i++ {
			index, distance := near.At(i)
			solvers[worker].Weights(p.Values[i*s:][:s], points.At(i), index, distance)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &p, nil
}

func checkShapes(points, anchors kernel.Points, near kernel.Neighbors) error {
	switch entries := points.Len() * near.Count; {
	case points.Dim != anchors.Dim:
		return fmt.Errorf("the points have %d columns and the anchors %d", points.Dim, anchors.Dim)
	case near.Count < 1 || near.Count > MaxAnchors:
		return fmt.Errorf("a point takes 1 to %d anchors, not %d", MaxAnchors, near.Count)
	case len(near.Index) != entries || len(near.Distance) != entries:
		return fmt.Errorf("the neighbour lists do not cover exactly the %d points", points.Len())
	}
	return nil
}
