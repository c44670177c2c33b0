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

// cutValue returns what leaves each cluster, over its volume, summed: the normalised cut, or for equal volumes the ratio cut.
func cutValue(g *graph.Graph, labels []int32, volume func(node int) float64) (sum float64) {
	for _, c := range tallies(g, labels, volume) {
		if c.volume == 0 {
			// An empty cluster is worth no more than one that leaks all.
			c = tally{1, 1}
		}
		sum += c.outward / c.volume
	}
	return sum
}

func (c *cutter) volume(node int) float64 { return c.nodes[node].volume }

func (c *cutter) normalizedCut(labels []int32) float64 { return cutValue(c.Graph, labels, c.volume) }

func (c *cutter) modularity(labels []int32) float64 {
	var clusters []cluster
	var between float64
	for _, t := range tallies(c.Graph, labels, c.volume) {
		clusters, between = append(clusters, cluster{volume: t.volume}), between+t.outward
	}
	return modularityOf(clusters, between)
}

// modularityOf returns the share of the weight that lies within clusters, less the share that chance would put there.
func modularityOf(clusters []cluster, between float64) float64 {
	var total, squares float64
	for _, c := range clusters {
		total, squares = total+c.volume, squares+c.volume*c.volume
	}
	return 1 - between/total - squares/total/total
}
