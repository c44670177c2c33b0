package array

import (
	"errors"
	"slices"
	"sort"

	"github.com/ascfast/ascfast/dataio/internal/store"
	"github.com/ascfast/ascfast/rows"
)

// Stack is arrays of one width, one below another. The zero value is empty.
type Stack struct {
	arrays []*Array
	ends   []int
	double bool
}

// Add puts an array at the bottom.
func (s *Stack) Add(a *Array) {
	s.ends = append(s.ends, s.Rows()+a.Rows)
	s.arrays = append(s.arrays, a)
	s.double = s.double || !a.Type.FitsFloat32()
}

// Rows returns the number of rows.
func (s *Stack) Rows() int {
	if len(s.ends) == 0 {
		return 0
	}
	return s.ends[len(s.ends)-1]
}

// Columns returns the number of columns of a stack that is not empty.
func (s *Stack) Columns() int { return s.arrays[0].columns }

// Uniform reports whether the arrays do have one width.
func (s *Stack) Uniform() bool {
	return !slices.ContainsFunc(s.arrays, func(a *Array) bool { return a.columns != s.Columns() })
}

// Double reports whether the values need float64.
func (s *Stack) Double() bool { return s.double }

// AllOf reports whether every array holds numbers of the type T, in either byte order.
func AllOf[T store.Number](s *Stack) bool {
	t := TypeOf[T]()
	return !slices.ContainsFunc(s.arrays, func(a *Array) bool { return a.Type.Kind != t.Kind || a.Type.Size != t.Size })
}

// find returns the array that has a row, and the row's place in it.
func (s *Stack) find(row int) (*Array, int) {
	i := sort.SearchInts(s.ends, row+1)
	return s.arrays[i], row - (s.ends[i] - s.arrays[i].Rows)
}

// View returns rows without a copy, or nil where they are not stored as wanted.
func View[T store.Number](s *Stack, first, count int) []T {
	if count == 0 {
		return nil
	}
	a, row := s.find(first)
	if row+count > a.Rows || !a.Data.InMemory() || !a.packed() || a.Type != TypeOf[T]() || a.Start%int64(a.Type.Size) != 0 {
		return nil
	}
	data, _ := a.Data.View(a.offset(row, a.runs[0].stored), count*int(a.RowStride), nil)
	return store.Values[T](data)
}

// Fill writes the rows from first on to dst. Of scratch it uses only the bytes.
func Fill[T store.Number](s *Stack, dst []T, first int, scratch *rows.Scratch) error {
	for len(dst) > 0 {
		a, row := s.find(first)
		count := min(a.Rows-row, len(dst)/a.columns)
		if err := fill(a, dst[:count*a.columns], row, scratch); err != nil {
			if place, ok := errors.AsType[*rows.Error](err); ok {
				place.Row += first - row
			}
			return err
		}
		dst, first = dst[count*a.columns:], first+count
	}
	return nil
}
