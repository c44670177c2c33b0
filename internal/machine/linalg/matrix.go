package linalg

import (
	"github.com/ascfast/ascfast/internal/machine/pages"
	"github.com/ascfast/ascfast/internal/simd"
)

// Float is the type of a matrix's entries.
type Float = simd.Float

// Matrix is a view of row-major values: entry (i, j) is Values[i*Stride+j].
type Matrix[T Float] struct {
	Rows, Columns, Stride int
	Values                []T
}

// NewMatrix returns a matrix of zeros.
func NewMatrix[T Float](rows, columns int) Matrix[T] {
	return Wrap(rows, columns, pages.Make[T](rows*columns))
}

// Wrap returns the matrix whose rows follow one another in values.
func Wrap[T Float](rows, columns int, values []T) Matrix[T] {
	return Matrix[T]{rows, columns, columns, values[:rows*columns]}
}

// Row returns row i, without a copy.
func (m Matrix[T]) Row(i int) []T { return m.Values[i*m.Stride:][:m.Columns] }

// RowRange returns the rows [lo, hi), without a copy.
func (m Matrix[T]) RowRange(lo, hi int) Matrix[T] {
	return Matrix[T]{hi - lo, m.Columns, m.Stride, m.Values[min(lo*m.Stride, len(m.Values)):]}
}

// ColumnRange returns the columns [lo, hi), without a copy.
func (m Matrix[T]) ColumnRange(lo, hi int) Matrix[T] {
	return Matrix[T]{m.Rows, hi - lo, m.Stride, m.Values[min(lo, len(m.Values)):]}
}

// Clear sets every entry to zero.
func (m Matrix[T]) Clear() {
	if m.Stride == m.Columns {
		clear(m.Values[:m.Rows*m.Columns])
		return
	}
	for i := range m.Rows {
		clear(m.Row(i))
	}
}

// CopyFrom copies src into the top left corner of m.
func (m Matrix[T]) CopyFrom(src Matrix[T]) {
	if m.Stride == src.Columns && src.Stride == src.Columns {
		copy(m.Values, src.Values[:src.Rows*src.Columns])
		return
	}
	for i := range src.Rows {
		copy(m.Values[i*m.Stride:], src.Values[i*src.Stride:][:src.Columns])
	}
}

// Transposed returns a copy of mᵀ.
func (m Matrix[T]) Transposed() Matrix[T] {
	t := NewMatrix[T](m.Columns, m.Rows)
	// Narrow bands keep the scattered writes in cache.
	const band = 64
	for lo := 0; lo < m.Columns; lo += band {
		for i := range m.Rows {
			for j, v := range m.Row(i)[lo:min(lo+band, m.Columns)] {
				t.Values[(lo+j)*m.Rows+i] = v
			}
		}
	}
	return t
}

// Convert copies src into the top left corner of dst, changing its precision.
func Convert[To, From Float](dst Matrix[To], src Matrix[From]) {
	for i := range src.Rows {
		from := src.Values[i*src.Stride:][:src.Columns]
		row := dst.Values[i*dst.Stride:][:len(from)]
		for j, v := range from {
			row[j] = To(v)
		}
	}
}

// Converted returns a copy of m in another precision.
func Converted[To, From Float](m Matrix[From]) Matrix[To] {
	dst := NewMatrix[To](m.Rows, m.Columns)
	Convert(dst, m)
	return dst
}

// Finite reports whether m holds neither NaN nor an infinity.
func (m Matrix[T]) Finite() bool {
	for i := range m.Rows {
		for _, v := range m.Row(i) {
			if v-v != 0 {
				return false
			}
		}
	}
	return true
}

// Padded rounds a number of columns up to one that the SIMD kernels take.
func Padded(columns int) int {
	return (columns + simd.BlockColumns - 1) / simd.BlockColumns * simd.BlockColumns
}
