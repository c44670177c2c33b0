package linalg

import (
	"slices"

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
	if e.SIMD.HasBlockKernels() && dst.Columns%simd.BlockColumns == 0 && (dst.Columns <= narrowColumns || !e.Backend.Native()) {
		gemmByKernel(e.SIMD, dst, t, a, b)
		return
	}
	switch dst := any(dst).(type) {
	case Matrix[float32]:
		e.Backend.library().gemm32(dst, t, any(a).(Matrix[float32]), any(b).(Matrix[float32]))
	case Matrix[float64]:
		e.Backend.library().gemm64(dst, t, any(a).(Matrix[float64]), any(b).(Matrix[float64]))
	}
}

// narrowColumns is the width up to which the kernel beats OpenBLAS, which packs its operands (BenchmarkGemm).
const narrowColumns = 128

func gemmByKernel[T Float](level simd.Level, dst Matrix[T], t blas.Transpose, a, b Matrix[T]) {
	p := simd.Product{Rows: dst.Rows, Columns: dst.Columns, DstRow: dst.Stride, ARow: a.Stride, ADepth: 1, BRow: b.Stride}
	if t == blas.Trans {
		p.ARow, p.ADepth = 1, a.Stride
	}
	// The part of b that a tile reads then stays in the first-level cache.
	const depth = 128
	for k := 0; k < b.Rows; k += depth {
		p.Depth = min(depth, b.Rows-k)
		simd.Gemm(level, dst.Values, a.Values[k*p.ADepth:], b.Values[k*b.Stride:], p)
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
			var w []T
			if weights != nil {
				w = weights[lo:hi]
			}
			scratch[worker].add(e, sum, x, scratch[worker].prepare(e.SIMD, y, w), upper && left == top)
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

type crossScratch[T Float] struct{ weighted, product, halves []T }

func reuse[T Float](buffer *[]T, rows, columns int) Matrix[T] {
	if len(*buffer) < rows*columns {
		*buffer = make([]T, rows*columns)
	}
	return Wrap(rows, columns, *buffer)
}

// prepare returns diag(weights)·y, with columns added up to a width that the kernels take.
func (s *crossScratch[T]) prepare(level simd.Level, y Matrix[T], weights []T) Matrix[T] {
	width := Padded(y.Columns)
	if y.Columns == width && weights == nil {
		return y
	}
	ready := reuse(&s.weighted, y.Rows, width)
	if y.Columns != width || y.Stride != width {
		ready.CopyFrom(y)
		y = ready
	}
	if weights != nil {
		if s.halves == nil {
			s.halves = slices.Repeat([]T{0.5}, tileColumns)
		}
		simd.Combine(level, ready.Values, y.Values, y.Values, s.halves[:width], s.halves[:width], weights)
	}
	return ready
}

// add adds xᵀy to sum, or at least its upper triangle.
func (s *crossScratch[T]) add(e Engine, sum Matrix[float64], x, y Matrix[T], upper bool) {
	band := x.Columns
	if upper {
		band = 24
	}
	for top := 0; top < x.Columns; top += band {
		bottom := min(top+band, x.Columns)
		product := reuse(&s.product, bottom-top, y.Columns-top)
		product.Clear()
		Gemm(e, product, blas.Trans, x.ColumnRange(top, bottom), y.ColumnRange(top, y.Columns))
		for i := range product.Rows {
			row := sum.Row(top + i)[top:]
			for j, v := range product.Row(i)[:len(row)] {
				row[j] += float64(v)
			}
		}
	}
}
