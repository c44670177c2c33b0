package describe

import (
	"math"

	"github.com/ascfast/ascfast/internal/graph"
	"github.com/ascfast/ascfast/parallel"
)

// Nodes describes the k clusters of a graph. A node is the more central the more weight ties it to its own cluster.
func Nodes(pool *parallel.Pool, g *graph.Graph, labels []int32, k int) ([]Cluster, error) {
	type ties struct{ inside, all float32 }
	nodes := make([]ties, g.Nodes())
	err := pool.Blocks(len(nodes), 1+(1<<16)*len(nodes)/(g.Entries()+len(nodes)), func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			var inside, all float64
			neighbors, weights := g.Row(i)
			own := labels[i]
			for at, j := range neighbors {
				if int(j) == i {
					continue
				}
				// A mask, where a branch would often be mispredicted.
				same := uint64((int64(uint32(labels[j]^own)) - 1) >> 63)
				inside += math.Float64frombits(math.Float64bits(weights[at]) & same)
				all += weights[at]
			}
			nodes[i] = ties{float32(inside), float32(all)}
		}
	})
	clusters, central, all := make([]Cluster, k), make([]best[int], k), make([]float64, k)
	for c := range central {
		central[c].limit, _ = listed(k)
	}
	for i, node := range nodes {
		if c := labels[i]; c >= 0 {
			clusters[c].Size++
			clusters[c].Inside += float64(node.inside)
			all[c] += float64(node.all)
			if central[c].wants(float64(node.inside)) {
				central[c].offer(float64(node.inside), i)
			}
		}
	}
	for c := range clusters {
		clusters[c].Typical, clusters[c].Columns = append([]int{}, central[c].items...), []Column{}
		if all[c] > 0 {
			clusters[c].Inside = roundTo(clusters[c].Inside/all[c], 1, 5)
		}
	}
	return clusters, err
}
