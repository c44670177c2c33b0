package dataio

import (
	"fmt"
	"math"
	"slices"

	"github.com/ascfast/ascfast/dataio/internal/array"
	"github.com/ascfast/ascfast/dataio/internal/store"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// SparseRows returns Sparse as a source, with all the digits of a column that has a large offset.
func (d *Dataset) SparseRows() rows.Source { return rows.SparseExact(d.Sparse, d.exact) }

// addDoubles is addSparse for values in float64.
func (l *loader) addDoubles(a *sparse.CSR[float64], openWidth bool) error {
	narrow, exact := rows.Narrow(a)
	for i, x := range a.Values {
		if math.IsInf(float64(narrow.Values[i]), 0) && !math.IsInf(x, 0) {
			return fmt.Errorf("the value %v is too large for 32 bits; scale the values down", x)
		}
	}
	err := l.addSparse(narrow, openWidth)
	if err == nil && exact != nil {
		if l.exact == nil {
			l.exact = widened(nil, l.Sparse.Values)
		}
		copy(l.exact[len(l.exact)-len(exact):], exact)
	}
	return err
}

func widened(dst []float64, values []float32) []float64 {
	dst = slices.Grow(dst, len(values))
	for _, x := range values {
		dst = append(dst, float64(x))
	}
	return dst
}

// remainders returns what the features from row first on lost in becoming values, or nil.
func (d *Dataset) remainders(values []float64, first int, scratch *rows.Scratch) ([]float64, error) {
	switch {
	case array.AllOf[int64](&d.features) && rows.PastWhole(values):
		return remaindersOf[int64](d, len(values), first, scratch)
	case array.AllOf[uint64](&d.features) && rows.PastWhole(values):
		return remaindersOf[uint64](d, len(values), first, scratch)
	}
	return nil, nil
}

func remaindersOf[T int64 | uint64](d *Dataset, count, first int, scratch *rows.Scratch) ([]float64, error) {
	remainders := scratch.Remainders(count)
	whole := store.Values[T](store.Bytes(remainders))
	err := gather(d, &d.features, whole, first, scratch)
	for i, x := range whole {
		remainders[i] = rows.Remainder(x)
	}
	return remainders, err
}

// warnOfRounding looks in the first rows for a column that is past the whole
// numbers of float64, and varies so little that their rounding shows.
func (l *loader) warnOfRounding() {
	const mostRows, exact, fewSteps = 100, 1 << 53, 0x1p-42
	if array.AllOf[int64](&l.features) || array.AllOf[uint64](&l.features) {
		return // Their remainders are kept.
	}
	width := l.features.Columns()
	values := make([]float64, width*min(l.features.Rows(), mostRows, 2+blockValues/max(width, 1)))
	if len(values) == 0 || array.Fill(&l.features, values, 0, new(rows.Scratch)) != nil {
		return // Whoever reads the rows meets the fault again.
	}
	for j, first := range values[:width] {
		size, spread := math.Abs(first), 0.0
		for i := j; i < len(values) && size >= exact; i += width {
			spread = max(spread, math.Abs(values[i]-first))
		}
		if size >= exact && spread < fewSteps*size {
			name := fmt.Sprint(j + 1)
			if !l.first.isList {
				name = l.first.show(l.first.features[j])
			}
			l.Warnings = append(l.Warnings, fmt.Sprintf("column %s lies near %.3g, where float64 rounds away the differences between whole numbers; subtract the offset first, or save the table as an int64 .npy", name, first))
			return
		}
	}
}
