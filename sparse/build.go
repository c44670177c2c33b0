package sparse

import (
	"fmt"
	"slices"

	"github.com/ascfast/ascfast/internal/machine/pages"
	"github.com/ascfast/ascfast/parallel"
)

// newCSR returns a matrix with room for the entries that offsets promises.
func newCSR[T Float](columns int, offsets []int64) *CSR[T] {
	rows := len(offsets) - 1
	return &CSR[T]{rows, columns, offsets, pages.Make[int32](int(offsets[rows])), pages.Make[T](int(offsets[rows]))}
}

// accumulate turns counts into running totals.
func accumulate(counts []int64) {
	for i := 1; i < len(counts); i++ {
		counts[i] += counts[i-1]
	}
}

// FixedWidth returns the matrix with width entries in every row, over indices
// and values themselves. It writes its offsets over the given ones, which may
// be nil, if they have room. Width is positive.
func FixedWidth[T Float](columns, width int, indices []int32, values []T, offsets []int64) CSR[T] {
	rows := len(indices) / width
	offsets = slices.Grow(offsets[:0], rows+1)[:rows+1]
	for i := range offsets {
		offsets[i] = int64(i) * int64(width)
	}
	return CSR[T]{rows, columns, offsets, indices[:rows*width], values[:rows*width]}
}

// FromTriplets returns the matrix that has values[e] at (row[e], column[e]).
// Entries at one place are summed, in the order given.
func FromTriplets[T Float](rows, columns int, row, column []int32, values []T) (*CSR[T], error) {
	if err := checkShape(rows, columns); err != nil {
		return nil, err
	}
	if len(row) != len(values) || len(column) != len(values) {
		return nil, fmt.Errorf("%d values come with %d row and %d column numbers", len(values), len(row), len(column))
	}
	offsets := make([]int64, rows+1)
	for e, v := range values {
		if uint(row[e]) >= uint(rows) || uint(column[e]) >= uint(columns) || v-v != 0 {
			return nil, entryError(int(row[e]), int(column[e]), float64(v), rows, columns)
		}
		offsets[int(row[e])+1]++
	}
	accumulate(offsets)
	a := newCSR[T](columns, offsets)
	next := slices.Clone(offsets)
	for e, i := range row {
		a.Indices[next[i]], a.Values[next[i]] = column[e], values[e]
		next[i]++
	}
	if err := a.sumDuplicates(); err != nil {
		return nil, err
	}
	return a, nil
}

// sumDuplicates merges, in place, the entries of a row that share a column.
func (a *CSR[T]) sumDuplicates() error {
	// place[j] is where in the current row column j went, if it has been met.
	place := make([]int32, a.Columns)
	var read, write int64
	for i := range a.Rows {
		start := write
		for ; read < a.Offsets[i+1]; read++ {
			j := a.Indices[read]
			if at := start + int64(place[j]); at < write && a.Indices[at] == j {
				a.Values[at] += a.Values[read]
				if v := a.Values[at]; v-v != 0 {
					return fmt.Errorf("the entries at row %d, column %d overflow when summed; scale them down", i, j)
				}
				continue
			}
			place[j] = int32(write - start)
			a.Indices[write], a.Values[write] = j, a.Values[read]
			write++
		}
		a.Offsets[i+1] = write
	}
	a.Indices, a.Values = a.Indices[:write], a.Values[:write]
	return nil
}

// Transpose returns aᵀ, with every row's columns ascending.
func Transpose[T Float](pool *parallel.Pool, a *CSR[T]) (*CSR[T], error) {
	// Each part counts its own entries by column, so the counts must not outweigh the matrix.
	parts := max(1, min(pool.Threads(), len(a.Indices)/max(4*a.Columns, 4096)))
	size := max(1, parallel.BlockCount(a.Rows, parts))
	next := make([][]int64, parallel.BlockCount(a.Rows, size))
	err := pool.Blocks(a.Rows, size, func(_, lo, hi int) {
		counts := make([]int64, a.Columns)
		for _, j := range a.Indices[a.Offsets[lo]:a.Offsets[hi]] {
			counts[j]++
		}
		next[lo/size] = counts
	})
	if err != nil {
		return nil, err
	}
	offsets := make([]int64, a.Columns+1)
	for j := range a.Columns {
		at := offsets[j]
		for _, counts := range next {
			counts[j], at = at, at+counts[j]
		}
		offsets[j+1] = at
	}
	t := newCSR[T](a.Rows, offsets)
	return t, pool.Blocks(a.Rows, size, func(_, lo, hi int) {
		next, indices, entries := next[lo/size], t.Indices, t.Values
		for i := lo; i < hi; i++ {
			columns, values := a.Row(i)
			for e, j := range columns {
				at := next[j]
				indices[at], entries[at] = int32(i), values[e]
				next[j] = at + 1
			}
		}
	})
}

// Submatrix returns the rows and columns of the square matrix a that keep
// lists, each at most once. Row and column keep[i] become row and column i.
func Submatrix[T Float](a *CSR[T], keep []int32) *CSR[T] {
	renamed := slices.Repeat([]int32{-1}, a.Columns)
	var most int64
	for i, old := range keep {
		renamed[old] = int32(i)
		most += a.Offsets[old+1] - a.Offsets[old]
	}
	offsets := make([]int64, len(keep)+1)
	indices, entries := make([]int32, 0, most), make([]T, 0, most)
	for i, old := range keep {
		columns, values := a.Row(int(old))
		for at, j := range columns {
			if renamed[j] >= 0 {
				indices, entries = append(indices, renamed[j]), append(entries, values[at])
			}
		}
		offsets[i+1] = int64(len(indices))
	}
	return &CSR[T]{len(keep), len(keep), offsets, indices, entries}
}
