package affinity

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/cut"
	"github.com/ascfast/ascfast/internal/machine/linalg"
	"github.com/ascfast/ascfast/kernel"
)

// sparseTolerance is the residual of a sparse solve, against 1 - λ.
const sparseTolerance = 0.02

// Top returns the count largest eigenpairs of D^-1/2 W D^-1/2.
func (m *Matrix) Top(count int) (*eigen.Pairs, error) {
	if m.graph != nil {
		return m.topSparse(count)
	}
	return TopDense(m.solver, linalg.Wrap(len(m.linked), len(m.linked), m.dense), count)
}

// TopDense is [eigen.Solver.Top] for a finite matrix whose largest eigenvalue is near 1, and whose others fall steeply.
func TopDense(solver eigen.Solver, a linalg.Matrix[float64], count int) (*eigen.Pairs, error) {
	if solver.Method != eigen.Dsyevr {
		if pairs, err := lanczos(Engine(solver), a, count, solver.Seed); pairs != nil || err != nil {
			return pairs, err
		}
	}
	return solver.Top(a.Values, a.Rows, count)
}

// Engine returns an engine with the solver's settings.
func Engine(s eigen.Solver) linalg.Engine { return linalg.NewEngine(s.Pool, s.Backend, s.SIMD) }

func (m *Matrix) topSparse(count int) (*eigen.Pairs, error) {
	solver := m.solver
	solver.Tolerance = sparseTolerance
	pairs, err := solver.Laplacian(m.graph, nil, count, nil)
	if err != nil {
		return nil, err
	}
	for j, mu := range pairs.Values {
		pairs.Values[j] = 1 - mu
	}
	for i, root := range m.roots {
		floats.Scale(root, pairs.Vectors[i*pairs.Count:][:pairs.Count])
	}
	return pairs, nil
}

// lost is the squared length, against that of a usual row, below which a row of eigenvectors is mostly rounding.
const lost = 1e-10

// Embed returns every point's entries of the first k eigenvectors, scaled to
// unit length. A point too remote for them to place takes those of its nearest.
func (m *Matrix) Embed(pairs *eigen.Pairs, k int) (kernel.Points, error) {
	k = min(k, pairs.Count)
	unit := cut.UnitRows(pairs.Vectors, pairs.Count, slices.Repeat([]float64{1}, k))
	row := slices.Repeat([]int32{-1}, m.all.Len())
	var placed, strays []int32
	for i, point := range m.linked {
		if v := pairs.Vectors[i*pairs.Count:][:k]; floats.Dot(v, v) > lost/float64(len(m.linked)) {
			row[point], placed = int32(i), append(placed, point)
		}
	}
	for point, i := range row {
		if i < 0 {
			strays = append(strays, int32(point))
		}
	}
	switch {
	case placed == nil:
		return kernel.NewPoints(len(row), k), nil
	case strays == nil:
		return unit, nil
	}
	near, err := kernel.Nearest(m.solver.Pool, m.solver.SIMD, m.all.Pick(strays), m.all.Pick(placed), 1)
	if err != nil {
		return kernel.Points{}, err
	}
	for i, point := range strays {
		row[point] = row[placed[near.Index[i]]]
	}
	return unit.Pick(row), nil
}
