package layout

import (
	"cmp"
	"math"
	"slices"

	"github.com/ascfast/ascfast/internal/graph"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

// Neighbors is how many links of a node count.
const Neighbors = 12

// Links is symmetric weights from 0 to 1.
type Links = sparse.CSR[float32]

// OfPoints links each point to its nearest, by weights that fall with the distance beyond the very nearest.
func OfPoints(pool *parallel.Pool, near kernel.Neighbors) (*Links, error) {
	return link(pool, near.Len(), func(i int, out []tie) []tie {
		others, squared := near.At(i)
		for at, j := range others {
			if int(j) != i && j >= 0 && len(out) < Neighbors {
				out = append(out, tie{j, kernel.Sqrt(squared[at])})
			}
		}
		if len(out) == 0 {
			return out
		}
		nearest, spread := out[0].weight, float32(math.SmallestNonzeroFloat32)
		for _, t := range out {
			spread += (t.weight - nearest) / float32(len(out))
		}
		// At this rate the weights add up to about log₂ of their number, as UMAP's do.
		const decay = 1.6
		for at, t := range out {
			out[at].weight = float32(math.Exp(-decay * float64((t.weight-nearest)/spread)))
		}
		return out
	})
}

// OfGraph keeps the heaviest edges of each node, scaled so that every node pulls about as hard.
func OfGraph(pool *parallel.Pool, g *graph.Graph) (*Links, error) {
	const pull = 4
	return link(pool, g.Nodes(), func(i int, out []tie) []tie {
		others, weights := g.Row(i)
		heaviest := math.SmallestNonzeroFloat64
		for at, j := range others {
			if int(j) != i {
				heaviest = max(heaviest, weights[at])
			}
		}
		for at, j := range others {
			if int(j) != i && weights[at] > 0 {
				out = append(out, tie{j, float32(weights[at] / heaviest)})
			}
		}
		if len(out) > Neighbors {
			// Among equal edges, the choice must not favour low numbers.
			slices.SortFunc(out, func(a, b tie) int {
				return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(mix(uint64(i)<<32|uint64(a.node)), mix(uint64(i)<<32|uint64(b.node))))
			})
			out = out[:Neighbors]
		}
		var sum float32
		for _, t := range out {
			sum += t.weight
		}
		for at := range out {
			out[at].weight *= min(1, pull/sum)
		}
		return out
	})
}

type tie struct {
	node   int32
	weight float32
}

// link returns the union of the ties that each of n nodes chooses, at most Neighbors.
func link(pool *parallel.Pool, n int, choose func(i int, out []tie) []tie) (*Links, error) {
	chosen := sparse.FixedWidth(n, Neighbors, make([]int32, n*Neighbors), make([]float32, n*Neighbors), nil)
	err := pool.Blocks(n, 256, func(_, lo, hi int) {
		var ties []tie
		for i := lo; i < hi; i++ {
			ties = choose(i, ties[:0])
			nodes, weights := chosen.Row(i)
			for at := range nodes {
				if nodes[at] = int32(i); at < len(ties) {
					nodes[at], weights[at] = ties[at].node, ties[at].weight
				}
			}
		}
	})
	if err != nil {
		return nil, err
	}
	choosers, err := sparse.Transpose(pool, &chosen)
	if err != nil {
		return nil, err
	}
	links := &Links{Rows: n, Columns: n, Offsets: make([]int64, 1, n+1), Indices: make([]int32, 0, 2*n*Neighbors), Values: make([]float32, 0, 2*n*Neighbors)}
	for i := range n {
		start := len(links.Values)
		for _, side := range [...]*Links{&chosen, choosers} {
			own := links.Indices[start:]
			nodes, weights := side.Row(i)
			for at, j := range nodes {
				if both := slices.Index(own, j); both >= 0 {
					links.Values[start+both] += weights[at] * (1 - links.Values[start+both])
				} else if weights[at] > 0 {
					links.Indices, links.Values = append(links.Indices, j), append(links.Values, weights[at])
				}
			}
		}
		links.Offsets = append(links.Offsets, int64(len(links.Values)))
	}
	return links, nil
}
