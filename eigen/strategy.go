package eigen

import (
	"errors"
	"math"

	"github.com/ascfast/ascfast/internal/machine/linalg"
)

// sparseCrossover is the order up to which a graph gets the dense solver, whose
// exact answer then takes about a millisecond at most (BenchmarkCrossover).
const sparseCrossover = 128

// The total degree after which a Chebyshev filter gives way to the next method.
const (
	singleBudget = 500
	doubleBudget = 1500
	lastBudget   = 20_000
)

// attempt is a block method, which may start from the pairs of an earlier one.
type attempt func(s Solver, g *graph, count int, start *Pairs) (*Pairs, error)

// lowest returns at least count lowest pairs of the graph's operator A. Depth
// is that of a breadth-first search, or zero if it is not known.
func (s Solver) lowest(g *graph, count int, start *Pairs, depth int) (*Pairs, error) {
	n := g.w.Rows
	if g.nulls == count {
		return newPairs("components", make([]float64, count), linalg.NewMatrix[float64](n, count)), nil
	}
	if s.goesDense(n, count, sparseCrossover) {
		return s.denseGraph(g, count)
	}
	var latest *Pairs
	for _, try := range s.plan(g, count, depth) {
		pairs, err := try(s, g, count, start)
		// A breakdown is left to the next attempt, which has more digits or another method.
		if errors.Is(err, errCollapsed) || errors.Is(err, linalg.ErrNotFinite) {
			continue
		}
		if err != nil || pairs.Converged {
			return pairs, err
		}
		latest, start = pairs, pairs
	}
	if s.mayFallBack(n) {
		return s.denseGraph(g, count)
	}
	if latest == nil {
		return nil, errCollapsed
	}
	return latest, nil
}

// plan lists the block methods to try, from the cheapest up.
func (s Solver) plan(g *graph, count, depth int) (attempts []attempt) {
	// The lowest eigenvalues fall as 1/depth², so that a filter needs a degree like the depth.
	// The two methods are level near this bound (BenchmarkLaplacian).
	deep := depth*depth > 100*blockWidth(count)
	roomy := g.w.Rows >= 4*blockWidth(count)
	single := g.contrast < 1e20
	if single && !(deep && roomy) {
		attempts = append(attempts, filtered[float32](singleBudget))
	}
	if !deep && (!single || len(g.w.Indices) <= cachedEntries) {
		attempts = append(attempts, filtered[float64](doubleBudget))
	}
	if roomy && single && s.Tolerance >= 1e-3 {
		attempts = append(attempts, multilevel[float32])
	}
	if roomy {
		return append(attempts, multilevel[float64])
	}
	return append(attempts, filtered[float64](lastBudget))
}

func (s Solver) denseGraph(g *graph, count int) (*Pairs, error) {
	pairs, err := s.dense(g.w.Rows, g.kept(count), g.symmetric)
	if err != nil {
		return nil, err
	}
	for i, mass := range g.mass {
		scaleBy(pairs.matrix().Row(i), math.Sqrt(g.unit)/math.Sqrt(mass))
	}
	return pairs, nil
}

// kept returns how many pairs a solve is to give. A coarse graph's also start the finer one's spare vectors.
func (g *graph) kept(count int) int {
	if g.hasFiner {
		return lobpcgWidth(count)
	}
	return count
}

// graphBlock returns a block of the graph's null vectors, then those of start that follow them, then noise.
func graphBlock[T linalg.Float](s Solver, g *graph, width int, start *Pairs) (*block[T], error) {
	sp, err := graphSpace[T](s.engine, g)
	if err != nil {
		return nil, err
	}
	b, err := newBlock(sp, width, s.Seed)
	if err != nil {
		return nil, err
	}
	if start != nil {
		if err := b.startFrom(start.matrix().ColumnRange(0, min(start.Count, width))); err != nil {
			return nil, err
		}
	}
	b.fixed = g.nulls
	writeNulls(b.x, g, g.unit)
	return b, nil
}

// tinyValue is the eigenvalue of A below which errors need not follow it down.
const tinyValue = 1e-9

// height returns what the error of eigenvalue j is measured against, among the
// count wanted. τ lifts the whole spectrum, so this is a height above its foot.
func height(values []float64, j, count int) float64 {
	foot := 0.99 * values[0]
	return max(values[j]-foot, (values[count-1]-foot)/30, tinyValue)
}

// filtered returns Chebyshev-filtered subspace iteration with the given budget.
func filtered[T linalg.Float](budget float64) attempt {
	return func(s Solver, g *graph, count int, start *Pairs) (*Pairs, error) {
		b, err := graphBlock[T](s, g, blockWidth(count), start)
		if err != nil {
			return nil, err
		}
		// A first cut that is too high costs a little, and one that is too low a whole pass.
		cut := g.upper * min(max(0.25, 1.2*math.Sqrt(float64(b.x.Columns)/float64(b.n))), 0.8)
		c := chebyshev{count: count, tolerance: s.Tolerance, filter: filter{0, cut, g.upper}, bound: 2, budget: budget}
		// By Kato and Temple, an eigenvalue's error is below the squared residual over the gap.
		c.scale = func(values []float64, j int) float64 {
			own := height(values, j, count)
			gap := max(own, values[len(values)-1]-values[j])
			// In a dense graph any vector at all has a residual of only the spread.
			return max(min(math.Sqrt(own*gap), g.spread), leastResidual/s.Tolerance)
		}
		if start != nil && start.Count >= count {
			if c.cut, err = b.warmCut(count, c.cut); err != nil {
				return nil, err
			}
		}
		residual, err := runChebyshev(b, c)
		if err != nil {
			return nil, err
		}
		return b.result("chebyshev", g.kept(count), residual, s.Tolerance)
	}
}

// multilevel is LOBPCG with a multigrid preconditioner. It starts from the
// pairs of the coarser graph, unless it is given others.
func multilevel[T linalg.Float](s Solver, g *graph, count int, start *Pairs) (*Pairs, error) {
	if err := g.coarsen(s.Pool); err != nil {
		return nil, err
	}
	if coarse := g.coarse; start == nil && coarse != nil && coarse.w.Rows >= lobpcgWidth(count) {
		rough := s
		rough.Tolerance, rough.Method = 2*LaplacianTolerance, Iterative
		// Only a graph that is deep comes here without a start, and so is its coarser one.
		depth := 0
		if coarse.w.Rows > 100*blockWidth(count) {
			depth = coarse.w.Rows
		}
		pairs, err := rough.lowest(coarse, count, nil, depth)
		if err != nil {
			return nil, err
		}
		if start, err = pairs.pick(s.Pool, g.aggregate); err != nil {
			return nil, err
		}
	}
	b, err := graphBlock[T](s, g, lobpcgWidth(count), start)
	if err != nil {
		return nil, err
	}
	if err := b.rayleighRitz(); err != nil {
		return nil, err
	}
	residual, err := runLOBPCG(b, g, count, s.Tolerance)
	if err != nil {
		return nil, err
	}
	return b.result("lobpcg", g.kept(count), residual, s.Tolerance)
}
