package eigen

import (
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

// localOrder returns the nodes breadth first, which puts neighbours near one
// another in memory, and the depth of the search. It returns nil for a graph
// that fits in cache as it is, or that expands too fast for any order to help.
// Components keep the order of their lowest members.
func localOrder(w *sparse.CSR[float64]) (order []int32, depth int) {
	if len(w.Indices) <= cachedEntries {
		return nil, 0
	}
	seen := make([]uint8, w.Rows)
	// The spare place takes the writes that are not kept.
	order = make([]int32, w.Rows+1)
	var found, done int
	for root := range w.Rows {
		if seen[root] != 0 {
			continue
		}
		seen[root], order[found] = 1, int32(root)
		found++
		for level := 1; done < found; level++ {
			depth = max(depth, level)
			for end := found; done < end; done++ {
				columns, _ := w.Row(int(order[done]))
				for _, j := range columns {
					order[found] = j
					found += int(1 - seen[j])
					seen[j] = 1
				}
				if found-done > w.Rows/16 {
					return nil, 0
				}
			}
		}
	}
	return order[:w.Rows], depth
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
		Indices: make([]int32, len(w.Indices)), Values: make([]float64, len(w.Values)),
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
func pickRows(values []float64, width int, rows []int32) []float64 {
	if values == nil {
		return nil
	}
	picked := make([]float64, 0, len(rows)*width)
	for _, i := range rows {
		picked = append(picked, values[int(i)*width:][:width]...)
	}
	return picked
}

// pick returns the pairs with the listed rows of their vectors, or nil for nil.
func (p *Pairs) pick(rows []int32) *Pairs {
	if p == nil {
		return nil
	}
	picked := *p
	picked.Vectors = pickRows(p.Vectors, p.Count, rows)
	return &picked
}
