package array

import (
	"encoding/binary"
	"fmt"

	"github.com/ascfast/ascfast/dataio/internal/store"
	"github.com/ascfast/ascfast/rows"
)

// tileRows keeps the lines that a column is spread over in the first-level cache.
const tileRows = 256

// Array is a stored matrix, or some of its columns.
type Array struct {
	Data store.Region
	Type Type
	Rows int
	// Start is the offset of the first value, and the strides lead on from it, in bytes.
	Start, RowStride, ColumnStride int64
	// Prefix, unless it is 0, is the int32 that must stand before each row.
	Prefix int32

	columns int
	runs    []run
}

// run is adjacent stored columns that stay adjacent.
type run struct{ stored, count int }

// New returns an array whose values lie without gaps, by row or by column.
func New(data store.Region, t Type, rowCount, columns int, byColumn bool) *Array {
	size := int64(t.Size)
	a := &Array{Data: data, Type: t, Rows: rowCount, RowStride: size * int64(columns), ColumnStride: size,
		columns: columns, runs: []run{{0, columns}}}
	if byColumn && columns > 1 && rowCount > 1 {
		a.RowStride, a.ColumnStride = size, size*int64(rowCount)
	}
	return a
}

// Columns returns the number of columns.
func (a *Array) Columns() int { return a.columns }

// ByColumn reports whether a row's values lie apart.
func (a *Array) ByColumn() bool { return a.ColumnStride > int64(a.Type.Size) }

// Pick returns an array of the given stored columns.
func (a Array) Pick(columns ...int) *Array {
	a.columns, a.runs = len(columns), nil
	for i, column := range columns {
		if i > 0 && column == columns[i-1]+1 {
			a.runs[len(a.runs)-1].count++
		} else {
			a.runs = append(a.runs, run{column, 1})
		}
	}
	return &a
}

// packed reports whether the rows are stored just as a block has them.
func (a *Array) packed() bool {
	return len(a.runs) == 1 && a.RowStride == int64(a.columns*a.Type.Size)
}

func (a *Array) offset(row, column int) int64 {
	return a.Start + int64(row)*a.RowStride + int64(column)*a.ColumnStride
}

// fill writes the rows from first on to dst.
func fill[T store.Number](a *Array, dst []T, first int, scratch *rows.Scratch) error {
	if a.packed() && a.Type == TypeOf[T]() {
		return a.Data.Copy(store.Bytes(dst), a.offset(first, a.runs[0].stored))
	}
	count, tile, part := len(dst)/a.columns, tileRows, fillByRow[T]
	if a.ByColumn() {
		part = fillByColumn[T]
	}
	if a.Data.Resident() == nil && (a.ByColumn() || !a.Data.InMemory()) {
		tile *= 32 // Each view may cost a call to the system.
	}
	for lo := 0; lo < count; lo += tile {
		if err := part(a, dst[lo*a.columns:], first+lo, min(tile, count-lo), scratch); err != nil {
			return err
		}
	}
	return nil
}

func fillByColumn[T store.Number](a *Array, dst []T, first, count int, scratch *rows.Scratch) error {
	room, all := scratch.Bytes, a.Data.Resident()
	for _, r := range a.runs {
		if all != nil && a.Type == TypeOf[T]() {
			Transpose(dst, a.columns, store.Values[T](all[a.offset(first, r.stored):]), a.Rows, count, r.count)
			dst = dst[r.count:]
			continue
		}
		for j := range r.count {
			src, err := a.Data.View(a.offset(first, r.stored+j), count*a.Type.Size, room)
			if err != nil {
				return err
			}
			decode(dst[j:], src, a.Type, walk{count, a.columns, a.Type.Size})
		}
		dst = dst[r.count:]
	}
	return nil
}

func fillByRow[T store.Number](a *Array, dst []T, first, count int, scratch *rows.Scratch) error {
	stride, size, lead := int(a.RowStride), a.Type.Size, 0
	if a.Prefix != 0 {
		lead = 4
	}
	src, err := a.Data.View(a.offset(first, 0)-int64(lead), count*stride, scratch.Bytes)
	if err != nil {
		return err
	}
	for i := 0; i < count && lead > 0; i++ {
		if n := int32(binary.LittleEndian.Uint32(src[i*stride:])); n != a.Prefix {
			return &rows.Error{Row: first + i, Column: -1,
				Err: fmt.Errorf("the vector has %d values and the first has %d; all must have one length", n, a.Prefix)}
		}
	}
	for _, r := range a.runs {
		from := src[lead+r.stored*size:]
		switch {
		case a.packed():
			Decode(dst[:count*a.columns], from, a.Type)
		case r.count >= 6 && a.Type == TypeOf[T]():
			for i := range count {
				copy(store.Bytes(dst[i*a.columns:][:r.count]), from[i*stride:])
			}
		case r.count >= 16:
			for i := range count {
				Decode(dst[i*a.columns:][:r.count], from[i*stride:], a.Type)
			}
		default:
			for j := range r.count {
				decode(dst[j:], from[j*size:], a.Type, walk{count, a.columns, stride})
			}
		}
		dst = dst[r.count:]
	}
	return nil
}

// AppendText appends the value in a row and stored column, as text.
func (a *Array) AppendText(dst []byte, row, column int) ([]byte, error) {
	value, err := a.Data.View(a.offset(row, column), a.Type.Size, func(n int) []byte { return make([]byte, n) })
	if err != nil {
		return dst, err
	}
	return a.Type.AppendText(dst, value), nil
}
