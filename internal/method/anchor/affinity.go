package anchor

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

// Graphs returns two learned graphs between the anchors, with the same links. Weights has one for each point, or is nil.
//
// shared is G = ZᵀZ, which counts the points that two anchors share. affinity is
// Gᵢⱼ² / √(dᵢdⱼ), where d is G's row sums. Squaring deepens the valleys between clusters, which few points cross.
func (s *Set) Graphs(pool *parallel.Pool, level kernel.SIMD, weights []float32, t int, by Weighting) (shared, affinity *sparse.CSR[float64], err error) {
	t = min(t, s.Near.Count)
	z, err := s.links(pool, level, t, by)
	if err != nil {
		return nil, nil, err
	}
	trust, err := s.trust(pool, level, weights, t, by.Density)
	if err != nil {
		return nil, nil, err
	}
	all, err := sparse.Gram(pool, z, trust)
	if err != nil {
		return nil, nil, err
	}
	gain := make([]float64, all.Rows)
	for i := range gain {
		_, row := all.Row(i)
		gain[i] = 1 / math.Sqrt(floats.Sum(row))
	}
	if shared, err = withoutFaintLinks(pool, all, gain, by.Faint); err != nil {
		return nil, nil, err
	}
	affinity = new(*shared)
	affinity.Values = make([]float64, len(shared.Values))
	return shared, affinity, pool.Blocks(shared.Rows, anchorBlock, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			others, counts := shared.Row(i)
			_, row := affinity.Row(i)
			for at, j := range others {
				row[at] = counts[at] * counts[at] * (gain[i] * gain[j])
			}
		}
	})
}

// anchorBlock is the number of anchors in one task.
const anchorBlock = 128

// withoutFaintLinks drops the links whose affinity is faint beside the strongest at both their ends,
// unless a group would come loose without them. About two in three go, and the cutter gains as much.
func withoutFaintLinks(pool *parallel.Pool, shared *sparse.CSR[float64], gain []float64, faint float64) (*sparse.CSR[float64], error) {
	least := make([]float64, shared.Rows)
	err := pool.Blocks(shared.Rows, anchorBlock, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			others, row := shared.Row(i)
			var top float64
			for at, j := range others {
				if squared := row[at] * row[at] * (gain[i] * gain[j]); squared > top && int(j) != i {
					top = squared
				}
			}
			least[i] = faint * top
		}
	})
	if err != nil {
		return nil, err
	}
	strong := func(i int, j int32, count float64) bool {
		squared := count * count * (gain[i] * gain[j])
		return one(squared >= least[i])|one(squared >= least[j])|one(int(j) == i) != 0
	}
	kept, err := sparse.Filter(pool, shared, strong)
	if err != nil {
		return nil, err
	}
	group, count := sparse.Components(kept)
	if count == 1 {
		return kept, nil
	}
	return sparse.Filter(pool, shared, func(i int, j int32, count float64) bool { return group[i] != group[j] || strong(i, j, count) })
}

// one avoids a branch, which would be a coin toss.
func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
