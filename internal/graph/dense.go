package graph

import (
	"math"
	"slices"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

const (
	// tile is the side of the squares in which a matrix meets its transpose within the cache.
	tile = 64
	// sparseShare: a matrix with fewer than one weight in this many is quicker to cut as a sparse one.
	sparseShare = 8
	// rounding is the relative difference between two directions that single precision can explain.
	rounding = 1e-5
)

// FromDense returns the graph of a square source. It makes the only copy that the cut needs.
func FromDense(pool *parallel.Pool, square rows.Source) (*Graph, error) {
	n, _ := square.Dims()
	g := newDense(make([]float64, n*n), n, noExtent())
	if err := g.read(pool, square); err != nil {
		return nil, err
	}
	edges, err := g.symmetrize(pool)
	if err != nil || 2*edges*sparseShare > n*n {
		return g, err
	}
	g.compress(2 * edges)
	return g, nil
}

func newDense(values []float64, n int, e extent) *Graph {
	return &Graph{w: sparse.CSR[float64]{Rows: n, Columns: n, Values: values}, everyNode: kernel.Sequence(n), extent: e}
}

func (g *Graph) read(pool *parallel.Pool, square rows.Source) error {
	n, size := g.Nodes(), g.blockNodes()
	scratch := make([]rows.Scratch, pool.Threads())
	return pool.Try(parallel.BlockCount(n, size), func(worker, task int) error {
		first, count := task*size, min(size, n-task*size)
		block, err := square.Read(first, count, &scratch[worker])
		if err != nil {
			return err
		}
		values := g.w.Values[first*n:][:count*n]
		copy(values, block.Float64)
		for at, weight := range block.Float32 {
			values[at] = float64(weight)
		}
		for at, weight := range values {
			if !usable(weight) {
				return weightError(first+at/n, at%n, weight)
			}
			values[at] = math.Abs(weight) // There is a negative zero.
		}
		return nil
	})
}

// symmetrize gives each pair the mean of its two directions, clears the diagonal, and counts the edges.
func (g *Graph) symmetrize(pool *parallel.Pool) (edges int, err error) {
	type findings struct {
		extent
		edges            int
		directed, mutual bool
	}
	n, values := g.Nodes(), g.w.Values
	err = parallel.Reduce(pool, n, tile, func(_, lo, hi int) findings {
		f := findings{extent: noExtent()}
		for left := lo; left < n; left += tile {
			for i := lo; i < hi; i++ {
				values[i*n+i] = 0
				for j := max(left, i+1); j < min(left+tile, n); j++ {
					weight, back := values[i*n+j], values[j*n+i]
					if f.mutual = f.mutual || min(weight, back) > 0; back != weight {
						f.directed = f.directed || math.Abs(weight-back) > rounding*weight
						weight = half(weight) + half(back)
						values[i*n+j], values[j*n+i] = weight, weight
					}
					if weight > 0 {
						f.include(weight)
						f.edges++
					}
				}
			}
		}
		return f
	}, func(f findings) {
		g.extent.merge(f.extent)
		edges, g.Directed, g.Mutual = edges+f.edges, g.Directed || f.directed, g.Mutual || f.mutual
	})
	return edges, err
}

// compress turns the graph into a sparse one.
func (g *Graph) compress(entries int) {
	n := g.Nodes()
	w := sparse.CSR[float64]{Rows: n, Columns: n, Offsets: make([]int64, n+1), Indices: make([]int32, 0, entries), Values: make([]float64, 0, entries)}
	for i := range n {
		_, weights := g.Row(i)
		for j, weight := range weights {
			if weight > 0 {
				w.Indices, w.Values = append(w.Indices, int32(j)), append(w.Values, weight)
			}
		}
		w.Offsets[i+1] = int64(len(w.Indices))
	}
	g.w, g.everyNode = w, nil
}

// denseComponents is [sparse.Components] for a dense graph.
func (g *Graph) denseComponents() (label []int32, count int) {
	label = make([]int32, g.Nodes())
	for unreached := kernel.Sequence(g.Nodes()); len(unreached) > 0; count++ {
		reached := []int32{unreached[0]}
		unreached = unreached[1:]
		for at := 0; at < len(reached); at++ {
			label[reached[at]] = int32(count)
			_, weights := g.Row(int(reached[at]))
			unreached = slices.DeleteFunc(unreached, func(node int32) bool {
				if weights[node] > 0 {
					reached = append(reached, node)
				}
				return weights[node] > 0
			})
		}
	}
	return label, count
}

// Conjugate multiplies each weight by the factors of its two ends, and sets the diagonal.
func (g *Graph) Conjugate(pool *parallel.Pool, factor func(node int) float64, diagonal func(node int) float64) error {
	factors := make([]float64, g.Nodes())
	for i := range factors {
		factors[i] = factor(i)
	}
	return pool.Blocks(g.Nodes(), g.blockNodes(), func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			_, weights := g.Row(i)
			for j, other := range factors {
				weights[j] *= factors[i] * other
			}
			weights[i] = diagonal(i)
		}
	})
}
