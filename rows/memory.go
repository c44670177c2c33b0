package rows

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"
)

// Float32 returns a source over rows laid one after another. It copies nothing.
func Float32(values []float32, columns int) Source {
	return FromBlock(Block{Float32: values}, columns)
}

// Float64 returns a source over rows laid one after another. It copies nothing.
func Float64(values []float64, columns int) Source {
	return FromBlock(Block{Float64: values}, columns)
}

// FromBlock returns a source over one block. If the values do not fill whole
// rows, reading the source fails.
func FromBlock(block Block, columns int) Source {
	if columns <= 0 || block.Len()%columns != 0 {
		return broken{fmt.Errorf("%d values do not fill rows of %d columns", block.Len(), columns)}
	}
	return flat{block, columns}
}

type flat struct {
	block   Block
	columns int
}

func (f flat) Dims() (rows, columns int) { return f.block.Len() / f.columns, f.columns }

func (f flat) Read(first, count int, _ *Scratch) (Block, error) {
	return f.block.Slice(first, first+count, f.columns), nil
}

// Matrix returns a source over a gonum matrix. A contiguous *mat.Dense is not copied.
// A matrix of github.com/james-bowman/sparse is copied into a [Sparse] source.
func Matrix(m mat.Matrix) Source {
	if isSparse(m) {
		return sparseCopy(m)
	}
	if dense, ok := m.(mat.RawMatrixer); ok {
		if raw := dense.RawMatrix(); raw.Stride == raw.Cols && raw.Cols > 0 {
			return Float64(raw.Data[:raw.Rows*raw.Cols], raw.Cols)
		}
	}
	return matrix{m}
}

type matrix struct{ mat.Matrix }

func (m matrix) Read(first, count int, scratch *Scratch) (Block, error) {
	_, columns := m.Dims()
	values := scratch.Float64(count * columns)
	for i := range count {
		mat.Row(values[i*columns:(i+1)*columns], first+i, m.Matrix)
	}
	return Block{Float64: values}, nil
}

// Weighted gives each row of a source a weight: how many rows it counts as.
// If the lengths differ, reading the source fails.
func Weighted(source Source, weights []float64) Source {
	if _, failed := source.(broken); failed {
		return source
	}
	if n, _ := source.Dims(); n != len(weights) {
		return broken{fmt.Errorf("there are %d weights for %d rows", len(weights), n)}
	}
	return weighted{source, weights}
}

type weighted struct {
	Source
	weights []float64
}

func (w weighted) Read(first, count int, scratch *Scratch) (Block, error) {
	block, err := w.Source.Read(first, count, scratch)
	block.Weights = w.weights[first : first+count]
	return block, err
}

// broken defers a constructor's error to the first read, so that constructors
// can be written inside a call.
type broken struct{ err error }

func (broken) Dims() (rows, columns int) { return 1, 1 }

func (b broken) Read(int, int, *Scratch) (Block, error) {
	if fault, ok := errors.AsType[*Error](b.err); ok {
		return Block{}, new(*fault)
	}
	return Block{}, &Error{Row: -1, Column: -1, Err: fmt.Errorf("%w: %w", ErrShape, b.err)}
}

// Check returns the error of a source that is nil, has rows without columns, or was made from lengths that do not fit.
func Check(source Source) error {
	if source == nil {
		source = broken{errors.New("the source is nil")}
	} else if n, columns := source.Dims(); n < 0 || n > 0 && columns < 1 {
		source = broken{fmt.Errorf("there are %d rows of %d columns", n, columns)}
	}
	if b, failed := source.(broken); failed {
		_, err := b.Read(0, 0, nil)
		return err
	}
	return nil
}
