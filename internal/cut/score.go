package cut

import (
	"slices"

	"github.com/ascfast/ascfast/internal/graph"
)

// tally is a cluster's volume, and the weight that leaves it.
type tally struct{ volume, outward float64 }

func tallies(g *graph.Graph, labels []int32, volume func(node int) float64) []tally {
	all := make([]tally, slices.Max(labels)+1)
	for i, label := range labels {
		var outward float64
		neighbors, weights := g.Row(i)
		for at, j := range neighbors {
			if labels[j] != label {
				outward += weights[at]
			}
		}
		all[label].volume += volume(i)
		all[label].outward += outward
	}
	return all
}

// cutValue returns the normalised or the ratio cut: what leaves each cluster, over its mass.
func (s *spectrum) cutValue(labels []int32) (sum float64) {
	for _, c := range tallies(s.graph, labels, func(node int) float64 { return s.mass[node] }) {
		if c.volume == 0 {
			// An empty cluster is worth no more than one that leaks all.
			c = tally{1, 1}
		}
		sum += c.outward / c.volume
	}
	return sum
}

// modularity returns the share of the weight that lies within clusters, less the share that chance would put there.
func (c *cutter) modularity(labels []int32) (float64, error) {
	var total, within, squares float64
	for _, t := range tallies(c.Graph, labels, func(node int) float64 { return c.nodes[node].volume }) {
		total, within, squares = total+t.volume, within+t.volume-t.outward, squares+t.volume*t.volume
	}
	return within/total - squares/total/total, c.Pool.Err()
}
