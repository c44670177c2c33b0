package eigen

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

// Laplacian returns the count smallest μ of (D - W)u = μMu, ascending, with
// uᵀMu = 1. W must be symmetric and not negative, D holds its row sums, and M
// is the diagonal matrix of mass. A nil mass means M = D, with 1 for a node that
// has no weight. A count above the number of nodes is cut down to that.
//
// The first pairs are exact: μ = 0 and the indicator of a component, from the
// one with the most members down. start, which may be nil, is the answer for a
// similar graph on the same nodes. No argument is modified.
//
// The square of Residual estimates the relative error of each μ, or its error
// beside a thirtieth of the last μ if that is the larger.
func (s Solver) Laplacian(w *sparse.CSR[float64], mass []float64, count int, start *Pairs) (*Pairs, error) {
	return s.solveGraph(w, mass, 0, count, start)
}

// Regularized returns the count largest λ of Wu = λ(D + τI)u as μ = 1 - λ,
// ascending, with uᵀ(D + τI)u = 1. A positive τ keeps the eigenvectors off the
// dangling scraps of real networks. With τ = 0 it is [Solver.Laplacian].
func (s Solver) Regularized(w *sparse.CSR[float64], tau float64, count int, start *Pairs) (*Pairs, error) {
	if !(tau >= 0) || math.IsInf(tau, 0) {
		return nil, fmt.Errorf("τ is %v; it must be finite and not negative", tau)
	}
	return s.solveGraph(w, nil, tau, count, start)
}

func (s Solver) solveGraph(w *sparse.CSR[float64], mass []float64, tau float64, count int, start *Pairs) (pairs *Pairs, err error) {
	defer parallel.Recover(&err)
	if err := s.prepare(count, LaplacianTolerance); err != nil {
		return nil, err
	}
	if err := s.checkGraph(w, mass, start); err != nil {
		return nil, err
	}
	huge, zeros, err := scanWeights(s.Pool, w)
	if err != nil {
		return nil, err
	}
	if huge || tau > hugeWeight {
		return s.solveShrunk(w, mass, tau, count, start)
	}
	order, depth := localOrder(w, zeros)
	if order == nil {
		return s.solveOrdered(w, mass, tau, count, start, depth)
	}
	if w, err = permute(s.Pool, w, order); err != nil {
		return nil, err
	}
	if mass, err = pickRows(s.Pool, mass, 1, order); err != nil {
		return nil, err
	}
	if start, err = start.pick(s.Pool, order); err != nil {
		return nil, err
	}
	if pairs, err = s.solveOrdered(w, mass, tau, count, start, depth); err != nil {
		return nil, err
	}
	return pairs.pick(s.Pool, inverse(order))
}

func (s Solver) solveOrdered(w *sparse.CSR[float64], mass []float64, tau float64, count int, start *Pairs, depth int) (*Pairs, error) {
	count = min(count, w.Rows)
	g, err := newGraph(s.Pool, w, mass, slices.Repeat([]float64{tau}, w.Rows))
	if err != nil {
		return nil, err
	}
	if tau == 0 {
		g.findNulls(count)
	}
	pairs, err := s.lowest(g, count, start, depth)
	if err != nil {
		return nil, err
	}
	pairs.truncate(count)
	g.restore(pairs)
	return pairs, nil
}

// scanWeights refuses a negative weight. It reports whether any is so large
// that a degree could overflow, and whether any is zero.
func scanWeights(pool *parallel.Pool, w *sparse.CSR[float64]) (huge, zero bool, err error) {
	const size = 1 << 16
	var anyHuge, anyZero atomic.Bool
	err = pool.Try(parallel.BlockCount(len(w.Values), size), func(_, task int) error {
		for at, weight := range w.Values[task*size : min((task+1)*size, len(w.Values))] {
			switch {
			case weight > hugeWeight:
				anyHuge.Store(true)
			case weight == 0:
				anyZero.Store(true)
			case weight < 0:
				at += task * size
				row, _ := slices.BinarySearch(w.Offsets, int64(at)+1)
				return fmt.Errorf("the weight at row %d, column %d is %v; weights cannot be negative", row-1, w.Indices[at], weight)
			}
		}
		return nil
	})
	return anyHuge.Load(), anyZero.Load(), err
}

// hugeWeight leaves room for the sum of any number of weights.
const hugeWeight = 0x1p950

func (s Solver) checkGraph(w *sparse.CSR[float64], mass []float64, start *Pairs) error {
	if !s.Validated {
		if err := w.Validate(); err != nil {
			return err
		}
	}
	switch {
	case w.Rows != w.Columns || w.Rows == 0:
		return fmt.Errorf("the graph's matrix is %d × %d; it must be square and not empty", w.Rows, w.Columns)
	case mass != nil && len(mass) != w.Rows:
		return fmt.Errorf("%d nodes come with %d masses", w.Rows, len(mass))
	case start != nil && (len(start.Vectors) != start.Count*w.Rows || len(start.Values) != start.Count):
		return fmt.Errorf("the start is not %d pairs on %d nodes", start.Count, w.Rows)
	case start != nil && !start.matrix().Finite():
		return errors.New("the start has an entry that is not finite")
	}
	for i, m := range mass {
		if !(m > 0) || math.IsInf(m, 0) {
			return fmt.Errorf("the mass of node %d is %v; masses must be positive and finite", i, m)
		}
	}
	return nil
}

// solveShrunk solves a graph whose degrees could overflow, in smaller units.
func (s Solver) solveShrunk(w *sparse.CSR[float64], mass []float64, tau float64, count int, start *Pairs) (*Pairs, error) {
	const factor = 0x1p-80
	shrunk := *w
	shrunk.Values = make([]float64, len(w.Values))
	for at, weight := range w.Values {
		shrunk.Values[at] = factor * weight
	}
	pairs, err := s.solveGraph(&shrunk, mass, factor*tau, count, start)
	if err != nil {
		return nil, err
	}
	if mass == nil {
		scaleBy(pairs.Vectors, math.Sqrt(factor))
	} else {
		scaleBy(pairs.Values, 1/factor)
	}
	return pairs, nil
}

func scaleBy(values []float64, factor float64) {
	for i := range values {
		values[i] *= factor
	}
}

// restore takes pairs from the solvers' units to the caller's.
func (g *graph) restore(pairs *Pairs) {
	for j, value := range pairs.Values {
		pairs.Values[j] = max(value, 0) * g.scale
	}
	scaleBy(pairs.Vectors, 1/math.Sqrt(g.unit))
	pairs.RepairLightNodes(g.w.Row, g.mass, g.ground[0])
	writeNulls(pairs.matrix(), g, 1)
}
