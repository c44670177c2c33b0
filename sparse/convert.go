package sparse

import (
	"errors"
	"fmt"
	"reflect"

	bowman "github.com/james-bowman/sparse"
	"github.com/james-bowman/sparse/blas"
	"gonum.org/v1/gonum/mat"
)

// FromMatrix returns a checked copy of m, summing repeated entries. It visits
// only the stored entries of the matrices of github.com/james-bowman/sparse,
// of their transposes, and of any other [mat.NonZeroDoer].
func FromMatrix[T Float](m mat.Matrix) (*CSR[T], error) {
	if value := reflect.ValueOf(m); m == nil || value.Kind() == reflect.Pointer && value.IsNil() {
		return nil, errors.New("the sparse matrix is nil")
	}
	rows, columns := m.Dims()
	if err := checkShape(rows, columns); err != nil {
		return nil, err
	}
	var (
		row, column []int32
		values      []T
		outside     error
	)
	err := visit(m, func(i, j int, v float64) {
		if outside == nil && (uint(i) >= uint(rows) || uint(j) >= uint(columns)) {
			outside = entryError(i, j, v, rows, columns)
		}
		row, column, values = append(row, int32(i)), append(column, int32(j)), append(values, T(v))
	})
	if err := errors.Join(err, outside); err != nil {
		return nil, err
	}
	return FromTriplets(rows, columns, row, column, values)
}

// visit calls do for every entry of m that may be nonzero.
func visit(m mat.Matrix, do func(i, j int, v float64)) error {
	switch m := m.(type) {
	case mat.Transpose:
		return visit(m.Matrix, func(i, j int, v float64) { do(j, i, v) })
	case interface {
		mat.NonZeroDoer
		RawMatrix() *blas.SparseMatrix
	}:
		// Compressed matrices are built without any check of their offsets.
		raw := m.RawMatrix()
		if err := checkOffsets(raw.Indptr, raw.I, len(raw.Ind), len(raw.Data)); err != nil {
			return fmt.Errorf("the compressed matrix is malformed: %w", err)
		}
		m.DoNonZero(do)
	case mat.NonZeroDoer:
		m.DoNonZero(do)
	default:
		rows, columns := m.Dims()
		for i := range rows {
			for j := range columns {
				if v := m.At(i, j); v != 0 {
					do(i, j, v)
				}
			}
		}
	}
	return nil
}

// ToMatrix returns a checked copy of a as a matrix of github.com/james-bowman/sparse.
func ToMatrix[T Float](a *CSR[T]) (*bowman.CSR, error) {
	if err := a.Validate(); err != nil {
		return nil, err
	}
	return bowman.NewCSR(a.Rows, a.Columns, convert[int](a.Offsets), convert[int](a.Indices), convert[float64](a.Values)), nil
}

func convert[To int | float64, From int32 | int64 | Float](from []From) []To {
	to := make([]To, len(from))
	for i, v := range from {
		to[i] = To(v)
	}
	return to
}
