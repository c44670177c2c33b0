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
