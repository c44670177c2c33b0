package ascfast

import (
	"cmp"
	"context"
	"fmt"

	"github.com/ascfast/ascfast/internal/cut"
	"github.com/ascfast/ascfast/internal/graph"
	"github.com/ascfast/ascfast/internal/method"
	"github.com/ascfast/ascfast/internal/work"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// FitGraph divides the nodes of a graph into k clusters, or, for [AutoK], into
// as many as they seem to have. The result has Labels and Embedding, and no Model.
//
// w holds the weights, which it never changes. Self-loops are ignored, and where
// the two directions of an edge differ, both get their mean.
func FitGraph(ctx context.Context, w *sparse.CSR[float64], k int, opts Options) (*Result, error) {
	return only(FitGraphMany(ctx, w, []int{k}, opts))
}

// FitGraphMany is [FitGraph] for several values of k, which share the eigensolve.
func FitGraphMany(ctx context.Context, w *sparse.CSR[float64], ks []int, opts Options) ([]*Result, error) {
	return fitGraph(ctx, edges{w}, ks, opts)
}

// FitSimilarities is [FitGraph] for a square table of similarities. It makes one copy of a dense table.
func FitSimilarities(ctx context.Context, square rows.Source, k int, opts Options) (*Result, error) {
	return only(FitSimilaritiesMany(ctx, square, []int{k}, opts))
}

// FitSimilaritiesMany is [FitSimilarities] for several values of k, which share the eigensolve.
func FitSimilaritiesMany(ctx context.Context, square rows.Source, ks []int, opts Options) ([]*Result, error) {
	return fitGraph(ctx, similarities(square), ks, opts)
}

// EmbedGraph places the nodes of a graph in the given number of dimensions, and
// clusters nothing. Result.Embedding is the Laplacian eigenmap: the lowest
// solutions of (D - W)u = μDu but the first, with uᵀDu = 1 and their largest entries positive.
func EmbedGraph(ctx context.Context, w *sparse.CSR[float64], dimensions int, opts Options) (*Result, error) {
	return embedGraph(ctx, edges{w}, dimensions, opts)
}

// EmbedSimilarities is [EmbedGraph] for a square table of similarities.
func EmbedSimilarities(ctx context.Context, square rows.Source, dimensions int, opts Options) (*Result, error) {
	return embedGraph(ctx, similarities(square), dimensions, opts)
}

func fitGraph(ctx context.Context, input graphInput, ks []int, opts Options) (results []*Result, err error) {
	defer parallel.Recover(&err)
	r, g, err := readGraph(ctx, input, opts, func(r *run, nodes int) error { return r.checkKs(ks, nodes) })
	if err != nil {
		return nil, err
	}
	return r.cutSized(cut.Problem{Graph: g}, ks, func(clusterings []*cut.Clustering) (results []*Result, _ error) {
		for _, found := range clusterings {
			result := r.newResult(g.Nodes(), g.Nodes(), found)
			result.fromNodes(found, nil, r.Outliers)
			describeGraph(result, g)
			r.describeCut(result, found, "as the embedding has too few distinct places")
			results = append(results, result)
		}
		return results, cmp.Or(r.labelAll(results, nil, nil), r.explainGraph(results, g))
	})
}

func embedGraph(ctx context.Context, input graphInput, dimensions int, opts Options) (result *Result, err error) {
	defer parallel.Recover(&err)
	r, g, err := readGraph(ctx, input, opts, func(_ *run, nodes int) error {
		if limit := min(nodes-1, MaxClusters); dimensions < 1 || dimensions > limit {
			return &OptionError{"dimensions", fmt.Sprintf("must be from 1 to %d for %d nodes, not %d", limit, nodes, dimensions)}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	found, err := cut.Eigenmap(g, dimensions, r.cutOptions())
	if err != nil {
		return nil, err
	}
	result = r.newResult(g.Nodes(), g.Nodes(), found)
	result.Embedding, result.Settings.Assign = found.Embedding, ""
	describeGraph(result, g)
	describeEigenmap(result, found)
	return r.stamp([]*Result{result})[0], nil
}

// NeighborsOf returns the graph (C + Cᵀ)/2, where C links each row to its
// opts.Neighbors nearest other rows, 10 if that is zero. It takes more than
// [MaxNeighbors], up to [MaxLinks] in all. Equal rows are one another's
// nearest here, whereas [NeighborGraph] makes one node of them.
func NeighborsOf(ctx context.Context, data rows.Source, opts Options) (*sparse.CSR[float64], error) {
	return neighborMatrix(ctx, data, opts, method.NeighborsOf)
}

// NeighborsFromDistances is [NeighborsOf] for a square table of distances. In a
// sparse table, a pair with no entry is no neighbour, and a stored zero is a distance.
func NeighborsFromDistances(ctx context.Context, distances rows.Source, opts Options) (*sparse.CSR[float64], error) {
	return neighborMatrix(ctx, distances, opts, func(c method.Config, distances rows.Source) (*graph.Graph, error) {
		if err := checkSquare(distances.Dims()); err != nil {
			return nil, err
		}
		return method.NeighborsFromDistances(c, distances)
	})
}

func neighborMatrix(ctx context.Context, data rows.Source, opts Options, link func(method.Config, rows.Source) (*graph.Graph, error)) (w *sparse.CSR[float64], err error) {
	defer asOptionError(&err)
	defer parallel.Recover(&err)
	// Here the links are bounded in all, and not for each row.
	wanted := opts.Neighbors
	opts.Neighbors, opts.Affinity = min(wanted, MaxNeighbors), NeighborGraph
	r, err := startFit(ctx, data, []int{1}, opts)
	if err != nil {
		return nil, err
	}
	r.Neighbors = wanted
	g, err := link(r.methodConfig(1), data)
	if err != nil {
		return nil, err
	}
	return g.Matrix(), nil
}

// graphInput is a matrix that should be a graph.
type graphInput interface {
	// dims checks the matrix's form and returns its size.
	dims() (n, columns int, err error)
	read(*parallel.Pool) (*graph.Graph, error)
}

// readGraph starts a call on a given graph, and reads that once accept has seen its number of nodes.
func readGraph(ctx context.Context, input graphInput, opts Options, accept func(r *run, nodes int) error) (*run, *graph.Graph, error) {
	r, err := newRun(ctx, opts, givenGraph)
	if err != nil {
		return nil, nil, err
	}
	r.env.Begin(work.Graph, 0)
	n, columns, err := input.dims()
	if err == nil {
		err = checkSquare(n, columns)
	}
	if err == nil {
		err = accept(r, n)
	}
	if err != nil {
		return nil, nil, err
	}
	g, err := input.read(r.env.Pool)
	return r, g, err
}

func checkSquare(n, columns int) error {
	if n == 0 {
		return &DataError{Row: -1, Column: -1, Err: ErrEmpty}
	}
	if n != columns {
		return rows.ShapeError("a table of pairs must be square, but this one has %d rows and %d columns; cluster rows of features as rows, not as a graph", n, columns)
	}
	return nil
}

type edges struct{ w *sparse.CSR[float64] }

func (e edges) dims() (n, columns int, err error) {
	if err := rows.CheckSparse(e.w); err != nil {
		return 0, 0, err
	}
	return e.w.Rows, e.w.Columns, nil
}

func (e edges) read(pool *parallel.Pool) (*graph.Graph, error) { return graph.FromSparse(pool, e.w) }

type similarityTable struct{ rows.Source }

func similarities(square rows.Source) graphInput {
	matrix, weights := rows.AsSparse(square)
	if matrix == nil || weights != nil {
		return similarityTable{square}
	}
	w := &sparse.CSR[float64]{Rows: matrix.Rows, Columns: matrix.Columns, Offsets: matrix.Offsets, Indices: matrix.Indices}
	w.Values = make([]float64, len(matrix.Values))
	for at, weight := range matrix.Values {
		w.Values[at] = float64(weight)
	}
	return edges{w}
}

func (t similarityTable) dims() (n, columns int, err error) {
	if err := rows.Check(t.Source); err != nil {
		return 0, 0, err
	}
	n, columns = t.Dims()
	return n, columns, nil
}

func (t similarityTable) read(pool *parallel.Pool) (*graph.Graph, error) {
	head, err := t.Read(0, 1, new(rows.Scratch))
	switch n, _ := t.Dims(); {
	case err != nil:
		return nil, err
	case head.Weights != nil:
		return nil, &OptionError{"weight-column", "does not apply to a graph, whose nodes weigh what their edges do"}
	case n > MaxDenseNodes:
		err := fmt.Errorf("%w: a dense table of similarities may have %d rows, not %d; give it as a sparse graph", ErrTooLarge, MaxDenseNodes, n)
		return nil, &DataError{Row: -1, Column: -1, Err: err}
	}
	return graph.FromDense(pool, t.Source)
}
