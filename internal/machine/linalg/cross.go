package linalg

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/internal/simd"
	"github.com/ascfast/ascfast/parallel"
)

const (
	// tileColumns is the side of the square of a product that one task computes.
	tileColumns = 192
	// chunkRows is how many rows of a tall matrix one call covers. Sums over
	// more rows than this are kept in float64.
	chunkRows = 256
	// crossTasks is roughly how many tasks a large product is cut into.
	crossTasks = 64
	// bandRows is the step of the staircase that covers an upper triangle.
	bandRows = 24
)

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

func cross[T Float](e Engine, a, b Matrix[T], weights []T, upper bool) (Matrix[float64], error) {
	down, across := parallel.BlockCount(a.Columns, tileColumns), parallel.BlockCount(b.Columns, tileColumns)
	tiles := max(1, down*across)
	// A product of few tiles is also cut by rows, into parts that are summed in order.
	span := chunkRows * max(1, parallel.BlockCount(parallel.BlockCount(a.Rows, chunkRows), max(1, crossTasks/tiles)))
	parts := parallel.BlockCount(a.Rows, span)
	total, later := NewMatrix[float64](a.Columns, b.Columns), reuse[float64](&e.scratch.parts, max(0, parts-1)*a.Columns, b.Columns)
	part := func(p int) Matrix[float64] {
		if p == 0 {
			return total
		}
		return later.RowRange((p-1)*a.Columns, p*a.Columns)
	}
	err := e.Pool.Try(parts*down*across, func(worker, task int) error {
		p, top, left := task/tiles, task%tiles/across*tileColumns, task%across*tileColumns
		bottom, right := min(top+tileColumns, a.Columns), min(left+tileColumns, b.Columns)
		sum, scratch := part(p).RowRange(top, bottom).ColumnRange(left, right), &e.scratch.workers[worker]
		sum.Clear()
		if upper && left < top {
			return nil
		}
		for lo, end := p*span, min((p+1)*span, a.Rows); lo < end && e.Pool.Err() == nil; lo += chunkRows {
			hi := min(lo+chunkRows, end)
			x, y := a.RowRange(lo, hi).ColumnRange(top, bottom), b.RowRange(lo, hi).ColumnRange(left, right)
			var w []T
			if weights != nil {
				w = weights[lo:hi]
			}
			addCross(e, &scratch.product, sum, x, weigh(e.SIMD, scratch, y, w), upper && left == top)
		}
		return e.Pool.Err()
	})
	for p := 1; p < parts; p++ {
		floats.Add(total.Values, part(p).Values[:len(total.Values)])
	}
	return total, err
}

// weigh returns diag(weights)·y, with columns added up to a width that the kernels take.
func weigh[T Float](level simd.Level, scratch *workerScratch, y Matrix[T], weights []T) Matrix[T] {
	width := Padded(y.Columns)
	if y.Columns == width && weights == nil {
		return y
	}
	ready := reuse[T](&scratch.weighted, y.Rows, width)
	if y.Columns != width || y.Stride != width {
		ready.Clear()
		ready.CopyFrom(y)
		y = ready
	}
	if weights != nil {
		halves := reuse[T](&scratch.factors, 1, width).Values
		for j := range halves {
			halves[j] = 0.5
		}
		simd.Combine(level, ready.Values, y.Values, y.Values, halves, halves, weights)
	}
	return ready
}

// addCross adds xᵀy to sum, or at least its upper triangle.
func addCross[T Float](e Engine, room *buffer, sum Matrix[float64], x, y Matrix[T], upper bool) {
	band := x.Columns
	if upper {
		band = bandRows
	}
	for top := 0; top < x.Columns; top += band {
		bottom := min(top+band, x.Columns)
		product := reuse[T](room, bottom-top, y.Columns-top)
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
