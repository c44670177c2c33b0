package graph

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/parallel"
)

// piece is a graph that is ready for its eigenproblem.
type piece struct {
	*Graph
	degree     []float64
	meanDegree float64
	// roots, in a shaved piece, is the node whose eigenvector entries each node takes.
	roots []int32
}

func newPiece(pool *parallel.Pool, g *Graph) (*piece, error) {
	if err := g.moderate(pool); err != nil {
		return nil, err
	}
	p := &piece{Graph: g, degree: make([]float64, g.Nodes())}
	total, err := g.sumOver(pool, func(i int) (degree float64) {
		neighbors, weights := g.row(i)
		for at, j := range neighbors {
			if int(j) != i {
				degree += weights[at]
			}
		}
		p.degree[i] = degree
		return degree
	})
	p.meanDegree = cmp.Or(total/float64(g.Nodes()), 1)
	return p, err
}

// spectrum is the lowest solutions of (D + τI - W) u = μ M u for a piece, with uᵀMu = 1.
// M is D + τI for the normalised cut, and the mean degree for the ratio cut.
type spectrum struct {
	*piece
	*eigen.Pairs
	mass []float64
	tau  float64
	// top is the largest 1 - μ. Values are rescaled as if it were 1, which it is where τ = 0.
	top float64
}

// A graph of up to smallGraph entries is solved closely, which takes
// milliseconds and keeps the seed from moving the nodes on a border.
const (
	smallGraph     = 1 << 16
	smallTolerance = 1e-3
)

// solve returns count pairs, with τ as the given share of the mean degree.
func (p *piece) solve(solver eigen.Solver, ratio bool, share float64, count int) (*spectrum, error) {
	s := &spectrum{piece: p, mass: make([]float64, p.Nodes()), tau: share * p.meanDegree}
	for i, degree := range p.degree {
		if s.mass[i] = degree + s.tau; ratio || s.mass[i] == 0 {
			s.mass[i] = p.meanDegree
		}
	}
	if !p.dense() && len(p.w.Values) <= smallGraph {
		solver.Tolerance = cmp.Or(solver.Tolerance, smallTolerance)
	}
	var err error
	switch {
	case p.dense():
		err = s.solveDense(solver, count)
	case s.tau > 0:
		// Only this solver would count self-loops, as part of the degrees.
		if err = p.dropLoops(solver.Pool); err == nil {
			s.Pairs, err = solver.Regularized(&p.w, s.tau, count, nil)
		}
	default:
		s.Pairs, err = solver.Laplacian(&p.w, s.mass, count, nil)
	}
	if err != nil {
		return nil, err
	}
	for node, root := range p.roots {
		copy(s.vectorsAt(node), s.vectorsAt(int(root)))
	}
	s.top = 1
	if s.Values[0] < 1 {
		s.top -= s.Values[0]
	}
	for j, mu := range s.Values {
		s.Values[j] = max(0, 1-(1-mu)/s.top)
	}
	return s, nil
}

// solveDense turns the weights into I - M^-½ (D + τI - W) M^-½ in place, and back again.
func (s *spectrum) solveDense(solver eigen.Solver, count int) error {
	root := func(i int) float64 { return math.Sqrt(s.mass[i]) }
	err := s.conjugate(solver.Pool, func(i int) float64 { return 1 / root(i) }, func(i int) float64 { return 1 - (s.degree[i]+s.tau)/s.mass[i] })
	if err != nil {
		return err
	}
	if s.Pairs, err = top(solver, s.w.Values, s.Nodes(), count); err != nil {
		return err
	}
	for j, lambda := range s.Values {
		s.Values[j] = 1 - lambda
	}
	for i := range s.Nodes() {
		floats.Scale(1/root(i), s.vectorsAt(i))
	}
	err = s.conjugate(solver.Pool, root, func(int) float64 { return 0 })
	s.RepairLightNodes(s.row, s.mass, s.tau)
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

// spectra is the spectrum of each detached group that shares the clusters, largest first.
type spectra []*spectrum

// lowest merges the spectra. It returns their count lowest eigenvalues, or all,
// and how many of those each group has. Every group has at least its zero.
func (ss spectra) lowest(count int) (mu []float64, shares []int) {
	mu, shares = make([]float64, len(ss)), slices.Repeat([]int{1}, len(ss))
	for len(mu) < count {
		best, least := -1, math.Inf(1)
		for group, s := range ss {
			if shares[group] < s.Count && s.Values[shares[group]] < least {
				best, least = group, s.Values[shares[group]]
			}
		}
		if best < 0 {
			break
		}
		mu = append(mu, least)
		shares[best]++
	}
	return mu, shares
}

// outcome returns, without its vectors, the first solve that fell short, or else the first of all.
func (ss spectra) outcome() eigen.Pairs {
	s := ss[max(0, slices.IndexFunc(ss, func(s *spectrum) bool { return !s.Converged }))]
	return eigen.Pairs{Solver: s.Solver, Converged: s.Converged, Residual: s.Residual}
}
