package eigen

import (
	"errors"
	"math"
	"slices"

	"github.com/ascfast/ascfast/internal/machine/linalg"
	"github.com/ascfast/ascfast/internal/simd"
)

// block is a set of vectors that an iteration improves.
type block[T linalg.Float] struct {
	*space[T]
	x, spare linalg.Matrix[T]
	// fixed counts the leading columns, which are exact null vectors and stay as they are.
	fixed int
	// values are the columns' Ritz values, ascending.
	values []float64
}

func newBlock[T linalg.Float](s *space[T], width int, seed uint64) (*block[T], error) {
	b := &block[T]{space: s, x: linalg.NewMatrix[T](s.n, width), spare: linalg.NewMatrix[T](s.n, width)}
	return b, s.randomize(b.x, seed)
}

// result returns the block's count lowest pairs, or all of them if another method is to go on from there.
func (b *block[T]) result(solver string, count int, residual, tolerance float64) (*Pairs, error) {
	if !(residual <= tolerance) {
		count = b.x.Columns
	}
	vectors := linalg.NewMatrix[float64](b.n, count)
	err := b.Pool.Blocks(b.n, rowBlock, func(_, lo, hi int) {
		linalg.Convert(vectors.RowRange(lo, hi), b.x.RowRange(lo, hi).ColumnRange(0, count))
	})
	return &Pairs{count, b.values[:count], vectors.Values, solver, residual <= tolerance, residual}, err
}

// rotate replaces the block by its product with a small matrix.
func (b *block[T]) rotate(by linalg.Matrix[float64]) error {
	b.x, b.spare = b.spare, b.x
	return linalg.Mul(b.Engine, b.x, b.spare, linalg.Converted[T](by))
}

// errCollapsed means that the columns of a block could not be made independent.
var errCollapsed = errors.New("the eigensolver's vectors collapsed; try the dense solver")

// whitening returns the upper triangular W for which x·W is orthonormal. Where
// the columns are too nearly dependent for one such step, it first takes others.
func (b *block[T]) whitening() (linalg.Matrix[float64], error) {
	for range 6 {
		gram, err := linalg.Syrk(b.Engine, b.x, b.x, b.mass)
		if err != nil {
			return gram, err
		}
		w, growth, err := whiten(b.Engine, gram, roundoff[T]())
		if err != nil || growth <= maxGrowth {
			return w, err
		}
		if err := b.rotate(w); err != nil {
			return w, err
		}
	}
	return linalg.Matrix[float64]{}, errCollapsed
}

// maxGrowth bounds how much a whitening may magnify rounding in the Gram matrix.
const maxGrowth = 2000

// roundoff returns the spacing of T at 1.
func roundoff[T linalg.Float]() float64 {
	if _, single := any(T(0)).(float32); single {
		return 0x1p-23
	}
	return 0x1p-52
}

// whiten returns the upper triangular W with WᵀGW = I, and the factor by which
// it magnifies errors in G. It raises the diagonal of a G that is singular
// within noise, and the factor is then large.
func whiten(e linalg.Engine, gram linalg.Matrix[float64], noise float64) (w linalg.Matrix[float64], growth float64, err error) {
	n := gram.Rows
	w = linalg.NewMatrix[float64](n, n)
	for shift := 0.0; shift < 1; shift = max(30*shift, 8*noise) {
		w.CopyFrom(gram)
		for i := range n {
			w.Row(i)[i] *= 1 + shift
		}
		ok, err := e.Whiten(w)
		if err != nil {
			return w, 0, err
		}
		if !ok {
			continue
		}
		squares := make([]float64, n)
		for i := range n {
			length := gram.Row(i)[i]
			for j, v := range w.Row(i) {
				squares[j] += v * length * v
			}
		}
		for _, square := range squares {
			growth = max(growth, square)
		}
		if shift > 0 {
			growth = math.Inf(1)
		}
		return w, growth, nil
	}
	return w, 0, errCollapsed
}

// rayleighRitz turns the block into the best orthonormal eigenvectors that it spans.
func (b *block[T]) rayleighRitz() error {
	w, err := b.whitening()
	if err != nil {
		return err
	}
	if err := b.apply(b.spare, b.x); err != nil {
		return err
	}
	h, err := linalg.Syrk(b.Engine, b.x, b.spare, b.mass)
	if err != nil {
		return err
	}
	if b.values, w, err = ritz(b.Engine, h, w, b.fixed, w.Columns); err != nil {
		return err
	}
	return b.rotate(w)
}

// ritz returns the count lowest eigenpairs of h within the span of the
// orthonormal basis w, whose first columns are fixed null vectors.
func ritz(e linalg.Engine, h, w linalg.Matrix[float64], fixed, count int) ([]float64, linalg.Matrix[float64], error) {
	free := w.ColumnRange(fixed, w.Columns)
	product := linalg.NewMatrix[float64](h.Rows, free.Columns)
	if err := linalg.Mul(e, product, h, free); err != nil {
		return nil, w, err
	}
	projected, err := linalg.Syrk(e, free, product, nil)
	if err != nil {
		return nil, w, err
	}
	values, vectors, err := e.Lowest(projected, count-fixed)
	if err != nil {
		return nil, w, err
	}
	rotation := linalg.NewMatrix[float64](w.Rows, count)
	rotation.CopyFrom(w.ColumnRange(0, fixed))
	return append(make([]float64, fixed), values...), rotation, linalg.Mul(e, rotation.ColumnRange(fixed, count), free, vectors)
}

// residuals leaves Ax - θx in the spare block, and returns the lengths of its columns.
func (b *block[T]) residuals() ([]float64, error) {
	ones, minus := slices.Repeat([]T{1}, max(rowBlock, b.x.Columns)), make([]T, b.x.Columns)
	for j, value := range b.values {
		minus[j] = T(-value)
	}
	lengths, err := b.columnSums(b.x.Columns, func(sums []T, lo, hi int) {
		b.step(b.spare, b.x, b.x, simd.Step[T]{A: 1}, lo, hi)
		r := b.spare.RowRange(lo, hi).Values
		simd.Combine(b.SIMD, r, b.x.RowRange(lo, hi).Values, r, minus, ones[:len(minus)], ones[:hi-lo])
		simd.ColumnDots(b.SIMD, sums, r, r, b.mass[lo:hi])
	})
	for j, square := range lengths {
		lengths[j] = math.Sqrt(square)
	}
	return lengths, err
}
