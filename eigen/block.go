package eigen

import (
	"errors"
	"math"
	"math/rand/v2"

	"github.com/ascfast/ascfast/internal/linalg"
	"github.com/ascfast/ascfast/internal/simd"
	"github.com/ascfast/ascfast/parallel"
)

// operator is a matrix A that is self-adjoint in some inner product.
type operator[T linalg.Float] interface {
	// step sets the rows [lo, hi) of dst to k.A·(Ax) + k.X·x + k.Z·z. dst may be z.
	step(dst, x, z linalg.Matrix[T], k simd.Step[T], lo, hi int)
	// entries returns the number of stored entries.
	entries() int
}

// space is an operator with its inner product, and the means to work in it.
type space[T linalg.Float] struct {
	linalg.Engine
	operator[T]
	n int
	// mass weighs the inner product. Nil means all ones.
	mass []T
}

// rowBlock is the number of rows in one task of a pass over a block.
const rowBlock = 512

// sweep is step over all rows.
func (s *space[T]) sweep(dst, x, z linalg.Matrix[T], k simd.Step[T]) error {
	rows := min(max(32, (1<<20)/(x.Columns*(1+s.entries()/s.n))&^3), 2048)
	return s.Pool.Blocks(s.n, rows, func(_, lo, hi int) { s.step(dst, x, z, k, lo, hi) })
}

// apply sets dst to Ax.
func (s *space[T]) apply(dst, x linalg.Matrix[T]) error {
	return s.sweep(dst, x, x, simd.Step[T]{A: 1})
}

// randomize fills x with noise that favours no direction of the inner product.
func (s *space[T]) randomize(x linalg.Matrix[T], seed uint64) error {
	return s.Pool.Blocks(x.Rows, rowBlock, func(_, lo, hi int) {
		random := rand.NewPCG(seed, uint64(lo))
		for i := lo; i < hi; i++ {
			size := T(0x1p-15)
			if s.mass != nil {
				size /= T(math.Sqrt(float64(s.mass[i])))
			}
			for row := x.Row(i); len(row) >= 4; row = row[4:] {
				bits := random.Uint64()
				row[0], row[1] = size*T(int16(bits)), size*T(int16(bits>>16))
				row[2], row[3] = size*T(int16(bits>>32)), size*T(int16(bits>>48))
			}
		}
	})
}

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

// residuals returns |Ax - θx| for the first count columns.
func (b *block[T]) residuals(count int) ([]float64, error) {
	total, values := make([]float64, count), make([]T, count)
	for j := range values {
		values[j] = T(b.values[j])
	}
	err := parallel.Reduce(b.Pool, b.n, rowBlock/4, func(_, lo, hi int) []T {
		b.step(b.spare, b.x, b.x, simd.Step[T]{A: 1}, lo, hi)
		sum := make([]T, len(values))
		for i := lo; i < hi; i++ {
			mass, x, ax := T(1), b.x.Row(i)[:len(sum)], b.spare.Row(i)[:len(sum)]
			if b.mass != nil {
				mass = b.mass[i]
			}
			for j, value := range values {
				r := ax[j] - value*x[j]
				sum[j] += mass * r * r
			}
		}
		return sum
	}, func(sum []T) {
		for j, v := range sum {
			total[j] += float64(v)
		}
	})
	for j, square := range total {
		total[j] = math.Sqrt(square)
	}
	return total, err
}
