package graph

import (
	"math"
	"math/bits"

	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

// FromSparse returns the graph of a valid square matrix, which it never
// changes, and copies only if that is not symmetric or stores zeros.
func FromSparse(pool *parallel.Pool, w *sparse.CSR[float64]) (*Graph, error) {
	g := &Graph{w: *w, borrowed: true}
	whole := survey{extent: noExtent()}
	err := parallel.Reduce(pool, w.Rows, g.blockNodes(), func(_, lo, hi int) survey { return surveyRows(w, lo, hi) }, whole.merge)
	if err != nil {
		return nil, err
	}
	if whole.fault != nil {
		return nil, whole.fault
	}
	g.extent, g.Loops, g.Directed = whole.extent, whole.loops, whole.imbalance != 0
	g.looped = g.Loops > 0
	switch {
	case g.Directed:
		err = g.addReverse(pool)
	case whole.zeros > 0:
		err = g.tidy(pool)
	}
	return g, err
}

// survey is what one pass over some rows finds.
type survey struct {
	extent
	loops, zeros int
	// imbalance sums a hash of each edge, negated for those that run downwards.
	// It is zero for a symmetric matrix, and for one other in 2⁶⁴.
	imbalance uint64
	fault     error
}

func surveyRows(w *sparse.CSR[float64], lo, hi int) survey {
	s := survey{extent: noExtent()}
	for i := lo; i < hi; i++ {
		columns, weights := w.Row(i)
		weights = weights[:len(columns)]
		for at, j := range columns {
			switch weight := weights[at]; {
			case !usable(weight):
				return survey{fault: weightError(i, int(j), weight)}
			case weight == 0:
				s.zeros++
			case int(j) == i:
				s.loops++
			default:
				s.include(weight)
				s.imbalance += signedHash(int64(i), int64(j), weight)
			}
		}
	}
	return s
}

func (s *survey) merge(other survey) {
	s.extent.merge(other.extent)
	s.loops, s.zeros, s.imbalance = s.loops+other.loops, s.zeros+other.zeros, s.imbalance+other.imbalance
	if s.fault == nil {
		s.fault = other.fault
	}
}

// signedHash changes sign, and nothing else, when i and j change places. It
// has no branch, since the direction of an edge cannot be predicted.
func signedHash(i, j int64, weight float64) uint64 {
	down := (j - i) >> 63
	swap := (i ^ j) & down
	hash := fold(fold(uint64((i^swap)<<32|(j^swap))) ^ math.Float64bits(weight))
	return (fold(hash) ^ uint64(down)) - uint64(down)
}

func fold(x uint64) uint64 {
	high, low := bits.Mul64(x^0x2d358dccaa6c78a5, 0x9e3779b97f4a7c15)
	return high ^ low
}
