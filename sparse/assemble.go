package sparse

import (
	"math"
	"slices"

	"github.com/ascfast/ascfast/parallel"
)

// RowSum collects the terms of one row for [Assemble].
type RowSum struct {
	total []float64
	// touched lists each column whose total was zero when a term came.
	touched []int32
	// Workers' sums lie side by side, and must not share a cache line.
	_ [80]byte
}

// Add adds a term to the entry in the given column.
func (s *RowSum) Add(column int32, term float64) {
	total := &s.total[column]
	if *total == 0 {
		s.touched = append(s.touched, column)
	}
	*total += term
}

// addRow is Add for each entry of a row, times a weight.
func (s *RowSum) addRow(columns []int32, values []float32, weight float64) {
	if cap(s.touched)-len(s.touched) < len(columns) {
		s.touched = slices.Grow(s.touched, len(columns))
	}
	total, touched, n := s.total, s.touched[:cap(s.touched)], len(s.touched)
	values = values[:len(columns)]
	// Every column is listed, and overwritten unless it is new: a branch here would be a coin toss.
	for at, j := range columns {
		before := total[j]
		total[j], touched[n] = before+weight*float64(values[at]), j
		n += int((math.Float64bits(before)&^(1<<63) - 1) >> 63)
	}
	s.touched = s.touched[:n]
}

// drain appends the nonzero entries to a row under construction, and empties the sum.
func (s *RowSum) drain(indices []int32, values []float64) ([]int32, []float64) {
	for _, j := range s.touched {
		if s.total[j] != 0 {
			indices, values = append(indices, j), append(values, s.total[j])
			s.total[j] = 0
		}
	}
	s.touched = s.touched[:0]
	return indices, values
}

// assembleBlock is the number of rows in one task of Assemble.
const assembleBlock = 64

// Assemble returns the matrix whose row i is the sum of the terms that
// fill(sum, i) adds. Rows are filled in parallel, and zeros are not stored.
func Assemble(pool *parallel.Pool, rows, columns int, fill func(sum *RowSum, i int)) (*CSR[float64], error) {
	type entries struct {
		indices []int32
		values  []float64
	}
	sums, scratch := make([]RowSum, pool.Threads()), make([]entries, pool.Threads())
	parts := make([]entries, parallel.BlockCount(rows, assembleBlock))
	offsets := make([]int64, rows+1)
	err := pool.Blocks(rows, assembleBlock, func(worker, lo, hi int) {
		sum := &sums[worker]
		if sum.total == nil {
			sum.total = make([]float64, columns)
		}
		indices, values := scratch[worker].indices[:0], scratch[worker].values[:0]
		for i := lo; i < hi; i++ {
			fill(sum, i)
			before := len(indices)
			indices, values = sum.drain(indices, values)
			offsets[i+1] = int64(len(indices) - before)
		}
		scratch[worker] = entries{indices, values}
		parts[lo/assembleBlock] = entries{slices.Clone(indices), slices.Clone(values)}
	})
	if err != nil {
		return nil, err
	}
	accumulate(offsets)
	a := newCSR[float64](columns, offsets)
	return a, pool.For(len(parts), func(_, part int) {
		start := offsets[part*assembleBlock]
		copy(a.Indices[start:], parts[part].indices)
		copy(a.Values[start:], parts[part].values)
	})
}
