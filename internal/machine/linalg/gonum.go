package linalg

import (
	"gonum.org/v1/gonum/blas"
	gonumblas "gonum.org/v1/gonum/blas/gonum"
	gonumlapack "gonum.org/v1/gonum/lapack/gonum"
)

type gonumLibrary struct{}

func (gonumLibrary) build() string { return "gonum" }

func (gonumLibrary) vectorBits() int { return 0 }

func (gonumLibrary) gemm32(dst Matrix[float32], t blas.Transpose, a, b Matrix[float32]) {
	serialGemm(gonumblas.Implementation{}.Sgemm, dst, t, a, b)
}

func (gonumLibrary) gemm64(dst Matrix[float64], t blas.Transpose, a, b Matrix[float64]) {
	serialGemm(gonumblas.Implementation{}.Dgemm, dst, t, a, b)
}

// gemmRoutine is sgemm or dgemm.
type gemmRoutine[T Float] func(tA, tB blas.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int)

func (gemm gemmRoutine[T]) add(dst Matrix[T], t blas.Transpose, a, b Matrix[T]) {
	gemm(t, blas.NoTrans, dst.Rows, dst.Columns, b.Rows, 1, a.Values, a.Stride, b.Values, b.Stride, 1, dst.Values, dst.Stride)
}

// serialGemm cuts a product into pieces too small for gonum to start goroutines.
func serialGemm[T Float](gemm gemmRoutine[T], dst Matrix[T], t blas.Transpose, a, b Matrix[T]) {
	const rows, columns = 64, 192
	for top := 0; top < dst.Rows; top += rows {
		bottom := min(top+rows, dst.Rows)
		band := a.RowRange(top, bottom)
		if t == blas.Trans {
			band = a.ColumnRange(top, bottom)
		}
		for left := 0; left < dst.Columns; left += columns {
			right := min(left+columns, dst.Columns)
			gemm.add(dst.RowRange(top, bottom).ColumnRange(left, right), t, band, b.ColumnRange(left, right))
		}
	}
}

func (gonumLibrary) inverseCholesky(a Matrix[float64]) bool {
	var l gonumlapack.Implementation
	return l.Dpotrf(blas.Upper, a.Rows, a.Values, a.Stride) && l.Dtrtri(blas.Upper, blas.NonUnit, a.Rows, a.Values, a.Stride)
}

// lowest does not use gonum's Dsyev, which is many times slower (BenchmarkLowest) and cannot be cancelled.
func (gonumLibrary) lowest(e Engine, a Matrix[float64], count int) ([]float64, Matrix[float64], error) {
	e.Backend.calls.add(callQL)
	return lowestByQL(e, a, count)
}
