package cut

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/graph"
)

// spectrum is the lowest solutions of (D + τI - W) u = μ M u for a graph, with uᵀMu = 1.
// M is the volumes plus τ for the normalised cut, and the mean degree for the ratio cut.
// Values are rescaled as if the largest 1 - μ were 1, which it is where τ = 0.
type spectrum struct {
	*eigen.Pairs
	graph           *graph.Graph
	degree, mass    []float64
	meanDegree, tau float64
}

// A graph of up to smallGraph entries is solved closely, which takes
// milliseconds and keeps the seed from moving the nodes on a border.
const (
	smallGraph     = 1 << 16
	smallTolerance = 1e-3
)

// solve returns count pairs of a graph, or all that it has.
func solve(g *graph.Graph, count int, o Options) (s *spectrum, err error) {
	s = &spectrum{graph: g, mass: make([]float64, g.Nodes())}
	if s.degree, err = g.Degrees(o.Pool); err != nil {
		return nil, err
	}
	s.meanDegree = cmp.Or(floats.Sum(s.degree)/float64(g.Nodes()), 1)
	s.tau = max(o.Regularization, 0) * s.meanDegree
	for i, volume := range volumes(g, s.degree) {
		if s.mass[i] = volume + s.tau; o.Ratio || s.mass[i] == 0 {
			s.mass[i] = s.meanDegree
		}
	}
	// A graph was checked as it was read, and Moderate keeps its sums finite.
	solver := o.Solver
	solver.Validated = true
	if !g.Dense() && g.Inner == nil && g.Entries() <= smallGraph {
		solver.Tolerance = cmp.Or(solver.Tolerance, smallTolerance)
	}
	switch count = min(count, g.Nodes()); {
	case g.Dense():
		err = s.solveDense(solver, count)
	case s.tau > 0:
		// This solver counts self-loops as part of the degrees, which only a learned graph's are.
		if g.Inner == nil {
			err = g.DropLoops(o.Pool)
		}
		if err == nil {
			s.Pairs, err = solver.Regularized(g.Matrix(), s.tau, count, nil)
		}
	default:
		s.Pairs, err = solver.Laplacian(g.Matrix(), s.mass, count, nil)
	}
	if err != nil {
		return nil, err
	}
	top := 1.0
	if s.Values[0] < 1 {
		top -= s.Values[0]
	}
	for j, mu := range s.Values {
		s.Values[j] = max(0, 1-(1-mu)/top)
	}
	return s, nil
}

// volumes returns each node's degree with the weight that lies within it.
func volumes(g *graph.Graph, degrees []float64) []float64 {
	if g.Inner == nil {
		return degrees
	}
	return floats.AddTo(make([]float64, len(degrees)), degrees, g.Inner)
}

// outcome returns how the solve went, without its vectors.
func (s *spectrum) outcome() eigen.Pairs {
	return eigen.Pairs{Solver: s.Solver, Converged: s.Converged, Residual: s.Residual}
}

// solveDense turns the weights into I - M^-½ (D + τI - W) M^-½ in place, and back again.
func (s *spectrum) solveDense(solver eigen.Solver, count int) error {
	root := func(i int) float64 { return math.Sqrt(s.mass[i]) }
	err := s.graph.Conjugate(solver.Pool, func(i int) float64 { return 1 / root(i) }, func(i int) float64 { return 1 - (s.degree[i]+s.tau)/s.mass[i] })
	if err != nil {
		return err
	}
	if s.Pairs, err = top(solver, s.graph.Matrix().Values, s.graph.Nodes(), count); err != nil {
		return err
	}
	for j, lambda := range s.Values {
		s.Values[j] = 1 - lambda
	}
	for i := range s.graph.Nodes() {
		floats.Scale(1/root(i), s.vectorsAt(i))
	}
	err = s.graph.Conjugate(solver.Pool, root, func(int) float64 { return 0 })
	s.RepairLightNodes(s.graph.Row, s.mass, s.tau)
	return err
}

// top solves loosely, unless a tolerance is given. It solves again if the
// eigenvalues prove to lie so near 1, or 0, that the residual could blur them.
func top(solver eigen.Solver, a []float64, n, count int) (*eigen.Pairs, error) {
	const looseTolerance, margin = 1e-4, 100
	loose := solver
	loose.Tolerance = cmp.Or(solver.Tolerance, looseTolerance)
	pairs, err := loose.Top(a, n, count)
	if err != nil || solver.Tolerance > 0 || pairs.Count == 1 || pairs.Residual == 0 {
		return pairs, err
	}
	if scale := min(pairs.Values[0]-pairs.Values[pairs.Count-1], math.Abs(pairs.Values[1])); margin*pairs.Residual < scale {
		return pairs, nil
	}
	return solver.Top(a, n, count)
}

// vectorsAt returns a node's entry of every eigenvector.
func (s *spectrum) vectorsAt(node int) []float64 { return s.Vectors[node*s.Count : (node+1)*s.Count] }
