package method

import (
	"cmp"
	"slices"

	"github.com/ascfast/ascfast/internal/cut"
	"github.com/ascfast/ascfast/internal/frame"
	"github.com/ascfast/ascfast/internal/frame/sample"
	"github.com/ascfast/ascfast/internal/graph"
	"github.com/ascfast/ascfast/internal/method/neighbors"
	"github.com/ascfast/ascfast/internal/method/sparserows"
	"github.com/ascfast/ascfast/internal/work"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/rows"
)

// MaxLinks bounds the rows of a neighbour graph times the neighbours of each.
const MaxLinks = 1<<31 - 1

const (
	graphNeighbors = 10
	// leastRowWeight keeps a row of weight zero linked, so that it still gets its neighbours' label.
	leastRowWeight = 1e-6
)

// neighborGraph links the distinct rows. Copies would use up one another's links, and be cut off from all else.
func (t *Training) neighborGraph() (*Problem, error) {
	distinct, err := t.rowNodes(true)
	if err != nil {
		return nil, err
	}
	g, err := t.link(distinct, UsualNeighbors(distinct.count, t.K))
	return &Problem{Problem: cut.Problem{Graph: g}, NodeOf: distinct.of}, err
}

// UsualNeighbors returns the links of each of n nodes in k clusters. More than half an even cluster would tie the clusters together.
func UsualNeighbors(n, k int) int { return min(max(n/(2*max(k, 2)), 2), graphNeighbors) }

// NeighborsOf links every row to its exact nearest others. The method must be Neighbors.
func NeighborsOf(c Config, data rows.Source) (*graph.Graph, error) {
	// Nothing would tell the caller of an automatic choice.
	c.Frame.Scale, c.ExactSearch = cmp.Or(c.Frame.Scale, frame.Unscaled), true
	t, err := Draw(c, data)
	if err != nil {
		return nil, err
	}
	all, err := t.rowNodes(false)
	if err != nil {
		return nil, err
	}
	return t.link(all, graphNeighbors)
}

// NeighborsFromDistances is [NeighborsOf] for a square table of distances.
func NeighborsFromDistances(c Config, distances rows.Source) (*graph.Graph, error) {
	n, _ := distances.Dims()
	drawn, err := sample.Draw(c.Pool, frame.WeightsOf(distances), n, c.Seed)
	if err != nil {
		return nil, err
	}
	t := &Training{Config: c, Sample: everyRow(distances, drawn)}
	return t.link(nodes{count: n, weights: weightsByNode(t.Weights, nil, n), nearest: func(count int) (kernel.Neighbors, error) {
		return neighbors.InTable(c.Pool, distances, count)
	}}, graphNeighbors)
}

// everyRow widens a sample of all rows that have weight to those that have none.
func everyRow(data rows.Source, drawn *sample.Sample) *sample.Sample {
	all := sample.Of(data, nil)
	if n, _ := data.Dims(); drawn.Weights != nil {
		all.Weights = slices.Repeat([]float32{leastRowWeight}, n)
		for i, weight := range drawn.Weights {
			all.Weights[drawn.Position(i)] = max(weight, leastRowWeight)
		}
	}
	return all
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

// link links each node to as many others as the caller chose, or else to the usual number.
func (t *Training) link(all nodes, usual int) (*graph.Graph, error) {
	count := min(cmp.Or(t.Neighbors, usual), all.count-1)
	if count > MaxLinks/all.count {
		return nil, refuse("neighbors", "can be at most %d for %d rows, not %d", MaxLinks/all.count, all.count, count)
	}
	t.Facts.Neighbors, t.Facts.Sample, t.Facts.Dimensions = count, 0, 0
	t.Begin(work.Graph, all.count)
	near, err := all.nearest(count + 1)
	if err != nil {
		return nil, err
	}
	g, err := graph.FromSparse(t.Pool, neighbors.Links(near, count, all.weights))
	if err != nil {
		return nil, err
	}
	g.Counts = all.weights
	return g, nil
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
func (t *Training) rowNodes(merge bool) (nodes, error) {
	var of []int32
	if t.sparse != nil {
		points := t.sparse.points
		if merge {
			distinct := sparserows.Distinct(t.Sample, points, t.Seed)
			points, of = distinct.Points, distinct.Of
		}
		index, err := neighbors.NewInverted(t.Pool, points, t.sparse.frame.UnitLength())
		return nodes{points.Rows, of, weightsByNode(t.Weights, of, points.Rows), func(count int) (kernel.Neighbors, error) {
			return neighbors.Sparse(t.Pool, t.SIMD, index, points, count, t.Advance)
		}}, err
	}
	points := t.points
	if merge {
		if firsts, place := neighbors.Distinct(points); len(firsts) < len(place) {
			points, of = points.Pick(firsts), place
		}
	}
	return nodes{points.Len(), of, weightsByNode(t.Weights, of, points.Len()), func(count int) (near kernel.Neighbors, err error) {
		if t.ExactSearch || !neighbors.ApproximatePays(points, count) {
			return neighbors.Dense(t.Pool, t.SIMD, points, count, t.Advance)
		}
		defer t.Advance(points.Len())
		near, t.Facts.Recall, err = neighbors.Approximate(t.Pool, t.SIMD, points, count, t.Seed)
		return near, err
	}}, nil
}
