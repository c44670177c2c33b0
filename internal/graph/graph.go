package graph

import (
	"fmt"
	"math"
	"slices"

	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// Graph is symmetric weights whose self-loops do not count. Cutting or embedding it uses it up.
type Graph struct {
	// Directed reports that the input was not symmetric, so that each pair has the mean of its two directions.
	Directed bool
	// Loops counts the self-loops that were left out.
	Loops int
	// Counts, if set, is how many rows each node stands for.
	Counts []float64

	w sparse.CSR[float64]
	// everyNode, if set, makes the graph dense: it is the columns of every row, and w has no Indices.
	everyNode []int32
	// borrowed weights are the caller's, and must not be changed.
	borrowed bool
	// looped weights still have their self-loops, which saves a copy.
	looped bool
	extent
}

// Nodes returns the number of nodes.
func (g *Graph) Nodes() int { return g.w.Rows }

// Matrix returns the weights of a graph that [FromSparse] made of a matrix with no self-loops.
func (g *Graph) Matrix() *sparse.CSR[float64] { return &g.w }

func (g *Graph) dense() bool { return g.everyNode != nil }

// row returns a node's neighbours and weights. Only a dense graph has zeros among them.
func (g *Graph) row(i int) ([]int32, []float64) {
	if n := g.Nodes(); g.dense() {
		return g.everyNode, g.w.Values[i*n : (i+1)*n]
	}
	return g.w.Row(i)
}

// blockNodes is the number of nodes in one task of a loop over the edges.
func (g *Graph) blockNodes() int {
	const blockEdges = 1 << 16
	return int(max(1, blockEdges*int64(g.Nodes())/int64(len(g.w.Values)+g.Nodes()+1)))
}

// sumOver adds up a term of every node, in an order that no thread count changes.
func (g *Graph) sumOver(pool *parallel.Pool, term func(node int) float64) (total float64, err error) {
	err = parallel.Reduce(pool, g.Nodes(), g.blockNodes(), func(_, lo, hi int) (sum float64) {
		for i := lo; i < hi; i++ {
			sum += term(i)
		}
		return sum
	}, func(sum float64) { total += sum })
	return total, err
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
	leastWeight    = 1e-150
	greatestWeight = 1e30
)

// moderate brings extreme weights within bounds: the heaviest becomes 1, and none is lost.
func (g *Graph) moderate(pool *parallel.Pool) error {
	if g.heaviest == 0 || g.lightest >= leastWeight && g.heaviest <= greatestWeight {
		return nil
	}
	if err := g.dropLoops(pool); err != nil || len(g.w.Values) == 0 {
		return err
	}
	if g.borrowed {
		g.w.Values, g.borrowed = slices.Clone(g.w.Values), false
	}
	unit := slices.Max(g.w.Values)
	if unit >= 1/greatestWeight && unit <= greatestWeight {
		unit = 1
	}
	for at, weight := range g.w.Values {
		if weight > 0 {
			g.w.Values[at] = max(weight/unit, leastWeight)
		}
	}
	g.extent = extent{leastWeight, greatestWeight}
	return nil
}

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
