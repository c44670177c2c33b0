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
	members := s.Members(weights)
	gain, strongest := make([]float64, w.Rows), make([]float64, w.Rows)
	for i := range gain {
		_, row := w.Row(i)
		var degree float64
		for _, shared := range row {
			degree += shared
		}
		gain[i] = 1 / math.Sqrt(degree)
	}
	err = pool.Blocks(w.Rows, anchorBlock, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			others, row := w.Row(i)
			var top, outward float64
			self := -1
			for at, j := range others {
				row[at] *= row[at] * (gain[i] * gain[j])
				if int(j) == i {
					self = at
					continue
				}
				if outward += row[at]; row[at] > top {
					top = row[at]
				}
			}
			if self >= 0 && outward > 0 {
				row[self] = min(row[self], outward*mostSelf(members[i]))
			}
			strongest[i] = top
		}
	})
	if err != nil {
		return nil, err
	}
	return withoutFaintLinks(pool, w, strongest)
}

// mostSelf bounds an anchor's link to itself, over its links to others. Without it
// a lone point at the rim of a cloud is the cheapest thing to cut off. The bound
// lifts quickly once the anchor has points enough to be a group.
func mostSelf(members float64) float64 {
	const few = 8
	return 1.25 * max(members, 1) * (1 + members*members/(few*few))
}

// anchorBlock is the number of anchors in one task.
const anchorBlock = 128

// faint is the share of the strongest link at both its ends below which a link
// is dropped. About two links in three go, and the eigensolver gains as much.
const faint = 0.02

// withoutFaintLinks keeps faint links only where a group would come loose without them.
func withoutFaintLinks(pool *parallel.Pool, w *sparse.CSR[float64], strongest []float64) (*sparse.CSR[float64], error) {
	kept := &sparse.CSR[float64]{
		Rows: w.Rows, Columns: w.Columns, Offsets: make([]int64, w.Rows+1),
		Indices: make([]int32, len(w.Values)), Values: make([]float64, len(w.Values)),
	}
	if err := filterLinks(pool, kept, w, strongest, make([]int32, w.Rows)); err != nil {
		return nil, err
	}
	if group, count := sparse.Components(kept); count > 1 {
		return kept, filterLinks(pool, kept, w, strongest, group)
	}
	return kept, nil
}

// filterLinks sets kept, which has room for all of w, to the links that are not faint or that join two groups.
func filterLinks(pool *parallel.Pool, kept, w *sparse.CSR[float64], strongest []float64, group []int32) error {
	indices, values := kept.Indices[:len(w.Values)], kept.Values[:len(w.Values)]
	err := pool.Blocks(w.Rows, anchorBlock, func(_, lo, hi int) {
		n := int(w.Offsets[lo])
		for i := lo; i < hi; i++ {
			others, row := w.Row(i)
			// Every link is written, and overwritten unless it stays: a branch here would be a coin toss.
			for at, j := range others {
				indices[n], values[n] = j, row[at]
				n += one(row[at] >= faint*strongest[i]) | one(row[at] >= faint*strongest[j]) | one(int(j) == i) | one(group[i] != group[j])
			}
			kept.Offsets[i+1] = int64(n) - w.Offsets[lo]
		}
	})
	if err != nil {
		return err
	}
	for lo := 0; lo < w.Rows; lo += anchorBlock {
		hi := min(lo+anchorBlock, w.Rows)
		from, to, length := w.Offsets[lo], kept.Offsets[lo], kept.Offsets[hi]
		copy(indices[to:], indices[from:from+length])
		copy(values[to:], values[from:from+length])
		for i := lo; i < hi; i++ {
			kept.Offsets[i+1] += to
		}
	}
	kept.Indices, kept.Values = indices[:kept.Offsets[w.Rows]], values[:kept.Offsets[w.Rows]]
	return nil
}

func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
