package ascfast

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ascfast/ascfast/internal/frame"
	"github.com/ascfast/ascfast/internal/frame/sample"
	"github.com/ascfast/ascfast/internal/graph"
	"github.com/ascfast/ascfast/internal/method/neighbors"
	"github.com/ascfast/ascfast/internal/method/sparserows"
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

// NeighborsOf returns the graph (C + Cᵀ)/2, where C links each row to its
// opts.Neighbors nearest other rows, 10 if that is zero. It takes more than
// [MaxNeighbors], up to [MaxLinks] in all. Equal rows are one another's
// nearest here, whereas [NeighborGraph] makes one node of them.
func NeighborsOf(ctx context.Context, data rows.Source, opts Options) (*sparse.CSR[float64], error) {
	return neighborMatrix(ctx, data, opts, func(r *run, weights []float32) (nodes, error) {
		return r.rowNodes(data, weights, false)
	})
}

// NeighborsFromDistances is [NeighborsOf] for a square table of distances. In a
// sparse table, a pair with no entry is no neighbour, and a stored zero is a distance.
func NeighborsFromDistances(ctx context.Context, distances rows.Source, opts Options) (*sparse.CSR[float64], error) {
	return neighborMatrix(ctx, distances, opts, func(r *run, weights []float32) (nodes, error) {
		return nodes{count: r.shared.Rows, weights: weightsByNode(weights, nil, r.shared.Rows), nearest: func(count int) (kernel.Neighbors, error) {
			return neighbors.InTable(r.pool, distances, count)
		}}, checkSquare(distances.Dims())
	})
}

// nodes is what a neighbour graph links.
type nodes struct {
	count int
	// of is each row's node, or nil if every row is one.
	of []int32
	// weights is that of each node's rows, or nil if all are 1.
	weights []float64
	// nearest returns the count nearest nodes of every node, itself included.
	nearest func(count int) (kernel.Neighbors, error)
}

func neighborMatrix(ctx context.Context, data rows.Source, opts Options, nodesOf func(r *run, weights []float32) (nodes, error)) (w *sparse.CSR[float64], err error) {
	defer parallel.Recover(&err)
	// Here the links are bounded in all, and not for each row.
	wanted := opts.Neighbors
	opts.Neighbors = min(wanted, MaxNeighbors)
	opts.Affinity = NeighborGraph
	r, err := newRun(ctx, opts, denseRows)
	if err != nil {
		return nil, err
	}
	r.Neighbors = wanted
	if err := r.checkRequest(data, []int{1}, nil); err != nil {
		return nil, err
	}
	weights, err := r.rowWeights(data)
	if err != nil {
		return nil, err
	}
	all, err := nodesOf(r, weights)
	if err != nil {
		return nil, err
	}
	g, err := r.linkNeighbors(all, graphNeighbors)
	if err != nil {
		return nil, err
	}
	return g.Matrix(), nil
}

// fitNeighborGraph cuts the graph of the distinct rows. Copies would use up one another's links, and be cut off from all else.
func (r *run) fitNeighborGraph(data rows.Source, ks []int) ([]*Result, error) {
	opts, err := r.graphOptions(ks)
	if err != nil {
		return nil, err
	}
	weights, err := r.rowWeights(data)
	if err != nil {
		return nil, err
	}
	distinct, err := r.rowNodes(data, weights, true)
	if err != nil {
		return nil, err
	}
	// More links than half an even cluster would tie the clusters together.
	g, err := r.linkNeighbors(distinct, min(max(distinct.count/(2*max(slices.Max(ks), 2)), 2), graphNeighbors))
	if err != nil {
		return nil, err
	}
	results, err := r.cutPoints(g, ks, opts)
	for i := 0; i < len(results) && distinct.of != nil; i++ {
		results[i].spreadToRows(results[i].Labels, results[i].Embedding, distinct.of)
	}
	return results, err
}

// linkNeighbors links each node to as many others as the options say, or else to the usual number.
func (r *run) linkNeighbors(all nodes, usual int) (*graph.Graph, error) {
	count := min(cmp.Or(r.Neighbors, usual), all.count-1)
	if count > MaxLinks/all.count {
		return nil, &OptionError{"neighbors", fmt.Sprintf("can be at most %d for %d rows, not %d", MaxLinks/all.count, all.count, count)}
	}
	r.shared.Settings.Affinity, r.shared.Settings.Neighbors = NeighborGraph, count
	r.begin(StageGraph, all.count)
	near, err := all.nearest(count + 1)
	if err != nil {
		return nil, err
	}
	g, err := graph.FromSparse(r.pool, neighbors.Links(near, count, all.weights))
	if err != nil {
		return nil, err
	}
	g.Counts = all.weights
	return g, nil
}

// rowWeights begins a neighbour graph. It returns the checked weight of every row,
// about 1 on average, or nil if the rows have none.
func (r *run) rowWeights(data rows.Source) ([]float32, error) {
	r.begin(StageRead, 0)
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

// weightsByNode adds up the rows' weights for each of count nodes. Either slice may be nil, as in [nodes].
func weightsByNode(weights []float32, nodeOf []int32, count int) []float64 {
	if weights == nil && nodeOf == nil {
		return nil
	}
	sums := make([]float64, count)
	for i := range max(len(weights), len(nodeOf)) {
		node, weight := i, 1.0
		if nodeOf != nil {
			node = int(nodeOf[i])
		}
		if weights != nil {
			weight = float64(weights[i])
		}
		sums[node] += weight
	}
	return sums
}

// rowNodes makes a node of each row, or with merge of each set of equal rows.
func (r *run) rowNodes(data rows.Source, weights []float32, merge bool) (nodes, error) {
	if r.worksOnNonzeros(totalsOf(data)) {
		return r.sparseRowNodes(data, weights, merge)
	}
	f, err := frame.Learn(r.pool, data, frame.Options{Scaling: r.scaling(), Cosine: r.Metric == Cosine, Weights: weights})
	if err != nil {
		return nodes{}, err
	}
	points, err := f.Points(r.pool, r.simd, data)
	if err != nil {
		return nodes{}, err
	}
	r.warnOfDominantColumn(points)
	var of []int32
	if merge {
		if firsts, place := neighbors.Distinct(points); len(firsts) < len(place) {
			points, of = points.Pick(firsts), place
		}
	}
	return nodes{points.Len(), of, weightsByNode(weights, of, points.Len()), func(count int) (kernel.Neighbors, error) {
		return neighbors.Dense(r.pool, r.simd, points, count, r.advance)
	}}, nil
}

func (r *run) sparseRowNodes(data rows.Source, weights []float32, merge bool) (nodes, error) {
	every := sample.Of(data, nil)
	every.Weights = weights
	all, err := sparserows.Collect(r.pool, data, every)
	if err != nil {
		return nodes{}, err
	}
	f, points, err := r.sparsePoints(all)
	if err != nil {
		return nodes{}, err
	}
	var of []int32
	if merge {
		distinct := sparserows.Distinct(all, points, r.Seed)
		points, of = distinct.Points, distinct.Of
	}
	index, err := f.Index(r.pool, points)
	return nodes{points.Rows, of, weightsByNode(weights, of, points.Rows), func(count int) (kernel.Neighbors, error) {
		return neighbors.Sparse(r.pool, r.simd, index, points, count, r.advance)
	}}, err
}
