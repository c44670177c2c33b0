package eigen

import (
	"slices"

	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

// strongShare is the part of a node's heaviest link that makes a link strong for it.
const strongShare = 0.4

// coarsen builds the chain of ever coarser graphs, down to one with no link.
// Each is the problem of the last, restricted to vectors that are constant on aggregates.
func (g *graph) coarsen(pool *parallel.Pool) error {
	if g.coarse != nil || slices.Max(g.links) == 0 {
		return nil
	}
	aggregate, n, err := aggregates(pool, g.w)
	if err != nil || n == g.w.Rows {
		return err
	}
	members, err := membersOf(pool, aggregate, n)
	if err != nil {
		return err
	}
	mass, ground := make([]float64, n), make([]float64, n)
	w, err := sparse.Assemble(pool, n, n, func(sum *sparse.RowSum, own int) {
		nodes, _ := members.Row(own)
		for _, i := range nodes {
			mass[own] += g.mass[i]
			ground[own] += g.ground[i]
			columns, weights := g.w.Row(int(i))
			for at, j := range columns {
				if other := aggregate[j]; int(other) != own {
					sum.Add(other, weights[at])
				}
			}
		}
	})
	if err != nil {
		return err
	}
	coarse, err := newGraph(pool, w, mass, ground)
	if err != nil {
		return err
	}
	if coarse.nulls = g.nulls; g.nulls > 0 {
		coarse.column = make([]int32, n)
		for i, own := range aggregate {
			coarse.column[own] = g.column[i]
		}
	}
	g.coarse, g.aggregate, g.members, coarse.hasFiner = coarse, aggregate, members, true
	return coarse.coarsen(pool)
}

// membersOf returns the matrix whose row a lists the nodes of aggregate a.
func membersOf(pool *parallel.Pool, aggregate []int32, n int) (*sparse.CSR[float32], error) {
	offsets := make([]int64, len(aggregate)+1)
	for i := range offsets {
		offsets[i] = int64(i)
	}
	return sparse.Transpose(pool, &sparse.CSR[float32]{
		Rows: len(aggregate), Columns: n, Offsets: offsets, Indices: aggregate, Values: make([]float32, len(aggregate)),
	})
}

// aggregates groups nodes along strong links (Vaněk, Mandel and Brezina, 1996).
// A node takes the neighbours that lean on it if all of them are free, and the
// rest follow their heaviest link. Only a node with no link stays alone.
func aggregates(pool *parallel.Pool, w *sparse.CSR[float64]) (aggregate []int32, count int, err error) {
	heaviest := make([]float64, w.Rows)
	err = pool.Blocks(w.Rows, rowBlock, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			_, heaviest[i] = heaviestLink(w, i, func(int32) bool { return true })
		}
	})
	aggregate = slices.Repeat([]int32{-1}, w.Rows)
	var group []int32
	for i := range w.Rows {
		if aggregate[i] >= 0 {
			continue
		}
		if group = freeFollowers(group[:0], w, i, heaviest, aggregate); len(group) > 0 {
			for _, j := range append(group, int32(i)) {
				aggregate[j] = int32(count)
			}
			count++
		}
	}
	seeded := slices.Clone(aggregate)
	for i := range w.Rows {
		if aggregate[i] >= 0 {
			continue
		}
		j, weight := heaviestLink(w, i, func(j int32) bool { return seeded[j] >= 0 })
		if weight < strongShare*heaviest[i] {
			j, _ = heaviestLink(w, i, func(int32) bool { return true })
		}
		if aggregate[j] < 0 {
			aggregate[j] = int32(count)
			count++
		}
		aggregate[i] = aggregate[j]
	}
	return aggregate, count, err
}

// heaviestLink returns the heaviest of node i's links to allowed nodes, or i and 0.
func heaviestLink(w *sparse.CSR[float64], i int, allowed func(j int32) bool) (to int32, most float64) {
	to = int32(i)
	columns, weights := w.Row(i)
	for at, j := range columns {
		if weights[at] > most && int(j) != i && allowed(j) {
			to, most = j, weights[at]
		}
	}
	return to, most
}

// freeFollowers appends the neighbours for which the link to i is strong, or none if one of them is taken.
func freeFollowers(group []int32, w *sparse.CSR[float64], i int, heaviest []float64, aggregate []int32) []int32 {
	columns, weights := w.Row(i)
	for at, j := range columns {
		if int(j) == i || weights[at] <= strongShare*heaviest[j] {
			continue
		}
		if aggregate[j] >= 0 {
			return group[:0]
		}
		group = append(group, j)
	}
	return group
}
