package sparse

import (
	"errors"
	"fmt"
	"math"
)

// Validate reports the first way in which a breaks the rules of [CSR] or holds
// an entry that is not finite. Its messages count rows and columns from 0.
func (a *CSR[T]) Validate() error {
	if a == nil {
		return errors.New("the sparse matrix is nil")
	}
	if err := checkShape(a.Rows, a.Columns); err != nil {
		return err
	}
	if err := checkOffsets(a.Offsets, a.Rows, len(a.Indices), len(a.Values)); err != nil {
		return err
	}
	var seen []uint64
	for i := range a.Rows {
		columns, values := a.Row(i)
		ascending, previous := true, int32(-1)
		for at, j := range columns {
			if v := values[at]; uint(j) >= uint(a.Columns) || v-v != 0 {
				return entryError(i, int(j), float64(v), a.Rows, a.Columns)
			}
			if j <= previous {
				ascending = false
			}
			previous = j
		}
		if ascending {
			continue
		}
		if seen == nil {
			seen = make([]uint64, a.Columns/64+1)
		}
		if j := repeated(columns, seen); j >= 0 {
			return fmt.Errorf("row %d lists column %d twice; sum the duplicates first", i, j)
		}
	}
	return nil
}

// repeated returns a column that is listed twice, or -1. In the latter case
// the bit set seen is left empty, as it must be on entry.
func repeated(columns []int32, seen []uint64) int32 {
	for _, j := range columns {
		bit := uint64(1) << (j & 63)
		if seen[j>>6]&bit != 0 {
			return j
		}
		seen[j>>6] |= bit
	}
	for _, j := range columns {
		seen[j>>6] = 0
	}
	return -1
}

func checkShape(rows, columns int) error {
	if min(rows, columns) < 0 || max(rows, columns) > math.MaxInt32 {
		return fmt.Errorf("a sparse matrix cannot be %d × %d: each side must be from 0 to %d", rows, columns, math.MaxInt32)
	}
	return nil
}

func checkOffsets[I int | int64](offsets []I, rows, indices, values int) error {
	if len(offsets) != rows+1 {
		return fmt.Errorf("%d rows need %d offsets, but there are %d", rows, rows+1, len(offsets))
	}
	if offsets[0] != 0 || offsets[rows] != I(indices) || indices != values {
		return fmt.Errorf("the offsets run from %d to %d, but there are %d indices and %d values",
			offsets[0], offsets[rows], indices, values)
	}
	for i := range rows {
		if offsets[i] > offsets[i+1] {
			return fmt.Errorf("row %d ends at offset %d, before its start at %d", i, offsets[i+1], offsets[i])
		}
	}
	return nil
}

// entryError explains an entry that is out of range or not finite.
func entryError(i, j int, value float64, rows, columns int) error {
	if i < 0 || i >= rows || j < 0 || j >= columns {
		return fmt.Errorf("the entry at row %d, column %d lies outside the %d × %d matrix", i, j, rows, columns)
	}
	return fmt.Errorf("the entry at row %d, column %d is %v; entries must be finite", i, j, value)
}
