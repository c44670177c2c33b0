package linalg

import (
	"gonum.org/v1/gonum/blas"

	"github.com/ascfast/ascfast/internal/simd"
)

// Gemm adds a·b to dst, or aᵀ·b if t is blas.Trans, on the calling goroutine.
func Gemm[T Float](e Engine, dst Matrix[T], t blas.Transpose, a, b Matrix[T]) {
	if dst.Rows == 0 || dst.Columns == 0 || b.Rows == 0 {
		return
	}
	library, whole := e.Backend.library(), 0
	if !libraryKeepsUp(library.vectorBits(), e.SIMD.VectorBits(), dst, t, b.Rows) {
		whole = dst.Columns - dst.Columns%simd.BlockColumns
	}
	if whole > 0 {
		gemmByKernel(e.SIMD, dst.ColumnRange(0, whole), t, a, b)
	}
	if whole < dst.Columns {
		gemmByLibrary(library, dst.ColumnRange(whole, dst.Columns), t, a, b.ColumnRange(whole, b.Columns))
	}
}

// libraryKeepsUp reports whether a library comes within about a tenth of the
// kernel on a product, given the widths of their registers (BenchmarkGemm).
func libraryKeepsUp[T Float](theirs, ours int, dst Matrix[T], t blas.Transpose, depth int) bool {
	// From these sizes, packing the operands costs OpenBLAS little.
	const leastSide, leastDoubleColumns = 96, 512
	// Up to this volume it does not pack them on AVX-512, which suits the bands of a Gram matrix.
	const unpackedVolume = 1e6
	_, single := any(T(0)).(float32)
	switch {
	case theirs != ours || ours == 0:
		return theirs >= ours
	case dst.Columns%simd.BlockColumns != 0:
		return true
	case theirs == 512 && t == blas.Trans && dst.Rows <= bandRows:
		return dst.Rows*dst.Columns*depth <= unpackedVolume
	case single:
		return min(dst.Rows, dst.Columns) >= leastSide
	}
	return theirs == 256 && dst.Rows >= leastSide && dst.Columns >= leastDoubleColumns
}

func gemmByLibrary[T Float](l library, dst Matrix[T], t blas.Transpose, a, b Matrix[T]) {
	switch dst := any(dst).(type) {
	case Matrix[float32]:
		l.gemm32(dst, t, any(a).(Matrix[float32]), any(b).(Matrix[float32]))
	case Matrix[float64]:
		l.gemm64(dst, t, any(a).(Matrix[float64]), any(b).(Matrix[float64]))
	}
}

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
