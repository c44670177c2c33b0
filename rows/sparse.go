package rows

import (
	"github.com/ascfast/ascfast/sparse"
)

// Sparse returns a source over a sparse matrix. It copies nothing, and a fit
// or a model works on the nonzeros alone. Only Read expands rows, the few that
// it is asked for.
func Sparse(matrix *sparse.CSR[float32]) Source { return sparseSource{matrix} }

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

type sparseSource struct{ matrix *sparse.CSR[float32] }

func (s sparseSource) Dims() (rows, columns int) { return s.matrix.Rows, s.matrix.Columns }

func (s sparseSource) Read(first, count int, scratch *Scratch) (Block, error) {
	width := s.matrix.Columns
	values := scratch.Float32(count * width)
	clear(values)
	for i := range count {
		columns, entries := s.matrix.Row(first + i)
		for at, column := range columns {
			values[i*width+int(column)] = entries[at]
		}
	}
	return Block{Float32: values}, nil
}
