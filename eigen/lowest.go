package eigen

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/internal/machine/linalg"
	"github.com/ascfast/ascfast/internal/simd"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

// Lowest returns the count smallest eigenvalues of a symmetric, positive semidefinite
// matrix, ascending, with orthonormal eigenvectors. Its entries may have any sign;
// for a graph, [Solver.Laplacian] is much faster. A count above its order is cut down to that.
//
// Residual is relative to an eigenvalue a few places past the last.
func (s Solver) Lowest(a *sparse.CSR[float64], count int) (pairs *Pairs, err error) {
	defer parallel.Recover(&err)
	if err := cmp.Or(s.prepare(count, LowestTolerance), s.checkGraph(a, nil, nil)); err != nil {
		return nil, err
	}
	n, norm := a.Rows, math.SmallestNonzeroFloat64
	for i := range n {
		_, entries := a.Row(i)
		if norm = max(norm, floats.Norm(entries, 1)); math.IsInf(norm, 0) {
			return nil, fmt.Errorf("the sum of row %d overflows; scale the matrix down", i)
		}
	}
	count = min(count, n)
	dense := s.goesDense(n, count, denseCrossover)
	if !dense {
		pairs, err = s.iterateSparse(a, norm, count)
		dense = err == nil && !pairs.Converged && s.mayFallBack(n)
	}
	if dense {
		pairs, err = s.dense(n, count, func(dst linalg.Matrix[float64]) {
			for i := range n {
				columns, entries := a.Row(i)
				for at, j := range columns {
					dst.Row(i)[j] += entries[at] / norm
				}
			}
		})
	}
	if err != nil {
		return nil, err
	}
	pairs.truncate(count)
	scaleBy(pairs.Values, norm)
	return pairs, nil
}

// iterateSparse solves a / norm, written as a graph with weights of either sign.
func (s Solver) iterateSparse(a *sparse.CSR[float64], norm float64, count int) (*Pairs, error) {
	g := simd.Graph[float64]{Offsets: a.Offsets, Indices: a.Indices, Weights: make([]float64, len(a.Values)), Ground: make([]float64, a.Rows)}
	for i := range a.Rows {
		for at := a.Offsets[i]; at < a.Offsets[i+1]; at++ {
			if g.Ground[i] += a.Values[at] / norm; int(a.Indices[at]) != i {
				g.Weights[at] = -a.Values[at] / norm
			}
		}
	}
	b, err := newBlock(plainSpace(s.engine, &graphOperator[float64]{s.SIMD, g}, a.Rows), blockWidth(count), s.Seed)
	if err != nil {
		return nil, err
	}
	residual, err := runChebyshev(b, chebyshev{
		count: count, tolerance: s.Tolerance, filter: filter{0, 0.1, 1}, bound: 1, budget: 20_000,
		scale: func(values []float64, _ int) float64 { return max(values[len(values)-1], leastGap) },
	})
	if err != nil {
		return nil, err
	}
	return b.result("chebyshev", count, residual, s.Tolerance)
}
