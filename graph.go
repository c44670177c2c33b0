package ascfast

import (
	"context"
	"fmt"

	"github.com/ascfast/ascfast/internal/graph"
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
	return withGraphRun(ctx, opts, func(r *run) ([]*Result, error) { return r.fitGraph(edges{w}, ks) })
}

// FitSimilarities is [FitGraph] for a square table of similarities. It makes one copy of a dense table.
func FitSimilarities(ctx context.Context, square rows.Source, k int, opts Options) (*Result, error) {
	return only(FitSimilaritiesMany(ctx, square, []int{k}, opts))
}

// FitSimilaritiesMany is [FitSimilarities] for several values of k, which share the eigensolve.
func FitSimilaritiesMany(ctx context.Context, square rows.Source, ks []int, opts Options) ([]*Result, error) {
	return withGraphRun(ctx, opts, func(r *run) ([]*Result, error) { return r.fitGraph(similarities(square), ks) })
}

// EmbedGraph places the nodes of a graph in the given number of dimensions, and
// clusters nothing. Result.Embedding is the Laplacian eigenmap: the lowest
// solutions of (D - W)u = μDu but the first, with uᵀDu = 1 and their largest entries positive.
func EmbedGraph(ctx context.Context, w *sparse.CSR[float64], dimensions int, opts Options) (*Result, error) {
	return only(withGraphRun(ctx, opts, func(r *run) ([]*Result, error) { return r.embedGraph(edges{w}, dimensions) }))
}

// EmbedSimilarities is [EmbedGraph] for a square table of similarities.
func EmbedSimilarities(ctx context.Context, square rows.Source, dimensions int, opts Options) (*Result, error) {
	return only(withGraphRun(ctx, opts, func(r *run) ([]*Result, error) { return r.embedGraph(similarities(square), dimensions) }))
}

// withGraphRun is what every call on a given graph begins and ends with.
func withGraphRun(ctx context.Context, opts Options, do func(*run) ([]*Result, error)) (results []*Result, err error) {
	defer parallel.Recover(&err)
	r, err := newRun(ctx, opts, givenGraph)
	if err != nil {
		return nil, err
	}
	if results, err = do(r); err != nil {
		return nil, err
	}
	r.finish(results)
	return results, nil
}

func (r *run) fitGraph(input graphInput, ks []int) ([]*Result, error) {
	if len(ks) == 0 {
		return nil, &OptionError{"k", "has no value"}
	}
	opts, err := r.graphOptions(ks)
	if err != nil {
		return nil, err
	}
	g, err := r.readGraph(input, func(n int) (err error) {
		for i := 0; i < len(ks) && err == nil; i++ {
			err = checkK(ks[i], n)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return r.cutGraph(g, ks, opts)
}

// cutGraph returns a result with labels for each k. It uses the graph up.
func (r *run) cutGraph(g *graph.Graph, ks []int, opts graph.Options) ([]*Result, error) {
	found, err := graph.Cut(g, ks, opts)
	if err != nil {
		return nil, err
	}
	results := make([]*Result, len(ks))
	for i, clustering := range found {
		results[i] = r.graphResult(clustering)
		explainCut(results[i], clustering)
	}
	return results, nil
}

func (r *run) embedGraph(input graphInput, dimensions int) ([]*Result, error) {
	opts, err := r.graphOptions(nil)
	if err != nil {
		return nil, err
	}
	g, err := r.readGraph(input, func(n int) error {
		if limit := min(n-1, MaxClusters); dimensions < 1 || dimensions > limit {
			return &OptionError{"dimensions", fmt.Sprintf("must be from 1 to %d for %d nodes, not %d", limit, n, dimensions)}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	found, err := graph.Embed(g, dimensions, opts)
	if err != nil {
		return nil, err
	}
	if found.Components > 1 {
		r.warnf("the graph has %d detached groups, so its first dimensions only tell those apart", found.Components)
	}
	r.shared.Settings.Assign = ""
	return []*Result{r.graphResult(found)}, nil
}

func (r *run) graphResult(found *graph.Clustering) *Result {
	result := r.newResult()
	result.record(&found.Solve, found.Mu)
	result.K, result.Sizes, result.Labels, result.Embedding = len(found.Sizes), found.Sizes, found.Labels, found.Embedding
	result.Components, result.Evidence = found.Components, evidence(found.Scores)
	result.Settings.Regularization = found.Regularization
	return result
}

// explainCut adds the notes and warnings that a clustering calls for.
func explainCut(result *Result, found *graph.Clustering) {
	if found.Fragments > 0 {
		result.Notes = append(result.Notes, fmt.Sprintf("fragments too small for a cluster joined the largest (%d, with %d members in all)", found.Fragments, found.Strays))
	}
	if groups := found.Components - found.Fragments; found.Structureless {
		result.warnf("the graph has no structure: no split of it is better than chance, so the clusters may be arbitrary")
	} else if groups > found.Wanted && found.Wanted > 1 {
		result.warnf("the graph has %d detached groups, so the smallest %d share one cluster; ask for more clusters to part them", groups, groups-found.Wanted+1)
	}
	if found.Scores != nil && found.Wanted == 1 {
		result.Notes = append(result.Notes, "no step in the eigenvalues stands out; communities of many sizes, or that overlap, leave none, so give k if you expect some")
	}
	if result.K < found.Wanted {
		result.warnf("only %d of the %d clusters could be formed from the embedding", result.K, found.Wanted)
	}
}
