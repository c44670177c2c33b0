package eigen

import (
	"errors"
	"fmt"
	"math"

	"github.com/ascfast/ascfast/internal/linalg"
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
// Residual is relative to each μ, or to a thirtieth of the last if that is more.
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
	if err := checkGraph(w, mass, start); err != nil {
		return nil, err
	}
	count = min(count, w.Rows)
	g, err := newGraph(s.Pool, w, mass, tau)
	if errors.Is(err, errOverflow) {
		return s.solveShrunk(w, mass, tau, count, start)
	}
	if err != nil {
		return nil, err
	}
	if tau == 0 {
		g.findNulls(count)
	}
	switch {
	case g.nulls == count:
		pairs = newPairs("components", make([]float64, count), linalg.NewMatrix[float64](w.Rows, count))
	case s.goesDense(w.Rows, count, sparseCrossover):
		pairs, err = s.denseGraph(g, count)
	default:
		pairs, err = s.iterateGraph(g, count, start)
	}
	if err != nil {
		return nil, err
	}
	g.restore(pairs)
	return pairs, nil
}

// sparseCrossover is the order up to which the dense solver is the faster on a graph (BenchmarkCrossover).
const sparseCrossover = 96

func checkGraph(w *sparse.CSR[float64], mass []float64, start *Pairs) error {
	if err := w.Validate(); err != nil {
		return err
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

// solveShrunk solves a graph whose degrees overflow, in smaller units.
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

func (s Solver) denseGraph(g *graph, count int) (*Pairs, error) {
	pairs, err := s.dense(g.w.Rows, count, g.symmetric)
	if err != nil {
		return nil, err
	}
	for i, mass := range g.mass {
		scaleBy(pairs.matrix().Row(i), math.Sqrt(g.unit)/math.Sqrt(mass))
	}
	return pairs, nil
}

// restore takes pairs from the solvers' units to the caller's.
func (g *graph) restore(pairs *Pairs) {
	for j, value := range pairs.Values {
		pairs.Values[j] = max(value, 0) * g.scale
	}
	scaleBy(pairs.Vectors, 1/math.Sqrt(g.unit))
	g.settleLightNodes(pairs)
	writeNulls(pairs.matrix(), g, 1)
}

// tinyValue is the eigenvalue of A below which a residual need not follow it down.
const tinyValue = 1e-9

// goal returns the test of convergence for the graph's count lowest pairs.
func (g *graph) goal(count int, tolerance float64) goal {
	return goal{count, tolerance, func(values []float64) []float64 {
		// τ lifts the whole spectrum, and what matters is the height above its foot.
		foot := 0.99 * values[0]
		least := (values[count-1] - foot) / 30
		scales := make([]float64, count)
		for j, value := range values {
			// In a dense graph any vector at all has a residual of only the spread.
			scales[j] = max(min(max(value-foot, least), g.spread), tinyValue, 1e-14/tolerance)
		}
		return scales
	}}
}

// iterateGraph tries the block methods from the cheapest up, each starting from the last.
func (s Solver) iterateGraph(g *graph, count int, start *Pairs) (*Pairs, error) {
	if g.contrast < 1e20 {
		pairs, err := filterGraph[float32](s, g, count, start, 2000)
		if err != nil || pairs.Converged {
			return pairs, err
		}
		start = pairs
	}
	pairs, err := filterGraph[float64](s, g, count, start, 20000)
	if err == nil && !pairs.Converged && s.Method == Auto && g.w.Rows <= 4000 {
		return s.denseGraph(g, count)
	}
	return pairs, err
}

func filterGraph[T linalg.Float](s Solver, g *graph, count int, start *Pairs, budget float64) (*Pairs, error) {
	sp, err := graphSpace[T](s.engine(), g)
	if err != nil {
		return nil, err
	}
	b, err := newBlock(sp, blockWidth(count), s.Seed)
	if err != nil {
		return nil, err
	}
	b.fixed = g.nulls
	writeNulls(b.x, g, g.unit)
	c := chebyshev{goal: g.goal(count, s.Tolerance), filter: filter{0, g.upper / 4, g.upper}, bound: 2, budget: budget}
	residual, err := runChebyshev(b, c)
	if err != nil {
		return nil, err
	}
	return b.result("chebyshev", c.goal, residual), nil
}
