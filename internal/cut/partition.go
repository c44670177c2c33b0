package cut

import (
	"slices"

	"github.com/ascfast/ascfast/internal/graph"
	"github.com/ascfast/ascfast/kernel"
)

// partition is a graph's nodes in clusters.
type partition struct {
	labels   []int32
	clusters []cluster
}

func (p partition) clone() partition {
	return partition{slices.Clone(p.labels), slices.Clone(p.clusters)}
}

// through returns the partition of a finer graph, whose nodes lie in the given nodes of this one.
func (p partition) through(nodeOf []int32) partition {
	return partition{compose(p.labels, nodeOf), slices.Clone(p.clusters)}
}

// compose returns outer[inner[i]] for every i.
func compose(outer, inner []int32) []int32 {
	composed := make([]int32, len(inner))
	for i, at := range inner {
		composed[i] = outer[at]
	}
	return composed
}

// recount numbers the clusters that have nodes, and sets their volumes and counts from those.
func (p *partition) recount(nodes []cluster) {
	number := slices.Repeat([]int32{-1}, len(p.clusters))
	var clusters []cluster
	for i, label := range p.labels {
		if number[label] < 0 {
			c := p.clusters[label]
			c.volume, c.count = 0, 0
			number[label], clusters = int32(len(clusters)), append(clusters, c)
		}
		p.labels[i] = number[label]
		clusters[number[label]].volume += nodes[i].volume
		clusters[number[label]].count += nodes[i].count
	}
	p.clusters = clusters
}

// unions records which clusters were merged into which.
type unions []int32

func newUnions(count int) unions { return kernel.Sequence(count) }

func (u unions) find(a int32) int32 {
	for u[a] != a {
		u[a] = u[u[a]]
		a = u[a]
	}
	return a
}

// apply returns the partition after the merges. The clusters that remain must be up to date.
func (u unions) apply(p partition) partition {
	number, merged := make([]int32, len(u)), partition{labels: make([]int32, len(p.labels))}
	for a := range int32(len(u)) {
		if u[a] == a {
			number[a], merged.clusters = int32(len(merged.clusters)), append(merged.clusters, p.clusters[a])
		}
	}
	for a := range int32(len(u)) {
		number[a] = number[u.find(a)]
	}
	for i, label := range p.labels {
		merged.labels[i] = number[label]
	}
	return merged
}

// linkSums is one goroutine's memory for adding up the weights to each cluster.
type linkSums struct {
	weight  []float64
	touched []int32
	// Workers' sums lie side by side, and must not share a cache line.
	_ [80]byte
}

// start empties the sums, with room for count clusters.
func (s *linkSums) start(count int) {
	for _, b := range s.touched {
		s.weight[b] = 0
	}
	if s.touched = s.touched[:0]; len(s.weight) < count {
		s.weight = make([]float64, count)
	}
}

// add takes in a node's edges that leave its cluster, and returns the weight of those that stay.
func (s *linkSums) add(g *graph.Graph, labels []int32, node int32) (within float64) {
	neighbors, weights := g.Row(int(node))
	own, weights := labels[node], weights[:len(neighbors)]
	for at, j := range neighbors {
		if b := labels[j]; b != own {
			if s.weight[b] == 0 {
				s.touched = append(s.touched, b)
			}
			s.weight[b] += weights[at]
		} else if j != node {
			within += weights[at]
		}
	}
	return within
}

// refine moves single nodes to the neighbouring cluster that raises the
// modularity at the given resolution most. Later sweeps visit only the neighbours of those that moved.
func (p partition) refine(g *graph.Graph, nodes []cluster, resolution float64, sweeps int, sums *linkSums) {
	settled := make([]bool, len(nodes))
	for moved := true; moved && sweeps > 0; sweeps-- {
		moved = false
		for i, node := range nodes {
			own := &p.clusters[p.labels[i]]
			// A node that is most of its cluster moves only by a merge, which the evidence must allow.
			if settled[i] || 2*node.volume >= own.volume {
				continue
			}
			settled[i] = true
			sums.start(len(p.clusters))
			price := resolution * node.volume
			best, top := int32(-1), sums.add(g, p.labels, int32(i))-price*(own.volume-node.volume)
			for _, b := range sums.touched {
				if gain := sums.weight[b] - price*p.clusters[b].volume; gain > top && sums.weight[b] > 0 {
					best, top = b, gain
				}
			}
			if best < 0 {
				continue
			}
			own.bisection *= 1 - node.volume/own.volume
			own.volume, own.count = own.volume-node.volume, own.count-node.count
			p.clusters[best].volume += node.volume
			p.clusters[best].count += node.count
			p.labels[i], moved = best, true
			neighbors, _ := g.Row(i)
			for _, j := range neighbors {
				settled[j] = settled[j] && p.labels[j] == best
			}
		}
	}
}
