package neighbors

import (
	"math"
	"math/bits"
	"slices"

	"github.com/ascfast/ascfast/kernel"
)

// Distinct lists the first of each set of equal points, and gives every point's place in that list.
func Distinct(points kernel.Points) (firsts, place []int32) {
	return DistinctRows(points.Len(), func(i int) ([]int32, []float32) { return nil, points.At(i) })
}

// DistinctRows is [Distinct] for n rows, each given as its columns, which may be nil, and their values.
func DistinctRows(n int, row func(i int) ([]int32, []float32)) (firsts, place []int32) {
	width := bits.Len(uint(2 * n))
	// A slot of this open hash table holds a place plus one, or zero.
	slots := make([]int32, 1<<width)
	firsts, place = make([]int32, 0, n), make([]int32, n)
	for i := range n {
		columns, values := row(i)
		at := int(fingerprint(columns, values) >> (64 - width))
		for ; slots[at] != 0; at = (at + 1) & (len(slots) - 1) {
			if theirColumns, theirValues := row(int(firsts[slots[at]-1])); slices.Equal(values, theirValues) && slices.Equal(columns, theirColumns) {
				break
			}
		}
		if slots[at] == 0 {
			firsts = append(firsts, int32(i))
			slots[at] = int32(len(firsts))
		}
		place[i] = slots[at] - 1
	}
	return firsts, place
}

// fingerprint is equal for equal rows. For others even its top bits seldom are.
func fingerprint(columns []int32, values []float32) (hash uint64) {
	mix := func(word uint32) { hash = (hash ^ hash>>29 ^ uint64(word)) * 0x9e3779b97f4a7c15 }
	for _, value := range values {
		// Adding zero makes -0 into 0.
		mix(math.Float32bits(value + 0))
	}
	for _, column := range columns {
		mix(uint32(column))
	}
	mix(0)
	return hash
}
