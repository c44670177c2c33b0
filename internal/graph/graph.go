package graph

import (
	"fmt"
	"math"
	"slices"

	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// Graph is symmetric weights whose self-loops do not count.
type Graph struct {
	// Directed reports that the input was not symmetric, so that each pair has the mean of its two directions.
	Directed bool
	// Mutual reports, of such input, that some pair had both directions. A list that names each edge once has none.
	Mutual bool
	// Loops counts the self-loops that were left out.
	Loops int
	// Counts, if set, is how many rows each node stands for.
	Counts []float64
	// Inner, if set, is the weight that lies within each node. It counts toward the volume.
	Inner []float64

	w sparse.CSR[float64]
	// everyNode, if set, makes the graph dense: it is the columns of every row, and w has no Indices.
	everyNode []int32
	// borrowed weights are the caller's, and must not be changed.
	borrowed bool
	// looped weights still have their self-loops, which saves a copy.
	looped bool
	extent
}

// Learned returns the graph of a symmetric matrix of moderate weights, whose diagonal is the weight within nodes.
func Learned(w *sparse.CSR[float64], counts []float64) *Graph {
	g := &Graph{w: *w, Counts: counts, Inner: make([]float64, w.Rows), looped: true}
	for i := range g.Inner {
		neighbors, weights := w.Row(i)
		if at := slices.Index(neighbors, int32(i)); at >= 0 {
			g.Inner[i] = weights[at]
		}
	}
	return g
}

// Entries returns the number of stored weights.
func (g *Graph) Entries() int { return len(g.w.Values) }

// Count returns how many rows a node stands for.
func (g *Graph) Count(node int) float64 {
	if g.Counts == nil {
		return 1
	}
	return g.Counts[node]
}

// Degrees returns the weight from each node to the others.
func (g *Graph) Degrees(pool *parallel.Pool) ([]float64, error) {
	degrees := make([]float64, g.Nodes())
	return degrees, pool.Blocks(g.Nodes(), g.blockNodes(), func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			var degree float64
			neighbors, weights := g.Row(i)
			for at, j := range neighbors {
				if int(j) != i {
					degree += weights[at]
				}
			}
			degrees[i] = degree
		}
	})
}

// Components returns the connected component of each node, and their number.
func (g *Graph) Components() (label []int32, count int) {
	if g.Dense() {
		return g.denseComponents()
	}
	return sparse.Components(&g.w)
}

// Nodes returns the number of nodes.
func (g *Graph) Nodes() int { return g.w.Rows }

// Matrix returns the weights, perhaps with self-loops. Those of a dense graph are only Values.
func (g *Graph) Matrix() *sparse.CSR[float64] { return &g.w }

// Dense reports whether every pair of nodes has an entry.
func (g *Graph) Dense() bool { return g.everyNode != nil }

// Row returns a node's neighbours and weights. The node itself may be among them, and in a dense graph so may zeros.
func (g *Graph) Row(i int) ([]int32, []float64) {
	if n := g.Nodes(); g.Dense() {
		return g.everyNode, g.w.Values[i*n : (i+1)*n]
	}
	return g.w.Row(i)
}

// blockNodes is the number of nodes in one task of a loop over the edges.
func (g *Graph) blockNodes() int {
	const blockEdges = 1 << 16
	return int(max(1, blockEdges*int64(g.Nodes())/int64(len(g.w.Values)+g.Nodes()+1)))
}

// extent bounds the positive weights of a graph.
type extent struct{ lightest, heaviest float64 }

func noExtent() extent { return extent{math.Inf(1), 0} }

func (e *extent) include(weight float64) {
	if weight > e.heaviest {
		e.heaviest = weight
	}
	if weight < e.lightest && weight > 0 {
		e.lightest = weight
	}
}

func (e *extent) merge(other extent) {
	e.lightest, e.heaviest = min(e.lightest, other.lightest), max(e.heaviest, other.heaviest)
}

// Weights within these bounds can be summed, and their sums multiplied, without overflow or underflow.
const (
	leastWeight    = 1e-100
	greatestWeight = 1e30
)

// usable reports whether a weight is finite and not negative.
func usable(weight float64) bool { return weight >= 0 && weight <= math.MaxFloat64 }

func weightError(i, j int, weight float64) error {
	cause := fmt.Errorf("%v is %w", weight, rows.ErrNotFinite)
	if weight*0 == 0 {
		cause = fmt.Errorf("the weight %g is %w; clip similarities at zero, or shift them", weight, rows.ErrNegative)
	}
	return &rows.Error{Row: i, Column: j, Err: cause}
}

// half keeps even the smallest positive weight above zero.
func half(weight float64) float64 {
	if h := weight / 2; h > 0 {
		return h
	}
	return weight
}
