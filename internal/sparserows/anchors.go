package sparserows

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ascfast/ascfast/sparse"
)

// Anchors is the distinct points of a sample.
type Anchors struct {
	Points *sparse.CSR[float32]
	// Counts is the weight of the rows that each anchor stands for.
	Counts []float64
	// Of is the anchor of each row of the sample.
	Of []int32
}

// Distinct merges equal points, whose copies would otherwise be one another's
// only neighbours. It shuffles them, so that ties favour no part of the input.
func Distinct(s *Sample, points *sparse.CSR[float32], seed uint64) Anchors {
	a := Anchors{Of: make([]int32, points.Rows), Points: &sparse.CSR[float32]{
		Columns: points.Columns, Offsets: []int64{0},
		Indices: make([]int32, 0, len(points.Indices)), Values: make([]float32, 0, len(points.Values)),
	}}
	byHash := make(map[uint64][]int32, points.Rows)
	for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(points.Rows) {
		columns, values := points.Row(i)
		hash := fingerprint(columns, values)
		at := slices.IndexFunc(byHash[hash], func(anchor int32) bool {
			theirColumns, theirValues := a.Points.Row(int(anchor))
			return slices.Equal(columns, theirColumns) && slices.Equal(values, theirValues)
		})
		if at < 0 {
			at, byHash[hash] = len(byHash[hash]), append(byHash[hash], int32(a.Points.Rows))
			appendRow(a.Points, columns, values)
			a.Points.Rows, a.Counts = a.Points.Rows+1, append(a.Counts, 0)
		}
		a.Of[i] = byHash[hash][at]
		a.Counts[a.Of[i]] += s.weight(i)
	}
	return a
}

// fingerprint is equal for equal points, and seldom for others.
func fingerprint(columns []int32, values []float32) (hash uint64) {
	for at, column := range columns {
		hash = (hash ^ hash>>29 ^ uint64(column)<<32 ^ uint64(math.Float32bits(values[at]))) * 0x9e3779b97f4a7c15
	}
	return hash
}
