package eigen

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ascfast/ascfast/internal/machine/linalg"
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
	// mass weighs the inner product.
	mass []T
}

// plainSpace has the ordinary inner product.
func plainSpace(e linalg.Engine, o operator[float64], n int) *space[float64] {
	return &space[float64]{e, o, n, slices.Repeat([]float64{1}, n)}
}

// rowBlock is the number of rows in one task of a pass over a block.
const rowBlock = 512

// taskRows returns how many rows of a product with a block are worth a task.
func (s *space[T]) taskRows(width int) int {
	return min(max(24, (1<<18)/(width*(1+s.entries()/s.n))/24*24), 2048)
}

// sweep is step over all rows.
func (s *space[T]) sweep(dst, x, z linalg.Matrix[T], k simd.Step[T]) error {
	return s.Pool.Blocks(s.n, s.taskRows(x.Columns), func(_, lo, hi int) { s.step(dst, x, z, k, lo, hi) })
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
			size := T(0x1p-15 / math.Sqrt(float64(s.mass[i])))
			for row := x.Row(i); len(row) >= 4; row = row[4:] {
				bits := random.Uint64()
				row[0], row[1] = size*T(int16(bits)), size*T(int16(bits>>16))
				row[2], row[3] = size*T(int16(bits>>32)), size*T(int16(bits>>48))
			}
		}
	})
}

// combine sets dstᵢⱼ to weightsᵢ·(aⱼ·xᵢⱼ + bⱼ·yᵢⱼ), where nil weights are all 1.
func (s *space[T]) combine(dst, x, y linalg.Matrix[T], a, b []float64, weights []T) error {
	factors, ones := linalg.Converted[T](linalg.Wrap(2, len(a), slices.Concat(a, b))), slices.Repeat([]T{1}, rowBlock)
	return s.Pool.Blocks(s.n, rowBlock, func(_, lo, hi int) {
		some := ones[:hi-lo]
		if weights != nil {
			some = weights[lo:hi]
		}
		simd.Combine(s.SIMD, dst.RowRange(lo, hi).Values, x.RowRange(lo, hi).Values, y.RowRange(lo, hi).Values,
			factors.Row(0), factors.Row(1), some)
	})
}

// dots returns the inner product of each column of x with the same column of y.
func (s *space[T]) dots(x, y linalg.Matrix[T]) ([]float64, error) {
	return s.columnSums(x.Columns, func(sums []T, lo, hi int) {
		simd.ColumnDots(s.SIMD, sums, x.RowRange(lo, hi).Values, y.RowRange(lo, hi).Values, s.mass[lo:hi])
	})
}

// columnSums adds up, in order, what add puts into width zeros for each run of at most rowBlock rows.
func (s *space[T]) columnSums(width int, add func(sums []T, lo, hi int)) ([]float64, error) {
	rows := min(s.taskRows(width), rowBlock)
	// Tasks write their sums often, so each has cache lines of its own.
	stride := width + 16
	parts, total := make([]T, stride*parallel.BlockCount(s.n, rows)), make([]float64, width)
	err := s.Pool.Blocks(s.n, rows, func(_, lo, hi int) { add(parts[lo/rows*stride:][:width], lo, hi) })
	for ; len(parts) > 0; parts = parts[stride:] {
		for j, v := range parts[:width] {
			total[j] += float64(v)
		}
	}
	return total, err
}
