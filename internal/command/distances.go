package command

import (
	"cmp"
	"context"
	"slices"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/dataio"
	"github.com/ascfast/ascfast/internal/method"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// fitDistances links each node to its nearest, and cuts that graph.
func fitDistances(ctx context.Context, data *dataio.Dataset, ks []int, options ascfast.Options) ([]*ascfast.Result, error) {
	distances := data.Source
	if data.Graph != nil {
		distances = rows.Sparse(ranks(data.Graph))
	}
	neighbors := cmp.Or(options.Neighbors, method.UsualNeighbors(data.Rows(), slices.Max(ks)))
	graph, err := ascfast.NeighborsFromDistances(ctx, distances, ascfast.Options{Neighbors: neighbors, Runtime: options.Runtime})
	if err != nil {
		return nil, err
	}
	options.Neighbors = 0
	return ascfast.FitGraphMany(ctx, graph, ks, options)
}

// ranks replaces each positive distance by its rank in its row. Sparse rows are float32, in which E-values would all be 0.
func ranks(distances *sparse.CSR[float64]) *sparse.CSR[float32] {
	ranked := &sparse.CSR[float32]{Rows: distances.Rows, Columns: distances.Columns, Offsets: distances.Offsets, Indices: distances.Indices}
	var sorted []float64
	for i := range distances.Rows {
		_, row := distances.Row(i)
		sorted = append(sorted[:0], row...)
		slices.Sort(sorted)
		for _, distance := range row {
			if rank, _ := slices.BinarySearch(sorted, distance); distance > 0 {
				distance = float64(rank + 1)
			}
			ranked.Values = append(ranked.Values, float32(distance))
		}
	}
	return ranked
}
