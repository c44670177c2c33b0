package eigen

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"

	"github.com/ascfast/ascfast/internal/machine/linalg"
	"github.com/ascfast/ascfast/internal/simd"
	"github.com/ascfast/ascfast/parallel"
)

// denseCrossover is the order up to which the dense solver keeps near the block method on a dense matrix (BenchmarkCrossover).
const denseCrossover = 256

// Top returns the count largest eigenvalues of the symmetric n × n matrix a,
// descending, with orthonormal eigenvectors. A count above n is cut down to n.
// It does not modify a, and only the dense solver copies it.
//
// Residual is relative to the largest eigenvalue in magnitude.
func (s Solver) Top(a []float64, n, count int) (pairs *Pairs, err error) {
	defer parallel.Recover(&err)
	if err := s.prepare(count, TopTolerance); err != nil {
		return nil, err
	}
	if n < 1 || len(a)/n != n || len(a)%n != 0 {
		return nil, fmt.Errorf("%d values are not a matrix of order %d, or it is empty", len(a), n)
	}
	count = min(count, n)
	o, err := newDenseOperator(s.engine, linalg.Wrap(n, n, a))
	if err != nil {
		return nil, err
	}
	dense := s.goesDense(n, count, max(denseCrossover, 12*blockWidth(count)))
	if !dense {
		pairs, err = s.iterateDense(o, count)
		dense = err == nil && !pairs.Converged && s.mayFallBack(n)
	}
	if dense {
		pairs, err = s.dense(n, count, o.write)
	}
	if err != nil {
		return nil, err
	}
	pairs.truncate(count)
	scaleBy(pairs.Values, 1/o.gain)
	return pairs, nil
}

// mayFallBack reports whether the dense solver, at a few seconds and 128 MB at
// most, may take over from a block method that is slow to converge.
func (s Solver) mayFallBack(n int) bool { return s.Method == Auto && n <= 4000 }

// denseOperator is gain·a, where the gain is negative, so that the wanted
// eigenvalues are the lowest, and brings the largest entry near 1.
type denseOperator struct {
	engine linalg.Engine
	a      linalg.Matrix[float64]
	gain   float64
	// norm bounds the magnitude of the operator's eigenvalues.
	norm float64
}

func newDenseOperator(e linalg.Engine, a linalg.Matrix[float64]) (*denseOperator, error) {
	sums := make([]float64, a.Rows)
	err := e.Pool.Try(a.Rows, func(_, i int) error {
		var sum float64
		for _, v := range a.Row(i) {
			sum += math.Abs(v)
		}
		if sums[i] = sum; sum-sum == 0 {
			return nil
		}
		if j := slices.IndexFunc(a.Row(i), func(v float64) bool { return v-v != 0 }); j >= 0 {
			return fmt.Errorf("the entry at row %d, column %d is %v; entries must be finite", i, j, a.Row(i)[j])
		}
		return fmt.Errorf("the sum of row %d overflows; scale the matrix down", i)
	})
	norm := cmp.Or(slices.Max(sums), 1)
	_, exponent := math.Frexp(norm)
	gain := math.Ldexp(1, -min(max(exponent, -1000), 1000))
	return &denseOperator{e, a, -gain, gain * norm}, err
}

func (o *denseOperator) entries() int { return o.a.Rows * o.a.Rows }

func (o *denseOperator) write(dst linalg.Matrix[float64]) {
	for at, v := range o.a.Values {
		dst.Values[at] = o.gain * v
	}
}

func (o *denseOperator) step(dst, x, z linalg.Matrix[float64], k simd.Step[float64], lo, hi int) {
	product := linalg.NewMatrix[float64](hi-lo, x.Columns)
	linalg.Gemm(o.engine, product, blas.NoTrans, o.a.RowRange(lo, hi), x)
	for at, v := range product.Values {
		at += lo * x.Columns
		dst.Values[at] = k.A*(o.gain*v) + k.X*x.Values[at] + k.Z*z.Values[at]
	}
}

func (s Solver) iterateDense(o *denseOperator, count int) (*Pairs, error) {
	sp := plainSpace(o.engine, o, o.a.Rows)
	b, err := newBlock(sp, blockWidth(count), s.Seed)
	if err != nil {
		return nil, err
	}
	lower, upper, err := spectrumEnds(sp, s.Seed)
	if err != nil {
		return nil, err
	}
	size := cmp.Or(max(-lower, upper), 1)
	upper = max(upper, lower+1e-6*size)
	c := chebyshev{
		count: count, tolerance: s.Tolerance,
		scale:  func([]float64, int) float64 { return size * max(1, leastResidual/s.Tolerance) },
		filter: filter{lower, (lower + upper) / 2, upper},
		bound:  o.norm,
		budget: 5000,
	}
	if s.mayFallBack(sp.n) {
		// The dense solver costs about as much as this many products.
		c.budget = max(100, 2*float64(sp.n)/float64(b.x.Columns))
	}
	residual, err := runChebyshev(b, c)
	if err != nil {
		return nil, err
	}
	return b.result("chebyshev", count, residual, s.Tolerance)
}
