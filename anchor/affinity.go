package anchor

import (
	"math"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

// Affinity returns the learned graph between the anchors. Weights has one for each point, or is nil.
//
// It starts from G = ZᵀZ, which counts the points that two anchors share, and
// returns Gᵢⱼ² / √(dᵢdⱼ), where d is G's row sums. Squaring deepens the valleys
// between clusters, which few points cross.
func (s *Set) Affinity(pool *parallel.Pool, level kernel.SIMD, weights []float32, t int) (*sparse.CSR[float64], error) {
	t = min(t, s.Near.Count)
	z, err := s.links(pool, level, t)
	if err != nil {
		return nil, err
	}
	trust, err := s.trust(pool, level, weights, t)
	if err != nil {
		return nil, err
	}
	w, err := sparse.Gram(pool, z, trust)
	if err != nil {
		return nil, err
	}
	gain, strongest := make([]float64, w.Rows), make([]float64, w.Rows)
	for i := range gain {
		_, row := w.Row(i)
		var degree float64
		for _, shared := range row {
			degree += shared
		}
		gain[i] = 1 / math.Sqrt(degree)
	}
	err = pool.Blocks(w.Rows, 128, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			others, row := w.Row(i)
			var top float64
			for at, j := range others {
				row[at] *= row[at] * (gain[i] * gain[j])
				if row[at] > top && int(j) != i {
					top = row[at]
				}
			}
			strongest[i] = top
		}
	})
	return withoutFaintLinks(w, strongest), err
}

// faint is the share of the strongest link at both its ends below which a link
// is dropped. About two links in three go, and the eigensolver gains as much.
const faint = 0.02

// withoutFaintLinks keeps faint links only where a group would come loose without them.
func withoutFaintLinks(w *sparse.CSR[float64], strongest []float64) *sparse.CSR[float64] {
	indices, values := make([]int32, len(w.Values)), make([]float64, len(w.Values))
	filter := func(group []int32) *sparse.CSR[float64] {
		kept := &sparse.CSR[float64]{Rows: w.Rows, Columns: w.Columns, Offsets: make([]int64, w.Rows+1)}
		// Every link is written, and overwritten unless it stays: a branch here would be a coin toss.
		var n int
		for i, top := range strongest {
			others, row := w.Row(i)
			for at, j := range others {
				indices[n], values[n] = j, row[at]
				n += one(row[at] >= faint*top) | one(row[at] >= faint*strongest[j]) | one(int(j) == i) | one(group[i] != group[j])
			}
			kept.Offsets[i+1] = int64(n)
		}
		kept.Indices, kept.Values = indices[:n], values[:n]
		return kept
	}
	strong := filter(make([]int32, w.Rows))
	if group, count := sparse.Components(strong); count > 1 {
		return filter(group)
	}
	return strong
}

func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
