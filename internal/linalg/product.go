package linalg

import (
	"gonum.org/v1/gonum/blas"

	"github.com/ascfast/ascfast/internal/simd"
	"github.com/ascfast/ascfast/parallel"
)

const (
	// tileColumns is the side of the square of a product that one task computes.
	tileColumns = 192
	// chunkRows is how many rows of a tall matrix one call covers. Sums over
	// more rows than this are kept in float64.
	chunkRows = 256
)

// Gemm adds a·b to dst, or aᵀ·b if t is blas.Trans, on the calling goroutine.
func Gemm[T Float](e Engine, dst Matrix[T], t blas.Transpose, a, b Matrix[T]) {
	if dst.Rows == 0 || dst.Columns == 0 || b.Rows == 0 {
		return
	}
	switch dst := any(dst).(type) {
	case Matrix[float32]:
		e.Backend.library().gemm32(dst, t, any(a).(Matrix[float32]), any(b).(Matrix[float32]))
	case Matrix[float64]:
		e.Backend.library().gemm64(dst, t, any(a).(Matrix[float64]), any(b).(Matrix[float64]))
	}
}

// Mul sets dst to a·b. It must overlap neither.
func Mul[T Float](e Engine, dst, a, b Matrix[T]) error {
	// A task has enough work to be worth handing out, and is short enough to cancel.
	rows := min(max(1<<20/max(1, b.Rows*b.Columns)&^15, 96), 4096)
	return e.Pool.Blocks(dst.Rows, rows, func(_, lo, hi int) {
		part := dst.RowRange(lo, hi)
		part.Clear()
		Gemm(e, part, blas.NoTrans, a.RowRange(lo, hi), b)
	})
}

// Cross returns aᵀ diag(weights) b, where nil weights are all 1.
func Cross[T Float](e Engine, a, b Matrix[T], weights []T) (Matrix[float64], error) {
	return cross(e, a, b, weights, false)
}

// Syrk is [Cross] for a product that is known to be symmetric. It computes the
// upper triangle and mirrors it.
func Syrk[T Float](e Engine, a, b Matrix[T], weights []T) (Matrix[float64], error) {
	c, err := cross(e, a, b, weights, true)
	for i := range c.Rows {
		for j := range i {
			c.Values[i*c.Stride+j] = c.Values[j*c.Stride+i]
		}
	}
	return c, err
}

// crossTasks is roughly how many tasks a large cross product is cut into.
const crossTasks = 64

func cross[T Float](e Engine, a, b Matrix[T], weights []T, upper bool) (Matrix[float64], error) {
	down, across := parallel.BlockCount(a.Columns, tileColumns), parallel.BlockCount(b.Columns, tileColumns)
	tiles := max(1, down*across)
	// A product of few tiles is also cut by rows, into parts that are summed in order.
	span := max(chunkRows, parallel.BlockCount(a.Rows, max(1, crossTasks/tiles)))
	parts := make([]Matrix[float64], max(1, parallel.BlockCount(a.Rows, span)))
	for p := range parts {
		parts[p] = NewMatrix[float64](a.Columns, b.Columns)
	}
	scratch := make([]crossScratch[T], e.Pool.Threads())
	err := e.Pool.Try(len(parts)*down*across, func(worker, task int) error {
		part, top, left := task/tiles, task%tiles/across*tileColumns, task%across*tileColumns
		if upper && left < top {
			return nil
		}
		bottom, right := min(top+tileColumns, a.Columns), min(left+tileColumns, b.Columns)
		sum := parts[part].RowRange(top, bottom).ColumnRange(left, right)
		for lo, end := part*span, min((part+1)*span, a.Rows); lo < end && e.Pool.Err() == nil; lo += chunkRows {
			hi := min(lo+chunkRows, end)
			x, y := a.RowRange(lo, hi).ColumnRange(top, bottom), b.RowRange(lo, hi).ColumnRange(left, right)
			if weights != nil {
				y = scratch[worker].weigh(e.SIMD, y, weights[lo:hi])
			}
			scratch[worker].add(e, sum, x, y)
		}
		return e.Pool.Err()
	})
	for _, part := range parts[1:] {
		for i, v := range part.Values {
			parts[0].Values[i] += v
		}
	}
	return parts[0], err
}

type crossScratch[T Float] struct{ weighted, product []T }

func reuse[T Float](buffer *[]T, rows, columns int) Matrix[T] {
	if len(*buffer) < rows*columns {
		*buffer = make([]T, rows*columns)
	}
	return Wrap(rows, columns, *buffer)
}

// weigh returns diag(weights)·y.
func (s *crossScratch[T]) weigh(level simd.Level, y Matrix[T], weights []T) Matrix[T] {
	weighted := reuse(&s.weighted, y.Rows, y.Columns)
	for i, w := range weights {
		row := weighted.Row(i)
		for j, v := range y.Row(i) {
			row[j] = w * v
		}
	}
	return weighted
}

// add adds xᵀy to sum.
func (s *crossScratch[T]) add(e Engine, sum Matrix[float64], x, y Matrix[T]) {
	product := reuse(&s.product, x.Columns, y.Columns)
	product.Clear()
	Gemm(e, product, blas.Trans, x, y)
	for i := range sum.Rows {
		row := sum.Row(i)
		for j, v := range product.Row(i)[:len(row)] {
			row[j] += float64(v)
		}
	}
}
