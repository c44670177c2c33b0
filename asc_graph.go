package ascfast

import (
	"slices"

	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/graph"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/sparse"
)

// tuned reports whether any option that changes the cut differs from its default.
func (o GraphOptions) tuned() bool {
	return o.Cut != "" && o.Cut != NormalizedCut || o.Assign != "" && o.Assign != KMeans ||
		o.Dimensions != 0 || o.Regularization != 0
}

// cutAnchorsAsGraph cuts the affinity w of anchors, which stand for the given numbers of rows, under the options of a graph.
func (r *run) cutAnchorsAsGraph(w *sparse.CSR[float64], members []float64, mapper assign.Mapper, ks []int) ([]*Result, error) {
	opts, err := r.graphOptions(ks)
	if err != nil {
		return nil, err
	}
	g, err := graph.FromSparse(r.pool, w)
	if err != nil {
		return nil, err
	}
	g.Counts = members
	results, err := r.cutPoints(g, ks, opts)
	for _, result := range results {
		result.Model = r.newModel(mapper, votingTable(result))
		result.Embedding = kernel.Points{}
	}
	return results, err
}

// cutPoints is cutGraph where the nodes are the distinct points of the rows, and so may be fewer than k.
// K then stays as it was asked for, so that labelling the rows finds fewer clusters, and says why.
func (r *run) cutPoints(g *graph.Graph, ks []int, opts graph.Options) ([]*Result, error) {
	possible := make([]int, len(ks))
	for i, k := range ks {
		possible[i] = min(k, g.Nodes())
	}
	results, err := r.cutGraph(g, possible, opts)
	for i, result := range results {
		if possible[i] < ks[i] {
			result.K = ks[i]
		}
	}
	return results, err
}

// votingTable gives each anchor one vote, for its own cluster. The largest
// cluster comes first, since a row with no anchor in reach gets label 0.
func votingTable(anchors *Result) *assign.Table {
	largest := int32(slices.Index(anchors.Sizes, slices.Max(anchors.Sizes)))
	columns := kernel.Sequence(len(anchors.Sizes))
	columns[0], columns[largest] = largest, 0
	scores := kernel.NewPoints(len(anchors.Labels), len(anchors.Sizes))
	for anchor, label := range anchors.Labels {
		scores.At(anchor)[columns[label]] = 1
	}
	return assign.NewTable(scores, anchors.Embedding)
}

// graphOptions returns how the run cuts a graph into each of ks clusters.
func (r *run) graphOptions(ks []int) (graph.Options, error) {
	o := r.Graph
	r.shared.Settings.Cut, r.shared.Settings.Assign = o.Cut, o.Assign
	return graph.Options{
		Solver: r.solver(), Ratio: o.Cut == RatioCut,
		Assign:     map[Assign]graph.Assign{PivotedQR: graph.PivotedQR, Discretize: graph.Discretize}[o.Assign],
		Dimensions: o.Dimensions, Regularization: o.Regularization, KMeans: r.kmeansOptions(), MaxK: r.MaxK,
		Solving:  func() { r.begin(StageEigen, 0) },
		Labeling: func() { r.begin(StageKMeans, 0) },
	}, r.checkDimensions(ks)
}
