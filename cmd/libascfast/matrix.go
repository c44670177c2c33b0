package main

// #include "bridge.h"
import "C"

import (
	"fmt"
	"math"
	"unsafe"

	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// maxElements is past any address space, and keeps products of sizes from overflowing.
const maxElements = 1 << 46

func checkMatrix(m *C.ascfast_matrix) error {
	switch {
	case m == nil:
		return isNull("the matrix")
	case m.rows < 0 || m.columns < 1 || m.rows > maxElements || m.offsets == nil && m.rows > maxElements/m.columns:
		return badCall("a matrix cannot have %d rows of %d columns", m.rows, m.columns)
	case m.offsets == nil && m.values == nil && m.rows > 0:
		return isNull("values")
	}
	return nil
}

// sourceOf returns the caller's matrix as rows, with their weights.
func sourceOf(m *C.ascfast_matrix) (source rows.Source, err error) {
	if err := checkMatrix(m); err != nil {
		return nil, err
	}
	if m.offsets == nil {
		source, err = denseSource(m)
	} else {
		source, err = sparseSource(m)
	}
	if err != nil || m.weights == nil {
		return source, err
	}
	return rows.Weighted(source, unsafe.Slice((*float64)(m.weights), m.rows)), nil
}

func denseSource(m *C.ascfast_matrix) (rows.Source, error) {
	at := layout{m.values, int(m.rows), int(m.columns), int(m.row_stride), int(m.column_stride)}
	if at.rowStride == 0 && at.columnStride == 0 {
		at.rowStride, at.columnStride = at.columns, 1
	}
	switch m._type {
	case C.ASCFAST_FLOAT32:
		if at.packed() {
			return rows.Float32(unsafe.Slice((*float32)(m.values), at.rows*at.columns), at.columns), nil
		}
		return narrow[float32]{at}, nil
	case C.ASCFAST_FLOAT64:
		if at.packed() {
			return rows.Float64(unsafe.Slice((*float64)(m.values), at.rows*at.columns), at.columns), nil
		}
		return wide[float64]{at}, nil
	case C.ASCFAST_FLOAT16:
		return half{at}, nil
	case C.ASCFAST_INT8:
		return narrow[int8]{at}, nil
	case C.ASCFAST_INT16:
		return narrow[int16]{at}, nil
	case C.ASCFAST_INT32:
		return wide[int32]{at}, nil
	case C.ASCFAST_INT64:
		return long[int64]{at}, nil
	case C.ASCFAST_UINT8:
		return narrow[uint8]{at}, nil
	case C.ASCFAST_UINT16:
		return narrow[uint16]{at}, nil
	case C.ASCFAST_UINT32:
		return wide[uint32]{at}, nil
	case C.ASCFAST_UINT64:
		return long[uint64]{at}, nil
	}
	return nil, badCall("type is %d, which is no ascfast_type", m._type)
}

func sparseSource(m *C.ascfast_matrix) (rows.Source, error) {
	if m._type == C.ASCFAST_FLOAT32 {
		matrix, err := csrOf[float32](m)
		return rows.Sparse(matrix), err
	}
	matrix, err := csrOf[float64](m)
	if err != nil {
		return nil, err
	}
	var largest float64
	for _, x := range matrix.Values {
		if size := math.Abs(x); size > largest && size <= math.MaxFloat64 {
			largest = size
		}
	}
	if largest != 0 && (largest < 1e-30 || largest > math.MaxFloat32) {
		return nil, badData(fmt.Errorf("sparse rows are held as float32, which values up to %g do not suit; rescale them", largest))
	}
	return rows.SparseExact(rows.Narrow(matrix)), nil
}

// csrOf returns the sparse matrix, for the engine to check. Only values of the other float type are copied.
func csrOf[T float32 | float64](m *C.ascfast_matrix) (*sparse.CSR[T], error) {
	offsets := unsafe.Slice((*int64)(m.offsets), m.rows+1)
	count := offsets[m.rows]
	switch {
	case count < 0 || count > maxElements:
		return nil, badData(fmt.Errorf("the last offset of the sparse matrix is %d", count))
	case count > 0 && (m.indices == nil || m.values == nil):
		return nil, isNull("indices or values")
	}
	matrix := &sparse.CSR[T]{Rows: int(m.rows), Columns: int(m.columns), Offsets: offsets, Indices: unsafe.Slice((*int32)(m.indices), count)}
	switch m._type {
	case C.ASCFAST_FLOAT32:
		return withValues(matrix, unsafe.Slice((*float32)(m.values), count))
	case C.ASCFAST_FLOAT64:
		return withValues(matrix, unsafe.Slice((*float64)(m.values), count))
	}
	return nil, badCall("a sparse matrix must have the type ASCFAST_FLOAT32 or ASCFAST_FLOAT64")
}

func withValues[T, From float32 | float64](matrix *sparse.CSR[T], values []From) (*sparse.CSR[T], error) {
	var same bool
	if matrix.Values, same = any(values).([]T); !same {
		matrix.Values = make([]T, len(values))
		for i, x := range values {
			matrix.Values[i] = T(x)
		}
	}
	return matrix, nil
}

// sourceWith is [sourceOf] with the caller's array that has an element for each row.
func sourceWith[T, E any](m *C.ascfast_matrix, name string, first *E) (rows.Source, []T, error) {
	source, err := sourceOf(m)
	if err != nil {
		return nil, nil, err
	}
	values, err := buffer[T](name, first, int(m.rows))
	return source, values, err
}
