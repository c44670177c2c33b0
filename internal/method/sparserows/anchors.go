package sparserows

import (
	"math/rand/v2"

	"github.com/ascfast/ascfast/internal/frame"
	"github.com/ascfast/ascfast/internal/frame/sample"
	"github.com/ascfast/ascfast/internal/method/neighbors"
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
func Distinct(s *sample.Sample, points *sparse.CSR[float32], seed uint64) Anchors {
	order := rand.New(rand.NewPCG(seed, 0)).Perm(points.Rows)
	firsts, place := neighbors.DistinctRows(points.Rows, func(at int) ([]int32, []float32) { return points.Row(order[at]) })
	a := Anchors{Of: make([]int32, points.Rows), Counts: make([]float64, len(firsts)), Points: &sparse.CSR[float32]{
		Rows: len(firsts), Columns: points.Columns, Offsets: []int64{0},
		Indices: make([]int32, 0, len(points.Indices)), Values: make([]float32, 0, len(points.Values)),
	}}
	for _, at := range firsts {
		columns, values := points.Row(order[at])
		frame.AppendRow(a.Points, columns, values)
	}
	for at, i := range order {
		a.Of[i] = place[at]
		a.Counts[place[at]] += s.Weight(i)
	}
	return a
}
