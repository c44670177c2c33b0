package cut

import (
	"math"
	"slices"

	"github.com/ascfast/ascfast/internal/graph"
)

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

// add takes in a node's edges, those within its own cluster too.
func (s *linkSums) add(g *graph.Graph, labels []int32, node int32) {
	neighbors, weights := g.Row(int(node))
	sums, count := s.weight, len(s.touched)
	touched := slices.Grow(s.touched, len(neighbors))[:count+len(neighbors)]
	for at, weight := range weights[:len(neighbors)] {
		if j := neighbors[at]; j != node && weight > 0 {
			// Every cluster is written, and overwritten unless it is new: a branch here would be a coin toss.
			b := labels[j]
			touched[count] = b
			count += int((math.Float64bits(sums[b]) - 1) >> 63)
			sums[b] += weight
		}
	}
	s.touched = touched[:count]
}

// refine moves single nodes to the neighbouring cluster that raises the modularity at the given resolution
// most. inside marks nodes that are known to have no edge to another cluster, and is kept up to date.
// Later sweeps visit only the neighbours of nodes that moved.
func (p partition) refine(g *graph.Graph, nodes []cluster, inside []bool, resolution float64, sweeps int, sums *linkSums) {
	settled := slices.Clone(inside)
	for moved := true; moved && sweeps > 0; sweeps-- {
		moved = false
		for i := range nodes {
			if settled[i] {
				continue
			}
			node, from := &nodes[i], p.labels[i]
			own := &p.clusters[from]
			// A node that is most of its cluster moves only by a merge, which the evidence must allow.
			if 2*node.volume >= own.volume {
				continue
			}
			sums.start(len(p.clusters))
			sums.add(g, p.labels, int32(i))
			settled[i], inside[i] = true, len(sums.touched) == 1 && sums.touched[0] == from
			price := resolution * node.volume
			best, top := from, sums.weight[from]-price*(own.volume-node.volume)
			for _, b := range sums.touched {
				if gain := sums.weight[b] - price*p.clusters[b].volume; gain > top {
					best, top = b, gain
				}
			}
			if best == from {
				continue
			}
			own.bisection *= 1 - node.volume/own.volume
			own.volume, own.count = own.volume-node.volume, own.count-node.count
			p.clusters[best].volume += node.volume
			p.clusters[best].count += node.count
			p.labels[i], moved = best, true
			neighbors, _ := g.Row(i)
			for _, j := range neighbors {
				if p.labels[j] != best {
					settled[j], inside[j] = false, false
				}
			}
		}
	}
}
