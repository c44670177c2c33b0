package rows

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/ascfast/ascfast/sparse"
)

// Sparse returns a source over a sparse matrix. It copies nothing, and a fit
// or a model works on the nonzeros alone. Only Read expands rows, the few that
// it is asked for. If the matrix is not valid, reading the source fails.
func Sparse(matrix *sparse.CSR[float32]) Source { return SparseExact(matrix, nil) }

// isSparse reports whether m is a matrix of github.com/james-bowman/sparse, or the transpose of one.
func isSparse(m mat.Matrix) bool {
	if transposed, ok := m.(mat.Untransposer); ok {
		return isSparse(transposed.Untranspose())
	}
	_, ok := m.(interface{ NNZ() int })
	return ok
}

func sparseCopy(m mat.Matrix) Source {
	matrix, err := sparse.FromMatrix[float64](m)
	if err != nil {
		return broken{err}
	}
	return SparseExact(Narrow(matrix))
}

// CheckSparse returns the first fault of a sparse matrix as an [*Error], or nil.
func CheckSparse[T sparse.Float](matrix *sparse.CSR[T]) error {
	err := matrix.Validate()
	if err == nil {
		return nil
	}
	if matrix != nil && len(matrix.Indices) == len(matrix.Values) {
		if at := slices.IndexFunc(matrix.Values, func(x T) bool { return x*0 != 0 }); at >= 0 {
			next, _ := slices.BinarySearch(matrix.Offsets, int64(at)+1)
			return &Error{Row: next - 1, Column: int(matrix.Indices[at]), Err: fmt.Errorf("%v is %w", matrix.Values[at], ErrNotFinite)}
		}
	}
	return &Error{Row: -1, Column: -1, Err: fmt.Errorf("%w: %w", ErrShape, err)}
}

// AsSparse returns the matrix of a source that [Sparse] made, or nil for any
// other source, and the weights that [Weighted] gave it, if any.
func AsSparse(source Source) (matrix *sparse.CSR[float32], weights []float64) {
	switch s := source.(type) {
	case sparseSource:
		return s.matrix, nil
	case weighted:
		if matrix, _ = AsSparse(s.Source); matrix != nil {
			return matrix, s.weights
		}
	}
	return nil, nil
}

type sparseSource struct {
	matrix *sparse.CSR[float32]
	exact  []float64
}

func (s sparseSource) Dims() (rows, columns int) { return s.matrix.Rows, s.matrix.Columns }

func (s sparseSource) Read(first, count int, scratch *Scratch) (Block, error) {
	if s.exact != nil {
		return Block{Float64: expand(scratch.Float64(count*s.matrix.Columns), s.matrix, s.exact, first, count)}, nil
	}
	return Block{Float32: expand(scratch.Float32(count*s.matrix.Columns), s.matrix, s.matrix.Values, first, count)}, nil
}

// expand fills dst with count rows from first on, of a pattern with the given values.
func expand[T sparse.Float](dst []T, pattern *sparse.CSR[float32], values []T, first, count int) []T {
	clear(dst)
	for i := range count {
		for at := pattern.Offsets[first+i]; at < pattern.Offsets[first+i+1]; at++ {
			dst[i*pattern.Columns+int(pattern.Indices[at])] = values[at]
		}
	}
	return dst
}
