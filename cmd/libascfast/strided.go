//go:build cgo

package main

import (
	"unsafe"

	"github.com/ascfast/ascfast/rows"
)

// layout is where the elements of a dense matrix lie. Strides count elements.
type layout struct {
	first                   unsafe.Pointer
	rows, columns           int
	rowStride, columnStride int
}

func (l layout) Dims() (rows, columns int) { return l.rows, l.columns }

func (l layout) packed() bool {
	return l.rowStride == l.columns && (l.columnStride == 1 || l.columns == 1)
}

type number interface {
	float32 | float64 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

// narrow is a source of elements that float32 holds exactly.
type narrow[T number] struct{ layout }

func (s narrow[T]) Read(first, count int, scratch *rows.Scratch) (rows.Block, error) {
	return rows.Block{Float32: gather[T](scratch.Float32(count*s.columns), &s.layout, first, count)}, nil
}

// half is a source of float16.
type half struct{ layout }

func (s half) Read(first, count int, scratch *rows.Scratch) (rows.Block, error) {
	// A float32 holds the 16 bits exactly.
	values := gather[uint16](scratch.Float32(count*s.columns), &s.layout, first, count)
	for i, bits := range values {
		values[i] = rows.Half(uint16(bits))
	}
	return rows.Block{Float32: values}, nil
}

// wide is a source of elements that need float64.
type wide[T number] struct{ layout }

func (s wide[T]) Read(first, count int, scratch *rows.Scratch) (rows.Block, error) {
	return rows.Block{Float64: gather[T](scratch.Float64(count*s.columns), &s.layout, first, count)}, nil
}

// long is a source of whole numbers that even float64 may round.
type long[T int64 | uint64] struct{ layout }

func (s long[T]) Read(first, count int, scratch *rows.Scratch) (rows.Block, error) {
	block, err := wide[T](s).Read(first, count, scratch)
	if rows.PastWhole(block.Float64) {
		block.Remainders = scratch.Remainders(block.Len())
		for i := range block.Remainders {
			block.Remainders[i] = rows.Remainder(*element[T](&s.layout, first+i/s.columns, i%s.columns))
		}
	}
	return block, err
}

// gather fills dst with count rows from first on.
func gather[T, F number](dst []F, l *layout, first, count int) []F {
	for i := range count {
		row := dst[i*l.columns:][:l.columns]
		if l.columnStride == 1 {
			for j, x := range unsafe.Slice(element[T](l, first+i, 0), len(row)) {
				row[j] = F(x)
			}
			continue
		}
		for j := range row {
			row[j] = F(*element[T](l, first+i, j))
		}
	}
	return dst
}

func element[T number](l *layout, row, column int) *T {
	return (*T)(unsafe.Add(l.first, (row*l.rowStride+column*l.columnStride)*int(unsafe.Sizeof(T(0)))))
}
