package rows

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/ascfast/ascfast/sparse"
)

// wholeNumbers is the size up to which float64 has every whole number.
const wholeNumbers = 1 << 53

// PastWhole reports whether any value is so large that float64 may have rounded it from a whole number.
func PastWhole(values []float64) bool {
	return slices.ContainsFunc(values, func(x float64) bool { return math.Abs(x) >= wholeNumbers })
}

// Remainder returns x - float64(x), for [Block.Remainders].
func Remainder[T int64 | uint64](x T) float64 {
	// The high part is exact in float64, and so is its difference from the rounded whole.
	low := x & 0xffff
	return float64(x-low) - float64(x) + float64(low)
}

// Narrow returns a sparse matrix in float32, which shares its pattern. Where a column has
// a large offset, so that float32 blurs its values, it also returns them all for [SparseExact].
func Narrow(matrix *sparse.CSR[float64]) (narrow *sparse.CSR[float32], exact []float64) {
	narrow = &sparse.CSR[float32]{
		Rows: matrix.Rows, Columns: matrix.Columns, Offsets: matrix.Offsets, Indices: matrix.Indices, Values: make([]float32, len(matrix.Values)),
	}
	var rounded bool
	for i, x := range matrix.Values {
		narrow.Values[i] = float32(x)
		rounded = rounded || float64(float32(x)) != x
	}
	if rounded && len(matrix.Indices) == len(matrix.Values) && hasOffset(matrix.Indices, matrix.Values) {
		return narrow, matrix.Values
	}
	return narrow, nil
}

// hasOffset reports whether, among the first entries, a column's next value often differs only in its last digits.
func hasOffset(columns []int32, values []float64) bool {
	const mostEntries, leastPairs, fewDigits = 1 << 15, 4, 0x1p-12
	type steps struct {
		last       float64
		near, wide int
	}
	seen := map[int32]steps{}
	for i, x := range values[:min(len(values), mostEntries)] {
		s, met := seen[columns[i]]
		if step := math.Abs(x - s.last); met && step > fewDigits*math.Abs(x) {
			s.wide++
		} else if met && step > 0 {
			s.near++
		}
		s.last = x
		seen[columns[i]] = s
	}
	for _, s := range seen {
		if s.near >= max(leastPairs, s.wide/4) {
			return true
		}
	}
	return false
}

// SparseExact is [Sparse] for a matrix whose values were rounded from exact, which may be nil.
func SparseExact(matrix *sparse.CSR[float32], exact []float64) Source {
	if err := CheckSparse(matrix); err != nil {
		return broken{err}
	}
	if exact != nil && len(exact) != len(matrix.Values) {
		return broken{ShapeError("there are %d exact values for %d entries", len(exact), len(matrix.Values))}
	}
	return sparseSource{matrix, exact}
}

// ExactValues returns those that [SparseExact] was given for a source, or nil.
func ExactValues(source Source) []float64 {
	switch s := source.(type) {
	case sparseSource:
		return s.exact
	case weighted:
		return ExactValues(s.Source)
	}
	return nil
}

// Half widens an IEEE 754 binary16. The product moves the exponent's bias, also for subnormals.
func Half(bits uint16) float32 {
	wide := uint32(bits&0x8000)<<16 | uint32(bits&0x7fff)<<13
	if bits&0x7c00 == 0x7c00 {
		return math.Float32frombits(wide | 0x7f800000)
	}
	return math.Float32frombits(wide) * 0x1p112
}

// RoundingWarning returns a sentence about the first dense column that lies past the whole numbers of float64,
// has no remainders, and varies so little that its rounding shows. It is empty if there is none. names may be nil.
func RoundingWarning(data Source, names []string) string {
	const probes, fewSteps = 100, 0x1p-42
	n, _ := data.Dims()
	if matrix, _ := AsSparse(data); matrix != nil || n < 2 {
		return ""
	}
	// Whoever reads the rows meets any fault again.
	head, err := data.Read(0, 1, new(Scratch))
	if err != nil || head.Remainders != nil || !PastWhole(head.Float64) {
		return ""
	}
	spreads, scratch := make([]float64, head.Len()), new(Scratch)
	for i := n - 1; i > 0; i -= 1 + n/probes {
		row, err := data.Read(i, 1, scratch)
		if err != nil {
			return ""
		}
		for j, first := range head.Float64 {
			spreads[j] = max(spreads[j], math.Abs(row.At(j)-first))
		}
	}
	for j, first := range head.Float64 {
		if size := math.Abs(first); size >= wholeNumbers && spreads[j] < fewSteps*size {
			name := fmt.Sprintf("%d (counting from 0)", j)
			if names != nil {
				name = strconv.Quote(names[j])
			}
			return fmt.Sprintf("column %s lies near %.3g, where float64 rounds away the differences between whole numbers; subtract the offset first, or give the table as an array of int64", name, first)
		}
	}
	return ""
}
