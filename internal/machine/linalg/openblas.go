//go:build openblas && cgo

package linalg

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/netlib/blas/netlib"
	"gonum.org/v1/netlib/lapack/lapacke"

	"github.com/ascfast/ascfast/internal/machine/openblas"
)

const linked = true

func native(calls *tally) library { return openblasLibrary{calls} }

// ClaimProcess stops OpenBLAS's own threads for good. It is for the start of a
// program in which nothing else uses OpenBLAS.
func ClaimProcess() {
	openblas.StopWorkers()
	go warmUp()
}

// warmUp has an idle core pay for OpenBLAS's first calls, whose page faults
// take longer than all the dense algebra of a small fit.
func warmUp() {
	const order = 16
	a := NewMatrix[float64](order, order)
	for i := range order {
		for j := range order {
			a.Row(i)[j] = 1 / float64(1+max(i-j, j-i))
		}
	}
	dsyevr(a, order)
	openblasLibrary{}.inverseCholesky(a)
}

type openblasLibrary struct{ calls *tally }

func (openblasLibrary) build() string { return openblas.Config() }

func (openblasLibrary) vectorBits() int { return openblas.VectorBits() }

func (l openblasLibrary) gemm32(dst Matrix[float32], t blas.Transpose, a, b Matrix[float32]) {
	l.calls.add(callSgemm)
	openblas.Call(func() { gemmRoutine[float32](netlib.Implementation{}.Sgemm).add(dst, t, a, b) })
}

func (l openblasLibrary) gemm64(dst Matrix[float64], t blas.Transpose, a, b Matrix[float64]) {
	l.calls.add(callDgemm)
	openblas.Call(func() { gemmRoutine[float64](netlib.Implementation{}.Dgemm).add(dst, t, a, b) })
}

func (l openblasLibrary) inverseCholesky(a Matrix[float64]) (ok bool) {
	l.calls.add(callDpotrf)
	mustBeSquare(a)
	openblas.Call(func() {
		ok = lapacke.Dpotrf('U', a.Rows, a.Values, a.Stride) && lapacke.Dtrtri('U', 'N', a.Rows, a.Values, a.Stride)
	})
	return ok
}

// mustBeSquare stands in for the checks of length that lapacke leaves out.
func mustBeSquare(a Matrix[float64]) {
	if a.Rows != a.Columns || a.Stride < a.Columns || len(a.Values) < (a.Rows-1)*a.Stride+a.Columns {
		panic("linalg: the matrix is not square, or its values are too few")
	}
}

func (l openblasLibrary) lowest(e Engine, a Matrix[float64], count int) ([]float64, Matrix[float64], error) {
	mustBeSquare(a)
	// A range that ends among equal eigenvalues can come back short, with no
	// error. A wider one cures that, and the full range needs no such cut.
	for _, asked := range []int{count, min(2*count+8, a.Rows), a.Rows} {
		l.calls.add(callDsyevr)
		got, err := interruptible(e.Pool, a.Rows, func() pairs { return dsyevr(a, asked) })
		if err != nil {
			return nil, Matrix[float64]{}, err
		}
		if len(got.values) == asked && got.vectors.Finite() {
			return got.values[:count], got.vectors.ColumnRange(0, count), nil
		}
	}
	return nil, Matrix[float64]{}, errEigensolve
}

type pairs struct {
	values  []float64
	vectors Matrix[float64]
}

// dsyevr returns as many of the count lowest pairs as LAPACK finds. It leaves a as it was.
func dsyevr(a Matrix[float64], count int) pairs {
	n := a.Rows
	// Only the full range takes the fast path, by relatively robust representations.
	span, columns := byte('I'), count
	if count > n/4 {
		span, columns = 'A', n
	}
	diagonal := make([]float64, n)
	for i := range n {
		diagonal[i] = a.Row(i)[i]
	}
	var (
		found         [1]int32
		values        = make([]float64, n)
		vectors       = NewMatrix[float64](n, columns)
		support       = make([]int32, 2*n)
		work, integer = make([]float64, 70*n), make([]int32, 10*n)
		ok            bool
	)
	openblas.Call(func() {
		ok = lapacke.Dsyevr('V', span, 'U', n, a.Values, a.Stride, 0, 0, 1, count, 0, found[:],
			values, vectors.Values, vectors.Stride, support, work, len(work), integer, len(integer))
	})
	// The call overwrote the diagonal and the upper triangle, but not the lower.
	for i := range n {
		a.Row(i)[i] = diagonal[i]
		for j, v := range a.Row(i)[:i] {
			a.Values[j*a.Stride+i] = v
		}
	}
	if !ok {
		return pairs{}
	}
	return pairs{values[:min(count, int(found[0]))], vectors}
}
