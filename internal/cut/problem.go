package cut

import (
	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/graph"
	"github.com/ascfast/ascfast/internal/kmeans"
	"github.com/ascfast/ascfast/internal/work"
	"github.com/ascfast/ascfast/kernel"
)

// AutoK, given as k, has the number of clusters chosen.
const AutoK = -1

// Problem is what there is to cut. Only Graph is needed.
type Problem struct {
	// Graph is what evidence is read from.
	Graph *graph.Graph
	// Affinity, if set, is other weights on the same nodes for the eigenvectors. Its
	// classes overlap as rows do, so that eigenvectors past k still tell them apart.
	Affinity *graph.Graph
	// Stride is the count that one sampled row adds to a node. Zero says that the edges were observed, not rows.
	Stride float64
	// Positions, if set, is where the nodes lie.
	Positions kernel.Points
	// Structured, if set, reports whether the rows of some nodes have a structure that valleys cannot show: they fill
	// many dimensions, but not as a cloud does. Modularity would give them so many parts. If nil, the graph must tell.
	Structured func(nodes []int32, parts int) (bool, error)
	// Shaped, if set, reports whether the rows of some nodes are no cloud, however few dimensions they fill.
	Shaped func(nodes []int32) (bool, error)
	// Clouds says that a node is mostly a whole cluster, so that eigenvectors have nothing to add.
	Clouds bool
	// Embed, if set, is a published method's own eigenvectors. The graph then only chooses k, and may be nil if k is given.
	Embed func(k int) (*Embedding, error)
}

// Embedding is the eigenvectors of a published method.
type Embedding struct {
	// Points, with their Weights, is what k-means sees, and Nodes what a model keeps.
	Points, Nodes kernel.Points
	Weights       []float32
	// Solve is how they were found, and Mu is 1 less their eigenvalues.
	Solve eigen.Pairs
	Mu    []float64
	// Steps is the power of a power iteration.
	Steps int
}

// Assign is a way to read labels from eigenvectors.
type Assign int

// The ways to read labels.
const (
	KMeans Assign = iota
	PivotedQR
	Discretize
)

// Options says how a problem is cut.
type Options struct {
	work.Env
	Tuning
	// MinK and MaxK bound a k that is chosen, and MinSize the count of a cluster. Zero is no bound.
	MinK, MaxK int
	MinSize    float64
	// Levels asks for the tree even where a large graph can be cut without it, and for its finest level even where valleys suffice.
	Levels bool

	// Ratio balances clusters by their nodes, not their degrees.
	Ratio  bool
	Assign Assign
	// Dimensions is the number of eigenvectors that k-means sees. Zero picks it from k.
	Dimensions int
	// Regularization is τ over the mean degree. Zero leaves whiskers to the tree, and less asks for the textbook cut.
	Regularization float64
	KMeans         kmeans.Options
}

// prescribed reports whether the caller said how labels are to be read from eigenvectors.
func (o Options) prescribed() bool {
	return o.Ratio || o.Assign != KMeans || o.Regularization != 0 || o.Dimensions != 0
}

// Clustering is a graph's nodes in clusters, or only embedded.
type Clustering struct {
	// Labels numbers the clusters in the order of their first nodes, and Sizes counts their nodes.
	Labels []int32
	Sizes  []int
	// Wanted is the k that was asked for or chosen. There are fewer clusters only if there are too few nodes.
	Wanted int
	// Stray marks the nodes of groups that stand apart but got no cluster, and joined the nearest. It is nil if there are none.
	Stray []bool
	// Levels is the nested clusterings that have support, from coarse to fine. This one is among them.
	Levels []Level
	// Scores is the evidence for each k from 1 up, where k was chosen. The highest wins, but for the bounds.
	Scores []float64
	// Nearest is the largest share of the evidence it needed that a rejected split had.
	Nearest float64

	// Embedding is the nodes' entries of the first eigenvectors. Mu is the Laplacian's lowest eigenvalues, from 0 up.
	Embedding kernel.Points
	Mu        []float64
	// Solve has the Solver, Converged and Residual of the eigensolve.
	Solve          eigen.Pairs
	Regularization float64

	// Components counts the detached groups. In a graph, the Orphans nodes of stray ones joined the largest cluster, and Crowded others the smallest.
	Components, Orphans, Crowded int
	// Structureless reports that no split is better than chance.
	Structureless bool

	// Centres and Steps come from a published method's embedding.
	Centres kernel.Points
	Steps   int
}

// Level is one clustering of the tree.
type Level struct {
	K int
	// Support is how much clearer its least clear split is than the clearest that it leaves uncut, as a natural logarithm.
	Support float64
	// Labels is the cluster of each node.
	Labels []int32
}
