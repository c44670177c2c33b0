package neighbors

import (
	"fmt"
	"math"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// Links returns the directed graph from each row to the first count others in its list.
// A link has its row's weight, or 1 if weights is nil.
func Links(near kernel.Neighbors, count int, weights []float64) *sparse.CSR[float64] {
	n := near.Len()
	links := &sparse.CSR[float64]{
		Rows: n, Columns: n, Offsets: make([]int64, n+1),
		Indices: make([]int32, 0, n*count), Values: make([]float64, 0, n*count),
	}
	for i := range n {
		list, _ := near.At(i)
		weight := 1.0
		if weights != nil {
			weight = weights[i]
		}
		for _, j := range list {
			if j != None && int(j) != i && int64(len(links.Indices)) < links.Offsets[i]+int64(count) {
				links.Indices, links.Values = append(links.Indices, j), append(links.Values, weight)
			}
		}
		links.Offsets[i+1] = int64(len(links.Indices))
	}
	return links
}

// InTable returns the count smallest entries in each row of a square table of
// distances, without their values. In a sparse table only stored entries count.
func InTable(pool *parallel.Pool, distances rows.Source, count int) (kernel.Neighbors, error) {
	n, _ := distances.Dims()
	matrix, _ := rows.AsSparse(distances)
	near, all := kernel.NewNeighbors(n, count), kernel.Sequence(n)
	scratch := make([]rows.Scratch, pool.Threads())
	return near, pool.Try(n, func(worker, i int) (err error) {
		columns, row := all, rows.Block{}
		if matrix != nil {
			columns, row.Float32 = matrix.Row(i)
		} else if row, err = distances.Read(i, 1, &scratch[worker]); err != nil {
			return err
		}
		nearest := best[float64]{count, make([]scored[float64], 0, count)}
		for at, j := range columns {
			distance := row.At(at)
			if !(distance >= 0 && distance <= math.MaxFloat64) {
				return distanceError(i, int(j), distance)
			}
			nearest.offer(j, -distance)
		}
		index, _ := near.At(i)
		nearest.finish(index)
		return nil
	})
}

func distanceError(i, j int, distance float64) error {
	cause := fmt.Errorf("%v is %w", distance, rows.ErrNotFinite)
	if distance*0 == 0 {
		cause = fmt.Errorf("%g is %w, which a distance cannot be", distance, rows.ErrNegative)
	}
	return &rows.Error{Row: i, Column: j, Err: cause}
}
