package eigen

import (
	"github.com/ascfast/ascfast/internal/machine/pages"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

// cachedRows is about how many rows of a block a core's cache holds.
const cachedRows = 1 << 13

// scattered reports whether, in a sample of the links, many leap beyond the cache.
func scattered(w *sparse.CSR[float64]) bool {
	var far, all int
	for i := 0; i < w.Rows; i += 1 + w.Rows/64 {
		columns, _ := w.Row(i)
		for _, j := range columns[:min(len(columns), 16)] {
			if all++; max(int(j)-i, i-int(j)) > cachedRows {
				far++
			}
		}
	}
	return 4*far > all
}

// localOrder returns the nodes breadth first, which puts neighbours near one
// another in memory, and the depth of the search. It returns nil for a graph
// that expands too fast for any order to help. Components keep the order of
// their lowest members. Without stored zeros, it need not read the weights.
func localOrder(w *sparse.CSR[float64], zeros bool) (order []int32, depth int) {
	seen := make([]uint8, w.Rows)
	// The spare place takes the writes that are not kept.
	order = make([]int32, w.Rows+1)
	var found, done int
	for root := range w.Rows {
		if seen[root] != 0 {
			continue
		}
		seen[root], order[found] = 1, int32(root)
		first := found
		found++
		for level := 1; done < found; level++ {
			depth = max(depth, level)
			for end := found; done < end; done++ {
				columns, weights := w.Row(int(order[done]))
				for at, j := range columns {
					if zeros && weights[at] == 0 {
						continue
					}
					order[found] = j
					found += int(1 - seen[j])
					seen[j] = 1
				}
				if found-done > max(w.Rows/16, cachedRows) {
					return nil, 0
				}
			}
		}
		groupByLength(w, order[first:found])
	}
	return order[:w.Rows], depth
}

// groupByLength sorts short runs of nodes by their number of links, so that the
// processor can predict where each row's loop ends.
func groupByLength(w *sparse.CSR[float64], nodes []int32) {
	const run, longest = 256, 127
	var before [run]int32
	var lengths [run]uint8
	for ; len(nodes) > run/8; nodes = nodes[min(run, len(nodes)):] {
		var next [longest + 2]uint16
		some := before[:copy(before[:], nodes)]
		for at, i := range some {
			lengths[at] = uint8(min(w.Offsets[i+1]-w.Offsets[i], longest))
			next[lengths[at]+1]++
		}
		for length := range longest {
			next[length+1] += next[length]
		}
		for at, i := range some {
			nodes[next[lengths[at]]] = i
			next[lengths[at]]++
		}
	}
}

func inverse(order []int32) []int32 {
	place := make([]int32, len(order))
	for i, old := range order {
		place[old] = int32(i)
	}
	return place
}

// permute returns the graph in which node order[i] is node i.
func permute(pool *parallel.Pool, w *sparse.CSR[float64], order []int32) (*sparse.CSR[float64], error) {
	p := &sparse.CSR[float64]{
		Rows: w.Rows, Columns: w.Rows, Offsets: make([]int64, w.Rows+1),
		Indices: pages.Make[int32](len(w.Indices)), Values: pages.Make[float64](len(w.Values)),
	}
	for i, old := range order {
		p.Offsets[i+1] = p.Offsets[i] + w.Offsets[old+1] - w.Offsets[old]
	}
	place := inverse(order)
	return p, pool.Blocks(w.Rows, rowBlock, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			columns, weights := w.Row(int(order[i]))
			renamed, copied := p.Row(i)
			for at, j := range columns {
				renamed[at], copied[at] = place[j], weights[at]
			}
		}
	})
}

// pickRows returns the listed rows of a row-major matrix, or nil for nil.
func pickRows(pool *parallel.Pool, values []float64, width int, rows []int32) ([]float64, error) {
	if values == nil {
		return nil, nil
	}
	picked := pages.Make[float64](len(rows) * width)
	return picked, pool.Blocks(len(rows), 8*rowBlock, func(_, lo, hi int) {
		for at := lo; at < hi; at++ {
			copy(picked[at*width:], values[int(rows[at])*width:][:width])
		}
	})
}

// pick returns the pairs with the listed rows of their vectors, or nil for nil.
func (p *Pairs) pick(pool *parallel.Pool, rows []int32) (_ *Pairs, err error) {
	if p == nil {
		return nil, nil
	}
	picked := *p
	picked.Vectors, err = pickRows(pool, p.Vectors, p.Count, rows)
	return &picked, err
}
