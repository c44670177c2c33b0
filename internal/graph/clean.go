package graph

import (
	"slices"

	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

// addReverse replaces the weights by the mean of them and their transpose, without loops or zeros.
func (g *Graph) addReverse(pool *parallel.Pool) error {
	reversed, err := sparse.Transpose(pool, &g.w)
	if err != nil {
		return err
	}
	keys := make([][]uint64, pool.Threads())
	mutual := make([]bool, pool.Threads())
	defer func() { g.Mutual = slices.Contains(mutual, true) }()
	return g.rebuild(pool, func(i int) int64 { return g.w.Offsets[i] + reversed.Offsets[i] }, func(worker int, out *rowWriter) {
		columns, weights := g.w.Row(out.node)
		backColumns, backWeights := reversed.Row(out.node)
		keys[worker] = byColumn(keys[worker][:0], columns)
		back := 0
		for _, key := range keys[worker] {
			column, weight := int32(key>>32), half(weights[uint32(key)])
			for ; back < len(backColumns) && backColumns[back] <= column; back++ {
				if backColumns[back] == column {
					if !mutual[worker] && int(column) != out.node && min(weight, backWeights[back]) > 0 {
						mutual[worker] = true
					}
					weight += half(backWeights[back])
				} else {
					out.put(backColumns[back], half(backWeights[back]))
				}
			}
			out.put(column, weight)
		}
		for ; back < len(backColumns); back++ {
			out.put(backColumns[back], half(backWeights[back]))
		}
	})
}

// byColumn appends each column above its place in the row, in ascending order.
func byColumn(keys []uint64, columns []int32) []uint64 {
	for at, column := range columns {
		keys = append(keys, uint64(column)<<32|uint64(at))
	}
	slices.Sort(keys)
	return keys
}

// tidy replaces the weights by a copy without loops or zeros.
func (g *Graph) tidy(pool *parallel.Pool) error {
	return g.rebuild(pool, func(i int) int64 { return g.w.Offsets[i] }, func(_ int, out *rowWriter) {
		columns, weights := g.w.Row(out.node)
		for at, j := range columns {
			out.put(j, weights[at])
		}
	})
}

// DropLoops takes the self-loops out of the matrix, for a caller that would count them.
func (g *Graph) DropLoops(pool *parallel.Pool) error {
	if !g.looped {
		return nil
	}
	return g.tidy(pool)
}

// Moderate brings extreme weights within bounds, and loses none. In each
// connected component, whose units may be its own, the heaviest becomes 1.
func (g *Graph) Moderate(pool *parallel.Pool) error {
	if g.heaviest == 0 || g.lightest >= leastWeight && g.heaviest <= greatestWeight {
		return nil
	}
	if err := g.DropLoops(pool); err != nil {
		return err
	}
	if g.borrowed {
		g.w.Values, g.borrowed = slices.Clone(g.w.Values), false
	}
	component, count := g.Components()
	units := make([]float64, count)
	for i, c := range component {
		if _, weights := g.Row(i); len(weights) > 0 {
			units[c] = max(units[c], slices.Max(weights))
		}
	}
	for i, c := range component {
		_, weights := g.Row(i)
		for at, weight := range weights {
			if weight > 0 {
				weights[at] = max(weight/units[c], leastWeight)
			}
		}
	}
	g.extent = extent{leastWeight, 1}
	return nil
}

// rowWriter takes the entries of one node's row.
type rowWriter struct {
	w    *sparse.CSR[float64]
	node int
	end  int64
}

func (out *rowWriter) put(column int32, weight float64) {
	if weight > 0 && int(column) != out.node {
		out.w.Indices[out.end], out.w.Values[out.end] = column, weight
		out.end++
	}
}

// rebuild replaces the weights by the rows that fill writes. room(i) bounds the
// entries before row i, so that blocks are written in parallel and then closed up.
func (g *Graph) rebuild(pool *parallel.Pool, room func(i int) int64, fill func(worker int, out *rowWriter)) error {
	n, size := g.Nodes(), g.blockNodes()
	w := sparse.CSR[float64]{Rows: n, Columns: n, Offsets: make([]int64, n+1), Indices: make([]int32, room(n)), Values: make([]float64, room(n))}
	err := pool.Blocks(n, size, func(worker, lo, hi int) {
		for out := (&rowWriter{&w, lo, room(lo)}); out.node < hi; out.node++ {
			fill(worker, out)
			w.Offsets[out.node+1] = out.end
		}
	})
	if err != nil {
		return err
	}
	for lo := 0; lo < n; lo += size {
		hi, from, to := min(lo+size, n), room(lo), w.Offsets[lo]
		copy(w.Indices[to:], w.Indices[from:w.Offsets[hi]])
		copy(w.Values[to:], w.Values[from:w.Offsets[hi]])
		for i := lo; i < hi; i++ {
			w.Offsets[i+1] -= from - to
		}
	}
	w.Indices, w.Values = w.Indices[:w.Offsets[n]], w.Values[:w.Offsets[n]]
	g.w, g.borrowed, g.looped = w, false, false
	return nil
}
