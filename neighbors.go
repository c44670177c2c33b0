package ascfast

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ascfast/ascfast/internal/frame"
	"github.com/ascfast/ascfast/internal/graph"
	"github.com/ascfast/ascfast/internal/neighbors"
	"github.com/ascfast/ascfast/internal/sample"
	"github.com/ascfast/ascfast/internal/sparserows"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// MaxLinks bounds the rows of a neighbour graph times the neighbours of each.
const MaxLinks = 1<<31 - 1

const (
	graphNeighbors = 10
	// leastRowWeight keeps a row of weight zero linked, so that it still gets its neighbours' label.
	leastRowWeight = 1e-6
)

// NeighborsOf returns the graph that [NeighborGraph] cuts: (C + Cᵀ)/2, where C
// links each row to its opts.Neighbors nearest other rows, 10 if that is zero.
// It takes more than [MaxNeighbors], up to [MaxLinks] in all.
func NeighborsOf(ctx context.Context, data rows.Source, opts Options) (*sparse.CSR[float64], error) {
	return neighborMatrix(ctx, data, opts, (*run).nearestRows)
}

// NeighborsFromDistances is [NeighborsOf] for a square table of distances. In a
// sparse table, a pair with no entry is no neighbour, and a stored zero is a distance.
func NeighborsFromDistances(ctx context.Context, distances rows.Source, opts Options) (*sparse.CSR[float64], error) {
	return neighborMatrix(ctx, distances, opts, func(r *run, table rows.Source, _ []float32, count int) (kernel.Neighbors, error) {
		if err := checkSquare(table.Dims()); err != nil {
			return kernel.Neighbors{}, err
		}
		return neighbors.InTable(r.pool, table, count)
	})
}

// search returns the count nearest rows of every row, itself included. Weights may be nil.
type search func(r *run, data rows.Source, weights []float32, count int) (kernel.Neighbors, error)

func neighborMatrix(ctx context.Context, data rows.Source, opts Options, find search) (w *sparse.CSR[float64], err error) {
	defer parallel.Recover(&err)
	// Here the links are bounded in all, and not for each row.
	wanted := opts.Neighbors
	opts.Neighbors = min(wanted, MaxNeighbors)
	r, err := newRun(ctx, opts)
	if err != nil {
		return nil, err
	}
	r.Neighbors = wanted
	if err := r.checkRequest(data, []int{1}, nil); err != nil {
		return nil, err
	}
	g, err := r.linkNeighbors(data, find)
	if err != nil {
		return nil, err
	}
	return g.Matrix(), nil
}

func (r *run) fitNeighborGraph(data rows.Source, ks []int) ([]*Result, error) {
	opts, err := r.graphOptions(ks)
	if err != nil {
		return nil, err
	}
	g, err := r.linkNeighbors(data, (*run).nearestRows)
	if err != nil {
		return nil, err
	}
	return r.cutGraph(g, ks, opts)
}

func (r *run) linkNeighbors(data rows.Source, find search) (*graph.Graph, error) {
	if r.Anchors > 0 {
		return nil, &OptionError{"anchors", "does not apply to the neighbour graph, which has every row"}
	}
	r.begin(StageRead, 0)
	weights, err := r.rowWeights(data)
	if err != nil {
		return nil, err
	}
	count := min(cmp.Or(r.Neighbors, graphNeighbors), r.shared.Rows-1)
	if count > MaxLinks/r.shared.Rows {
		return nil, &OptionError{"neighbors", fmt.Sprintf("can be at most %d for %d rows, not %d", MaxLinks/r.shared.Rows, r.shared.Rows, count)}
	}
	r.shared.Settings.Affinity, r.shared.Settings.Neighbors = NeighborGraph, count
	near, err := find(r, data, weights, count+1)
	if err != nil {
		return nil, err
	}
	var counts []float64
	for _, weight := range weights {
		counts = append(counts, float64(weight))
	}
	g, err := graph.FromSparse(r.pool, neighbors.Links(near, count, counts))
	if err != nil {
		return nil, err
	}
	g.Counts = counts
	return g, nil
}

// rowWeights returns the checked weight of every row, about 1 on average, or nil if the rows have none.
func (r *run) rowWeights(data rows.Source) ([]float32, error) {
	all, err := sample.Draw(r.pool, sparserows.WeightsOf(data), r.shared.Rows, r.Seed)
	if err != nil || all.Weights == nil {
		return nil, err
	}
	weights := slices.Repeat([]float32{leastRowWeight}, r.shared.Rows)
	for i, weight := range all.Weights {
		weights[all.Position(i)] = max(weight, leastRowWeight)
	}
	return weights, nil
}

func (r *run) nearestRows(data rows.Source, weights []float32, count int) (near kernel.Neighbors, err error) {
	if r.worksOnNonzeros(totalsOf(data)) {
		return r.nearestSparseRows(data, weights, count)
	}
	f, err := frame.Learn(r.pool, data, frame.Options{Scaling: r.scaling(), Cosine: r.Metric == Cosine, Weights: weights})
	if err != nil {
		return near, err
	}
	points, err := f.Points(r.pool, r.simd, data)
	if err != nil {
		return near, err
	}
	r.warnOfDominantColumn(points)
	r.begin(StageGraph, points.Len())
	return neighbors.Dense(r.pool, r.simd, points, count, r.advance)
}

func (r *run) nearestSparseRows(data rows.Source, weights []float32, count int) (near kernel.Neighbors, err error) {
	every := sample.Of(data, nil)
	every.Weights = weights
	all, err := sparserows.Collect(r.pool, data, every)
	if err != nil {
		return near, err
	}
	f, points, err := r.sparsePoints(all)
	if err != nil {
		return near, err
	}
	r.begin(StageGraph, points.Rows)
	index, err := f.Index(r.pool, points)
	if err != nil {
		return near, err
	}
	return neighbors.Sparse(r.pool, r.simd, index, points, count, r.advance)
}
