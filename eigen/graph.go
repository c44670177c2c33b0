package eigen

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/ascfast/ascfast/internal/machine/linalg"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

// graph is the problem (D + τI - W)u = μMu. The solvers see the operator
// A = M⁻¹(D + τI - W) / scale, whose eigenvalues lie in [0, 2], and masses
// divided by unit.
type graph struct {
	w *sparse.CSR[float64]
	// ground is τ for each node.
	ground, mass []float64
	// links is each node's degree without its self-loop.
	links []float64

	scale, unit float64
	// contrast is the ratio of the largest mass to the smallest.
	contrast float64
	// spread is about the standard deviation of A's eigenvalues.
	spread float64
	// upper is a guess at A's largest eigenvalue.
	upper float64

	// nulls counts the null vectors to return. That of node i's component is
	// column[i], if that is below nulls.
	nulls  int
	column []int32

	// coarse is the graph of aggregates, once it is built. aggregate is each
	// node's place in it, and members lists the nodes of each aggregate.
	coarse    *graph
	aggregate []int32
	members   *sparse.CSR[float32]
	hasFiner  bool
}

func newGraph(pool *parallel.Pool, w *sparse.CSR[float64], mass, ground []float64) (*graph, error) {
	g := &graph{w: w, ground: ground, mass: mass, links: make([]float64, w.Rows)}
	if mass == nil {
		g.mass = make([]float64, w.Rows)
	}
	loops, squares := make([]float64, w.Rows), make([]float64, w.Rows)
	err := pool.Blocks(w.Rows, rowBlock, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			g.links[i], loops[i], squares[i] = sumRow(w, i)
			if mass == nil {
				g.mass[i] = cmp.Or(g.links[i]+loops[i]+ground[i], 1)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	if err := g.measure(squares); err != nil {
		return nil, err
	}
	// A W that has all its self-loops is mostly a Gram matrix, so that μ ≤ 1.
	g.upper = 2
	if mass == nil && g.gramLike(loops) {
		g.upper = min(2, 1/g.scale)
	}
	return g, nil
}

// sumRow returns the weight of a node's links, that of its self-loop, and the
// sum of the squares of the links' shares.
func sumRow(w *sparse.CSR[float64], i int) (links, loop, squares float64) {
	columns, weights := w.Row(i)
	for at, weight := range weights {
		if int(columns[at]) == i {
			loop = weight
		} else {
			links += weight
			squares += weight * weight
		}
	}
	if links > 1e-140 && links < 1e140 {
		return links, loop, squares / (links * links)
	}
	return links, loop, 1 / float64(max(1, len(weights)))
}

func (g *graph) gramLike(loops []float64) bool {
	for i, loop := range loops {
		if loop == 0 && g.links[i] > 0 {
			return false
		}
	}
	return true
}

// measure sets the scales of the problem.
func (g *graph) measure(squares []float64) error {
	least, most := slices.Min(g.mass), slices.Max(g.mass)
	g.unit, g.contrast = math.Sqrt(least)*math.Sqrt(most), most/least
	for i, mass := range g.mass {
		g.scale = max(g.scale, (g.links[i]+g.ground[i])/mass)
	}
	if math.IsInf(g.scale, 0) {
		return errors.New("the weights are so large beside the masses that the eigenvalues overflow; rescale either")
	}
	g.scale = cmp.Or(g.scale, 1)
	var mean, square float64
	for i, mass := range g.mass {
		links, diagonal := g.links[i]/mass/g.scale, (g.links[i]+g.ground[i])/mass/g.scale
		mean += diagonal
		square += diagonal*diagonal + links*links*squares[i]
	}
	n := float64(len(g.mass))
	g.spread = math.Sqrt(max(0, square/n-mean/n*mean/n))
	return nil
}

// findNulls gives the first columns, up to count, to the components with the most members.
func (g *graph) findNulls(count int) {
	label, components := sparse.Components(g.w)
	g.nulls, g.column = min(components, count), label
	sizes, order := make([]int32, components), make([]int32, components)
	for _, c := range label {
		sizes[c]++
		order[c] = c
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(sizes[b], sizes[a]), cmp.Compare(a, b)) })
	rank := sizes
	for place, c := range order {
		rank[c] = int32(place)
	}
	for i, c := range label {
		g.column[i] = rank[c]
	}
}

// writeNulls overwrites the first columns of x with the null vectors, of unit length under the masses over unit.
func writeNulls[T linalg.Float](x linalg.Matrix[T], g *graph, unit float64) {
	if g.nulls == 0 {
		return
	}
	heights := make([]float64, g.nulls)
	for i, c := range g.column {
		if int(c) < g.nulls {
			heights[c] += g.mass[i]
		}
	}
	for c, total := range heights {
		heights[c] = math.Sqrt(unit) / math.Sqrt(total)
	}
	for i, c := range g.column {
		row := x.Row(i)[:g.nulls]
		clear(row)
		if int(c) < g.nulls {
			row[c] = T(heights[c])
		}
	}
}

// symmetric writes the dense matrix M^½ A M^-½, with the null vectors moved
// down to -1, where they cannot mix with those of tiny eigenvalues.
func (g *graph) symmetric(a linalg.Matrix[float64]) {
	roots, members := make([]float64, a.Rows), make([][]int, g.nulls)
	for i, mass := range g.mass {
		roots[i] = math.Sqrt(mass)
		if g.nulls > 0 {
			members[g.column[i]] = append(members[g.column[i]], i)
		}
	}
	for i := range a.Rows {
		columns, weights := g.w.Row(i)
		for at, j := range columns {
			if int(j) < i {
				entry := -weights[at] / roots[i] / roots[j] / g.scale
				a.Row(i)[j], a.Row(int(j))[i] = entry, entry
			}
		}
		a.Row(i)[i] = (g.links[i] + g.ground[i]) / g.mass[i] / g.scale
	}
	for _, component := range members {
		var total float64
		for _, i := range component {
			total += g.mass[i]
		}
		for _, i := range component {
			roots[i] /= math.Sqrt(total)
		}
		for _, i := range component {
			row := a.Row(i)
			for _, j := range component {
				row[j] -= roots[i] * roots[j]
			}
		}
	}
}
