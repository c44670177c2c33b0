package eigen

import (
	"context"
	"fmt"

	"github.com/ascfast/ascfast/internal/machine/linalg"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

// Backend is a library of dense linear algebra. Its zero value is OpenBLAS
// where the build tag openblas linked it, and otherwise pure Go.
type Backend = linalg.Backend

// NewBackend returns the backend called "openblas" or "go", or for "" and "auto" the best one built in.
func NewBackend(name string) (Backend, error) { return linalg.New(name) }

// Method is a family of eigensolvers.
type Method uint8

const (
	// Auto takes the dense solver for small problems, and block methods for the rest.
	Auto Method = iota
	// Dsyevr solves the dense matrix: by dsyevr on OpenBLAS, and by QL in pure Go.
	Dsyevr
	// Iterative takes a block method, unless the block would be as large as the matrix.
	Iterative
)

// MaxDense is the largest order that the dense solver takes, at 3.2 GB a copy.
const MaxDense = 20_000

// The default tolerances.
const (
	// LaplacianTolerance is enough for clustering.
	LaplacianTolerance = 0.1
	// TopTolerance is small because the top eigenvalues of an affinity often nearly tie.
	TopTolerance = 1e-8
	// LowestTolerance keeps the error of a vector well under a percent.
	LowestTolerance = 0.003
)

// leastResidual is the residual, beside the operator's norm, that meets any
// tolerance, since rounding in float64 allows little less.
const leastResidual = 1e-13

// Solver holds the settings of eigensolves. Its zero value is usable, but set
// SIMD to [kernel.BestSIMD] for speed. It may be used by several goroutines.
type Solver struct {
	// Pool runs the work and carries its context. Nil means all cores.
	Pool    *parallel.Pool
	Backend Backend
	SIMD    kernel.SIMD
	Method  Method
	// Seed keys the random starts.
	Seed uint64
	// Tolerance bounds [Pairs.Residual]. Zero means the default of each call.
	Tolerance float64
	// Validated spares a sparse matrix its check. The caller must know that it passes [sparse.CSR.Validate].
	Validated bool

	// engine is set on a call's own copy of the solver.
	engine linalg.Engine
}

// Pairs is a list of eigenvalues and their eigenvectors.
type Pairs struct {
	Count  int
	Values []float64
	// Vectors is n × Count and row-major: column j belongs to Values[j].
	Vectors []float64
	// Solver names what ran last: dsyevr, ql, chebyshev, lobpcg, randomized,
	// or components where those alone gave the answer.
	Solver string
	// Converged is false if the work ran out before Residual met the tolerance.
	Converged bool
	// Residual is the largest relative residual of a block method, as each call
	// defines it. The dense solver is exact but for rounding, and reports zero.
	Residual float64
}

func (p *Pairs) matrix() linalg.Matrix[float64] {
	return linalg.Wrap(len(p.Vectors)/max(p.Count, 1), p.Count, p.Vectors)
}

// truncate keeps the first count pairs.
func (p *Pairs) truncate(count int) {
	all := p.matrix()
	kept := linalg.Wrap(all.Rows, count, p.Vectors)
	if count < p.Count {
		kept.CopyFrom(all.ColumnRange(0, count))
	}
	p.Count, p.Values, p.Vectors = count, p.Values[:count], kept.Values
}

// newPairs copies the first len(values) columns of vectors.
func newPairs[T linalg.Float](solver string, values []float64, vectors linalg.Matrix[T]) *Pairs {
	columns := linalg.Converted[float64](vectors.ColumnRange(0, len(values)))
	return &Pairs{Count: len(values), Values: values, Vectors: columns.Values, Solver: solver, Converged: true}
}

// prepare checks the settings and fills in their defaults.
func (s *Solver) prepare(count int, tolerance float64) error {
	switch {
	case count < 1:
		return fmt.Errorf("cannot find %d eigenpairs; ask for at least 1", count)
	case s.Method > Iterative:
		return fmt.Errorf("there is no eigensolver method %d; use Auto, Dsyevr or Iterative", s.Method)
	case !(s.Tolerance >= 0 && s.Tolerance < 1):
		return fmt.Errorf("the tolerance is %v; it must be from 0 to below 1", s.Tolerance)
	}
	if s.Tolerance == 0 {
		s.Tolerance = tolerance
	}
	if s.Pool == nil {
		s.Pool = parallel.New(context.Background(), 0)
	}
	s.engine = linalg.NewEngine(s.Pool, s.Backend, s.SIMD)
	return s.Pool.Err()
}

// blockWidth returns how many vectors a block method carries. The spare ones
// open a gap between the wanted eigenvalues and the rest.
func blockWidth(count int) int { return linalg.Padded(count + max(4, count/8)) }

// goesDense reports whether the dense solver is to run, given the order up to which Auto takes it.
func (s Solver) goesDense(n, count, crossover int) bool {
	if s.Method == Auto {
		return n <= max(crossover, 2*blockWidth(count))
	}
	return s.Method == Dsyevr || n < blockWidth(count)
}

// dense returns the lowest pairs of the matrix of order n that fill writes.
func (s Solver) dense(n, count int, fill func(linalg.Matrix[float64])) (*Pairs, error) {
	if n > MaxDense {
		return nil, fmt.Errorf("the dense eigensolver takes up to %d rows, not %d; use the iterative one, or ask for fewer pairs", MaxDense, n)
	}
	a := linalg.NewMatrix[float64](n, n)
	fill(a)
	values, vectors, err := s.engine.Lowest(a, count)
	if err != nil {
		return nil, err
	}
	return newPairs(s.Backend.Eigensolver(), values, vectors), nil
}
